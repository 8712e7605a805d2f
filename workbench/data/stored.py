"""The base of everything that fitting produces and a model file may hold."""

from collections.abc import Sequence

from workbench.runtime.errors import DataError
from workbench.runtime.records import record

MAY_HAVE_GAPS = {"may_have_gaps": True}
"""The metadata of a stored array that can hold NaN. Every other number in a model file must be finite."""


class Stored:
    """A frozen dataclass of numbers, text, arrays, attributes, tuples and other `Stored` values.

    A model file knows it by its tag in `storage/tags.py`. A field added after a release needs a default, under which
    older files predict as they did.
    """


@record
class Listing:
    """Part of a model, for people to read: a table, or with no header, lines of text (one cell to a row)."""

    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[str | float, ...]]


def require(*conditions: object) -> None:
    """Kernels trust their arrays, so whatever comes from a model file is checked before they see it."""
    if not all(conditions):
        raise DataError("its parts do not fit together")
