"""Choose options by an inner cross-validation. A tuned classifier is a classifier, so tuning is always nested."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, cast

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.compose import grid
from workbench.compose.pipeline import Pipeline
from workbench.data.examples import Examples
from workbench.numerics.one_standard_error import simplest_near_best, standard_error
from workbench.runtime.notices import Notice, notify
from workbench.runtime.records import record
from workbench.runtime.threads import blocks
from workbench.schemes.options import Accepts, Scheme, option
from workbench.validation.evaluate import evaluate, predict_each
from workbench.validation.evaluation import Prediction
from workbench.validation.metrics import Metric
from workbench.validation.splitters import inner_splitter

# Raising one of these options, or one named min_…, makes a simpler model. Any other makes a more complex one.
_HIGHER_IS_SIMPLER = (
    *("bucket", "k", "lasso", "penalty", "ridge", "share", "span", "threshold"),
    *("alpha", "ccp_alpha", "l2_regularization", "n_neighbors", "reg_alpha", "reg_lambda"),  # of other libraries
)
_LOWER_AFTER_ALL = {
    ("boruta", "alpha"),
    ("SelectKBest", "k"),
    ("SelectFdr", "alpha"),
    ("SelectFpr", "alpha"),
    ("SelectFwe", "alpha"),
}


@dataclass(frozen=True, kw_only=True)
class Tuned(Classifier):
    """Try a grid of options by cross-validation, and fit the best.

    This is what --tune makes. The first of the best wins, the first path varying slowest.
    With one_se, the simplest candidate within one standard error of the best wins. Simpler means a higher k, ridge,
    lasso, penalty, bucket, share, span, threshold or min_ option, or in other libraries alpha or n_neighbors; any other
    number lower; or else listed earlier.
    Varma and Simon (2006), Bias in error estimation when using cross-validation for model selection.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    base: Classifier = option("knn", "The scheme to tune.")
    grid: tuple[str, ...] = option(
        "k=1..5:2", "PATH=VALUES: a list such as 3,5,10 (in quotes), or a range such as 1..15:2."
    )
    folds: int = option(10, "Inner folds.", min=2)
    metric: str | None = option(None, "By default accuracy, or rmse for a numeric class.")
    one_se: bool = option(False, "Take the simplest candidate within one standard error of the best.")
    seed: int = option(1, "Decides the inner folds.")
    positive: str | None = option(None, "The class of a wrapper's per-class metric in the grid, if it names none.")
    like_weka: bool = option(
        False, "Turn wb's corrections of WEKA off in the schemes that the grid names.", as_weka=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.candidates()

    def candidates(self) -> list[tuple[dict[str, object], Classifier]]:
        """Each point of the grid: its values by path as written, and the scheme that they make."""
        return [(values, self._completed(scheme)) for values, scheme in grid.points(self.base, self.grid)]

    def _completed(self, scheme: Classifier) -> Classifier:
        """What a command does to its own schemes, for those that the grid brings in."""
        if isinstance(scheme, Pipeline):
            scheme = scheme.for_class(self.positive)
        return scheme.as_weka() if self.like_weka else scheme

    def parts(self) -> Iterator[Scheme]:
        yield self
        yield from dict.fromkeys(part for _, candidate in self.candidates() for part in candidate.parts())

    def refuse(self, data: Examples) -> None:
        Metric.parse(self.metric, data.target)

    def fit(self, data: Examples) -> Model:
        return self.search(data).winner.fit(data)

    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Prediction]:
        winners = [variant.search(train).winner for variant in variants]
        predictions = predict_each(winners, train, test)
        return [
            replace(found, chosen=found.chosen or winner) for found, winner in zip(predictions, winners, strict=True)
        ]

    def search(self, data: Examples, with_errors: bool = False) -> "Tuning":
        """Standard errors take each fold's score, so they are worked out only if they are needed."""
        metric, splitter = Metric.parse(self.metric, data.target), inner_splitter(data, self.folds, self.seed)
        settings, schemes = zip(*self.candidates(), strict=True)
        scores, by_fold = [], []
        for batch in blocks(len(schemes), len(data) * data.outputs, 2e7, 2e7):  # bounds the predictions held
            for evaluation in evaluate(schemes[batch], data, splitter, "Tuning", metric.is_area):
                scores.append(metric.of(evaluation))
                by_fold.append([metric.of(fold) for fold in evaluation.by_fold()] if self.one_se or with_errors else [])
        if np.isnan(scores).all():
            message = f"No candidate had a defined {metric} in some of the tuning, which then took the first."
            notify(Notice("undefined-score", f"{message} Tune by another metric."))
        merits = metric.sign * np.array(scores)
        if self.one_se:
            order = _simplest_first(settings, schemes)
            best = order[simplest_near_best(merits[order], np.array(by_fold)[order])]
        else:  # without the folds' scores the standard error is 0, and the rule takes the first of the best
            best = simplest_near_best(merits, np.empty((len(schemes), 0)))
        errors = [standard_error(np.array(each)) for each in by_fold]
        return Tuning(self, str(metric), list(zip(settings, scores, strict=True)), best, schemes[best], errors)

    def tunes(self, *path: str) -> bool:
        return any(path in grid.matches(self.base, axis.partition("=")[0]) for axis in self.grid)

    def without(self, *names: str) -> Classifier:
        """With these options of the base set to none, and tuned over only the others."""
        base = replace(self.base, **dict.fromkeys(names))
        kept = []
        for path, _, values in (axis.partition("=") for axis in self.grid):
            kept += [f"{'.'.join(each)}={values}" for each in grid.matches(self.base, path) if each[0] not in names]
        return replace(self, base=base, grid=tuple(kept)) if kept else base


def _higher_is_simpler(scheme: Scheme, text: str) -> bool:
    for *path, name in grid.matches(scheme, text):
        if (grid.value_at(scheme, tuple(path)).name, name) not in _LOWER_AFTER_ALL and (
            name in _HIGHER_IS_SIMPLER or name.startswith("min_")
        ):
            return True
    return False


def _simplest_first(settings: Sequence[dict[str, object]], schemes: Sequence[Scheme]) -> list[int]:
    """The candidates' positions, sorted by the first path, then by the second, and so on."""

    def complexities(path: str) -> list[float]:
        values = [each[path] for each in settings]
        sign = -1 if _higher_is_simpler(schemes[0], path) else 1
        if all(value is None or type(value) in (int, float) for value in values):
            return [math.inf if value is None else sign * cast(float, value) for value in values]  # none is no limit
        listed = {value: place for place, value in enumerate(dict.fromkeys(values))}
        return [listed[value] for value in values]

    by_path = [complexities(path) for path in settings[0]]
    return sorted(range(len(settings)), key=lambda candidate: [each[candidate] for each in by_path])


@record
class Tuning:
    """One inner search. Its scores chose the winner, so only an outer evaluation is honest."""

    scheme: Tuned
    metric: str
    candidates: list[tuple[dict[str, object], float]]
    best: int
    winner: Classifier
    errors: list[float]
    """Of each candidate's score; 0 where they were not worked out."""

    @property
    def chosen(self) -> dict[str, object]:
        return self.candidates[self.best][0]
