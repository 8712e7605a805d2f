"""Frozen dataclasses that are quick to define.

`dataclass` compiles up to six methods for each class, which would be a fifth of a small run. Here it compiles only
`__init__`, and all classes share the rest.
"""

from dataclasses import FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Instance = TypeVar("Instance")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def frozen(cls: type[Instance]) -> type[Instance]:
    """As `dataclass(frozen=True, eq=False)`: for classes that hold arrays, which have no plain equality."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out from the signature
    made: Any = dataclass(repr=False, eq=False)(cls)
    made.__setattr__, made.__repr__ = _set_once, _repr
    return cls


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[Instance]) -> type[Instance]:
    """As `dataclass(frozen=True)`: compared and hashed by its fields."""
    made: Any = frozen(cls)
    values = attrgetter(*(each.name for each in fields(made)))
    made.__eq__ = lambda self, other: values(self) == values(other) if type(self) is type(other) else NotImplemented
    made.__hash__ = lambda self: hash(values(self))
    return cls


def _set_once(self: object, name: str, value: object) -> None:
    if name in self.__dict__:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")
    self.__dict__[name] = value


def _repr(self: Any) -> str:
    shown = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({shown})"
