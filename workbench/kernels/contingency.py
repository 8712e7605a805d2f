"""Entropies of the two-way tables between one coded variable and many others. Code 0 is missing."""

import cython
import numpy as np
from cython.cimports.libc.string import memset
from cython.cimports.workbench.kernels.entropy import xlogx


def entropies(
    pivot: cython.const[cython.int][::1],
    pivot_arity: cython.Py_ssize_t,
    codes: cython.const[cython.int][:, ::1],
    arities: cython.const[cython.int][::1],
    others: cython.const[cython.int][::1],
    weights: cython.const[cython.double][::1] | None,
    share_missing: cython.bint,
) -> np.ndarray:
    """Rows of (H(pivot), H(other), H(both)) in bits. `weights` may be None."""
    result = np.zeros((others.shape[0], 3))
    out: cython.double[:, ::1] = result
    height = pivot_arity + 1
    widest = int(np.asarray(arities)[others].max(initial=0)) + 1
    table: cython.double[::1] = np.empty(height * widest)
    counts: cython.int[::1] = np.empty(height * widest, np.int32)
    down: cython.double[::1] = np.empty(height)
    across: cython.double[::1] = np.empty(widest)
    weighted: cython.bint = weights is not None
    with cython.nogil:
        for k in range(others.shape[0]):
            other = others[k]
            width: cython.Py_ssize_t = arities[other] + 1
            if weighted:
                memset(cython.address(table[0]), 0, 8 * height * width)
                for i in range(pivot.shape[0]):
                    table[pivot[i] * width + codes[other, i]] += weights[i]
            else:
                memset(cython.address(counts[0]), 0, 4 * height * width)
                for i in range(pivot.shape[0]):
                    counts[pivot[i] * width + codes[other, i]] += 1
                for i in range(height * width):
                    table[i] = counts[i]
            if share_missing:
                share(table, height, width, down, across)
            total = margins(table, height, width, 0, 0, down, across)
            out[k, 0] = entropy(down, height, total)
            out[k, 1] = entropy(across, width, total)
            out[k, 2] = entropy(table, height * width, total)
    return result


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def margins(
    table: cython.double[::1],
    height: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
    top: cython.Py_ssize_t,
    left: cython.Py_ssize_t,
    down: cython.double[::1],
    across: cython.double[::1],
) -> cython.double:
    """Sum each row into `down` and each column into `across`; return the total from row `top` and column `left`."""
    total: cython.double = 0
    memset(cython.address(across[0]), 0, 8 * width)
    for a in range(height):
        down[a] = 0
        for b in range(width):
            down[a] += table[a * width + b]
            across[b] += table[a * width + b]
            total += table[a * width + b] if a >= top and b >= left else 0.0
    return total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def share(
    table: cython.double[::1],
    height: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
    down: cython.double[::1],
    across: cython.double[::1],
) -> cython.void:
    """Spread the missing row and column over the known values, by their overall frequencies."""
    both_known = margins(table, height, width, 1, 1, down, across)
    if down[0] == 0 and across[0] == 0:
        return
    pivot_known: cython.double = 0
    other_known: cython.double = 0
    for a in range(1, height):
        pivot_known += down[a]
    for b in range(1, width):
        other_known += across[b]
    for a in range(1, height):
        for b in range(1, width):
            cell = table[a * width + b]
            if both_known > 0:
                cell += (
                    table[b] * down[a] / pivot_known
                    + table[a * width] * across[b] / other_known
                    + table[0] * cell / both_known
                )
            table[a * width + b] = cell
        table[a * width] = 0
    memset(cython.address(table[0]), 0, 8 * width)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def entropy(weights: cython.double[::1], count: cython.Py_ssize_t, total: cython.double) -> cython.double:
    cost = xlogx(total)
    for i in range(count):
        if weights[i] > 0:
            cost -= xlogx(weights[i])
    return cost / total if total > 0 else 0.0
