"""Put some rows in the order of one column, and price every way to split them there.

Trees and discretisation share this. Impurity is a total, not a mean: weight × entropy in bits, or with a numeric
class the squared error less a constant.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.workbench.kernels.cells import Cell, Cut, Item

CELL = np.dtype([("rank", "i4"), ("label", "i4"), ("weight", "f8")])
CUT = np.dtype([("position", np.intp), ("weight", "f8"), ("cost", "f8")])
ITEM = np.dtype([("row", "i4"), ("label", "i4"), ("weight", "f8")])
TABLE = cython.declare(cython.double[32768])


def make_items(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    items = np.empty(len(rows), ITEM)
    items["row"], items["label"], items["weight"] = rows, labels, weights
    return items


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def series_xlogx(x: cython.double) -> cython.double:
    """x·log₂x to about 1e-15, from a series that vectorises and that rounds alike on every machine."""
    bits = cython.declare(cython.ulonglong)
    mantissa = cython.declare(cython.double)
    exponent = cython.declare(cython.double)
    root_half: cython.ulonglong = 0x3FE6A09E667F3BCD
    one: cython.ulonglong = 0x3FF0000000000000
    two_to_52: cython.ulonglong = 0x4330000000000000
    memcpy(cython.address(bits), cython.address(x), 8)
    bits += one - root_half  # so that the mantissa falls between √½ and √2
    high: cython.ulonglong = bits >> 52 | two_to_52
    bits = (bits << 12 >> 12) + root_half
    memcpy(cython.address(exponent), cython.address(high), 8)
    memcpy(cython.address(mantissa), cython.address(bits), 8)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    q = s * s
    q2 = q * q
    odd = q * (1.0 / 3 + q2 * (1.0 / 7 + q2 * (1.0 / 11 + q2 * (1.0 / 15))))
    even = 1.0 + q2 * (1.0 / 5 + q2 * (1.0 / 9 + q2 * (1.0 / 13 + q2 * (1.0 / 17))))
    return x * (exponent - 4503599627371519.0 + 2.8853900817779268 * s * (even + odd)) if x > 0 else 0.0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def xlogx(x: cython.double) -> cython.double:
    if 0 <= x < 32768 and x == cython.cast(cython.int, x):
        return TABLE[cython.cast(cython.int, x)]
    return series_xlogx(x)


@cython.cfunc
@cython.exceptval(check=False)
def fill_table() -> cython.void:
    count: cython.int
    for count in range(32768):
        TABLE[count] = series_xlogx(count)


fill_table()


@cython.final
@cython.cclass
class Cells:
    """Before `collect`, set `classes` (labels are below it) and `whole` (every weight is a whole number)."""

    def __init__(self, capacity: int, classes: int, targets: np.ndarray | None = None) -> None:
        capacity += 64
        self.classes, self.regression, self.targets = classes, targets is not None, targets
        self.cells, self.spare, self.cuts = np.empty(capacity, CELL), np.empty(capacity, CELL), np.empty(capacity, CUT)
        self.keys, self.buckets = np.empty(capacity, np.int32), np.empty(2049, np.int32)
        self.bins, self.terms = np.zeros(2 * capacity), np.zeros(4 * capacity)
        self.totals, self.running, self.latest = np.zeros((3, classes))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def collect(self, codes: cython.p_const_int, items: cython.pointer[Item], count: cython.Py_ssize_t) -> cython.bint:
        """Leave the known values in `cells[first:last]`, by rank. False if there are not two different ones."""
        keys = cython.address(self.keys[0])
        for i in range(count):
            keys[i] = codes[items[i].row]
        base: cython.uint = 2147483647
        highest: cython.int = 0
        for i in range(count):
            base = min(base, cython.cast(cython.uint, keys[i] - 1))  # a missing value wraps around
            highest = max(highest, keys[i])
        if highest <= cython.cast(cython.longlong, base) + 1:
            return False
        span: cython.int = highest - base + 1
        self.last = count
        if not self.regression and cython.cast(cython.longlong, span) * self.classes <= 2 * count:
            self.merge(items, count, base, span)
        elif count <= 64 and span < 33554432:
            self.sort_few(items, count, base)
        else:
            self.sort_many(items, count, base, span)
        self.first = 0
        while self.cells[self.first].rank == 0:
            self.first += 1
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def merge(
        self, items: cython.pointer[Item], count: cython.Py_ssize_t, base: cython.int, span: cython.int
    ) -> cython.void:
        """Few ranks: add up a histogram, whose filled bins are the cells."""
        keys, bins, cells = cython.address(self.keys[0]), cython.address(self.bins[0]), cython.address(self.cells[0])
        classes = self.classes
        for i in range(count):
            bins[max(keys[i] - base, 0) * classes + items[i].label] += items[i].weight
        filled: cython.Py_ssize_t = 0
        for step in range(1, span):
            for label in range(classes):
                weight = bins[step * classes + label]
                cells[filled] = Cell(rank=base + step, label=label, weight=weight)
                filled += weight > 0
        memset(bins, 0, 8 * span * classes)
        self.last = filled

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort_few(self, items: cython.pointer[Item], count: cython.Py_ssize_t, base: cython.int) -> cython.void:
        """Each row's place is the number of smaller keys: quadratic, but vectorised and free of branches."""
        keys = cython.address(self.keys[0])
        unique = cython.declare(cython.int[64])
        places = cython.declare(cython.int[16])
        i: cython.int
        for i in range((count + 15) & ~15):
            unique[i] = max(keys[i] - base, 0) << 6 | i
        for start in range(0, count, 16):
            memset(places, 0, 64)
            for other in range(count):
                for i in range(16):
                    places[i] += unique[other] < unique[start + i]
            for i in range(start, min(start + 16, count)):
                self.cells[places[i - start]] = Cell(rank=keys[i], label=items[i].label, weight=items[i].weight)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort_many(
        self, items: cython.pointer[Item], count: cython.Py_ssize_t, base: cython.int, span: cython.int
    ) -> cython.void:
        """A radix sort, with digits as wide as the number of rows can pay for."""
        bits: cython.int = 1
        while (span - 1) >> bits:
            bits += 1
        widest: cython.int = 6
        while widest < 11 and count >> (widest - 1):
            widest += 1
        passes = (bits + widest - 1) // widest
        width = (bits + passes - 1) // passes
        mask = (1 << width) - 1
        keys, buckets = cython.address(self.keys[0]), cython.address(self.buckets[0])
        source, target = cython.address(self.cells[0]), cython.address(self.spare[0])
        if passes & 1:
            source, target = target, source
        for turn in range(passes):
            shift = turn * width
            memset(buckets, 0, 4 * (mask + 2))
            for i in range(count):
                buckets[(max(keys[i] - base, 0) >> shift & mask) + 1] += 1
            total: cython.int = 0
            for digit in range(mask + 1):
                total += buckets[digit]
                buckets[digit] = total
            for i in range(count):
                cell = source[i] if turn else Cell(rank=keys[i], label=items[i].label, weight=items[i].weight)
                digit = max(cell.rank - base, 0) >> shift & mask
                target[buckets[digit]] = cell
                buckets[digit] += 1
            source, target = target, source

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weigh(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.void:
        """Set `known`, `totals` and `impurity` for these cells."""
        cells, totals = cython.address(self.cells[0]), cython.address(self.totals[0])
        known: cython.double = 0
        memset(totals, 0, 8 * self.classes)
        if self.regression:
            for i in range(first, last):
                known += cells[i].weight
                totals[0] += cells[i].weight * self.targets[cells[i].label]
            self.impurity = -totals[0] * totals[0] / known
        else:
            for i in range(first, last):
                totals[cells[i].label] += cells[i].weight
            self.impurity = 0
            for label in range(self.classes):
                known += totals[label]
                self.impurity -= xlogx(totals[label])
            self.impurity += xlogx(known)
        self.known = known

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Fill `cuts` with each binary split of these cells, and return their number."""
        self.weigh(first, last)
        return self.variance_thresholds(first, last) if self.regression else self.entropy_thresholds(first, last)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def entropy_thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        cells, cuts = cython.address(self.cells[first]), cython.address(self.cuts[0])
        totals, running = cython.address(self.totals[0]), cython.address(self.running[0])
        terms, latest = cython.address(self.terms[0]), cython.address(self.latest[0])
        count, known = last - first - 1, self.known
        # Moving a cell to the left changes four x·log x terms: its class on each side, and each side's total.
        left: cython.double = 0
        for i in range(count):
            label = cells[i].label
            moved = running[label] + cells[i].weight
            running[label] = moved
            left += cells[i].weight
            terms[4 * i], terms[4 * i + 1], terms[4 * i + 2], terms[4 * i + 3] = (
                moved,
                totals[label] - moved,
                left,
                known - left,
            )
        if self.whole and known < 32768:
            for i in range(4 * count):
                terms[i] = TABLE[cython.cast(cython.int, terms[i])]
        else:
            for i in range((4 * count + 7) & ~7):
                terms[i] = series_xlogx(terms[i] if i < 4 * count else 0.0)
        by_class: cython.double = 0
        for label in range(self.classes):
            running[label] = 0
            latest[label] = xlogx(totals[label])
            by_class += latest[label]
        found: cython.Py_ssize_t = 0
        left = 0
        for i in range(count):
            label = cells[i].label
            term = terms[4 * i] + terms[4 * i + 1]
            by_class += term - latest[label]
            latest[label] = term
            left += cells[i].weight
            cuts[found] = Cut(position=first + i, weight=left, cost=terms[4 * i + 2] + terms[4 * i + 3] - by_class)
            found += cells[i].rank != cells[i + 1].rank
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def variance_thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        cells = cython.address(self.cells[0])
        found: cython.Py_ssize_t = 0
        left: cython.double = 0
        moved: cython.double = 0
        for i in range(first, last - 1):
            left += cells[i].weight
            moved += cells[i].weight * self.targets[cells[i].label]
            rest, right = self.totals[0] - moved, self.known - left
            self.cuts[found] = Cut(position=i, weight=left, cost=-moved * moved / left - rest * rest / right)
            found += (cells[i].rank != cells[i + 1].rank) & (right > 1e-9 * left)
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def branches(self) -> cython.Py_ssize_t:
        """Fill `cuts` with the weight and the impurity of each rank on its own, and return their number."""
        cells, running = cython.address(self.cells[0]), cython.address(self.running[0])
        self.weigh(self.first, self.last)
        found: cython.Py_ssize_t = 0
        start = self.first
        while start < self.last:
            stop = start
            weight: cython.double = 0
            while stop < self.last and cells[stop].rank == cells[start].rank:
                weight += cells[stop].weight
                if self.regression:
                    running[0] += cells[stop].weight * self.targets[cells[stop].label]
                else:
                    running[cells[stop].label] += cells[stop].weight
                stop += 1
            if self.regression:
                cost = -running[0] * running[0] / weight
                running[0] = 0
            else:
                cost = xlogx(weight)
                for i in range(start, stop):
                    cost -= xlogx(running[cells[i].label])
                    running[cells[i].label] = 0
            self.cuts[found] = Cut(position=stop - 1, weight=weight, cost=cost)
            found += 1
            start = stop
        return found
