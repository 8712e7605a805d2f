"""An estimator in scikit-learn's style as a scheme, whose options are its parameters."""

import copy
import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from workbench.runtime.caching import cached
from workbench.runtime.errors import UsageError, did_you_mean, some_of
from workbench.runtime.records import record
from workbench.schemes import grammar, registry
from workbench.schemes.options import Option, Scheme

_WORDS = {"none": None, "true": True, "false": False}


@record
class Parameter(Option):
    """Only the estimator knows which values are valid."""

    @property
    def expects(self) -> str:
        return "what the estimator takes"

    def convert(self, value: Any) -> object:
        return _value_of(value) if isinstance(value, grammar.Source) else value


@dataclass(frozen=True, kw_only=True, eq=False)
class Outside(Scheme):
    prototype: Any
    """Never fitted: each fit takes a `fresh` copy."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "prototype", fresh(self.prototype))
        summary = inspect.cleandoc(type(self.prototype).__doc__ or "").partition("\n\n")[0]
        object.__setattr__(self, "__doc__", summary)

    @classmethod
    def of(cls, estimator: Any, settings: Mapping[str, str]) -> Self:
        return cls(prototype=_built(estimator, settings))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "prototype" or name not in self._parameters:
            raise AttributeError(name)
        return self._parameters[name]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and str(other) == str(self)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return self._spelling

    @cached
    def _spelling(self) -> str:
        return _spelling(self.prototype)

    @cached
    def _parameters(self) -> dict[str, Any]:
        return parameters(self.prototype)

    @property
    def name(self) -> str:
        return type(self.prototype).__name__

    def options(self) -> dict[str, Option]:  # type: ignore[override]
        return {name: Parameter(name, object, False, True, _plain(value)) for name, value in self._parameters.items()}

    def option_named(self, key: str) -> Option:  # type: ignore[override]
        return self.options()[_parameter_named(key, self._parameters, self.name)]

    def with_options(self, changes: Mapping[str, Any]) -> Self:
        declared = self.options()
        converted = {name: declared[name].convert(value) for name, value in changes.items()}
        return type(self)(prototype=_with_parameters(self.prototype, converted))

    def to_json(self) -> dict[str, Any]:
        given = {name: _plain(value) for name, value in self._parameters.items()}
        return {"name": registry.PYTHON, "class": _path_of(type(self.prototype)), "spelling": str(self)} | given

    def modules(self) -> Iterator[str]:
        return _modules(self.prototype)


def is_estimator(value: object) -> bool:
    return not isinstance(value, type | Scheme) and hasattr(value, "fit")


def _built(found: Any, settings: Mapping[str, str]) -> Any:
    """What `python:class=` names, with its settings: an estimator's class, an estimator, or a function to pass on."""
    if not isinstance(found, type) and not settings:
        return found
    kind = found if isinstance(found, type) else type(found)
    known = _defaults(kind)
    try:
        # The constructor may require some. Others, such as those of a part, are known only once there is an object.
        first = {name: _value_of(text) for name, text in settings.items() if name in known and found is kind}
        made = kind(**first) if found is kind else found
        rest = {
            _parameter_named(key, parameters(made), kind.__name__): _value_of(text)
            for key, text in settings.items()
            if key not in first
        }
        return _with_parameters(made, rest)
    except TypeError as error:
        raise UsageError(f"Cannot make {_path_of(kind)}: {error}.") from None


def fresh(estimator: Any) -> Any:
    """A copy that has learnt nothing."""
    clone = getattr(estimator, "__sklearn_clone__", None)
    if clone is not None:
        return clone()
    if hasattr(estimator, "get_params"):
        return type(estimator)(**copy.deepcopy(estimator.get_params(deep=False)))
    return copy.deepcopy(estimator)


def parameters(estimator: Any) -> dict[str, Any]:
    """With those of its parts, as `part__name`. CatBoost lists only those that were set, so defaults come first."""
    if not hasattr(estimator, "get_params"):
        return {name: getattr(estimator, name, default) for name, default in _defaults(type(estimator)).items()}
    return _defaults(type(estimator)) | dict(estimator.get_params(deep=True))


def _with_parameters(estimator: Any, changes: Mapping[str, Any]) -> Any:
    if not changes:
        return estimator
    if not hasattr(estimator, "set_params"):
        return type(estimator)(**{**_given(estimator), **changes})
    changed = fresh(estimator)
    changed.set_params(**changes)
    return changed


