"""Each column is sorted once; folds, bootstrap samples and tree nodes then work on small integers."""

from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints
from workbench.kernels.ranks import rank_sorted
from workbench.runtime.threads import blocks, parallel_map


class Ranks(NamedTuple):
    codes: Ints
    """`codes[column, row]`: 0 if missing, else the label's position or the value's rank, from 1."""
    levels: Floats
    """`levels[column, code]`: the value that a numeric column's code stands for."""
    counts: Ints
    """The highest code of each column."""
    arities: Ints


def rank_columns(values: Floats, arities: Ints) -> Ranks:
    width, length = values.shape
    ranks = Ranks(np.empty((width, length), np.int32), np.empty((width, length + 1)), arities.copy(), arities)
    ranks.levels[:, 0] = np.nan

    def rank(block: slice) -> None:
        if arities[block.start]:
            ranks.codes[block] = np.fmax(values[block] + 1, 0)
        else:
            # NumPy's vectorised sort steps aside for NaN, so missing values are sorted as the largest number.
            order = np.argsort(np.fmin(values[block], np.finfo(float).max))
            rank_sorted(values[block], order, ranks.codes[block], ranks.levels[block], ranks.counts[block])

    kind_changes = np.flatnonzero(np.diff(arities > 0)) + 1
    cuts = sorted({width, *kind_changes.tolist(), *(block.start for block in blocks(width, length, 5e4, 2e5))})
    parallel_map(rank, map(slice, cuts, cuts[1:]))
    return ranks
