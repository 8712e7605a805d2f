"""A scheme is a frozen dataclass whose fields are its options.

Parsing, validation, help, tuning and JSON all read the one declaration.
"""

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from functools import cache
from numbers import Real
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, Self, Union, cast, get_args, get_origin, get_type_hints

from workbench.data.examples import Examples
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError, did_you_mean
from workbench.runtime.keywords import check_keywords
from workbench.runtime.records import record
from workbench.schemes import grammar, registry

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_LARGEST_INTEGER = 2**31 - 1


def option(
    default: object,
    help: str,
    *,
    min: float | None = None,
    max: float | None = None,
    above: float | None = None,
    as_weka: object = None,
) -> Any:
    """Declare an option. `as_weka` is its value under `--as-weka`, where WEKA's behaviour is not the default."""
    return field(default=default, metadata={"help": help, "min": min, "max": max, "above": above, "as_weka": as_weka})


@record
class Option:
    name: str
    type: Any
    """Of one value: bool, int, float, str, a Literal or a kind of scheme."""
    is_list: bool
    is_optional: bool
    default: object
    help: str = ""
    min: float | None = None
    max: float | None = None
    above: float | None = None
    as_weka: object = None

    @property
    def is_scheme(self) -> bool:
        return isinstance(self.type, type) and issubclass(self.type, Scheme)

    @property
    def expects(self) -> str:
        """The valid values, in words."""
        if get_origin(self.type) is Literal:
            *others, last = get_args(self.type)
            return f"{', '.join(others)} or {last}"
        if self.is_scheme:
            article = "an" if self.type.role[0] in "aeiou" else "a"
            what = f"{article} {self.type.role}"
        else:
            what = {bool: "true or false", int: "a whole number", float: "a number", str: "a name"}[self.type]
        bounds = (("above", self.above), ("from", self.min), ("up to", self.max))
        what += "".join(f" {word} {bound:,}" for word, bound in bounds if bound is not None)
        return f"{what}, or several joined by +" if self.is_list else what

    def convert(self, value: Any) -> object:
        """The value in the option's own type, from that type or from text. Raises ValueError if it is not valid."""
        is_spelling = isinstance(value, grammar.Source if self.type is str else str)  # a label can be called none
        if self.is_optional and (value is None or (is_spelling and value.lower() == "none")):
            return None
        if self.is_list:
            return tuple(map(self._convert_one, grammar.split(value, "+") if isinstance(value, str) else value))
        return self._convert_one(value)

    def _convert_one(self, value: Any) -> object:
        if self.is_scheme:
            return self.type.parse(value)
        if self.type is str:
            return grammar.unquote(value) if isinstance(value, grammar.Source) else str(value)
        word = grammar.plain(str(value))
        if self.type is bool:
            return _TRUTH[word]
        if get_origin(self.type) is Literal:
            return {grammar.plain(choice): choice for choice in get_args(self.type)}[word]
        number = float(value) if isinstance(value, str | Real) and not isinstance(value, bool) else math.nan
        if (
            not math.isfinite(number)
            or (self.type is int and not (number.is_integer() and abs(number) <= _LARGEST_INTEGER))
            or (self.min is not None and number < self.min)
            or (self.max is not None and number > self.max)
            or (self.above is not None and number <= self.above)
        ):
            raise ValueError(value)
        return self.type(number)


