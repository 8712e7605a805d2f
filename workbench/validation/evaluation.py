"""How good predictions are. Shares are fractions, and a figure that is undefined is NaN."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.numerics.decision import MOST_PROBABLE, DecisionRule
from workbench.runtime.arguments import argument
from workbench.runtime.caching import cached
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen
from workbench.validation import curves, residuals

FEWEST_IN_FOLD = 3
"""In folds with fewer rows than this, a fold's own score says next to nothing."""

_LEAST_PROBABILITY = 1e-15  # so that one confident mistake does not make the log loss infinite
_BYTES_OF_CELL = 100  # of a confusion matrix, by the time that it is in a report
_BY_ROW = ("rows", "units", "actual", "weights", "predicted")


def prior(train: Examples) -> Floats:
    """What can be predicted without predictors: each class's weight plus one, normalised, or the mean."""
    if train.is_regression:
        return np.array([np.clip(train.y @ (train.weights / train.weights.sum()), train.y.min(), train.y.max())])
    counts = train.class_weights() + 1
    return np.asarray(counts / counts.sum())


@frozen
class Prediction:
    """What a scheme makes of one fold's test rows, and what it settled on in training."""

    outputs: Floats
    """`[row, output]`."""
    selected: tuple[str, ...] | None = None
    """The names of the attributes that a selection kept, out of so many `candidates`. With none, all are used."""
    candidates: int = 0
    chosen: object = None
    """The scheme that a search among schemes picked."""
    rule: DecisionRule = MOST_PROBABLE


@frozen
class FoldRecord:
    """One fold's numbers of rows, and the rest of its `Prediction`."""

    tested: int
    trained: int
    prior: Floats
    """Of the training rows: the base of the relative errors."""
    selected: tuple[str, ...] | None
    candidates: int
    chosen: object
    repeat: int = 0


