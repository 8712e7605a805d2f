"""A table's values are stored densely or sparsely. These functions take either store, and no result depends on which.

Both have a `shape`, and `values[column]` is a dense column.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.sparse import SparseColumns
from workbench.kernels.views import gather
from workbench.runtime.threads import blocks, parallel_map

Store = Floats | SparseColumns

# A smaller, narrower or fuller table is quicker dense.
FEWEST_CELLS, FEWEST_COLUMNS, MOST_FILLED = 2**21, 100, 0.1


def suits_sparse(shape: tuple[int, ...], filled: float) -> bool:
    cells = shape[0] * shape[1]
    return cells >= FEWEST_CELLS and shape[0] >= FEWEST_COLUMNS and filled <= MOST_FILLED * cells


def best_store(values: Store) -> Store:
    """The same values, in the store that suits them."""
    if isinstance(values, SparseColumns):
        return values if suits_sparse(values.shape, len(values.rows)) else values.dense()
    if not suits_sparse(values.shape, 0):
        return values
    some = values[:: len(values) // 50 + 1, :: values.shape[1] // 200 + 1]
    if np.count_nonzero(some) > 2 * MOST_FILLED * some.size:  # most tables are ruled out at a glance
        return values
    return SparseColumns.of(values) if suits_sparse(values.shape, int(np.count_nonzero(values))) else values


def cut(values: Store, columns: Ints, rows: Ints) -> Store:
    """A copy of some columns and rows, in the same kind of store."""
    if isinstance(values, SparseColumns):
        return values.cut(columns, rows)
    part = np.empty((len(columns), len(rows)))
    gather(values, columns, rows, part)
    return part


def columns_of(values: Store, columns: Sequence[int] | Ints) -> Store:
    return values.pick(columns) if isinstance(values, SparseColumns) else values[ints(columns)]


def stacked(parts: Sequence[Store]) -> Store:
    """The columns of each part in turn; sparse if any part is."""
    if any(isinstance(part, SparseColumns) for part in parts):
        return SparseColumns.stacked([SparseColumns.of(part) for part in parts])
    return np.vstack(parts)


def with_columns(values: Store, changes: Iterable[tuple[int, Floats]], in_place: bool = False) -> Store:
    """With some columns replaced. Only one new column need exist at a time. `in_place` spares a dense copy."""
    if isinstance(values, SparseColumns):
        parts, order = [values], np.arange(len(values))
        for column, new in changes:
            order[column] = len(values) + len(parts) - 1
            parts.append(SparseColumns.of(new[None]))
        return SparseColumns.stacked(parts).pick(order) if len(parts) > 1 else values
    changed = values
    for column, new in changes:
        if changed is values and not in_place:
            changed = values.copy()
        changed[column] = new
    return changed


def without_zeros(values: Store, column: int) -> tuple[Floats, int]:
    """The values that a column stores, in any order, and how many zeros it leaves out."""
    if not isinstance(values, SparseColumns):
        return values[column], 0
    numbers = values.numbers[values.starts[column] : values.starts[column + 1]]
    return numbers, values.length - len(numbers)


def has_infinity(values: Store) -> Mask:
    """For each column."""
    if isinstance(values, SparseColumns):
        return values.reduced(np.maximum, np.isinf(values.numbers), 0) > 0
    pieces = blocks(len(values), values.shape[1], least=1e6)
    return np.concatenate(parallel_map(lambda block: np.isinf(values[block]).any(axis=1), pieces))


def extremes(values: Store) -> tuple[Floats, Floats]:
    """The least and the greatest value of each column; NaN where none is known."""
    if isinstance(values, SparseColumns):
        return values.extremes()
    return np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)


def count_where(values: Store, compare: np.ufunc, limits: Floats) -> Ints:
    """For each column, in how many rows `compare(value, the column's limit)` holds."""
    if not isinstance(values, SparseColumns):
        return ints(compare(values, limits[:, None]).sum(axis=1))
    among_cells = values.reduced(np.add, compare(values.numbers, values.each_cell(limits)), 0)
    return ints(among_cells + compare(0, limits) * (values.length - values.sizes))


def in_order_at(values: Store, places: Ints) -> Floats:
    """`[column, k]`: the value at `places[column, k]` once the column is sorted, with missing values last."""
    if not isinstance(values, SparseColumns):
        return np.take_along_axis(np.sort(values), places, axis=1)
    cells = values.by_value
    negative, zeros = count_where(cells, np.less, np.zeros(len(cells)))[:, None], (cells.length - cells.sizes)[:, None]
    at = cells.starts[:-1, None] + np.where(places < negative, places, places - zeros)
    return np.append(cells.numbers, 0)[np.where((negative <= places) & (places < negative + zeros), -1, at)]


def arrays_of(values: Store) -> tuple[np.ndarray, ...]:
    """What a digest must cover."""
    return (values.starts, values.rows, values.numbers) if isinstance(values, SparseColumns) else (values,)
