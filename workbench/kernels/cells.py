"""Put some rows in the order of one column, and price every way to split them there.

Trees and discretisation share this. Impurity is a total, not a mean: weight × entropy in bits, or with a numeric
class the squared error less a constant.

A store whose address is still being loaded can hold up every later load. So the hottest loops first read a batch of
rows, into a bit mask or a few registers, and only then write.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.workbench.kernels.cells import Cell, Cut, Item, lowest_bit

CELL = np.dtype([("rank", "i4"), ("label", "i4"), ("weight", "f8")])
CUT = np.dtype([("position", np.intp), ("weight", "f8"), ("cost", "f8")])
ITEM = np.dtype([("row", "i4"), ("label", "i4"), ("weight", "f8")])
TABLE = cython.declare(cython.double[32768])
SPARE_BINS = cython.declare(cython.int, 4096)  # beyond two for each row: empty bins are cheap while they fit the cache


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


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bin_of(
    codes: cython.p_const_int, item: cython.pointer[Item], base: cython.size_t, classes: cython.size_t
) -> cython.size_t:
    """Missing values come first, then the ranks above `base`."""
    code: cython.size_t = codes[item.row]
    return (code - min(code, base)) * classes + item.label


@cython.final
@cython.cclass
class Cells:
    def __init__(self, capacity: int, classes: int, targets: np.ndarray | None = None) -> None:
        capacity += classes + 64
        self.regression, self.targets, self.front = targets is not None, targets, classes
        self.cells, self.spare, self.cuts = np.empty(capacity, CELL), np.empty(capacity, ITEM), np.empty(capacity, CUT)
        self.keys = np.empty(capacity, np.int32)
        self.buckets, self.counts = np.empty(2049, np.int32), np.empty(2 * classes, np.int32)
        self.bins, self.terms = np.zeros(2 * capacity + SPARE_BINS), np.empty(4 * capacity)
        self.all_totals, self.totals, self.running, self.latest = np.zeros((4, classes))

    @staticmethod
    def of(items: np.ndarray, classes: cython.int) -> object:
        """Set to look at all of these items, which the caller keeps alive."""
        cells: Cells = Cells(len(items), classes)
        view: Item[::1] = items
        weights = items["weight"]
        totals: cython.double[::1] = np.bincount(items["label"], weights, classes)
        whole: cython.bint = (np.floor(weights) == weights).all()
        cells.look_at(cython.address(view[0]), view.shape[0], cython.address(totals[0]), classes, whole)
        return cells

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def look_at(
        self,
        items: cython.pointer[Item],
        count: cython.Py_ssize_t,
        totals: cython.p_double,
        classes: cython.int,
        whole: cython.bint,
    ) -> cython.void:
        """`totals` are the items' weights by label, and `whole` says that each weight is a whole number."""
        self.items, self.count, self.classes, self.whole = items, count, classes, whole and not self.regression
        memcpy(cython.address(self.all_totals[0]), totals, 8 * classes)
        self.priced = False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def collect(self, codes: cython.p_const_int, ranks: cython.int) -> cython.bint:
        """Leave a column's known values in `cells[first:last]`, by rank, and weigh them. False if no two differ."""
        items, count = self.items, self.count
        # Where the lowest value is common, as 0 is in sparse data, its rows are passed over and found by subtraction.
        lowest: cython.int = (
            (codes[items[0].row] == 1) + (codes[items[count >> 1].row] == 1) + (codes[items[count - 1].row] == 1)
        )
        if self.whole and lowest > 1 and ranks > 1:
            items, count = cython.address(self.spare[0]), self.pass_lowest(codes)
        if count == 0:
            return False
        self.first, self.last = self.front, self.front + count
        if self.suits_histogram(count, ranks + 1):
            self.merge(codes, items, count, 0, ranks + 1)
        else:
            self.sort(codes, items, count)
        if self.cells[self.last - 1].rank == 0:
            return False
        cells, totals = cython.address(self.cells[0]), cython.address(self.totals[0])
        complete: cython.bint = cells[self.first].rank != 0
        self.priced &= complete
        if not self.priced:
            memcpy(totals, cython.address(self.all_totals[0]), 8 * self.classes)
        while cells[self.first].rank == 0:
            if not self.regression:
                totals[cells[self.first].label] -= cells[self.first].weight
            self.first += 1
        if count < self.count:
            self.restore_lowest()
        if cells[self.first].rank == cells[self.last - 1].rank:
            return False
        if self.regression:
            self.weigh(self.first, self.last)
        elif not self.priced:
            self.price()
            self.priced = complete
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def pass_lowest(self, codes: cython.p_const_int) -> cython.Py_ssize_t:
        """Copy the items of other ranks than 1 to `spare`, and return their number."""
        items, spare, size = self.items, cython.address(self.spare[0]), self.count
        count: cython.Py_ssize_t = 0
        for start in range(0, size, 64):
            kept: cython.ulonglong = 0
            for i in range(min(start + 64, size) - 1, start - 1, -1):
                kept = 2 * kept + (codes[items[i].row] != 1)
            while kept:
                spare[count] = items[start + lowest_bit(kept)]
                count += 1
                kept &= kept - 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def restore_lowest(self) -> cython.void:
        cells, others = cython.address(self.cells[0]), cython.address(self.running[0])
        for i in range(self.first, self.last):
            others[cells[i].label] += cells[i].weight
        for label in range(self.classes):
            weight = self.totals[label] - others[label]
            others[label] = 0
            cells[self.first - 1] = Cell(rank=1, label=label, weight=weight)
            self.first -= weight > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def suits_histogram(self, count: cython.Py_ssize_t, span: cython.longlong) -> cython.bint:
        return not self.regression and span * self.classes <= 2 * count + min(8 * count + 48, SPARE_BINS)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort(self, codes: cython.p_const_int, items: cython.pointer[Item], count: cython.Py_ssize_t) -> cython.void:
        """By the method that suits the number of items and the span of their ranks."""
        keys = cython.address(self.keys[0])
        base: cython.uint = 2147483646
        highest: cython.int = 0
        for i in range(count):
            keys[i] = codes[items[i].row]
            base = min(base, cython.cast(cython.uint, keys[i] - 1))  # a missing value wraps around
            highest = max(highest, keys[i])
        span: cython.int = highest - base + 1 if highest else 1
        if self.suits_histogram(count, span):
            self.merge(codes, items, count, base, span)
        elif count <= 64 and span < 33554432:
            self.sort_few(items, count, base)
        else:
            self.sort_many(items, count, base, span)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def merge(
        self,
        codes: cython.p_const_int,
        items: cython.pointer[Item],
        count: cython.Py_ssize_t,
        base: cython.int,
        span: cython.int,
    ) -> cython.void:
        """Few ranks: add up a histogram, whose filled bins are the cells."""
        bins, cells, classes = cython.address(self.bins[0]), cython.address(self.cells[0]), self.classes
        places = cython.declare(cython.Py_ssize_t[8])
        for start in range(0, count - 7, 8):
            for i in range(8):
                places[i] = bin_of(codes, items + start + i, base, classes)
            for i in range(8):
                bins[places[i]] += items[start + i].weight
        for i in range(count & ~7, count):
            bins[bin_of(codes, items + i, base, classes)] += items[i].weight
        filled: cython.Py_ssize_t = self.first
        size, inverse = cython.cast(cython.Py_ssize_t, span) * classes, 1.0 / classes
        for start in range(0, size, 64):
            used: cython.ulonglong = 0
            for i in range(64):
                used |= cython.cast(cython.ulonglong, bins[start + i] > 0) << i
            while used:
                place = start + lowest_bit(used)
                step = cython.cast(cython.int, (place + 0.5) * inverse)
                cells[filled] = Cell(rank=base + step if step else 0, label=place - step * classes, weight=bins[place])
                bins[place] = 0
                filled += 1
                used &= used - 1
        self.last = filled

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort_few(self, items: cython.pointer[Item], count: cython.int, base: cython.int) -> cython.void:
        """Each row's place is the number of smaller keys: quadratic, but vectorised and free of branches."""
        ranks, cells = cython.address(self.keys[0]), cython.address(self.cells[self.first])
        keys = cython.declare(cython.int[64])
        places = cython.declare(cython.int[16])
        i: cython.int
        for i in range(count):
            keys[i] = max(ranks[i] - base, 0) << 6 | i
        for start in range(0, count, 16):
            memset(places, 0, 64)
            for other in range(count):
                for i in range(16):
                    places[i] += keys[other] < keys[start + i]
            for i in range(start, min(start + 16, count)):
                cells[places[i - start]] = Cell(rank=ranks[i], label=items[i].label, weight=items[i].weight)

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
        while widest < 11 and count >> (widest - 2):
            widest += 1
        passes = (bits + widest - 1) // widest
        width = (bits + passes - 1) // passes
        mask = (1 << width) - 1
        buckets, sorted_cells = cython.address(self.buckets[0]), cython.address(self.cells[self.first])
        ranks, spare = cython.address(self.keys[0]), cython.cast(cython.pointer[Cell], cython.address(self.terms[0]))
        source = spare
        for turn in range(passes):
            target = sorted_cells if (passes - turn) & 1 else spare
            shift = turn * width
            memset(buckets, 0, 4 * (mask + 2))
            for i in range(count):
                buckets[(max(ranks[i] - base, 0) >> shift & mask) + 1] += 1
            total: cython.int = 0
            for digit in range(mask + 1):
                total += buckets[digit]
                buckets[digit] = total
            for i in range(count):
                cell = source[i] if turn else Cell(rank=ranks[i], label=items[i].label, weight=items[i].weight)
                digit = max(cell.rank - base, 0) >> shift & mask
                target[buckets[digit]] = cell
                buckets[digit] += 1
            source = target

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weigh(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.void:
        """Set `totals`, `known` and `impurity` for these cells."""
        cells, totals = cython.address(self.cells[0]), cython.address(self.totals[0])
        if self.regression:
            known: cython.double = 0
            total: cython.double = 0
            for i in range(first, last):
                known += cells[i].weight
                total += cells[i].weight * self.targets[cells[i].label]
            totals[0], self.known, self.impurity = total, known, -total * total / known
            return
        self.priced = False
        memset(totals, 0, 8 * self.classes)
        for i in range(first, last):
            totals[cells[i].label] += cells[i].weight
        self.price()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def price(self) -> cython.void:
        known: cython.double = 0
        by_class: cython.double = 0
        for label in range(self.classes):
            known += self.totals[label]
            self.latest[label] = xlogx(self.totals[label])
            by_class += self.latest[label]
        self.known, self.by_class, self.impurity = known, by_class, xlogx(known) - by_class

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Fill `cuts` with each binary split of the cells last weighed, and return their number.

        Moving a cell to the left changes four x·log x terms: its class on each side, and each side's total.
        """
        if self.regression:
            return self.variance_thresholds(first, last)
        return (
            self.tabled_thresholds(first, last)
            if self.whole and self.known < 32768
            else self.series_thresholds(first, last)
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tabled_thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        cells, sides = cython.address(self.cells[0]), cython.address(self.counts[0])
        cut: cython.pointer[Cut] = cython.address(self.cuts[0])
        for label in range(self.classes):
            sides[2 * label], sides[2 * label + 1] = 0, cython.cast(cython.int, self.totals[label])
        left: cython.Py_ssize_t = 0
        known, by_class = cython.cast(cython.Py_ssize_t, self.known), self.by_class
        for i in range(first, last - 1):
            side, weight = sides + 2 * cells[i].label, cython.cast(cython.Py_ssize_t, cells[i].weight)
            moved: cython.Py_ssize_t = side[0]
            total: cython.Py_ssize_t = side[1]
            side[0] = moved + weight
            by_class += (TABLE[moved + weight] - TABLE[moved]) + (TABLE[total - moved - weight] - TABLE[total - moved])
            left += weight
            cut[0] = Cut(position=i, weight=left, cost=TABLE[left] + TABLE[known - left] - by_class)
            cut += cython.cast(cython.int, cells[i].rank != cells[i + 1].rank)
        return cut - cython.address(self.cuts[0])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def series_thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """The terms are listed first, so that their logarithms can be taken in vectors."""
        cells = cython.address(self.cells[first])
        cut: cython.pointer[Cut] = cython.address(self.cuts[0])
        totals, running = cython.address(self.totals[0]), cython.address(self.running[0])
        terms, latest = cython.address(self.terms[0]), cython.address(self.latest[0])
        count, known, by_class = last - first - 1, self.known, self.by_class
        left: cython.double = 0
        for i in range(count):
            label = cells[i].label
            moved = running[label] + cells[i].weight
            running[label] = moved
            left += cells[i].weight
            terms[4 * i], terms[4 * i + 1] = moved, totals[label] - moved
            terms[4 * i + 2], terms[4 * i + 3] = left, known - left
        memset(running, 0, 8 * self.classes)
        memset(terms + 4 * count, 0, 32)
        for i in range((4 * count + 7) & ~7):
            terms[i] = series_xlogx(terms[i])
        left, self.priced = 0, False  # `latest` is about to change
        for i in range(count):
            label = cells[i].label
            term = terms[4 * i] + terms[4 * i + 1]
            by_class += term - latest[label]
            latest[label] = term
            left += cells[i].weight
            cut[0] = Cut(position=first + i, weight=left, cost=terms[4 * i + 2] + terms[4 * i + 3] - by_class)
            cut += cython.cast(cython.int, cells[i].rank != cells[i + 1].rank)
        return cut - cython.address(self.cuts[0])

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
