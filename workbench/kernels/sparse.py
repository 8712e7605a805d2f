"""Loops over sparse columns. Column j has the cells from `starts[j]` to `starts[j + 1]`, each a row and a number."""

import cython
import numpy as np


def by_column(
    columns: cython.const[cython.int][::1],
    rows: cython.const[cython.int][::1],
    numbers: cython.const[cython.double][::1],
    width: cython.Py_ssize_t,
) -> tuple:
    """The starts, rows and numbers, by a stable counting sort of cells whose columns are below `width`."""
    starts: cython.longlong[::1] = np.zeros(width + 2, np.int64)
    new_rows: cython.int[::1] = np.empty(rows.shape[0], np.int32)
    new_numbers: cython.double[::1] = np.empty(rows.shape[0])
    with cython.nogil:
        for i in range(columns.shape[0]):
            starts[columns[i] + 2] += 1
        for column in range(width):
            starts[column + 2] += starts[column + 1]
        for i in range(columns.shape[0]):  # each column's place moves on to where the next column starts
            place = starts[columns[i] + 1]
            new_rows[place], new_numbers[place], starts[columns[i] + 1] = rows[i], numbers[i], place + 1
    return starts.base[: width + 1], new_rows.base, new_numbers.base


def pick(table, columns: cython.const[cython.int][::1], wanted: cython.const[cython.int][::1]) -> tuple:
    """The starts, rows and numbers of some columns and rows. Either may repeat, and cells keep their order."""
    starts: cython.const[cython.longlong][::1] = table.starts
    rows: cython.const[cython.int][::1] = table.rows
    numbers: cython.const[cython.double][::1] = table.numbers
    # A row's places among those wanted are a list, from `first` through `following` to -1.
    first: cython.int[::1] = np.full(table.length, -1, np.int32)
    following: cython.int[::1] = np.empty(wanted.shape[0], np.int32)
    times: cython.int[::1] = np.zeros(table.length, np.int32)
    repeats: cython.bint = False
    size: cython.Py_ssize_t = 0
    with cython.nogil:
        for place in range(wanted.shape[0] - 1, -1, -1):
            following[place], first[wanted[place]] = first[wanted[place]], place
            repeats |= following[place] >= 0
            times[wanted[place]] += 1
        for j in range(columns.shape[0]):
            if not repeats:  # then this is enough, and quicker than counting
                size += starts[columns[j] + 1] - starts[columns[j]]
                continue
            for cell in range(starts[columns[j]], starts[columns[j] + 1]):
                size += times[rows[cell]]
    new_starts: cython.longlong[::1] = np.zeros(columns.shape[0] + 1, np.int64)
    new_rows: cython.int[::1] = np.empty(size + 1, np.int32)  # a cell is written before it is known to be wanted
    new_numbers: cython.double[::1] = np.empty(size + 1)
    with cython.nogil:
        size = 0
        for j in range(columns.shape[0]):
            for cell in range(starts[columns[j]], starts[columns[j] + 1]):
                place = first[rows[cell]]
                new_rows[size], new_numbers[size] = place, numbers[cell]
                size += place >= 0
                while repeats and place >= 0 and following[place] >= 0:
                    place = following[place]
                    new_rows[size], new_numbers[size] = place, numbers[cell]
                    size += 1
            new_starts[j + 1] = size
    return new_starts.base, new_rows.base[:size], new_numbers.base[:size]


def sort_cells(starts: cython.const[cython.longlong][::1], rows: cython.int[::1], numbers: cython.double[::1]) -> None:
    """A stable merge sort of each column's cells by their numbers, with NaN last."""
    longest = int(np.diff(starts).max(initial=0))
    left_rows: cython.int[::1] = np.empty(longest, np.int32)
    left: cython.double[::1] = np.empty(longest)
    with cython.nogil:
        for j in range(starts.shape[0] - 1):
            run: cython.longlong = 1
            while run < starts[j + 1] - starts[j]:
                start = starts[j]
                while start + run < starts[j + 1]:
                    right, stop = start + run, min(start + 2 * run, starts[j + 1])
                    while start < right and not comes_before(numbers[right], numbers[start]):
                        start += 1  # these are in place already
                    count = right - start
                    for i in range(count):
                        left_rows[i], left[i] = rows[start + i], numbers[start + i]
                    for i in range(count):
                        while right < stop and comes_before(numbers[right], left[i]):
                            rows[start], numbers[start] = rows[right], numbers[right]
                            start, right = start + 1, right + 1
                        rows[start], numbers[start] = left_rows[i], left[i]
                        start += 1
                    start = stop
                run *= 2


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def comes_before(a: cython.double, b: cython.double) -> cython.bint:
    return a < b or (b != b and a == a)


def sum_by_label(
    table, labels: cython.const[cython.int][::1], weights: cython.const[cython.double][::1], count: int
) -> np.ndarray:
    """`[column, label]`: the weighted sum of a column's cells in the rows of each of `count` labels."""
    starts: cython.const[cython.longlong][::1] = table.starts
    rows: cython.const[cython.int][::1] = table.rows
    numbers: cython.const[cython.double][::1] = table.numbers
    out: cython.double[:, ::1] = np.zeros((starts.shape[0] - 1, count))
    with cython.nogil:
        for j in range(out.shape[0]):
            for cell in range(starts[j], starts[j + 1]):
                out[j, labels[rows[cell]]] += numbers[cell] * weights[rows[cell]]
    return out.base


