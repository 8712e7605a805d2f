"""Each column is sorted once; folds, bootstrap samples and tree nodes then work on small integers."""

from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints
from workbench.data.sparse import SparseColumns, require_dense, starts_of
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


def rank_sparse(values: SparseColumns, arities: Ints) -> Ranks:
    """The codes are dense, for schemes with no sparse path, but only the cells are sorted."""
    require_dense(values.shape, 4)
    cells = values.by_value
    columns, numbers, is_known = cells.columns, cells.numbers, ~np.isnan(cells.numbers)
    is_numeric, has_zeros = arities == 0, cells.sizes < cells.length
    is_new = is_known.copy()
    is_new[1:] &= (numbers[1:] != numbers[:-1]) | (columns[1:] != columns[:-1])
    before = starts_of(is_new)
    ranks = before[1:] - before[cells.starts[columns]] + (has_zeros[columns] & (numbers > 0))
    counts = np.where(is_numeric, np.diff(before[cells.starts]) + has_zeros, arities).astype(np.int32)
    codes = np.empty(cells.shape, np.int32)
    codes[:] = 1 + np.bincount(columns[is_new & (numbers < 0)], minlength=len(cells))[:, None]
    codes[columns, cells.rows] = np.where(is_known, np.where(is_numeric[columns], ranks, numbers + 1), 0)
    levels, listed = np.zeros((len(cells), counts[is_numeric].max(initial=0) + 1)), is_new & is_numeric[columns]
    levels[columns[listed], ranks[listed]] = numbers[listed]
    return Ranks(codes, levels, counts, arities)
