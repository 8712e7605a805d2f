from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.data.arrays import Bits, Floats, Ints, Mask, ints, ratio
from workbench.data.examples import Examples
from workbench.evaluators.base import SubsetEvaluator
from workbench.evaluators.entropy import symmetrical_uncertainty
from workbench.kernels.cfs import merits
from workbench.numerics.discretise import discretise
from workbench.runtime.memory import require_memory
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Merit

Correlate = Callable[[int, Ints], Floats]


@dataclass(frozen=True, kw_only=True)
class Cfs(SubsetEvaluator):
    """Prefer attributes that correlate with the class but not with each other.

    The merit of k attributes is the sum of their correlations with the class, over √(k + 2 × the sum of those among
    them). Correlation is symmetrical uncertainty after discretisation, or for a numeric class |Pearson's r|.
    Hall (2000), Correlation-based feature selection for discrete and numeric class machine learning.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    locally_predictive: bool = option(
        True, "Afterwards add each attribute that is closer to the class than to any chosen."
    )
    missing_is_value: bool = option(False, "Count missing as a value, rather than sharing it among the known ones.")
    independent_is_redundant: bool = option(
        False, "Count a correlation of 0 between attributes as 1, as WEKA does.", as_weka=True
    )
    keep_useless: bool = option(False, "Let attributes that say nothing of the class join, as WEKA does.", as_weka=True)

    def fit(self, data: Examples) -> "CfsMerit":
        relevance, is_constant, correlate = self._pearson(data) if data.is_regression else self._uncertainty(data)
        return CfsMerit(relevance, Correlations(is_constant, correlate), self)

    def _uncertainty(self, data: Examples) -> tuple[Floats, Mask, Correlate]:
        binned, share = discretise(data), not self.missing_is_value
        entropies = binned.entropies(data.classes + 1, data.outputs, ints(np.arange(data.width)), share)

        def correlate(j: int, others: Ints) -> Floats:
            found = symmetrical_uncertainty(*binned.entropies(binned.codes[j], int(binned.arities[j]), others, share))
            return np.where(found < 1e-6, float(self.independent_is_redundant), found)

        return symmetrical_uncertainty(*entropies), entropies[1] < 1e-12, correlate

    def _pearson(self, data: Examples) -> tuple[Floats, Mask, Correlate]:
        from workbench.evaluators.correlation import Pearson

        pearson = Pearson(data)

        def correlate(j: int, others: Ints) -> Floats:
            found = np.abs(pearson.with_predictor(j)[others])
            has_labels = pearson.arities[others] + pearson.arities[j] > 0
            return np.where(has_labels & (found == 0), float(self.independent_is_redundant), found)

        return np.abs(pearson.with_class()), pearson.is_constant, correlate


class Correlations:
    """Between attributes, in single precision as in WEKA, worked out a row at a time when first needed.

    A constant correlates 1 with every other attribute; each correlates 0 with itself.
    """

    def __init__(self, is_constant: Mask, correlate: Correlate) -> None:
        self.is_constant, self.correlate = is_constant, correlate
        self.rows = np.empty((min(len(is_constant), 32), len(is_constant)), np.float32)
        self.slots = np.full(len(is_constant), -1, np.int32)
        self.count = 0

    def row(self, j: int) -> "np.ndarray[tuple[int], np.dtype[np.float32]]":
        if self.slots[j] < 0:
            self._add(j)
        return self.rows[self.slots[j]]  # type: ignore[no-any-return]

    def _add(self, j: int) -> None:
        width = len(self.slots)
        if self.count == len(self.rows):
            size = min(2 * self.count, width)
            require_memory(4 * size * width, f"CFS on subsets this large of {width:,} attributes", "Search forwards.")
            self.rows = np.concatenate([self.rows, np.empty((size - self.count, width), np.float32)])
        row, is_known = self.rows[self.count], self.slots >= 0
        row[:] = 1
        if not self.is_constant[j]:
            row[is_known] = self.rows[self.slots[is_known], j]
            others = ints(np.flatnonzero(~is_known & ~self.is_constant))
            row[others] = self.correlate(j, others)
        row[j] = 0
        self.slots[j] = self.count
        self.count += 1


class CfsMerit(Merit):
    """Sums of single-precision values are exact in double precision, so running sums do not drift."""

    def __init__(self, relevance: Floats, correlations: Correlations, settings: Cfs) -> None:
        self.relevance, self.correlations = relevance.astype(np.float32).astype(float), correlations
        self.settings = settings
        self.most_subsets = 2**34 if len(relevance) <= 64 else 2**36 // len(relevance)
        self._parent, self._links = np.zeros(len(relevance), bool), np.zeros(len(relevance))

    def of(self, subsets: Bits) -> Floats:
        known = self.correlations
        if known.count < len(self.relevance):
            members = np.bitwise_or.reduce(np.asfortranarray(subsets))  # by column, which is ten times as quick
            for j in np.flatnonzero(np.unpackbits(members, bitorder="little")).tolist():
                known.row(j)
        out = np.empty(len(subsets))
        parallel_map(
            lambda block: merits(subsets[block], self.relevance, known.rows, known.slots, out[block]),
            blocks(len(subsets), len(self.relevance), least=1e6),
        )
        return out

    def flipped(self, parent: Mask, flips: Ints, leaders: int) -> Floats:
        for j in np.flatnonzero(parent != self._parent).tolist():
            self._links += self.correlations.row(j) * (1 if parent[j] else -1)
        self._parent = parent.copy()
        signs = np.where(parent[flips], -1, 1)
        relevant = self.relevance[parent].sum() + signs * self.relevance[flips]
        redundant = parent.sum() + self._links[parent].sum() + signs * (1 + 2 * self._links[flips])
        return ratio(relevant, np.sqrt(np.where(redundant > 0.5, redundant, 0)), 0)

    def finish(self, subset: Mask, most: int) -> Mask:
        is_useful = (self.relevance > 0) | self.settings.keep_useless
        if not is_useful[subset].any():
            subset = np.zeros_like(subset)
        if not self.settings.locally_predictive:
            return subset
        subset, closest = subset.copy(), np.zeros(len(subset))
        for j in np.flatnonzero(subset).tolist():
            closest = np.maximum(closest, self.correlations.row(j))
        while subset.sum() < most and (eligible := ~subset & is_useful & (closest <= self.relevance)).any():
            joiner = int(np.where(eligible, self.relevance, -1).argmax())
            subset[joiner] = True
            closest = np.maximum(closest, self.correlations.row(joiner))
        return subset
