"""Frozen dataclasses that cost nothing to define.

`dataclass` compiles up to six methods for each class on every start, which took a fifth of a small run. Records share
one set. Schemes and public types stay plain dataclasses, so that users can extend them and read their signatures.
"""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(*, eq: bool = True) -> Callable[[Class], Class]:
    """As `dataclass(frozen=True, eq=eq)`, for positional fields with plain defaults."""

    def decorate(kind: Any) -> Any:
        kind.__doc__ = kind.__doc__ or kind.__name__  # or `dataclass` works one out from the signature
        declared = fields(dataclass(kind, init=False, repr=False, eq=False))
        names = [each.name for each in declared]
        known, defaults = set(names), {each.name: each.default for each in declared if each.default is not MISSING}

        def initialise(self: Any, *values: Any, **named: Any) -> None:
            given = dict(zip(names, values, strict=False), **named)
            vars(self).update(defaults, **given)
            if len(given) < len(values) + len(named) or vars(self).keys() != known:
                raise TypeError(f"{kind.__name__} takes the fields {', '.join(names)}, each once.")
            if hasattr(self, "__post_init__"):
                self.__post_init__()

        kind.__init__, kind.__repr__, kind.__setattr__, kind.__delattr__ = initialise, _repr, _refuse, _refuse
        if eq:
            kind.__eq__, kind.__hash__ = _equal, _hash
        return kind

    return decorate


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _refuse(self: Any, name: str, *_: object) -> None:
    raise FrozenInstanceError(f"cannot change the field {name!r}")


def _values(self: Any) -> tuple[Any, ...]:
    return tuple(getattr(self, each.name) for each in fields(self))


def _equal(self: Any, other: object) -> bool:
    return type(other) is type(self) and _values(self) == _values(other)


def _hash(self: Any) -> int:
    return hash(_values(self))
