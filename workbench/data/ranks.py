"""Each column is sorted once; folds, bootstrap samples and tree nodes then work on small integers."""

from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints
from workbench.kernels.ranks import list_levels, rank_sorted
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
    codes, counts = np.empty((width, length), np.int32), arities.copy()

    def rank(block: slice) -> None:
        if arities[block.start]:
            np.fmax(values[block], -1, out=codes[block], casting="unsafe")
            codes[block] += 1
            return
        # NumPy's vectorised sort steps aside for NaN, so missing values are sorted as the largest number.
        keys = np.fmin(values[block], np.finfo(float).max) if np.isnan(values[block]).any() else values[block]
        rank_sorted(values[block], np.argsort(keys), codes[block], counts[block])

    kind_changes = np.flatnonzero(np.diff(arities > 0)) + 1
    cuts = sorted({width, *kind_changes.tolist(), *(block.start for block in blocks(width, length, 5e4, 2e5))})
    pieces = list(map(slice, cuts, cuts[1:]))
    parallel_map(rank, pieces)
    levels = np.empty((width, counts[arities == 0].max(initial=0) + 1))
    numeric = [block for block in pieces if not arities[block.start]]
    parallel_map(lambda block: list_levels(values[block], codes[block], levels[block]), numeric)
    return Ranks(codes, levels, counts, arities)