def _parameter_named(key: str, names: Mapping[str, Any], owner: str) -> str:
    found = [key] if key in names else [name for name in names if grammar.plain(name) == grammar.plain(key)]
    if not found:
        known = f"Its options are {some_of(names, 30)}." if names else "It has no options."
        raise UsageError(f"{owner} has no option {key!r}.{did_you_mean(key, names)} {known}")
    return found[0]


def _defaults(kind: type) -> dict[str, Any]:
    """Of the constructor, and of those above it as long as each passes on `**kwargs`, as XGBoost's do."""
    defaults: dict[str, Any] = {}
    for constructor in (vars(each)["__init__"] for each in kind.__mro__[:-1] if "__init__" in vars(each)):
        _, *declared = inspect.signature(constructor).parameters.values()
        named = (each for each in declared if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
        defaults = {each.name: each.default for each in named} | defaults
        if not any(each.kind is each.VAR_KEYWORD for each in declared):
            break
    return defaults


def _given(estimator: Any) -> dict[str, Any]:
    return dict(estimator.get_params(deep=False)) if hasattr(estimator, "get_params") else parameters(estimator)


def _value_of(text: str) -> Any:
    """A number, a truth value, none, a word, several joined by +, or what `python:class=` names."""
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    if len(pieces := grammar.split(text, "+")) > 1:
        return tuple(map(_value_of, pieces))
    if text.startswith(f"({registry.PYTHON}:"):
        settings = grammar.read(grammar.bare(text))[1]
        return _built(registry.load_class(grammar.unquote(settings.pop("class", ""))), settings)
    return _WORDS.get(text.lower(), grammar.unquote(text))


def _spelling(estimator: Any) -> str:
    """It differs wherever two estimators do, since results are shared between equal schemes."""
    defaults = _defaults(type(estimator))
    changed = [
        f"{name}={spelt}"
        for name, value in sorted(_given(estimator).items())
        if (spelt := _spelt(value)) != (_spelt(defaults[name]) if name in defaults else None)
    ]
    if not hasattr(estimator, "get_params") and (state := vars(estimator).keys() - defaults.keys()):
        changed.append(f"state={_digest({name: vars(estimator)[name] for name in sorted(state)})}")
    return ",".join([f"{registry.PYTHON}:class={_path_of(type(estimator))}", *changed])


def _spelt(value: Any) -> str:
    """As `_value_of` reads it, where it can."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):  # 1.0 is not 1 to max_features
        return repr(value).replace("e+", "e")
    if isinstance(value, str) and _value_of(grammar.spell(value)) != value:
        return f'"{value}"'
    if value is None or isinstance(value, int | str):
        return grammar.spell(value)
    if isinstance(value, tuple) and len(value) > 1 and all(isinstance(each, int | float) for each in value):
        return "+".join(map(_spelt, value))
    if isinstance(value, list | tuple):
        return f"[{' '.join(map(_spelt, value))}]"
    if isinstance(value, dict):
        return "{" + " ".join(f"{_spelt(key)}:{_spelt(each)}" for key, each in value.items()) + "}"
    if is_estimator(value):
        return f"({_spelling(value)})"
    if isinstance(value, Scheme):
        return f"({value})"
    if _is_importable(value):
        return f"({registry.PYTHON}:class={_path_of(value)})"
    return f"<{type(value).__name__} {_digest(value)}>"


def _plain(value: Any) -> object:
    is_plain = value is None or isinstance(value, int | str) or (isinstance(value, float) and np.isfinite(value))
    return value if is_plain else _spelt(value)


def _digest(value: object) -> str:
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest()[:12]
    except (pickle.PicklingError, AttributeError, TypeError):  # such as a lambda, which then equals nothing else
        return os.urandom(6).hex()


def _is_importable(value: Any) -> bool:
    return (isinstance(value, type) or inspect.isfunction(value)) and value.__qualname__.isidentifier()


def _path_of(named: Any) -> str:
    """By the outermost package that offers it, since `sklearn.svm._classes` is no public name."""
    packages = named.__module__.split(".")
    name = named.__qualname__
    for depth in range(1, len(packages)):
        module = ".".join(packages[:depth])
        if module in sys.modules and vars(sys.modules[module]).get(name) is named:
            return f"{module}.{name}"
    return f"{'.'.join(packages)}.{name}"


def _modules(value: Any) -> Iterator[str]:
    if isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _modules(each)
    elif is_estimator(value):
        yield from (each.__module__ for each in type(value).__mro__[:-1])
        yield from _modules(_given(value))
    elif isinstance(value, type) or inspect.isfunction(value):
        yield value.__module__
