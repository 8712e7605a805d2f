"""Replace sorted values by their ranks."""

import cython
from cython.cimports.libc.math import NAN


def rank_sorted(
    values: cython.const[cython.double][:, ::1],
    order: cython.const[cython.Py_ssize_t][:, ::1],
    ranks: cython.int[:, ::1],
    counts: cython.int[::1],
) -> None:
    """`order` sorts each column, NaN anywhere. Distinct values rank from 1; a missing value ranks 0."""
    with cython.nogil:
        for column in range(values.shape[0]):
            count: cython.int = 0
            last: cython.double = NAN
            for i in range(values.shape[1]):
                row = order[column, i]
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
