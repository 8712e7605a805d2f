"""Put some rows in the order of one column, by whichever method suits their number and the span of their ranks.

A store whose address is still being loaded can hold up every later load. So the hottest loops first read a batch of
rows, into a bit mask or a few registers, and only then write.
"""

import cython
import numpy as np
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.string import memset
from cython.cimports.workbench.kernels.trees.sample import Item
from cython.cimports.workbench.kernels.trees.sorting import (
    BATCH,
    FEW,
    FEW_BITS,
    FEW_LANES,
    MASK_BITS,
    SPARE_BINS,
    WIDEST_DIGIT,
    Observation,
    lowest_bit,
)

from workbench.kernels.trees.sample import ITEM

OBSERVATION = np.dtype([("rank", "i4"), ("label", "i4"), ("weight", "f8")])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def blocks(count: cython.size_t, size: cython.size_t) -> cython.Py_ssize_t:
    """How many cover `count`. Cython's `range` takes only a literal step."""
    return (count + size - 1) // size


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
class Sorter:
    """Sorts up to `capacity` items of up to `classes` classes. No index is checked; these invariants make them safe:

    - `observations` are written from `front`. Before it is a place for each class, for `restore_lowest`, and after
      them is room for a copy of the missing ones.
    - `suits_histogram` allows at most 2 × capacity + SPARE_BINS bins. `histogram` reads them in whole masks, so
      MASK_BITS more follow.
    - `bins` and `others` are all zero between calls, so the bins past a histogram's end yield nothing.
    """

    def __init__(self, capacity: int, classes: int, regression: bool) -> None:
        self.regression, self.front = regression, classes
        self.observations = np.empty(classes + 2 * capacity, OBSERVATION)
        self.scratch = np.empty(capacity, OBSERVATION)
        self.kept = np.empty(capacity, ITEM)
        self.ranks = np.empty(capacity, np.int32)
        self.buckets = np.empty((1 << WIDEST_DIGIT) + 1, np.int32)
        self.bins = np.zeros(2 * capacity + SPARE_BINS + MASK_BITS)
        self.others = np.zeros(classes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort(
        self,
        codes: cython.p_const_int,
        highest: cython.int,
        items: cython.pointer[Item],
        count: cython.Py_ssize_t,
        classes: cython.int,
        whole: cython.bint,
    ) -> cython.bint:
        """Fill `observations[front:last]`, by rank. False if every row has the lowest value.

        There is at least one item, and no code is above `highest`. Where the lowest value is common, as 0 is in
        sparse data, its rows are left out and `skipped_lowest` is set. That needs `whole` weights, because
        `restore_lowest` finds them again by subtraction.
        """
        self.classes, self.skipped_lowest = classes, False
        probes_at_lowest: cython.int = (
            (codes[items[0].row] == 1) + (codes[items[count >> 1].row] == 1) + (codes[items[count - 1].row] == 1)
        )
        if whole and probes_at_lowest > 1 and highest > 1:
            self.skipped_lowest = True
            count = self.skip_lowest(codes, items, count)
            items = cython.address(self.kept[0])
            if count == 0:
                return False
        self.last = self.front + count
        if self.suits_histogram(count, highest + 1):
            self.histogram(codes, items, count, 0, highest + 1)
        else:
            self.sort_within_span(codes, items, count)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def skip_lowest(
        self, codes: cython.p_const_int, items: cython.pointer[Item], count: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        """Copy the items whose rank is not 1 to `kept`, and return their number."""
        kept = cython.address(self.kept[0])
        found: cython.Py_ssize_t = 0
        for block in range(blocks(count, MASK_BITS)):
            start = block * MASK_BITS
            mask: cython.ulonglong = 0
            for i in range(min(start + MASK_BITS, count) - 1, start - 1, -1):
                mask = 2 * mask + (codes[items[i].row] != 1)
            while mask:
                kept[found] = items[start + lowest_bit(mask)]
                found += 1
                mask &= mask - 1
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def restore_lowest(self, first: cython.Py_ssize_t, totals: cython.p_const_double) -> cython.Py_ssize_t:
        """Put the skipped rows before `observations[first:last]`, and return where those now begin.

        `totals` are the weights by class of both together.
        """
        observations, others = cython.address(self.observations[0]), cython.address(self.others[0])
        for i in range(first, self.last):
            others[observations[i].label] += observations[i].weight
        for label in range(self.classes):
            weight = totals[label] - others[label]
            others[label] = 0
            observations[first - 1] = Observation(rank=1, label=label, weight=weight)
            first -= weight > 0
        return first

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def suits_histogram(self, count: cython.Py_ssize_t, span: cython.longlong) -> cython.bint:
        spare: cython.Py_ssize_t = min(8 * count + 48, cython.cast(cython.Py_ssize_t, SPARE_BINS))
        return not self.regression and span * self.classes <= 2 * count + spare

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort_within_span(
        self, codes: cython.p_const_int, items: cython.pointer[Item], count: cython.Py_ssize_t
    ) -> cython.void:
        """Fetch the items' `ranks`, which deep in a tree span only a little of the column's, and sort by those."""
        ranks = cython.address(self.ranks[0])
        base: cython.uint = INT_MAX - 1  # ends one below the lowest known rank
        highest: cython.int = 0
        for i in range(count):
            ranks[i] = codes[items[i].row]
            base = min(base, cython.cast(cython.uint, ranks[i] - 1))  # a missing value wraps around, and is ignored
            highest = max(highest, ranks[i])
        span: cython.int = highest - base + 1 if highest else 1
        if self.suits_histogram(count, span):
            self.histogram(codes, items, count, base, span)
        elif count <= FEW and span <= INT_MAX >> FEW_BITS:
            self.sort_few(items, count, base)
        else:
            self.sort_many(items, count, base, span)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def histogram(
        self,
        codes: cython.p_const_int,
        items: cython.pointer[Item],
        count: cython.Py_ssize_t,
        base: cython.int,
        span: cython.int,
    ) -> cython.void:
        """Add up the weights by rank and class. Each bin that is not empty becomes an observation."""
        bins, observations, classes = cython.address(self.bins[0]), cython.address(self.observations[0]), self.classes
        places = cython.declare(cython.Py_ssize_t[BATCH])
        batches: cython.Py_ssize_t = count // BATCH
        for batch in range(batches):
            start = batch * BATCH
            for i in range(BATCH):
                places[i] = bin_of(codes, items + start + i, base, classes)
            for i in range(BATCH):
                bins[places[i]] += items[start + i].weight
        for i in range(batches * BATCH, count):
            bins[bin_of(codes, items + i, base, classes)] += items[i].weight
        last: cython.Py_ssize_t = self.front
        size, inverse = cython.cast(cython.Py_ssize_t, span) * classes, 1.0 / classes
        for block in range(blocks(size, MASK_BITS)):
            start = block * MASK_BITS
            filled: cython.ulonglong = 0
            for i in range(MASK_BITS):
                filled |= cython.cast(cython.ulonglong, bins[start + i] > 0) << i
            while filled:
                place = start + lowest_bit(filled)
                step = cython.cast(cython.int, (place + 0.5) * inverse)  # place // classes, without a division
                rank: cython.int = base + step if step else 0
                observations[last] = Observation(rank=rank, label=place - step * classes, weight=bins[place])
                bins[place] = 0
                last += 1
                filled &= filled - 1
        self.last = last

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort_few(self, items: cython.pointer[Item], count: cython.int, base: cython.int) -> cython.void:
        """Each row's place is the number of smaller keys: quadratic, but vectorised and free of branches.

        A key ends in its row's position, so no two are equal. The last lanes may read keys past `count`, which are
        unset but inside the array; their places are never used.
        """
        ranks, observations = cython.address(self.ranks[0]), cython.address(self.observations[self.front])
        keys = cython.declare(cython.int[FEW])
        places = cython.declare(cython.int[FEW_LANES])
        i: cython.int
        for i in range(count):
            keys[i] = max(ranks[i] - base, 0) << FEW_BITS | i
        for block in range(blocks(count, FEW_LANES)):
            start = block * FEW_LANES
            memset(places, 0, cython.sizeof(places))
            for other in range(count):
                for i in range(FEW_LANES):
                    places[i] += keys[other] < keys[start + i]
            for i in range(start, min(start + FEW_LANES, count)):
                item = items[i]
                observations[places[i - start]] = Observation(rank=ranks[i], label=item.label, weight=item.weight)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort_many(
        self, items: cython.pointer[Item], count: cython.Py_ssize_t, base: cython.int, span: cython.int
    ) -> cython.void:
        """A radix sort, with wider digits for more rows. The passes alternate between two arrays."""
        bits: cython.int = 1
        while (span - 1) >> bits:
            bits += 1
        widest: cython.int = 6
        while widest < WIDEST_DIGIT and count >> (widest - 2):
            widest += 1
        passes = (bits + widest - 1) // widest
        width = (bits + passes - 1) // passes
        mask = (1 << width) - 1
        buckets, ranks = cython.address(self.buckets[0]), cython.address(self.ranks[0])
        result, scratch = cython.address(self.observations[self.front]), cython.address(self.scratch[0])
        source = scratch
        for turn in range(passes):
            target = result if (passes - turn) & 1 else scratch  # so that the last pass writes the result
            shift = turn * width
            memset(buckets, 0, cython.sizeof(cython.int) * (mask + 2))
            for i in range(count):
                buckets[(max(ranks[i] - base, 0) >> shift & mask) + 1] += 1
            total: cython.int = 0
            for digit in range(mask + 1):
                total += buckets[digit]
                buckets[digit] = total
            for i in range(count):
                each = source[i] if turn else Observation(rank=ranks[i], label=items[i].label, weight=items[i].weight)
                digit = max(each.rank - base, 0) >> shift & mask
                target[buckets[digit]] = each
                buckets[digit] += 1
            source = target
