"""How good predictions are. Shares are fractions, and a figure that is undefined is NaN."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, magnitude, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.numerics.decision import MOST_PROBABLE, DecisionRule
from workbench.runtime.arguments import argument
from workbench.runtime.caching import cached
from workbench.runtime.memory import require_memory
from workbench.runtime.threads import blocks, parallel_map

FEWEST_IN_FOLD = 3
"""In folds with fewer rows than this, a fold's own score says next to nothing."""

_LEAST_PROBABILITY = 1e-15  # so that one confident mistake does not make the log loss infinite
_BY_ROW = ("rows", "units", "actual", "weights", "predicted")


def prior(train: Examples) -> Floats:
    """What can be predicted without predictors: each class's weight plus one, normalised, or the mean."""
    if train.is_regression:
        return np.array([np.clip(train.y @ (train.weights / train.weights.sum()), train.y.min(), train.y.max())])
    counts = train.class_weights() + 1
    return np.asarray(counts / counts.sum())


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
class FoldRecord:
    tested: int
    trained: int
    prior: Floats
    """Of the training rows: the base of the relative errors."""
    selected: tuple[str, ...] | None
    candidates: int
    chosen: object
    repeat: int = 0


@dataclass(frozen=True, eq=False)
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
        sizes = (len(test), len(train), prior(train))
        truth = (test.rows, test.rows if test.groups is None else test.groups, test.y, test.weights)
        return [
            Evaluation(
                test.target,
                (FoldRecord(*sizes, each.selected, each.candidates, each.chosen),),
                *truth,
                each.outputs,
                times=test.times,
            ).under(each.rule)
            for each in predictions
        ]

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
        """From one whose `predicted` are a model's outputs."""
        if rule.is_plain:
            return self
        outputs = self.predicted
        return replace(self, predicted=rule.probabilities(outputs), decided=rule.decide(outputs), costs=rule.costs)

    def in_repeat(self, repeat: int) -> "Evaluation":
        return replace(self, folds=tuple(replace(fold, repeat=repeat) for fold in self.folds)) if repeat else self

    def with_labels(self, target: Attribute) -> "Evaluation":
        """For a class with more labels after the known ones, which were given no chance."""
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
        sizes = np.add.reduceat(kept, np.cumsum([0, *(fold.tested for fold in self.folds[:-1])]), dtype=np.intp)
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
        require_memory(100 * size**2, f"A confusion matrix of {size:,} classes", f"Is {argument('target')} right?")
        cells = self.classes * np.intp(size) + self.decisions
        return np.bincount(cells, self.weights, size**2).astype(float).reshape(size, size)

    @cached
    def support(self) -> Floats:
        return self._by_class(self.classes, self.weights)

    @cached
    def hits(self) -> Floats:
        return self._by_class(self.classes, self.weights * (self.classes == self.decisions))

    @cached
    def claims(self) -> Floats:
        return self._by_class(self.decisions, self.weights)

    @property
    def accuracy(self) -> float:
        return float(self.hits.sum() / self.support.sum())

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
        chance = float((self.support / self.total) @ (self.claims / self.total))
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
        """How much each row moves the AUC, from its placement among the other classes' rows (DeLong et al. 1988)."""
        return self._areas[2]

    @property
    def precision(self) -> Floats:
        return ratio(self.hits, self.claims)

    @property
    def recall(self) -> Floats:
        return ratio(self.hits, self.support)

    @property
    def f1(self) -> Floats:
        """Undefined only for a class that neither occurs nor is predicted."""
        return ratio(2 * self.hits, self.support + self.claims)

    @property
    def mcc(self) -> Floats:
        actual, claimed = self.support / self.support.sum(), self.claims / self.claims.sum()
        hits = self.hits / self.support.sum()
        return ratio(hits - actual * claimed, np.sqrt(actual * claimed * (1 - actual) * (1 - claimed)))

    @property
    def roc_area(self) -> Floats:
        return self._areas[0]

    @property
    def prc_area(self) -> Floats:
        return self._areas[1]

    @cached
    def surprises(self) -> Floats:
        """For each row, minus the natural logarithm of the probability that its class was given."""
        return -np.log(np.maximum(self.predicted[np.arange(len(self.actual)), self.classes], _LEAST_PROBABILITY))

    @property
    def log_loss(self) -> float:
        return float(self.surprises @ self.weights / self.total)

    @property
    def mae(self) -> float:
        return self._errors[0]

    @property
    def rmse(self) -> float:
        return self._errors[1]

    @property
    def relative_absolute_error(self) -> float:
        return float(ratio(self.mae, self._prior_errors[0]))

    @property
    def root_relative_squared_error(self) -> float:
        return float(ratio(self.rmse, self._prior_errors[1]))

    @property
    def correlation(self) -> float:
        pair = np.stack([self.actual, self.predicted[:, 0]])
        if (pair.min(axis=1) == pair.max(axis=1)).any():
            return 0.0
        pair /= magnitude(pair)[:, None]
        pair -= (pair @ self.weights / self.total)[:, None]
        moments = pair * (self.weights / self.total) @ pair.T
        return float(np.clip(ratio(moments[0, 1], np.sqrt(moments[0, 0] * moments[1, 1]), 0), -1, 1))

    def weighted(self, per_class: Floats) -> float:
        """The average by class weight, over the classes that occur."""
        occurs = self.support > 0
        return float(per_class[occurs] @ self.support[occurs] / self.total)

    def curve(self, label: int) -> tuple[Floats, Floats]:
        """The weight of true and of false positives as the threshold falls through each distinct probability."""
        return self._curve(label)[:2]

    def _curve(self, label: int) -> tuple[Floats, Floats, Ints]:
        """Last, the threshold at which each row turns positive."""
        scores = np.ascontiguousarray(self.ranking_scores[:, label])
        order = np.argsort(scores)[::-1]
        falls = np.append(np.diff(scores[order]) != 0, True)
        thresholds = np.empty(len(order), np.int32)
        thresholds[order] = np.cumsum(falls) - falls
        weights, is_positive = self.weights[order], self.classes[order] == label
        return np.cumsum(weights * is_positive)[falls], np.cumsum(weights * ~is_positive)[falls], thresholds

    @cached
    def _areas(self) -> tuple[Floats, Floats, Floats]:
        """Each class's ROC and PRC areas, and each row's influence on the AUC."""
        roc, prc = np.full((2, len(self.support)), np.nan)

        def measure(labels: slice) -> Floats:
            influences = np.zeros(len(self.actual))
            for label in labels.start + np.flatnonzero(self.support[labels]):
                true, false, thresholds = self._curve(label)
                gained = np.diff(true, prepend=0) / true[-1]
                prc[label] = gained @ (true / (true + false))
                if false[-1] > 0:
                    beaten = false[-1] - false + np.diff(false, prepend=0) / 2
                    roc[label] = area = gained @ beaten / false[-1]
                    as_positive = beaten / false[-1] - area
                    as_negative = (true / true[-1] - gained / 2 - area) * (true[-1] / false[-1])
                    influences += np.where(self.classes == label, as_positive[thresholds], as_negative[thresholds])
            return influences

        by_block = parallel_map(measure, blocks(len(roc), len(self.actual), least=2e4))
        return roc, prc, sum(by_block) * self.weights / self.total

    @cached
    def _errors(self) -> tuple[float, float]:
        return self._mean_errors(self.predicted)

    @cached
    def _prior_errors(self) -> tuple[float, float]:
        priors, sizes = [fold.prior for fold in self.folds], [fold.tested for fold in self.folds]
        return self._mean_errors(np.repeat(priors, sizes, axis=0))

    def _mean_errors(self, predicted: Floats) -> tuple[float, float]:
        """MAE and RMSE. For a nominal class, of the probabilities against 0 and 1, averaged over its labels."""
        share = self.weights / self.total
        if self.target.has_labels:
            given = predicted[np.arange(len(share)), self.classes]
            squares = np.maximum(np.einsum("rc,rc->r", predicted, predicted) - given**2, 0) + (1 - given) ** 2
            labels = predicted.shape[1]
            return float(2 * (1 - given) @ share / labels), float(np.sqrt(squares @ share / labels))
        misses = np.abs(predicted[:, 0] / 2 - self.actual / 2)
        unit = float(magnitude(misses))
        return 2 * float(misses @ share), 2 * unit * float(np.sqrt((misses / unit) ** 2 @ share))

    def _by_class(self, classes: Ints, weights: Floats) -> Floats:
        return np.bincount(classes, weights, len(self.target.labels)).astype(float)
