"""What binned predictors tell about the class and about each other, in bits."""

from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.evaluators.entropy import information
from workbench.numerics.discretise import Binned, discretise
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
    """Equal values share a bin: the one in which their middle falls. Labels stay as they are."""
    ranks, arities = data.ranks, data.arities
    codes = np.empty((data.width, len(data)), np.int32)

    def fill(block: slice) -> None:
        own = codes[block] = ranks.codes[data.columns[block]].take(data.rows, axis=1)
        is_numeric = arities[block] == 0
        codes[block][is_numeric] = _bins_of(own[is_numeric], data.weights, bins)

    parallel_map(fill, blocks(data.width, len(data.source), 2e5, 2e5))
    weights = None if (data.weights == 1).all() else data.weights
    return Binned(codes, ints(np.maximum(codes.max(axis=1), 1)), {}, weights)


def _bins_of(ranks: Ints, weights: Floats, bins: int) -> Ints:
    """From `ranks[column, row]`. In both, 0 is missing."""
    levels = int(ranks.max(initial=0)) + 1
    cells = ranks + levels * np.arange(len(ranks))[:, None]
    at_level = np.bincount(cells.ravel(), np.tile(weights, len(ranks)), levels * len(ranks)).reshape(-1, levels)
    at_level[:, 0] = 0
    up_to = at_level.cumsum(axis=1)
    bin_of = ints(ratio(bins * (up_to - at_level / 2), up_to[:, -1:], 0)) + 1
    bin_of[:, 0] = 0
    return bin_of.take(cells)


def _with_binned_class(data: Examples) -> Examples:
    ranks = ints(np.unique(data.y, return_inverse=True)[1] + 1)
    classes = _bins_of(ranks[None], data.weights, _NUMERIC_CLASS_BINS)[0] - 1
    labels = tuple(map(str, range(classes.max() + 1)))
    return replace(data, target=Attribute(data.target.name, "nominal", labels), y=classes.astype(float))
