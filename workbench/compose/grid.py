"""A grid of options, spelt as PATH=VALUES for each axis, and the schemes at its points."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError, did_you_mean, some_of
from workbench.schemes import grammar
from workbench.schemes.options import Scheme

MOST_CANDIDATES = 10_000
_NUMBER = r"\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?)\s*"
_RANGE = rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?"
_ROUNDING = 1e-9  # of a step

Path = tuple[str, ...]
AnyScheme = TypeVar("AnyScheme", bound=Scheme)


def points(base: AnyScheme, grid: Sequence[str]) -> Iterator[tuple[dict[str, object], AnyScheme]]:
    """Each point's values, by path as written, and the scheme that they make. The first axis varies slowest."""
    names, choices = [], []
    for text in grid:
        name, _, values = text.partition("=")
        names.append(name.strip())
        choices.append(values_in(name, values))
    if (count := math.prod(map(len, choices))) > MOST_CANDIDATES:
        raise UsageError(f"The grid has {count:,} candidates, and the limit is {MOST_CANDIDATES:,}. Use larger steps.")
    # A scheme is set before its options. An option that the base lacks comes last: another axis may bring its scheme.
    depths = [min(map(len, matches(base, name)), default=math.inf) for name in names]
    order = sorted(range(len(names)), key=lambda axis: depths[axis])
    for point in itertools.product(*choices):
        scheme, paths = base, {}
        for axis in order:
            is_in_base = depths[axis] < math.inf
            paths[axis] = resolve(base if is_in_base else scheme, names[axis])
            scheme = with_value(scheme, paths[axis], point[axis])
        if len(set(paths.values())) < len(names):
            raise UsageError("One option is tuned twice. List all its values once, as in k=1,3,5.")
        yield {name: value_at(scheme, paths[axis]) for axis, name in enumerate(names)}, scheme


def values_in(path: str, text: str) -> list[str]:
    """A list of values and of ranges LOW..HIGH:STEP, written out."""
    values: list[str] = []
    for piece in grammar.split(text, ","):
        span = re.fullmatch(_RANGE, piece)
        values += _values_of_range(span) if span else [piece]
    if not values:
        raise UsageError(f"{argument('tune')} takes PATH=VALUES, as in {path}=3,5,10 or {path}=1..15:2.")
    return list(dict.fromkeys(values))


def _values_of_range(span: re.Match[str]) -> Iterator[str]:
    low, high, step = (float(each or 1) for each in span.groups())
    if not (low <= high and step > 0 and (high - low) / step < MOST_CANDIDATES):
        raise UsageError(f"The range {span[0]} must rise, by a positive step, in {MOST_CANDIDATES:,} steps at most.")
    for i in range(int((high - low) / step + _ROUNDING) + 1):
        value = low + i * step
        text = "0" if abs(value) < _ROUNDING * step else f"{value:.12g}"
        # To scikit-learn, 1 can be a count where 1.0 is a share.
        yield grammar.Source(text if step.is_integer() else float(text))


def _paths(scheme: Scheme) -> Iterator[tuple[Path, Path]]:
    """Every option, nested ones too. Each comes by position and by name: a list's members go by either."""
    for name, declared in scheme.options().items():
        yield (name,), (name,)
        value = getattr(scheme, name)
        if declared.is_scheme and value:
            for position, part in enumerate(value if declared.is_list else [value], 1):
                by_position: Path = (name, str(position)) if declared.is_list else (name,)
                by_name: Path = (name, part.name) if declared.is_list else (name,)
                yield from ((by_position + exact, by_name + named) for exact, named in _paths(part))


def matches(scheme: Scheme, text: str) -> set[Path]:
    """The options that a whole path names, or failing that an ending."""
    wanted = tuple(map(grammar.plain, text.strip().split(".")))
    spellings = [(exact, tuple(map(grammar.plain, path))) for exact, named in _paths(scheme) for path in (exact, named)]
    whole = {exact for exact, spelling in spellings if spelling == wanted}
    return whole or {exact for exact, spelling in spellings if spelling[-len(wanted) :] == wanted}


def resolve(scheme: Scheme, text: str) -> Path:
    found = matches(scheme, text)
    if len(found) > 1:
        choices = some_of(sorted(map(".".join, found)))
        raise UsageError(f"Several schemes have the option {text!r}. Tune one of {choices}.")
    if not found:
        known = [exact for exact, _ in _paths(scheme)]
        names = [".".join(path) for path in known if len(path) > 1] or [path[0] for path in known]
        hint = did_you_mean(text, names)
        if text.rpartition(".")[2] in ("top", "threshold"):
            hint = f" It needs an evaluator, as in {argument('evaluator', 'infogain')}."
        raise UsageError(f"There is no option {text!r} to tune.{hint} Choose from {some_of(names, 20) or 'none'}.")
    return found.pop()


def value_at(scheme: Any, path: Path) -> Any:
    for name in path:
        scheme = scheme[int(name) - 1] if name.isdecimal() else getattr(scheme, name)
    return scheme


def with_value(scheme: AnyScheme, path: Path, value: object) -> AnyScheme:
    name, rest = path[0], path[1:]
    if name not in scheme.options():
        raise UsageError(f"{scheme.name} has no option {name!r} to tune.")
    if rest and rest[0].isdecimal():
        members = list(getattr(scheme, name))
        members[int(rest[0]) - 1] = with_value(members[int(rest[0]) - 1], rest[1:], value)
        value = members
    elif rest:
        if getattr(scheme, name) is None:
            raise UsageError(f"A candidate has no {name}, so {'.'.join(path)} cannot be tuned with it.")
        value = with_value(getattr(scheme, name), rest, value)
    return scheme.with_option(name, value)
