import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.boosting.lightgbm import Booster, Table
from workbench.classifiers.boosting.model import BoostedModel, scaled
from workbench.classifiers.boosting.trees import BoostedTrees
from workbench.classifiers.zeror import ZeroR
from workbench.data.arrays import Floats, Ints, Mask, ints, magnitude
from workbench.data.examples import Examples
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import Accepts, option
from workbench.validation.evaluation import prior
from workbench.validation.splitters import ForwardInTime, fitting_folds, inner_splitter

_STRIDE = 5  # rounds between looks at the held-out loss
_LEAST_GAIN = 1e-5  # what a round must take off that loss, as a share of the loss at the start
_OVERSHOOT = 1.2  # an average overfits later than its members do
_PATIENCE = 30  # rounds tried beyond that, in case the loss falls again
_WIDE = 1000  # predictors; with more, coarser thresholds and longer steps halve the time

# LightGBM's defaults suit large tables: they forbid leaves under 20 rows, and subsets of labels under 100.
_SETTINGS = {
    "min_data_in_leaf": 2,
    "min_data_in_bin": 1,
    "min_data_per_group": 3,
    "cat_smooth": 5,
    "cat_l2": 1,
    "lambda_l2": 0.1,  # bounds a leaf's step where a class is rare
    "histogram_pool_size": 64,  # MB
    "boost_from_average": False,
}


