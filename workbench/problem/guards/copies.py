"""Rows that are copies of others. In different folds, a model is tested on what it has just learnt."""

import numpy as np

from workbench.data.arrays import Ints, Mask, ints
from workbench.data.examples import Examples
from workbench.numerics.hashing import Hashes, column_factors, column_hashes, number_hashes, row_hashes, scrambled
from workbench.problem.guards.finding import Finding
from workbench.runtime.errors import counted
from workbench.runtime.threads import blocks

_HANDFUL, _LEAST_SHARE = 5, 0.01  # copies are passed over unless they are more than both
_COPIES_PER_NEAR_ROW = 3  # with fewer copies to each row that differs in one column, rows repeat by nature
_CELLS_AT_ONCE = 2**22


def originals(data: Examples) -> Ints:
    """For each row, the position of the first row with the same predictors and class."""
    first = np.arange(len(data), dtype=np.int32)
    rows, hashes, start = first.copy(), number_hashes(data.y), 0
    # A few columns tell most rows apart, so each round takes more columns, and only the rows that are still alike.
    while len(rows) and start < data.width:
        more = max(100, 4 * start) if data.is_sparse else max(3, min(2 * start, _CELLS_AT_ONCE // len(rows)))
        stop = min(start + more, data.width)
        positions = ints(np.arange(start, stop))
        hashes = hashes + row_hashes(data.take(rows).keep(positions).stored(), positions)
        alike = _has_twin(hashes)
        rows, hashes, start = rows[alike], hashes[alike], stop
    _, earliest, kind = np.unique(hashes, return_index=True, return_inverse=True)
    first[rows] = rows[earliest][kind]
    return first


def find_copies(data: Examples, first: Ints) -> Finding | None:
    """`first` is from `originals`.

    Rows also repeat by nature, where there are few possible rows. Then many others differ in just one column.
    """
    is_original = first == np.arange(len(data))
    copies = len(data) - int(is_original.sum())
    if copies <= max(_HANDFUL, _LEAST_SHARE * len(data)) or not data.width:
        return None
    most_near = copies / _COPIES_PER_NEAR_ROW
    near = _near_rows(data.take(is_original), ints(np.bincount(first)[np.flatnonzero(is_original)]), most_near)
    if near > most_near:
        return None
    evidence = (
        f"{counted(copies, 'row')} ({copies / len(data):.0%}) are exact copies of others, "
        f"while {near:,} differ from another in just one column."
    )
    return Finding("copied-rows", evidence, groups=first)


def _near_rows(distinct: Examples, times: Ints, enough: float) -> int:
    """How many rows differ from another in one column alone, each counting so many `times`. It stops at `enough`."""
    if distinct.is_sparse:
        return int(times[_are_near(distinct)].sum())
    pieces = blocks(distinct.width, len(distinct), 5e4, 5e4)
    predictors = sum(
        (_cell_hashes(distinct, piece).sum(axis=0) for piece in pieces), np.zeros(len(distinct), np.uint64)
    )
    whole, is_near = predictors + number_hashes(distinct.y), _has_twin(predictors)
    for piece in pieces:
        if times[is_near].sum() > enough:
            break
        without_each = whole - _cell_hashes(distinct, piece)
        ordered = np.sort(without_each)
        for column in np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1)):
            is_near |= _has_twin(without_each[column])
    return int(times[is_near].sum())


def _are_near(distinct: Examples) -> Mask:
    """The same for sparse rows. Without one of its cells, a row is another row, or another without that column's."""
    cells, positions = distinct.cells(), ints(np.arange(distinct.width))
    predictors, factors = row_hashes(cells, positions), cells.each_cell(column_factors(positions))
    whole = predictors + number_hashes(distinct.y)
    without = whole[cells.rows] - number_hashes(cells.numbers) * factors
    has_twin = _has_twin(np.append(whole, without))[: len(whole)]  # the rows themselves are distinct
    is_near = _has_twin(predictors) | has_twin
    is_near[cells.rows[np.isin(without, whole[has_twin]) | _has_twin(without + scrambled(factors))]] = True
    return is_near


def _cell_hashes(data: Examples, predictors: slice) -> Hashes:
    positions = ints(range(data.width)[predictors])
    return column_hashes(data.keep(positions).matrix(), positions)


def _has_twin(hashes: Hashes) -> Mask:
    ordered = np.sort(hashes)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return np.zeros(len(hashes), bool)
    return np.asarray(repeated[np.minimum(np.searchsorted(repeated, hashes), len(repeated) - 1)] == hashes)
