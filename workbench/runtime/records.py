"""Frozen dataclasses that are quick to define.

`dataclass` compiles up to six methods for each class, which would be a fifth of a small run. These share theirs.
"""

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Instance = TypeVar("Instance")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def frozen(cls: type[Instance]) -> type[Instance]:
    """As `dataclass(frozen=True, eq=False)`: for classes that hold arrays, which have no plain equality."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out from the signature
    made: Any = dataclass(init=False, repr=False, eq=False)(cls)
    defaults = {each.name: each.default for each in fields(made)}
    factories = {each.name: each.default_factory for each in fields(made) if each.default_factory is not MISSING}
    required = {name for name, default in defaults.items() if default is MISSING} - factories.keys()
    check = getattr(cls, "__post_init__", None)

    def initialise(self: Instance, /, *in_order: Any, **named: Any) -> None:
        given = dict(zip(defaults, in_order, strict=False), **named)
        if len(given) < len(in_order) + len(named) or not required <= given.keys() <= defaults.keys():
            raise TypeError(f"{cls.__name__} takes {', '.join(defaults)}.")
        state = self.__dict__
        state |= defaults
        for name, factory in factories.items():
            state[name] = factory()
        state |= given
        if check:
            check(self)

    made.__init__, made.__setattr__, made.__repr__ = initialise, _refuse_change, _repr
    return cls


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[Instance]) -> type[Instance]:
    """As `dataclass(frozen=True)`: compared and hashed by its fields."""
    made: Any = frozen(cls)
    values = attrgetter(*(each.name for each in fields(made)))
    made.__eq__ = lambda self, other: values(self) == values(other) if type(self) is type(other) else NotImplemented
    made.__hash__ = lambda self: hash(values(self))
    return cls


def _refuse_change(self: object, name: str, value: object) -> None:
    raise FrozenInstanceError(f"cannot assign to field {name!r}")


def _repr(self: Any) -> str:
    shown = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({shown})"