@frozen
class Evaluation:
    """Predictions beside the truth, fold after fold. Each figure is worked out when it is first asked for."""

    target: Attribute
    folds: tuple[FoldRecord, ...]
    rows: Ints
    """For each prediction, its row in the table, from 0."""
    units: Ints
    """For each prediction, its group or else its row. Predictions are independent only if their units differ."""
    actual: Floats
    weights: Floats
    predicted: Floats
    """`[row, output]`."""
    ranked: Floats | None = None
    """What the ROC and PRC areas rank the rows by, where that is not `predicted`."""
    times: Floats | None = None
    decided: Ints | None = None
    """The predicted classes, where they need not be the most probable."""
    costs: Floats | None = None
    """`[actual, predicted]`; by default every mistake costs 1."""

    @staticmethod
    def of(outputs: Floats, train: Examples, test: Examples, rule: DecisionRule = MOST_PROBABLE) -> "Evaluation":
        return Evaluation.of_each([Prediction(outputs, rule=rule)], train, test)[0]

    @staticmethod
    def of_each(predictions: Sequence[Prediction], train: Examples, test: Examples) -> list["Evaluation"]:
        """One fold's evaluation of each scheme."""
        base, units = prior(train), test.rows if test.groups is None else test.groups
        evaluations = []
        for each in predictions:
            fold = FoldRecord(len(test), len(train), base, each.selected, each.candidates, each.chosen)
            found = Evaluation(
                test.target, (fold,), test.rows, units, test.y, test.weights, each.outputs, times=test.times
            )
            evaluations.append(found.under(each.rule))
        return evaluations

    @staticmethod
    def pooled(parts: Sequence["Evaluation"]) -> "Evaluation":
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _BY_ROW}
        if parts[0].times is not None:
            arrays["times"] = np.concatenate([part.times for part in parts if part.times is not None])
        if any(part.ranked is not None for part in parts):
            arrays["ranked"] = np.concatenate([part.ranking_scores for part in parts])
        if any(part.decided is not None for part in parts):
            arrays["decided"] = np.concatenate([part.decisions for part in parts])
        folds = tuple(fold for part in parts for fold in part.folds)
        return Evaluation(parts[0].target, folds, **arrays, costs=parts[0].costs)

    def under(self, rule: DecisionRule) -> "Evaluation":
        """With the classes decided by this rule. `predicted` must still be the model's own outputs."""
        if rule.is_plain:
            return self
        outputs = self.predicted
        return replace(self, predicted=rule.probabilities(outputs), decided=rule.decide(outputs), costs=rule.costs)

    def in_repeat(self, repeat: int) -> "Evaluation":
        return replace(self, folds=tuple(replace(fold, repeat=repeat) for fold in self.folds)) if repeat else self

    def with_labels(self, target: Attribute) -> "Evaluation":
        """For a test set whose class has further labels, unseen in training. Their probability is 0."""
        extra = (0, len(target.labels) - len(self.target.labels))
        if not any(extra):
            return self
        folds = tuple(replace(fold, prior=np.pad(fold.prior, extra)) for fold in self.folds)
        costs = None if self.costs is None else np.pad(self.costs, extra, constant_values=1)
        return replace(self, target=target, folds=folds, predicted=np.pad(self.predicted, ((0, 0), extra)), costs=costs)

    def by_fold(self) -> list["Evaluation"]:
        parts, start = [], 0
        for fold in self.folds:
            own = slice(start, start + fold.tested)
            parts.append(self._part((fold,), own))
            start = own.stop
        return parts

    def take(self, kept: Mask) -> "Evaluation":
        starts = np.cumsum([0, *(fold.tested for fold in self.folds[:-1])])
        sizes = np.add.reduceat(kept, starts, dtype=np.intp)
        folds = tuple(replace(fold, tested=size) for fold, size in zip(self.folds, sizes.tolist(), strict=True))
        ranked = None if self.ranked is None else self.ranked[kept]
        return replace(self._part(folds, kept), ranked=ranked)

    def _part(self, folds: tuple[FoldRecord, ...], rows: Mask | slice) -> "Evaluation":
        arrays = {name: getattr(self, name)[rows] for name in _BY_ROW}
        decided = None if self.decided is None else self.decided[rows]
        return Evaluation(self.target, folds, **arrays, decided=decided, costs=self.costs)

    @property
    def repeats(self) -> int:
        return self.folds[-1].repeat + 1

    @property
    def has_tiny_folds(self) -> bool:
        return len(self.actual) < FEWEST_IN_FOLD * len(self.folds)

    @property
    def ranking_scores(self) -> Floats:
        return self.predicted if self.ranked is None else self.ranked

    @cached
    def classes(self) -> Ints:
        return self.actual.astype(np.int32)

    @cached
    def decisions(self) -> Ints:
        return ints(self.predicted.argmax(axis=1)) if self.decided is None else self.decided

    @cached
    def total(self) -> float:
        return float(self.weights.sum())

    @cached
    def confusion(self) -> Floats:
        """`[actual, predicted]`."""
        size = len(self.target.labels)
        advice = f"Is {argument('target')} right?"
        require_memory(_BYTES_OF_CELL * size**2, f"A confusion matrix of {size:,} classes", advice)
        cells = self.classes * np.intp(size) + self.decisions
        return np.bincount(cells, self.weights, size**2).astype(float).reshape(size, size)

    @cached
    def support(self) -> Floats:
        """By class, the weight of its rows: true positives and false negatives."""
        return self._by_class(self.classes, self.weights)

    @cached
    def true_positives(self) -> Floats:
        """By class, as a weight."""
        return self._by_class(self.classes, self.weights * (self.classes == self.decisions))

    @cached
    def predicted_positives(self) -> Floats:
        """By class, the weight of the rows predicted to be of it: true and false positives."""
        return self._by_class(self.decisions, self.weights)

    @property
    def accuracy(self) -> float:
        return float(self.true_positives.sum() / self.support.sum())

    @property
    def row_costs(self) -> Floats:
        if self.costs is None:
            return np.asarray(self.classes != self.decisions, float)
        return self.costs[self.classes, self.decisions]

    @property
    def cost(self) -> float:
        """Per row."""
        return float(self.row_costs @ self.weights / self.total)

    @property
    def kappa(self) -> float:
        chance = float((self.support / self.total) @ (self.predicted_positives / self.total))
        return (self.accuracy - chance) / (1 - chance) if chance < 1 - 1e-15 else 1.0

    @property
    def macro_f1(self) -> float:
        """Over the classes that occur."""
        return float(np.mean(self.f1[self.support > 0]))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean(self.recall[self.support > 0]))

    @property
    def auc(self) -> float:
        return self.weighted(self.roc_area)

    @property
    def auc_influences(self) -> Floats:
        return self._areas.influences

    @property
    def precision(self) -> Floats:
        return ratio(self.true_positives, self.predicted_positives)

    @property
    def recall(self) -> Floats:
        return ratio(self.true_positives, self.support)

    @property
    def f1(self) -> Floats:
        """Undefined only for a class that neither occurs nor is predicted."""
        return ratio(2 * self.true_positives, self.support + self.predicted_positives)

    @property
    def mcc(self) -> Floats:
        actual = self.support / self.support.sum()
        predicted = self.predicted_positives / self.predicted_positives.sum()
        both = self.true_positives / self.support.sum()
        return ratio(both - actual * predicted, np.sqrt(actual * predicted * (1 - actual) * (1 - predicted)))

    @property
    def roc_area(self) -> Floats:
        return self._areas.roc

    @property
    def prc_area(self) -> Floats:
        return self._areas.prc

    @property
    def log_loss(self) -> float:
        of_own_class = self.predicted[np.arange(len(self.actual)), self.classes]
        return float(-np.log(np.maximum(of_own_class, _LEAST_PROBABILITY)) @ self.weights / self.total)

    @property
    def mae(self) -> float:
        return self._errors.mae

    @property
    def rmse(self) -> float:
        return self._errors.rmse

    @property
    def relative_absolute_error(self) -> float:
        return float(ratio(self.mae, self._prior_errors.mae))

    @property
    def root_relative_squared_error(self) -> float:
        return float(ratio(self.rmse, self._prior_errors.rmse))

    @property
    def correlation(self) -> float:
        return residuals.correlation(self.predicted[:, 0], self.actual, self.weights)

    def weighted(self, per_class: Floats) -> float:
        """The average by class weight, over the classes that occur."""
        occurs = self.support > 0
        return float(per_class[occurs] @ self.support[occurs] / self.total)

    def curve(self, label: int) -> tuple[Floats, Floats]:
        """The weight of true and of false positives as the threshold falls."""
        return curves.curve(self.ranking_scores[:, label], self.classes == label, self.weights)

    @cached
    def _areas(self) -> curves.Areas:
        return curves.areas(self.ranking_scores, self.classes, self.weights, self.support > 0)

    @cached
    def _errors(self) -> residuals.MeanErrors:
        return self._mean_errors(self.predicted)

    @cached
    def _prior_errors(self) -> residuals.MeanErrors:
        priors, sizes = [fold.prior for fold in self.folds], [fold.tested for fold in self.folds]
        return self._mean_errors(np.repeat(priors, sizes, axis=0))

    def _mean_errors(self, predicted: Floats) -> residuals.MeanErrors:
        shares = self.weights / self.total
        if self.target.has_labels:
            return residuals.errors_of_probabilities(predicted, self.classes, shares)
        return residuals.errors_of_numbers(predicted[:, 0], self.actual, shares)

    def _by_class(self, classes: Ints, weights: Floats) -> Floats:
        return np.bincount(classes, weights, len(self.target.labels)).astype(float)
