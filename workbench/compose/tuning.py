"""Choose options by an inner cross-validation. A tuned classifier is a classifier, so tuning is always nested."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

import numpy as np

from workbench.classifiers.base import Classifier, Model, predict_each
from workbench.data.examples import Examples
from workbench.runtime.errors import UsageError, did_you_mean, some_of
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes import grammar
from workbench.schemes.options import Accepts, Scheme, option
from workbench.validation.folds import Fold, cross_validation
from workbench.validation.metrics import Evaluation, Metric

MOST_CANDIDATES = 10_000

Path = tuple[str, ...]
AnyScheme = TypeVar("AnyScheme", bound=Scheme)


@dataclass(frozen=True, kw_only=True)
class Tuned(Classifier):
    """Try a grid of options by cross-validation, and fit the best.

    This is what --tune makes. The first of the best wins, the first path varying slowest.
    Varma and Simon (2006), Bias in error estimation when using cross-validation for model selection.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    base: Classifier = option("knn", "The scheme to tune.")
    grid: tuple[str, ...] = option(
        "k=1..5:2", "PATH=VALUES: a list such as 3,5,10 (in quotes), or a range such as 1..15:2."
    )
    folds: int = option(10, "Inner folds.", min=2)
    metric: str | None = option(None, "By default accuracy, or rmse for a numeric class.")
    seed: int = option(1, "Decides the inner folds.")
    like_weka: bool = option(
        False, "Turn wb's corrections of WEKA off in the schemes that the grid names.", as_weka=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.candidates()

    def candidates(self) -> list[tuple[dict[str, object], Classifier]]:
        """Each point of the grid: its values by path as written, and the scheme that they make."""
        axes = [setting.partition("=")[::2] for setting in self.grid]
        paths, values = [_resolve(self.base, path.strip()) for path, _ in axes], [_values(*axis) for axis in axes]
        if len(set(paths)) < len(paths):
            raise UsageError("One option is tuned twice. List all its values once, as in k=1,3,5.")
        if (count := math.prod(map(len, values))) > MOST_CANDIDATES:
            raise UsageError(
                f"The grid has {count:,} candidates, and the limit is {MOST_CANDIDATES:,}. Use larger steps."
            )
        found = []
        for point in itertools.product(*values):
            scheme = self.base
            for path, value in zip(paths, point, strict=True):
                scheme = _with(scheme, path, value)
            scheme = scheme.as_weka() if self.like_weka else scheme
            found.append(({axis[0].strip(): _at(scheme, path) for axis, path in zip(axes, paths, strict=True)}, scheme))
        return found

    def parts(self) -> Iterator[Scheme]:
        yield self
        yield from dict.fromkeys(part for _, candidate in self.candidates() for part in candidate.parts())

    def refuse(self, data: Examples) -> None:
        Metric.parse(self.metric, data.target)

    def fit(self, data: Examples) -> Model:
        return self.search(data).winner.fit(data)

    def search(self, data: Examples) -> "Tuning":
        metric, folds = Metric.parse(self.metric, data.target), cross_validation(data, self.folds, self.seed)
        settings, schemes = zip(*self.candidates(), strict=True)

        def scores_of(batch: Sequence[Classifier]) -> list[float]:
            def outcomes(fold: Fold) -> list[Evaluation]:
                train, test = fold.of(data)
                return Evaluation.of_each(predict_each(batch, train, test), train, test)

            return [
                metric.of(Evaluation.pooled(parts))
                for parts in zip(*parallel_map(outcomes, folds, "Tuning"), strict=True)
            ]

        batches = blocks(len(schemes), len(data) * data.outputs, 2e7, 2e7)
        scores = np.array([score for batch in batches for score in scores_of(schemes[batch])])
        merits = np.nan_to_num(metric.sign * scores, nan=-np.finfo(float).max)
        best = int(np.isclose(merits, merits.max(), rtol=1e-12, atol=0).argmax())
        return Tuning(self, str(metric), list(zip(settings, scores.tolist(), strict=True)), best, schemes[best])

    def within(self, name: str, base: Classifier) -> Classifier:
        """Another base, tuned over only the paths that start with the option `name`."""
        axes = [(_resolve(self.base, axis.partition("=")[0].strip()), axis.partition("=")[2]) for axis in self.grid]
        kept = tuple(f"{'.'.join(path)}={values}" for path, values in axes if path[0] == name)
        return replace(self, base=base, grid=kept) if kept else base


@dataclass(frozen=True)
class Tuning:
    """One inner search. Its scores chose the winner, so only an outer evaluation is honest."""

    scheme: Tuned
    metric: str
    candidates: list[tuple[dict[str, object], float]]
    best: int
    winner: Classifier

    @property
    def chosen(self) -> dict[str, object]:
        return self.candidates[self.best][0]


def _values(path: str, text: str) -> list[str]:
    values: list[str] = []
    for piece in grammar.split(text, ","):
        number = r"\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?)\s*"
        if not (span := re.fullmatch(rf"{number}\.\.{number}(?::{number})?", piece)):
            values.append(piece)
            continue
        low, high, step = (float(each or 1) for each in span.groups())
        if not (low <= high and step > 0 and (high - low) / step < MOST_CANDIDATES):
            raise UsageError(f"The range {piece} must rise, by a positive step, in {MOST_CANDIDATES:,} steps at most.")
        values += [
            f"{0 if abs(low + i * step) < 1e-9 * step else low + i * step:.12g}"
            for i in range(int((high - low) / step + 1e-9) + 1)
        ]
    if not values:
        raise UsageError(f"--tune takes PATH=VALUES, as in {path}=3,5,10 or {path}=1..15:2.")
    return list(dict.fromkeys(values))


def _paths(scheme: Scheme) -> Iterator[tuple[Path, Path]]:
    """Every option, nested ones too. Each comes by position and by name: a list's members go by either."""
    for name, declared in scheme.options().items():
        yield (name,), (name,)
        value = getattr(scheme, name)
        if declared.is_scheme and value:
            for position, part in enumerate(value if declared.is_list else [value], 1):
                by_position, by_name = (
                    ((name, str(position)), (name, part.name)) if declared.is_list else ((name,), (name,))
                )
                yield from ((by_position + exact, by_name + named) for exact, named in _paths(part))


def _resolve(scheme: Scheme, text: str) -> Path:
    """A whole path, or an ending that only one path has."""
    wanted, known = tuple(map(grammar.plain, text.split("."))), list(_paths(scheme))
    spellings = [(exact, tuple(map(grammar.plain, spelling))) for exact, named in known for spelling in (exact, named)]
    matches = {exact for exact, spelling in spellings if spelling == wanted}
    matches = matches or {exact for exact, spelling in spellings if spelling[-len(wanted) :] == wanted}
    if len(matches) > 1:
        raise UsageError(
            f"Several schemes have the option {text!r}. Tune one of {some_of(sorted(map('.'.join, matches)))}."
        )
    if not matches:
        names = [".".join(exact) for exact, _ in known if len(exact) > 1] or [exact[0] for exact, _ in known]
        hint = (
            " It needs an evaluator, as in -e infogain."
            if wanted[-1] in ("top", "threshold")
            else did_you_mean(text, names)
        )
        raise UsageError(f"There is no option {text!r} to tune.{hint} Choose from {some_of(names, 20) or 'none'}.")
    return matches.pop()


def _at(scheme: Any, path: Path) -> Any:
    for name in path:
        scheme = scheme[int(name) - 1] if name.isdecimal() else getattr(scheme, name)
    return scheme


def _with(scheme: AnyScheme, path: Path, value: object) -> AnyScheme:
    name, rest = path[0], path[1:]
    if name not in scheme.options():
        raise UsageError(f"{scheme.name} has no option {name!r} to tune.")
    if rest and rest[0].isdecimal():
        members = list(getattr(scheme, name))
        members[int(rest[0]) - 1] = _with(members[int(rest[0]) - 1], rest[1:], value)
        value = members
    elif rest:
        value = _with(getattr(scheme, name), rest, value)
    return replace(scheme, **{name: value})


def tuned(pipeline: Classifier, tune: Sequence[str], metric: str | None, as_weka: bool) -> Classifier:
    """What `--tune` makes of a pipeline."""
    grid = (tune,) if isinstance(tune, str) else tuple(tune)
    return Tuned(base=pipeline, grid=grid, metric=metric, like_weka=as_weka) if grid else pipeline
