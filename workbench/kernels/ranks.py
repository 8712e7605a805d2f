"""Replace sorted values by their ranks."""

import cython


def rank_sorted(
    values: cython.const[cython.double][:, ::1],
    order: cython.const[cython.Py_ssize_t][:, ::1],
    ranks: cython.int[:, ::1],
    levels: cython.double[:, ::1],
    counts: cython.int[::1],
) -> None:
    """`order` sorts each column, NaN anywhere. Distinct values rank from 1; a missing value ranks 0."""
    count: cython.int
    with cython.nogil:
        for column in range(values.shape[0]):
            count = 0
            last = levels[column, 0]
            for i in range(values.shape[1]):
                row = order[column, i]
                value = values[column, row]
                if value != value:
                    ranks[column, row] = 0
                    continue
                count += value != last
                last = value
                levels[column, count] = value
                ranks[column, row] = count
            counts[column] = count
