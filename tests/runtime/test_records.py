import pickle
from dataclasses import FrozenInstanceError, asdict, field, replace

import pytest

from workbench.runtime.notices import Note, Notice
from workbench.runtime.records import frozen, record


@record
class Point:
    x: int
    y: int = 2


@frozen
class Bag:
    name: str
    items: list = field(default_factory=list, repr=False)


def test_a_record_is_a_frozen_dataclass_compared_by_its_fields():
    assert Point(1) == Point(y=2, x=1) == replace(Point(5), x=1) != Point(1, 3)
    assert len({Point(1), Point(1, 2)}) == 1
    assert asdict(Point(1)) == {"x": 1, "y": 2}
    assert Note("a", "b") != Notice("a", "b") == pickle.loads(pickle.dumps(Notice("a", "b")))
    with pytest.raises(FrozenInstanceError):
        Point(1).x = 2


def test_a_frozen_class_is_compared_by_identity_and_shares_no_default():
    first, second = Bag("a"), Bag("a")
    assert first != second
    assert first.items == [] and first.items is not second.items
    assert repr(first) == "Bag(name='a')"


@pytest.mark.parametrize(("in_order", "named"), [((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1,), {"z": 1})])
def test_wrong_arguments_are_refused(in_order, named):
    with pytest.raises(TypeError, match="Point takes x, y"):
        Point(*in_order, **named)
