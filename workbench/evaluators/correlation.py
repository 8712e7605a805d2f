from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, magnitude, ratio
from workbench.data.examples import Examples
from workbench.data.sparse import SparseColumns
from workbench.data.stores import extremes
from workbench.evaluators.base import AttributeEvaluator
from workbench.numerics.design import Design, SparseDesign, moments
from workbench.numerics.encoding import imputed, typical_values
from workbench.numerics.large_tables import occurring_pairs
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
        x = data.stored()
        x = imputed(x, typical_values(x, self.arities, data.weights))
        self.is_constant = np.equal(*extremes(x))
        # Both indicators of two labels are as good as the codes, which can stay sparse.
        is_numeric = self.arities <= (2 if data.is_sparse else 0)
        self.numeric = np.flatnonzero(is_numeric)
        nominal = np.flatnonzero(~is_numeric)
        self.labels = dict(zip(nominal.tolist(), ints(x[nominal]), strict=True))
        if isinstance(x, SparseColumns):
            self.z: Design = self._standardised_cells(x.pick(self.numeric))
        else:
            self.z = self._standardised(x[self.numeric] if self.labels else x)

    def with_class(self) -> Floats:
        if self.data.is_regression:
            return self._with_numbers(self._standardised(self.data.y[None].copy())[0])
        return self._with_labels(self.data.classes, by_joint_frequency=False)

    def with_predictor(self, j: int) -> Floats:
        if j in self.labels:
            return self._with_labels(self.labels[j], by_joint_frequency=True)
        found = self._with_numbers(self.z[int(np.searchsorted(self.numeric, j))])
        return np.abs(found) if self.arities[j] else found

    def _standardised(self, x: Floats) -> Floats:
        """In place. A constant becomes 0."""
        varies = x.min(axis=1) < x.max(axis=1)
        x /= magnitude(x)[:, None]
        x -= (x @ self.share)[:, None]
        x *= ratio(varies * 1.0, np.sqrt(np.einsum("jr,jr,r->j", x, x, self.share)), 0)[:, None]
        return x

    def _standardised_cells(self, x: SparseColumns) -> SparseDesign:
        low, high = x.extremes()
        x = x.with_numbers(x.numbers / x.each_cell(magnitude(np.column_stack([low, high]))) * x.each_cell(low < high))
        means, variances = moments(x, self.share)
        return SparseDesign.of(x, means, np.sqrt(np.where(low < high, variances, 1)))

    def _with_numbers(self, z: Floats) -> Floats:
        result, weighted = np.zeros(len(self.arities)), z * self.share
        result[self.numeric] = self.z @ weighted
        for j, codes in self.labels.items():
            frequencies, deviations = self._indicators(codes)
            result[j] = frequencies @ np.abs(ratio(np.bincount(codes, weighted).astype(float), deviations, 0))
        return _tidy(np.where(self.arities > 0, np.abs(result), result))

    def _with_labels(self, pivot: Ints, by_joint_frequency: bool) -> Floats:
        result = np.zeros(len(self.arities))
        frequencies, deviations = self._indicators(pivot)
        for label in np.flatnonzero(deviations) if len(self.numeric) else ():
            result[self.numeric] += np.abs(self._sums(pivot == label)) * frequencies[label] / deviations[label]
        for j, codes in self.labels.items():
            others, other_deviations = self._indicators(codes)
            a, b, joint = occurring_pairs(pivot, codes, self.share)
            independent, scales = frequencies[a] * others[b], ratio(1.0, deviations[a] * other_deviations[b], 0)
            sizes = np.abs(joint - independent) * scales
            if by_joint_frequency:
                result[j] = sizes @ joint
                continue
            # The sum as if no pair occurred, which factorises, is corrected for those that do.
            if_none = ratio(frequencies**2, deviations, 0).sum() * ratio(others**2, other_deviations, 0).sum()
            result[j] = if_none + (sizes - independent * scales) @ independent
        return _tidy(result)

    def _sums(self, is_counted: Mask) -> Floats:
        if isinstance(self.z, SparseDesign):
            return np.asarray(self.z @ (self.share * is_counted))
        rows = np.flatnonzero(is_counted)
        return np.asarray(self.z[:, rows] @ self.share[rows])

    def _indicators(self, codes: Ints) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of each label's 0/1 column."""
        frequencies = np.bincount(codes, self.share).astype(float)
        frequencies /= frequencies.sum()
        return frequencies, np.sqrt(frequencies * (1 - frequencies))


def _tidy(correlations: Floats) -> Floats:
    return np.where(np.abs(correlations) > 1e-12, np.clip(correlations, -1, 1), 0)
