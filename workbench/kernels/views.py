"""Copy a view's values out of the table that it looks at, and check a view before other kernels trust it."""

import cython
from cython.cimports.libc.math import INFINITY, fabs


def gather(
    values: cython.const[cython.double][:, ::1],
    columns: cython.const[cython.int][::1],
    rows: cython.const[cython.int][::1],
    out: cython.double[:, ::1],
) -> None:
    with cython.nogil:
        for j in range(columns.shape[0]):
            column = columns[j]
            for i in range(rows.shape[0]):
                out[j, i] = values[column, rows[i]]


def all_below(positions: cython.const[cython.int][::1], limit: cython.size_t) -> bool:
    highest: cython.uint = 0
    for i in range(positions.shape[0]):
        highest = max(highest, cython.cast(cython.uint, positions[i]))  # a negative one wraps around
    return positions.shape[0] == 0 or highest < limit


def count_usable(
    y: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    outputs: cython.double,
    has_labels: cython.bint,
) -> int:
    """How many rows have a class and some weight; -1 if any class value or weight is impossible."""
    usable: cython.Py_ssize_t = 0
    for i in range(y.shape[0]):
        value, weight = y[i], weights[i]
        if not 0 <= weight < INFINITY:
            return -1
        if value != value:
            continue
        if has_labels:
            if not (0 <= value < outputs and value == cython.cast(cython.int, value)):
                return -1
        elif fabs(value) == INFINITY:
            return -1
        usable += weight > 0
    return usable
