"""The two-way tables between one coded variable and many others, and what they say. Code 0 is missing."""

import cython
import numpy as np
from cython.cimports.libc.string import memset
from cython.cimports.workbench.kernels.entropy import xlogx


@cython.final
@cython.cclass
class Tables:
    """Of `pivot` against each of the columns `others`, one at a time. `weights` may be None."""

    pivot: cython.const[cython.int][::1]
    arities: cython.const[cython.int][::1]
    others: cython.const[cython.int][::1]
    weights: cython.const[cython.double][::1]
    weighted: cython.bint
    share_missing: cython.bint
    is_sparse: cython.bint
    codes: cython.const[cython.int][:, ::1]
    starts: cython.const[cython.longlong][::1]
    rows: cython.const[cython.int][::1]
    shifts: cython.const[cython.double][::1]
    zero_codes: cython.const[cython.int][::1]
    pivot_totals: cython.double[::1]
    height: cython.Py_ssize_t
    width: cython.Py_ssize_t
    table: cython.double[::1]
    counts: cython.int[::1]
    down: cython.double[::1]
    across: cython.double[::1]

    def __init__(self, pivot, pivot_arity: int, codes, arities, others, weights, share_missing: bool) -> None:
        """`codes` is an array `[column, row]`, or `SparseCodes`."""
        self.pivot, self.arities, self.others, self.share_missing = pivot, arities, others, share_missing
        self.weights, self.weighted, self.height = weights, weights is not None, pivot_arity + 1
        self.is_sparse = not isinstance(codes, np.ndarray)
        if self.is_sparse:
            self.starts, self.rows, self.shifts = codes.shifts.starts, codes.shifts.rows, codes.shifts.numbers
            self.zero_codes, self.pivot_totals = codes.of_zeros, np.bincount(pivot, weights, self.height).astype(float)
        else:
            self.codes = codes
        widest = int(arities[others].max(initial=0)) + 1
        self.table, self.counts = np.empty(self.height * widest), np.empty(self.height * widest, np.int32)
        self.down, self.across = np.empty(self.height), np.empty(widest)

    def entropies(self) -> np.ndarray:
        """Rows of (H(pivot), H(other), H(both)) in bits."""
        out: cython.double[:, ::1] = np.zeros((self.others.shape[0], 3))
        with cython.nogil:
            for k in range(self.others.shape[0]):
                total = self.fill(self.others[k])
                out[k, 0] = entropy(self.down, self.height, total)
                out[k, 1] = entropy(self.across, self.width, total)
                out[k, 2] = entropy(self.table, self.height * self.width, total)
        return out.base

    def chi_squared(self) -> np.ndarray:
        out: cython.double[::1] = np.zeros(self.others.shape[0])
        with cython.nogil:
            for k in range(self.others.shape[0]):
                total = self.fill(self.others[k])
                for a in range(self.height):
                    for b in range(self.width):
                        if self.down[a] > 0 and self.across[b] > 0:
                            expected = self.down[a] / total * self.across[b]
                            excess = self.table[a * self.width + b] - expected
                            out[k] += excess / expected * excess
        return out.base

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fill(self, other: cython.int) -> cython.double:
        """Set `table` and its margins, and return its total."""
        self.width = self.arities[other] + 1
        if self.is_sparse:
            self.count_sparse(other)
        else:
            self.count_dense(other)
        if self.share_missing:
            share(self.table, self.height, self.width, self.down, self.across)
        return margins(self.table, self.height, self.width, 0, 0, self.down, self.across)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_dense(self, other: cython.int) -> cython.void:
        table, counts = cython.address(self.table[0]), cython.address(self.counts[0])
        pivot, codes = cython.address(self.pivot[0]), cython.address(self.codes[other, 0])
        width, cells, length = self.width, self.height * self.width, self.pivot.shape[0]
        if self.weighted:
            memset(table, 0, 8 * cells)
            for i in range(length):
                table[pivot[i] * width + codes[i]] += self.weights[i]
            return
        memset(counts, 0, 4 * cells)
        for i in range(length):
            counts[pivot[i] * width + codes[i]] += 1
        for i in range(cells):
            table[i] = counts[i]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_sparse(self, other: cython.int) -> cython.void:
        """Every row starts among the zeros, and each cell moves its row."""
        table, width, zero = cython.address(self.table[0]), self.width, self.zero_codes[other]
        memset(table, 0, 8 * self.height * width)
        for a in range(self.height):
            table[a * width + zero] = self.pivot_totals[a]
        for cell in range(self.starts[other], self.starts[other + 1]):
            row = self.rows[cell]
            weight = self.weights[row] if self.weighted else 1.0
            table[self.pivot[row] * width + zero] -= weight
            table[self.pivot[row] * width + zero + cython.cast(cython.int, self.shifts[cell])] += weight
        if self.weighted:
            for a in range(self.height):
                if table[a * width + zero] < 1e-13 * self.pivot_totals[a]:  # only what rounding left
                    table[a * width + zero] = 0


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