def sum_rows(table, factors: cython.const[cython.double][:, ::1]) -> np.ndarray:
    """`[row, k]`: the sum of a row's cells, each times `factors[its column, k]`, in the order of the columns."""
    starts: cython.const[cython.longlong][::1] = table.starts
    rows: cython.const[cython.int][::1] = table.rows
    numbers: cython.const[cython.double][::1] = table.numbers
    depth = factors.shape[1]
    out: cython.double[:, ::1] = np.zeros((table.length, depth))
    with cython.nogil:
        for j in range(factors.shape[0]):
            if depth == 1:
                factor = factors[j, 0]
                for cell in range(starts[j], starts[j + 1]):
                    out[rows[cell], 0] += numbers[cell] * factor
                continue
            for cell in range(starts[j], starts[j + 1]):
                row, number = rows[cell], numbers[cell]
                for k in range(depth):
                    out[row, k] += number * factors[j, k]
    return out.base


def sum_columns(table, factors: cython.const[cython.double][:, ::1]) -> np.ndarray:
    """`[column, k]`: the sum of a column's cells, each times `factors[its row, k]`."""
    starts: cython.const[cython.longlong][::1] = table.starts
    rows: cython.const[cython.int][::1] = table.rows
    numbers: cython.const[cython.double][::1] = table.numbers
    depth = factors.shape[1]
    out: cython.double[:, ::1] = np.zeros((starts.shape[0] - 1, depth))
    with cython.nogil:
        for j in range(out.shape[0]):
            if depth == 1:
                even: cython.double = 0  # two sums, so that no addition waits for the last
                odd: cython.double = 0
                for cell in range(starts[j], starts[j + 1]):
                    even, odd = odd, even + numbers[cell] * factors[rows[cell], 0]
                out[j, 0] = even + odd
                continue
            for cell in range(starts[j], starts[j + 1]):
                row, number = rows[cell], numbers[cell]
                for k in range(depth):
                    out[j, k] += number * factors[row, k]
    return out.base


def weighted_products(by_row, weights: cython.const[cython.double][::1]) -> np.ndarray:
    """`[column, column]`: the weighted sum of the products of two columns' cells. `by_row` is the table, transposed."""
    starts: cython.const[cython.longlong][::1] = by_row.starts
    columns: cython.const[cython.int][::1] = by_row.rows
    numbers: cython.const[cython.double][::1] = by_row.numbers
    out: cython.double[:, ::1] = np.zeros((by_row.length, by_row.length))
    with cython.nogil:
        for row in range(weights.shape[0]):
            for cell in range(starts[row], starts[row + 1]):
                column, weighted = columns[cell], weights[row] * numbers[cell]
                for other in range(starts[row], starts[row + 1]):
                    out[column, columns[other]] += weighted * numbers[other]
    return out.base


@cython.final
@cython.cclass
class Condenser:
    """Gives a sparse column as a short dense one, in which one heavy row stands for all the zeros of a class.

    So a scheme that only counts runs the same code on both stores. After `load`, the first `count` of `codes`, `labels`
    and `weights` are the rows. The codes run to `highest`, and mean what they do in `Ranks`; so do `levels`.
    """

    def __init__(self, table, arities, labels, weights, classes: int) -> None:
        """The cells of each column of `table` must be in order of value, missing ones last, and none may be 0."""
        self.starts, self.rows, self.numbers = table.starts, table.rows, table.numbers
        self.arities, self.row_labels, self.row_weights = arities, labels, weights
        self.totals, self.left = np.bincount(labels, weights, classes), np.empty(classes)
        self.sizes, self.rows_left = np.bincount(labels, minlength=classes), np.empty(classes, np.int64)
        capacity = len(labels)  # a class has a heavy row only in place of some of its own
        self.codes, self.labels = np.empty((2, capacity), np.int32)
        self.weights, self.levels = np.empty((2, capacity + 1))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def load(self, column: cython.Py_ssize_t) -> cython.void:
        cell, stop = self.starts[column], self.starts[column + 1]
        for label in range(self.totals.shape[0]):
            self.left[label], self.rows_left[label] = self.totals[label], self.sizes[label]
        for each in range(cell, stop):
            self.left[self.row_labels[self.rows[each]]] -= self.row_weights[self.rows[each]]
            self.rows_left[self.row_labels[self.rows[each]]] -= 1
        is_nominal: cython.bint = self.arities[column] > 0
        self.count, self.highest = 0, self.arities[column]
        while cell < stop and self.numbers[cell] < 0:
            self.add(self.numbers[cell], self.row_labels[self.rows[cell]], self.row_weights[self.rows[cell]], False)
            cell += 1
        self.add_zeros(is_nominal)
        for each in range(cell, stop):
            row = self.rows[each]
            self.add(self.numbers[each], self.row_labels[row], self.row_weights[row], is_nominal)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_zeros(self, is_nominal: cython.bint) -> cython.void:
        for label in range(self.totals.shape[0]):
            if self.rows_left[label]:  # the weight alone could be what rounding left, or be lost to it
                self.add(0, label, max(self.left[label], 1e-16 * self.totals[label]), is_nominal)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add(
        self, value: cython.double, label: cython.int, weight: cython.double, is_nominal: cython.bint
    ) -> cython.void:
        code: cython.int
        if value != value:
            code = 0
        elif is_nominal:
            code = cython.cast(cython.int, value) + 1
        else:
            if self.highest == 0 or value != self.levels[self.highest]:
                self.highest += 1
                self.levels[self.highest] = value
            code = self.highest
        self.codes[self.count], self.labels[self.count], self.weights[self.count] = code, label, weight
        self.count += 1