@record
class Accepts:
    """What a scheme can learn from. Every scheme takes numeric and nominal attributes and missing values."""

    nominal_class: bool = True
    numeric_class: bool = False
    weights: bool = True


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """The docstring of a scheme is its help: a summary line, then its method and its paper."""

    role: ClassVar[str] = "scheme"
    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    def __new__(cls, *_: Any, **options: Any) -> Self:
        if options.keys() - cls.__dataclass_fields__.keys():
            check_keywords(cls.__name__, options, cls.options())
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for declared in self.options().values():
            value = getattr(self, declared.name)
            try:
                object.__setattr__(self, declared.name, declared.convert(value))
            except (ValueError, KeyError, TypeError, OverflowError):
                raise UsageError(f"{self.name}: {declared.name} must be {declared.expects}, not {value!r}.") from None

    @classmethod
    def options(cls) -> dict[str, Option]:
        return _options(cast(Hashable, cls))

    @classmethod
    def parse(cls, spec: object) -> Self:
        """A scheme of this kind, from the grammar, a string that WEKA's Explorer copied, or an outside estimator."""
        if isinstance(spec, str):
            name, settings = _read(spec)
            if grammar.plain(name) == registry.PYTHON:
                found = registry.load_class(grammar.unquote(settings.pop("class", "")))
            else:
                found = registry.load(name, cls.role)
            if isinstance(found, type) and issubclass(found, Scheme):
                spec = found(**{found.option_named(key).name: value for key, value in settings.items()})
            elif hasattr(found, "fit"):
                spec = registry.outside(cls.role, found, settings)
            else:
                raise UsageError(f"{spec} names neither a scheme nor an estimator with a method fit.")
        elif isinstance(spec, type) and issubclass(spec, Scheme):
            spec = spec()
        elif hasattr(spec, "fit") and not isinstance(spec, Scheme):
            spec = registry.outside(cls.role, spec, {})
        if not isinstance(spec, cls):
            if hasattr(spec, "shape") or isinstance(spec, list):
                raise UsageError(f"A list of values is no {cls.role}. If it is y, give X and y as one pair: (X, y).")
            given = spec.name if isinstance(spec, Scheme) else repr(spec)
            raise UsageError(f"{given} is no {cls.role}. Choose from {', '.join(registry.names(cls.role))}.")
        return spec

    @classmethod
    def option_named(cls, key: str) -> Option:
        for declared in cls.options().values():
            if grammar.plain(declared.name) == grammar.plain(key):
                return declared
        known = f"Its options are {', '.join(cls.options())}." if cls.options() else "It has no options."
        raise UsageError(f"{registry.name_of(cls)} has no option {key!r}.{did_you_mean(key, cls.options())} {known}")

    @property
    def name(self) -> str:
        return registry.name_of(type(self))

    def __str__(self) -> str:
        """The shortest spelling that parses back to this scheme."""
        changed = {
            name: value
            for name, declared in self.options().items()
            if (value := getattr(self, name)) != declared.convert(declared.default)
        }
        if registry.is_registered(type(self)):
            return grammar.write(self.name, changed)
        return grammar.write(registry.PYTHON, {"class": f"{self.__module__}.{type(self).__qualname__}"} | changed)

    def with_option(self, name: str, value: Any) -> Self:
        return self.with_options({name: value})

    def with_options(self, changes: Mapping[str, Any]) -> Self:
        return replace(self, **changes)

    def to_json(self) -> dict[str, Any]:
        """The name and every option, defaults included."""

        def plain(value: object) -> object:
            if isinstance(value, tuple):
                return [plain(each) for each in value]
            return value.to_json() if isinstance(value, Scheme) else value

        return {"name": self.name} | {name: plain(getattr(self, name)) for name in self.options()}

    def parts(self) -> Iterator["Scheme"]:
        """This scheme and all those nested in it."""
        yield self
        for name, declared in self.options().items():
            if declared.is_scheme and (value := getattr(self, name)):
                for part in value if declared.is_list else [value]:
                    yield from part.parts()

    def as_weka(self) -> Self:
        """The same scheme with every correction of WEKA's behaviour turned off."""
        changes: dict[str, Any] = {}
        for name, declared in self.options().items():
            if declared.as_weka is not None:
                changes[name] = declared.as_weka
            elif declared.is_scheme and (value := getattr(self, name)):
                changes[name] = [part.as_weka() for part in value] if declared.is_list else value.as_weka()
        return replace(self, **changes)

    @property
    def has_foreign_model(self) -> bool:
        """Whether predicting needs code from outside wb. Of a selection only the columns are kept."""
        fit = getattr(self, "fit", None)
        return self.role != "evaluator" and fit is not None and not fit.__module__.startswith("workbench.")

    def obstacle_to_saving(self) -> str | None:
        """Why this scheme's own part of a model cannot be saved, if it cannot."""
        if not self.has_foreign_model:
            return None
        return (
            f"A model of {self.name} cannot be saved, since a model file holds only data, and never code. "
            f"Use a built-in {self.role}, or in Python keep the model with pickle."
        )

    def modules(self) -> Iterator[str]:
        """Those whose code decides this scheme's own part of a result."""
        yield from (each.__module__ for each in type(self).__mro__ if issubclass(each, Scheme))

    def check(self, data: Examples) -> None:
        """Refuse, before any work, data that this scheme or one nested in it cannot learn from."""
        parts = list(self.parts())
        for_later = {id(each) for part in parts for each in part.parts_behind_steps()}
        for part in parts:
            if id(part) not in for_later:
                part.refuse(data)

    def parts_behind_steps(self) -> Iterator["Scheme"]:
        """Those that meet other data than this scheme is given. It checks them itself, once it has made that data."""
        yield from ()

    def refuse(self, data: Examples) -> None:
        """Raise an error if this scheme itself does not suit the data."""
        needs = "numeric_class" if data.is_regression else "nominal_class"
        if not getattr(self.accepts, needs):
            fitting = (
                name for name in registry.names(self.role) if getattr(registry.load(name, self.role).accepts, needs)
            )
            other = "nominal" if data.is_regression else "numeric"
            raise UsageError(
                f"{self.name} cannot take the {needs.replace('_', ' ')} {data.target.name!r}. "
                f"Choose from {', '.join(fitting)}, or pass {argument('types', {data.target.name: other})}. "
                f"If the class is another column, name it with {argument('target')}."
            )
        if not self.accepts.weights and (data.weights != 1).any():
            remedy = "remove the weights" if data.origins is None else "use undersample in place of balance"
            raise DataError(f"{self.name} cannot use row weights. Choose another {self.role}, or {remedy}.")


def _read(spelling: str) -> tuple[str, dict[str, Any]]:
    text = grammar.bare(spelling)
    if not grammar.is_wekas(text):
        return grammar.read(text)
    from workbench.schemes.weka import translate

    return translate(text)


@cache
def _options(scheme: Any) -> dict[str, Option]:
    if any(isinstance(value, Field) for value in vars(scheme).values()):
        raise UsageError(f"{scheme.__name__} has options, so it needs @dataclass(frozen=True, kw_only=True) above it.")
    declared, types = {}, get_type_hints(scheme)
    for each in fields(scheme):
        kind = types[each.name]
        is_optional = get_origin(kind) in (Union, UnionType)
        if is_optional:
            (kind,) = set(get_args(kind)) - {NoneType}
        is_list = get_origin(kind) is tuple
        kind = get_args(kind)[0] if is_list else kind
        declared[each.name] = Option(each.name, kind, is_list, is_optional, each.default, **each.metadata)
        if not (kind in (bool, int, float, str) or get_origin(kind) is Literal or declared[each.name].is_scheme):
            raise UsageError(
                f"The option {each.name} of {scheme.__name__} must be a bool, an int, a float, a str, a Literal or a "
                "scheme, or a tuple of one of these."
            )
    return declared