@dataclass(frozen=True, kw_only=True)
class Boost(Classifier):
    """Gradient-boosted trees that need no tuning.

    One model grows on each inner fold's training rows, until the loss on the held-out rows stops falling, and their
    scores are averaged. Every second model takes the best thresholds, at half the rate; the others draw theirs at
    random, which suits smooth effects. For rows in time order, the folds only decide the rounds, and one model of each
    kind then grows on all rows. LightGBM grows the trees; a saved model predicts without it.
    Friedman (2001), Greedy function approximation; Ke and others (2017), LightGBM.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    size: int = option(2000, "Most rounds.", min=1, max=100_000)
    rate: float | None = option(
        None, "Of each tree's step; by default 0.1, or 0.2 past 1,000 attributes.", above=0, max=1
    )
    leaves: int | None = option(None, "Of a tree; by default √rows / 3, from 6 to 127.", min=2, max=100_000)
    folds: int = option(5, "Inner folds, and so models. With 1, no rows are held out.", min=1, max=100)
    seed: int = option(1, "Decides the folds and the random choices.")

    @property
    def has_importances(self) -> bool:
        return True

    def fit(self, data: Examples) -> Model:
        return self.fit_with_folds(data)[0]

    def fit_with_folds(self, data: Examples) -> tuple[Model, list[Model]]:
        """The model, and for each fold of the `inner_splitter` one that grew on only its training rows."""
        splitter = inner_splitter(data, self.folds, self.seed)
        folds = fitting_folds(splitter, data)
        if not data.width or data.y.min() == data.y.max():
            return ZeroR().fit(data), [ZeroR().fit(train) for train, _ in folds]
        growth = _Growth(self, data)
        members = parallel_map(lambda number: growth.start(number, *folds[number]), range(len(folds)))
        rounds = _grow_until_no_gain(members, self.size)
        trees = parallel_map(lambda member: member.trees(rounds), members)
        by_fold: list[Model] = [growth.model([each]) for each in trees]
        if isinstance(splitter, ForwardInTime):  # no fold has learnt from the latest rows, which matter most
            members = parallel_map(lambda number: growth.start(number, data, None), range(2))
            parallel_map(lambda member: member.booster.grow(rounds), members)
            trees = [member.trees(rounds) for member in members]
        return growth.model(trees), by_fold


class _Growth:
    """What the members of one fit share: how the rows are put to LightGBM, and its settings."""

    def __init__(self, scheme: Boost, data: Examples) -> None:
        require_memory(8 * data.width * len(data), "Boosting's copy of the table", "Select some attributes first.")
        self.scheme, self.mean_weight = scheme, data.weights.mean()
        self.leaves = scheme.leaves or min(max(math.isqrt(len(data)) // 3, 6), 127)
        x = data.matrix()
        self.is_mostly_zero = np.count_nonzero(x) < x.size / 10
        # LightGBM reads numbers under 1e-35 as 0, and holds the class in single precision.
        units = np.where(data.arities > 0, 1, np.minimum(magnitude(x), 1))
        if data.is_regression:
            centre = float(prior(data)[0])
            self.blank = BoostedModel((), units, ints([]), centre, float(magnitude(data.y / 2 - centre / 2)))
        else:
            self.blank = BoostedModel((), units, ints(np.unique(data.classes)), 0.0, 1.0)

    def model(self, trees: list[BoostedTrees]) -> BoostedModel:
        return replace(self.blank, members=tuple(trees))

    def start(self, number: int, train: Examples, held_out: Examples | None) -> "_Member":
        settings, offsets = self._settings(number, train), self._offsets(train)

        def table(data: Examples, x: Floats, like: Table | None) -> Table:
            np.copyto(x, data.arities[:, None], where=np.isnan(x) & (data.arities > 0)[:, None])  # one more label
            scores = np.repeat(offsets[:, None], len(data), axis=1)
            return Table(x, self._targets(data), data.weights / self.mean_weight, scores, settings, like)

        x = scaled(train, self.blank.units)
        has_gaps = np.asarray(np.isnan(x).any(axis=1))
        rows = table(train, x, None)
        held = None if held_out is None else table(held_out, scaled(held_out, self.blank.units), rows)
        return _Member(Booster(rows, held, settings), offsets, train.arities, has_gaps, self.leaves)

    def _targets(self, data: Examples) -> Floats:
        if data.is_regression:
            return data.y / self.blank.spread - self.blank.centre / self.blank.spread
        return np.searchsorted(self.blank.present, data.classes).astype(float)

    def _offsets(self, train: Examples) -> Floats:
        if train.is_regression:
            return np.array([np.average(self._targets(train), weights=train.weights)])
        logs = np.log(train.class_weights()[self.blank.present] / self.mean_weight + 0.5)  # a fold may lack a class
        return np.asarray(np.diff(logs) if len(logs) == 2 else logs)

    def _settings(self, number: int, train: Examples) -> dict[str, object]:
        is_random, classes = number % 2 == 0, len(self.blank.present)
        # A node tries half of the predictors. Only those that its whole tree leaves out save time.
        seen = 1 if train.width <= 20 else min(0.6, math.sqrt(200 / train.width))
        rate = self.scheme.rate or 0.1
        bins = 63 if is_random else 127
        if train.width > _WIDE:
            rate, bins, seen = self.scheme.rate or 0.2, 15, seen / 2
        settings: dict[str, object] = {
            **_SETTINGS,
            "seed": (self.scheme.seed * 1000 + number) % 2**31,
            "num_leaves": self.leaves,
            "extra_trees": is_random,
            "max_bin": bins,
            "learning_rate": rate if is_random else rate / 2,
            "enable_bundle": self.is_mostly_zero,  # else the search for columns that exclude each other is wasted
            "feature_fraction": seen,
            "feature_fraction_bynode": min(0.5 / seen, 1),
        }
        if train.arities.any():
            settings["categorical_feature"] = ",".join(map(str, np.flatnonzero(train.arities)))
        if train.is_regression:
            return settings | {"objective": "regression", "metric": "rmse"}
        if classes == 2:
            return settings | {"objective": "binary"}
        return settings | {"objective": "multiclass", "num_class": classes}


@frozen
class _Member:
    booster: Booster
    offsets: Floats
    arities: Ints
    has_gaps: Mask
    leaves: int

    def trees(self, rounds: int) -> BoostedTrees:
        likely_size = 100_000 + rounds * len(self.offsets) * (400 + 150 * min(self.leaves, 127))
        text = self.booster.text(rounds, likely_size) if rounds else ""
        return BoostedTrees.parse(text, self.offsets, self.arities, self.has_gaps)


def _grow_until_no_gain(members: list[_Member], most: int) -> int:
    """The rounds to keep. The members stop together, since one fold's loss is a noisy guide."""

    def loss_after(rounds: int) -> float:
        def of(member: _Member) -> float:
            member.booster.grow(rounds)
            return member.booster.loss()

        return sum(parallel_map(of, members))

    first = lowest = loss_after(0)
    grown = best = 0
    while grown < min(_OVERSHOOT * best + _PATIENCE, most):
        stride = min(_STRIDE, most - grown)
        grown += stride
        if (loss := loss_after(stride) + _LEAST_GAIN * first * grown) < lowest:
            lowest, best = loss, grown
    return min(round(_OVERSHOOT * best), grown)
