from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.data.arrays import Floats, Ints, magnitude, ratio
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator
from workbench.numerics.encoding import imputed, typical_values
from workbench.runtime.memory import require_memory
from workbench.schemes.options import Accepts, option


@dataclass(frozen=True, kw_only=True)
class Correlation(AttributeEvaluator):
    """The size of Pearson's correlation with the class.

    A nominal attribute or class counts as one 0/1 column for each label, averaged by frequency. Gaps take the mean
    or mode.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    signed: bool = option(False, "Keep the sign between two numbers, which ranks r = −1 last.", as_weka=True)

    def scores(self, data: Examples) -> Floats:
        scores = Pearson(data).with_class()
        return scores if self.signed else np.abs(scores)


class Pearson:
    """Correlations of one variable with every predictor."""

    def __init__(self, data: Examples) -> None:
        self.data, self.arities, self.share = data, data.arities, data.weights / data.weights.sum()
        x = data.matrix()
        imputed(x, typical_values(x, self.arities, data.weights))
        self.is_constant = x.min(axis=1) == x.max(axis=1)
        self.numeric = np.flatnonzero(self.arities == 0)
        self.labels = {j: x[j].astype(np.int32) for j in np.flatnonzero(self.arities).tolist()}
        self.z = self._standardised(x[self.numeric] if self.labels else x)

    def with_class(self) -> Floats:
        if self.data.is_regression:
            return self._with_numbers(self._standardised(self.data.y[None].copy())[0])
        return self._with_labels(self.data.classes, by_joint_frequency=False)

    def with_predictor(self, j: int) -> Floats:
        if j in self.labels:
            return self._with_labels(self.labels[j], by_joint_frequency=True)
        return self._with_numbers(self.z[np.searchsorted(self.numeric, j)])

    def _standardised(self, x: Floats) -> Floats:
        """In place. A constant becomes 0."""
        varies = x.min(axis=1) < x.max(axis=1)
        x /= magnitude(x)[:, None]
        x -= (x @ self.share)[:, None]
        x *= ratio(varies * 1.0, np.sqrt(np.einsum("jr,jr,r->j", x, x, self.share)), 0)[:, None]
        return x

    def _with_numbers(self, z: Floats) -> Floats:
        result, weighted = np.zeros(len(self.arities)), z * self.share
        result[self.numeric] = self.z @ weighted
        for j, codes in self.labels.items():
            frequencies, deviations = self._indicators(codes)
            result[j] = frequencies @ np.abs(ratio(np.bincount(codes, weighted).astype(float), deviations, 0))
        return _tidy(result)

    def _with_labels(self, pivot: Ints, by_joint_frequency: bool) -> Floats:
        result = np.zeros(len(self.arities))
        frequencies, deviations = self._indicators(pivot)
        for label in np.flatnonzero(deviations):
            rows = np.flatnonzero(pivot == label)
            result[self.numeric] += np.abs(self.z[:, rows] @ self.share[rows]) * frequencies[label] / deviations[label]
        for j, codes in self.labels.items():
            others, other_deviations = self._indicators(codes)
            require_memory(40 * len(frequencies) * len(others), "A table of so many labels", "Leave such columns out.")
            independent = np.outer(frequencies, others)
            joint = np.bincount(pivot * np.intp(len(others)) + codes, self.share, independent.size).reshape(
                independent.shape
            )
            sizes = np.abs(ratio(joint - independent, np.outer(deviations, other_deviations), 0))
            result[j] = (sizes * (joint if by_joint_frequency else independent)).sum()
        return _tidy(result)

    def _indicators(self, codes: Ints) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of each label's 0/1 column."""
        frequencies = np.bincount(codes, self.share).astype(float)
        frequencies /= frequencies.sum()
        return frequencies, np.sqrt(frequencies * (1 - frequencies))


def _tidy(correlations: Floats) -> Floats:
    return np.where(np.abs(correlations) > 1e-12, np.clip(correlations, -1, 1), 0)
