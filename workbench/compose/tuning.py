"""Choose options by an inner cross-validation. A tuned classifier is a classifier, so tuning is always nested."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.compose import grid
from workbench.data.examples import Examples
from workbench.runtime.notices import Notice, notify
from workbench.runtime.threads import blocks
from workbench.schemes.options import Accepts, Scheme, option
from workbench.validation.evaluate import evaluate, predict_each
from workbench.validation.evaluation import Prediction
from workbench.validation.metrics import Metric
from workbench.validation.splitters import inner_splitter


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
        found = grid.points(self.base, self.grid)
        return [(values, scheme.as_weka() if self.like_weka else scheme) for values, scheme in found]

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
        return [replace(found, chosen=winner) for found, winner in zip(predictions, winners, strict=True)]

    def search(self, data: Examples) -> "Tuning":
        metric, splitter = Metric.parse(self.metric, data.target), inner_splitter(data, self.folds, self.seed)
        settings, schemes = zip(*self.candidates(), strict=True)
        scores = [
            metric.of(evaluation)
            for batch in blocks(len(schemes), len(data) * data.outputs, 2e7, 2e7)  # bounds the predictions held
            for evaluation in evaluate(schemes[batch], data, splitter, "Tuning", metric.is_area)
        ]
        if np.isnan(scores).all():
            message = f"No candidate had a defined {metric} in some of the tuning, which then took the first."
            notify(Notice("undefined-score", f"{message} Tune by another metric."))
        merits = np.nan_to_num(metric.sign * np.array(scores), nan=-np.finfo(float).max)
        best = int(np.isclose(merits, merits.max(), rtol=1e-12, atol=0).argmax())
        return Tuning(self, str(metric), list(zip(settings, scores, strict=True)), best, schemes[best])

    def tunes(self, *path: str) -> bool:
        return any(path in grid.matches(self.base, axis.partition("=")[0]) for axis in self.grid)

    def without(self, *names: str) -> Classifier:
        """With these options of the base set to none, and tuned over only the others."""
        base = replace(self.base, **dict.fromkeys(names))
        kept = []
        for path, _, values in (axis.partition("=") for axis in self.grid):
            kept += [f"{'.'.join(each)}={values}" for each in grid.matches(self.base, path) if each[0] not in names]
        return replace(self, base=base, grid=tuple(kept)) if kept else base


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
