from dataclasses import FrozenInstanceError, asdict, field, replace

import pytest

from workbench.runtime.records import record


@record()
class Point:
    x: int
    y: int = field(default=0, repr=False)


@record(eq=False)
class Token:
    x: int


def test_a_record_behaves_as_a_frozen_dataclass():
    point = Point(1)
    assert (repr(point), asdict(replace(point, y=2))) == ("Point(x=1)", {"x": 1, "y": 2})
    assert len({point, Point(y=0, x=1), Point(1, 1), Token(1), Token(1)}) == 4
    with pytest.raises(FrozenInstanceError):
        point.x = 2


@pytest.mark.parametrize(("values", "named"), [((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1,), {"z": 1})])
def test_each_field_must_be_given_once(values, named):
    with pytest.raises(TypeError, match="x, y"):
        Point(*values, **named)
