"""The base of everything that fitting produces and a model file may hold."""

from typing import ClassVar

from workbench.runtime.errors import DataError


class Stored:
    """A frozen dataclass of numbers, text, arrays, attributes, tuples and other `Stored` values.

    Its class name and field names are part of the model file format.
    """

    kinds: ClassVar[dict[str, type["Stored"]]] = {}

    def __init_subclass__(cls) -> None:
        Stored.kinds[cls.__name__] = cls


def require(*conditions: object) -> None:
    """Kernels trust their arrays, so whatever comes from a model file is checked before they see it."""
    if not all(conditions):
        raise DataError("its parts do not fit together")
