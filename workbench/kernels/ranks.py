"""Replace values by their ranks. Distinct values rank from 1, and a missing value ranks 0."""

import cython
import numpy as np
from cython.cimports.libc.math import NAN


def rank_on_grid(
    values: cython.const[cython.double][::1],
    low: cython.double,
    step: cython.double,
    size: cython.Py_ssize_t,
    ranks: cython.int[::1],
) -> int:
    """Without sorting: each value goes to the nearest of `size` points, which cover them all, from `low` up.

    Returns the number of ranks, or 0 if two different values meet at one point.
    """
    held: cython.double[::1] = np.full(size + 1, np.nan)  # point 0 is for missing values
    rank_at: cython.int[::1] = np.zeros(size + 1, np.int32)
    count: cython.int = 0
    is_crowded: cython.bint = False
    with cython.nogil:
        per_step = 1 / step
        for row in range(values.shape[0]):
            value: cython.double = values[row]
            point = cython.cast(cython.int, (value - low) * per_step + 1.5 if value == value else 0.0)
            is_crowded |= (held[point] < value) | (held[point] > value)
            held[point], ranks[row] = value, point
        if not is_crowded:
            for point in range(1, size + 1):
                count += held[point] == held[point]
                rank_at[point] = count
            for row in range(values.shape[0]):
                ranks[row] = rank_at[ranks[row]]
    return count


def rank_sorted(
    values: cython.const[cython.double][:, ::1],
    columns: cython.const[cython.Py_ssize_t][::1],
    order: cython.const[cython.Py_ssize_t][:, ::1],
    ranks: cython.int[:, ::1],
    counts: cython.int[::1],
) -> None:
    """`order[k]` sorts the column `columns[k]`, NaN anywhere."""
    with cython.nogil:
        for k in range(columns.shape[0]):
            column = columns[k]
            count: cython.int = 0
            last: cython.double = NAN
            for i in range(values.shape[1]):
                row = order[k, i]
                value: cython.double = values[column, row]
                if value != value:
                    ranks[column, row] = 0
                    continue
                count += value != last
                last = value
                ranks[column, row] = count
            counts[column] = count


def list_levels(
    values: cython.const[cython.double][:, ::1], ranks: cython.const[cython.int][:, ::1], levels: cython.double[:, ::1]
) -> None:
    """The value that each rank stands for."""
    with cython.nogil:
        for column in range(values.shape[0]):
            for row in range(values.shape[1]):
                levels[column, ranks[column, row]] = values[column, row]


def tally_among(
    levels: cython.const[cython.double][::1],
    values: cython.const[cython.double][:],
    sides: cython.const[cython.uchar][::1],
    weights: cython.const[cython.double][::1],
) -> tuple:
    """Place values among rising `levels`, of which there is at least one: 2i + 1 is at level i, and 2i just below it.

    Returns the weights `[place, side]`, where a side is 0 or 1, and each value's position in that array, flattened.
    """
    totals: cython.double[::1] = np.zeros(2 * (2 * levels.shape[0] + 1))
    cells: cython.Py_ssize_t[::1] = np.empty(values.shape[0], np.intp)
    with cython.nogil:
        for start in range(0, values.shape[0], 16):  # these searches go in step, so that their waits overlap
            stop, span = min(start + 16, values.shape[0]), levels.shape[0]
            for row in range(start, stop):
                cells[row] = 0
            while span > 1:
                half = span >> 1
                for row in range(start, stop):
                    cells[row] += half * (levels[cells[row] + half] <= values[row])
                span -= half
            for row in range(start, stop):
                level = levels[cells[row]]
                cells[row] = 2 * (2 * cells[row] + (values[row] >= level) + (values[row] > level)) + sides[row]
                totals[cells[row]] += weights[row]
    return totals.base.reshape(-1, 2), cells.base
