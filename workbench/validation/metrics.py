"""How good predictions are. Shares are fractions, and a figure that is undefined is NaN."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, magnitude, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.runtime.caching import cached
from workbench.runtime.errors import UsageError, did_you_mean
from workbench.runtime.memory import require_memory
from workbench.runtime.threads import parallel_map

ERRORS = ("mae", "rmse", "relative_absolute_error", "root_relative_squared_error")
NOMINAL = ("accuracy", "kappa", "macro_f1", "balanced_accuracy", "auc", *ERRORS)
NUMERIC = ("correlation", *ERRORS)
PER_CLASS = ("precision", "recall", "f1", "mcc", "roc_area", "prc_area")


def prior(train: Examples) -> Floats:
    """What can be predicted without predictors: each class's weight plus one, normalised, or the mean."""
    if train.is_regression:
        return np.array([np.clip(train.y @ (train.weights / train.weights.sum()), train.y.min(), train.y.max())])
    counts = train.class_weights() + 1
    return np.asarray(counts / counts.sum())


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Predictions beside the truth. Each figure is worked out when it is first asked for."""

    target: Attribute
    actual: Floats
    weights: Floats
    predicted: Floats
    """`[row, output]`."""
    priors: tuple[tuple[int, Floats], ...]
    """For each stretch of rows, its length and the `prior` of its training rows: the base of the relative errors."""

    @staticmethod
    def of(predicted: Floats, train: Examples, test: Examples) -> "Evaluation":
        return Evaluation.of_each([predicted], train, test)[0]

    @staticmethod
    def of_each(predictions: Sequence[Floats], train: Examples, test: Examples) -> list["Evaluation"]:
        priors = ((len(test), prior(train)),)
        return [Evaluation(test.target, test.y, test.weights, predicted, priors) for predicted in predictions]

    @staticmethod
    def pooled(parts: Sequence["Evaluation"]) -> "Evaluation":
        actual, weights, predicted = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("actual", "weights", "predicted")
        )
        return Evaluation(
            parts[0].target, actual, weights, predicted, tuple(each for part in parts for each in part.priors)
        )

    def with_labels(self, target: Attribute) -> "Evaluation":
        """For a class with more labels after the known ones, which were given no chance."""
        extra = (0, len(target.labels) - len(self.target.labels))
        priors = tuple((count, np.pad(base, extra)) for count, base in self.priors)
        return Evaluation(target, self.actual, self.weights, np.pad(self.predicted, ((0, 0), extra)), priors)

    def parts(self) -> list["Evaluation"]:
        """What was pooled: one outcome for each fold."""
        stops = np.cumsum([count for count, _ in self.priors])
        rows = [slice(stop - count, stop) for stop, (count, _) in zip(stops, self.priors, strict=True)]
        return [
            Evaluation(self.target, self.actual[each], self.weights[each], self.predicted[each], (base,))
            for each, base in zip(rows, self.priors, strict=True)
        ]

    @cached
    def classes(self) -> Ints:
        return self.actual.astype(np.int32)

    @cached
    def decisions(self) -> Ints:
        return ints(self.predicted.argmax(axis=1))

    @cached
    def total(self) -> float:
        return float(self.weights.sum())

    @cached
    def confusion(self) -> Floats:
        """`[actual, predicted]`."""
        size = len(self.target.labels)
        require_memory(100 * size**2, f"A confusion matrix of {size:,} classes", "Is --class the right column?")
        return (
            np.bincount(self.classes * np.intp(size) + self.decisions, self.weights, size**2)
            .astype(float)
            .reshape(size, size)
        )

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
    def kappa(self) -> float:
        chance = float((self.support / self.total) @ (self.claims / self.total))
        return (self.accuracy - chance) / (1 - chance) if chance < 1 - 1e-15 else 1.0

    @property
    def macro_f1(self) -> float:
        """Over the classes that occur."""
        return float(np.mean(ratio(2 * self.hits, self.support + self.claims)[self.support > 0]))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean(self.recall[self.support > 0]))

    @property
    def auc(self) -> float:
        return self.weighted(self.roc_area)

    @property
    def precision(self) -> Floats:
        return ratio(self.hits, self.claims)

    @property
    def recall(self) -> Floats:
        return ratio(self.hits, self.support)

    @property
    def f1(self) -> Floats:
        return ratio(2 * self.precision * self.recall, self.precision + self.recall, otherwise=0)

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
        scores = np.ascontiguousarray(self.predicted[:, label])
        order = np.argsort(scores)[::-1]
        ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
        weights, is_positive = self.weights[order], self.classes[order] == label
        return np.cumsum(weights * is_positive)[ends], np.cumsum(weights * ~is_positive)[ends]

    @cached
    def _areas(self) -> tuple[Floats, Floats]:
        def areas(label: int) -> tuple[float, float]:
            if not self.support[label]:
                return np.nan, np.nan
            true, false = self.curve(label)
            gained = np.diff(true, prepend=0) / true[-1]
            beaten = false[-1] - false + np.diff(false, prepend=0) / 2
            return float(ratio(gained @ beaten, false[-1])), float(gained @ (true / (true + false)))

        labels = range(len(self.support))
        roc, prc = np.array(parallel_map(areas, labels) if len(self.actual) > 5000 else [*map(areas, labels)]).T
        return roc, prc

    @cached
    def _errors(self) -> tuple[float, float]:
        return self._mean_errors(self.predicted)

    @cached
    def _prior_errors(self) -> tuple[float, float]:
        counts, priors = zip(*self.priors, strict=True)
        return self._mean_errors(np.repeat(priors, counts, axis=0))

    def _mean_errors(self, predicted: Floats) -> tuple[float, float]:
        """MAE and RMSE. For a nominal class, of the probabilities against 0 and 1, averaged over the declared
        classes.
        """
        share = self.weights / self.total
        if self.target.has_labels:
            given = predicted[np.arange(len(share)), self.classes]
            squares = np.maximum(np.einsum("rc,rc->r", predicted, predicted) - given**2, 0) + (1 - given) ** 2
            return float(2 * (1 - given) @ share / predicted.shape[1]), float(
                np.sqrt(squares @ share / predicted.shape[1])
            )
        misses = np.abs(predicted[:, 0] / 2 - self.actual / 2)
        unit = float(magnitude(misses))
        return 2 * float(misses @ share), 2 * unit * float(np.sqrt((misses / unit) ** 2 @ share))

    def _by_class(self, classes: Ints, weights: Floats) -> Floats:
        return np.bincount(classes, weights, len(self.target.labels)).astype(float)


@dataclass(frozen=True)
class Metric:
    """One figure of an outcome, named as in `accuracy` or, for one class, `recall:bad`."""

    name: str
    label: str | None = None

    @staticmethod
    def parse(text: str | None, target: Attribute) -> "Metric":
        """No text means accuracy, or RMSE for a numeric class."""
        if text is None:
            return Metric("accuracy" if target.has_labels else "rmse")
        name, colon, label = text.partition(":")
        known = (*NOMINAL, *PER_CLASS) if target.has_labels else NUMERIC
        name = name.strip().lower().replace("-", "_")
        name = "roc_area" if name == "auc" and colon else name
        if name not in known or (colon and name not in PER_CLASS):
            per_class = f"; or for one class, as in recall:LABEL, {', '.join(PER_CLASS)}" if target.has_labels else ""
            choices = ", ".join(NOMINAL if target.has_labels else NUMERIC) + per_class
            raise UsageError(
                f"There is no metric {text!r} for the class {target.name!r}.{did_you_mean(name, known)} "
                f"Choose from {choices}."
            )
        if colon and label not in target.labels:
            raise UsageError(
                f"{label!r} is not a value of the class {target.name!r}.{did_you_mean(label, target.labels)}"
            )
        return Metric(name, label if colon else None)

    def __str__(self) -> str:
        return self.name if self.label is None else f"{self.name}:{self.label}"

    @property
    def is_share(self) -> bool:
        """Whether it can never be above 1."""
        return self.name not in ERRORS

    @property
    def sign(self) -> int:
        """1 if higher is better, -1 if lower is."""
        return -1 if self.name in ERRORS else 1

    def of(self, outcome: Evaluation) -> float:
        """A per-class figure without a label is the average by class weight."""
        figure = getattr(outcome, self.name)
        if self.name not in PER_CLASS:
            return float(figure)
        return (
            outcome.weighted(figure) if self.label is None else float(figure[outcome.target.labels.index(self.label)])
        )
