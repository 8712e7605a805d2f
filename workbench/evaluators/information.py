"""What binned predictors tell about the class and about each other, in bits."""

from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.evaluators.entropy import information
from workbench.numerics.discretise import Binned, SparseCodes, discretise
from workbench.runtime.threads import blocks, parallel_map

_NUMERIC_CLASS_BINS = 5


class Information:
    """With `bins`, numbers are cut into so many of equal weight; without, by minimum description length.

    A numeric class is always cut into bins of equal weight. With `share_missing`, gaps are spread over the known
    values; without, a gap is a value.
    """

    def __init__(self, data: Examples, bins: int | None, share_missing: bool) -> None:
        data = _with_binned_class(data) if data.is_regression else data
        self.binned = discretise(data) if bins is None else equal_frequency(data, bins)
        self.classes, self.outputs, self.share_missing = data.classes, data.outputs, share_missing
        self.with_class = self.binned.entropies(
            self.classes + 1, self.outputs, ints(np.arange(data.width)), share_missing
        )
        self.relevance = information(*self.with_class)

    @property
    def varies(self) -> Mask:
        """Which predictors have more than one bin in use."""
        _, own_entropies, _ = self.with_class
        return np.asarray(own_entropies > 1e-12)

    def with_predictor(self, given: int, others: Ints) -> Floats:
        """As `Binned.entropies`."""
        arity = int(self.binned.arities[given])
        return self.binned.entropies(self.binned.codes[given], arity, others, self.share_missing)

    def conditional(self, given: int, others: Ints) -> Floats:
        """What each of `others` tells about the class once `given` is known. Gaps must be values."""
        pairs, codes = np.unique(self.binned.codes[given] * np.intp(self.outputs) + self.classes, return_inverse=True)
        given_and_class, _, all_three = self.binned.entropies(ints(codes + 1), len(pairs), others, False)
        given_alone, _, given_and_other = self.with_predictor(given, others)
        return information(given_and_class, given_and_other, all_three + given_alone)


def equal_frequency(data: Examples, bins: int) -> Binned:
    """Equal values share a bin: the one in which their middle falls. Labels stay as they are.

    The step `discretise` walks along each column to find cuts for new rows. Only the training rows' codes are needed
    here, and this rule gives them for thousands of columns at once, from their ranks.
    """
    weights = None if (data.weights == 1).all() else data.weights
    arities = ints(np.where(data.arities > 0, data.arities, bins))
    codes = _sparse_codes(data, bins) if data.is_sparse else _dense_codes(data, bins)
    return Binned(codes, arities, {}, weights)


def _dense_codes(data: Examples, bins: int) -> Ints:
    ranks, arities = data.ranks, data.arities
    codes = np.empty((data.width, len(data)), np.int32)

    def fill(block: slice) -> None:
        own = codes[block] = ranks.codes[data.columns[block]].take(data.rows, axis=1)
        is_numeric = arities[block] == 0
        codes[block][is_numeric] = _bins_of(own[is_numeric], data.weights, bins)

    parallel_map(fill, blocks(data.width, len(data.source), 2e5, 2e5))
    return codes


def _sparse_codes(data: Examples, bins: int) -> SparseCodes:
    cells, is_nominal = data.cells_by_value().without_zeros(), data.arities > 0
    values, is_gap = cells.numbers, np.isnan(cells.numbers)
    zeros = data.weights.sum() - cells.reduced(np.add, data.weights[cells.rows], 0)
    weights = np.where(is_gap, 0, data.weights[cells.rows])
    totals, negatives = zeros + cells.reduced(np.add, weights, 0), cells.reduced(np.add, weights * (values < 0), 0)
    of_zeros = ints(np.where(is_nominal, 1, _bin_at(negatives + zeros / 2, totals, bins)))

    starts_run = (np.diff(cells.columns, prepend=-1) != 0) | (values != np.roll(values, 1))
    run_of, before = np.cumsum(starts_run) - 1, np.append(0, np.cumsum(weights))
    middles = (before[:-1][starts_run] + np.bincount(run_of, weights) / 2)[run_of]
    middles += np.where(values > 0, cells.each_cell(zeros), 0) - cells.each_cell(before[cells.starts[:-1]])
    codes = np.where(cells.each_cell(is_nominal), values + 1, _bin_at(middles, cells.each_cell(totals), bins))
    shifts = np.where(is_gap, 0, codes) - cells.each_cell(of_zeros)
    return SparseCodes(of_zeros, cells.with_numbers(shifts).without_zeros())


def _bin_at(middles: Floats, totals: Floats, bins: int) -> Ints:
    """From 1, for values that have so much of the total weight below their middle."""
    return ints(np.clip(ratio(bins * middles, totals, 0) + 1e-9, 0, bins - 1)) + 1


def _bins_of(ranks: Ints, weights: Floats, bins: int) -> Ints:
    """From `ranks[column, row]`. In both, 0 is missing."""
    levels = int(ranks.max(initial=0)) + 1
    cells = ranks + levels * np.arange(len(ranks))[:, None]
    at_level = np.bincount(cells.ravel(), np.tile(weights, len(ranks)), levels * len(ranks)).reshape(-1, levels)
    at_level[:, 0] = 0
    up_to = at_level.cumsum(axis=1)
    bin_of = _bin_at(up_to - at_level / 2, up_to[:, -1:], bins)
    bin_of[:, 0] = 0
    return bin_of.take(cells)


def _with_binned_class(data: Examples) -> Examples:
    ranks = ints(np.unique(data.y, return_inverse=True)[1] + 1)
    classes = _bins_of(ranks[None], data.weights, _NUMERIC_CLASS_BINS)[0] - 1
    labels = tuple(map(str, range(classes.max() + 1)))
    return replace(data, target=Attribute(data.target.name, "nominal", labels), y=classes.astype(float))
