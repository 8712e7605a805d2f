"""Each column is sorted once; folds, bootstrap samples and tree nodes then work on small integers."""

import math
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints
from workbench.data.sparse import SparseColumns, require_dense, starts_of
from workbench.data.stores import extremes
from workbench.kernels.ranks import list_levels, rank_on_grid, rank_sorted
from workbench.runtime.threads import blocks, parallel_map

_FEWEST_FOR_GRID = 2000  # rows
_POINTS_PER_ROW = 4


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
        if length >= _FEWEST_FOR_GRID:
            _rank_on_grids(values[block], codes[block], counts[block])
        rest = block.start + np.flatnonzero(counts[block] == 0)
        # NumPy's vectorised sort steps aside for NaN, so missing values are sorted as the largest number.
        keys = values[rest]
        rank_sorted(values, rest, np.argsort(np.fmin(keys, np.finfo(float).max, out=keys)), codes, counts)

    kind_changes = np.flatnonzero(np.diff(arities > 0)) + 1
    cuts = sorted({width, *kind_changes.tolist(), *(block.start for block in blocks(width, length, 5e4, 2e5))})
    pieces = list(map(slice, cuts, cuts[1:]))
    parallel_map(rank, pieces)
    levels = np.empty((width, counts[arities == 0].max(initial=0) + 1))
    numeric = [block for block in pieces if not arities[block.start]]
    parallel_map(lambda block: list_levels(values[block], codes[block], levels[block]), numeric)
    return Ranks(codes, levels, counts, arities)


def _rank_on_grids(values: Floats, codes: Ints, counts: Ints) -> None:
    """Whole numbers, and those with a few decimals, lie on a grid. The count of any other column stays 0."""
    length = values.shape[1]
    with np.errstate(all="ignore"):
        # Among 8√n values on a grid of 4n points, two are nearly sure to be neighbours.
        gaps = np.diff(np.sort(values[:, :: math.isqrt(length) // 8]))
        steps = np.min(gaps, axis=1, where=gaps > 1e-300, initial=np.inf)
        lows, highs = extremes(values)
        sizes = (highs - lows) / steps + 2
    for k in np.flatnonzero(sizes <= min(_POINTS_PER_ROW * length, 2**30)).tolist():
        counts[k] = rank_on_grid(values[k], lows[k], steps[k], int(sizes[k]), codes[k])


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
