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

Path = tuple[str, ...]
AnyScheme = TypeVar("AnyScheme", bound=Scheme)


def points(base: AnyScheme, grid: Sequence[str]) -> Iterator[tuple[dict[str, object], AnyScheme]]:
    """Each point's values, by path as written, and the scheme that they make. The first axis varies slowest."""
    axes = [(path.strip(), values_in(path, values)) for path, _, values in (axis.partition("=") for axis in grid)]
    if (count := math.prod(len(values) for _, values in axes)) > MOST_CANDIDATES:
        raise UsageError(f"The grid has {count:,} candidates, and the limit is {MOST_CANDIDATES:,}. Use larger steps.")
    # A scheme is set before its options, which may exist only once it is.
    depths = [min(map(len, matches(base, name)), default=math.inf) for name, _ in axes]
    order = sorted(range(len(axes)), key=depths.__getitem__)
    for point in itertools.product(*(values for _, values in axes)):
        scheme, paths = base, {}
        for axis in order:
            paths[axis] = resolve(scheme if depths[axis] == math.inf else base, axes[axis][0])
            scheme = with_value(scheme, paths[axis], point[axis])
        if len(set(paths.values())) < len(axes):
            raise UsageError("One option is tuned twice. List all its values once, as in k=1,3,5.")
        yield {name: value_at(scheme, paths[axis]) for axis, (name, _) in enumerate(axes)}, scheme


def values_in(path: str, text: str) -> list[str]:
    values: list[str] = []
    for piece in grammar.split(text, ","):
        number = r"\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?)\s*"
        if not (span := re.fullmatch(rf"{number}\.\.{number}(?::{number})?", piece)):
            values.append(piece)
            continue
        low, high, step = (float(each or 1) for each in span.groups())
        if not (low <= high and step > 0 and (high - low) / step < MOST_CANDIDATES):
            raise UsageError(f"The range {piece} must rise, by a positive step, in {MOST_CANDIDATES:,} steps at most.")
        for i in range(int((high - low) / step + 1e-9) + 1):
            value = low + i * step
            text = "0" if abs(value) < 1e-9 * step else f"{value:.12g}"
            # To scikit-learn, 1 can be a count where 1.0 is a share.
            values.append(grammar.Source(text if step.is_integer() else float(text)))
    if not values:
        raise UsageError(f"{argument('tune')} takes PATH=VALUES, as in {path}=3,5,10 or {path}=1..15:2.")
    return list(dict.fromkeys(values))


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
    spellings = [(pair[0], tuple(map(grammar.plain, path))) for pair in _paths(scheme) for path in pair]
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
