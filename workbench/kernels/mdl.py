"""Fayyad and Irani's discretisation: split by entropy while the gain pays for describing the cut."""

import cython
import numpy as np
from cython.cimports.libc.math import log2
from cython.cimports.workbench.kernels.sparse import Condenser
from cython.cimports.workbench.kernels.trees.criterion import Criterion
from cython.cimports.workbench.kernels.trees.sample import Item


@cython.final
@cython.cclass
class Cutter:
    """Bins columns, from 1 and with 0 for missing. A nominal column's bins are its labels.

    Both ways return the cuts as (column, value below, value above).
    """

    items: Item[::1]
    criterion: Criterion
    as_published: cython.bint
    pending: cython.Py_ssize_t[::1]
    below: cython.int[::1]  # the ranks on each side of the cuts last found
    above: cython.int[::1]

    def __init__(self, items: np.ndarray, classes: int, as_published: bool) -> None:
        self.items, self.criterion, self.as_published = items, Criterion.of(items, classes), as_published
        self.pending = np.empty(len(items) + 1, np.intp)
        self.below, self.above = np.empty((2, len(items)), np.int32)

    def dense(self, ranks, columns: cython.const[cython.int][::1], bins: cython.int[:, ::1]) -> list:
        """Fill `bins[column, item]`."""
        codes: cython.const[cython.int][:, ::1] = ranks.codes
        levels: cython.const[cython.double][:, ::1] = ranks.levels
        counts: cython.const[cython.int][::1] = ranks.counts
        arities: cython.const[cython.int][::1] = ranks.arities
        items: Item[::1] = self.items
        bin_of: cython.int[::1] = np.zeros(codes.shape[1] + 2, np.int32)
        found = []
        with cython.nogil:
            for j in range(columns.shape[0]):
                column = columns[j]
                if arities[column]:
                    for i in range(items.shape[0]):
                        bins[j, i] = codes[column, items[i].row]
                    continue
                cuts = self.find_cuts(cython.address(codes[column, 0]), counts[column])
                rank: cython.int = 1
                for cut in range(cuts + 1):
                    last = self.below[cut] if cut < cuts else counts[column]
                    while rank <= last:
                        bin_of[rank] = cut + 1
                        rank += 1
                for i in range(items.shape[0]):
                    bins[j, i] = bin_of[codes[column, items[i].row]]
                for cut in range(cuts):
                    with cython.gil:
                        found.append((j, levels[column, self.below[cut]], levels[column, self.above[cut]]))
        return found

    def sparse(self, table: Condenser, zero_bins: cython.int[::1], shifts: cython.double[::1]) -> list:
        """Set the bin of each column's zeros, and how far each cell's bin is from that. It overwrites the items."""
        criterion, items = self.criterion, cython.address(self.items[0])
        whole = criterion.whole
        found = []
        with cython.nogil:
            for j in range(zero_bins.shape[0]):
                zero_bins[j] = 1
                if table.starts[j] == table.starts[j + 1]:
                    continue
                if table.arities[j]:
                    for cell in range(table.starts[j], table.starts[j + 1]):
                        shifts[cell] = table.numbers[cell] if table.numbers[cell] == table.numbers[cell] else -1.0
                    continue
                table.load(j)
                for i in range(table.count):
                    items[i] = Item(row=i, label=table.labels[i], weight=table.weights[i])
                criterion.set_rows(items, table.count, cython.address(table.totals[0]), criterion.classes, whole)
                cuts = self.find_cuts(cython.address(table.codes[0]), table.highest)
                for cut in range(cuts):
                    zero_bins[j] += table.levels[self.below[cut]] < 0
                    with cython.gil:
                        found.append((j, table.levels[self.below[cut]], table.levels[self.above[cut]]))
                passed: cython.int = 0
                for cell in range(table.starts[j], table.starts[j + 1]):
                    number = table.numbers[cell]
                    while passed < cuts and number > table.levels[self.below[passed]]:
                        passed += 1
                    shifts[cell] = (passed + 1 if number == number else 0) - zero_bins[j]
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_cuts(self, codes: cython.p_const_int, highest: cython.int) -> cython.int:
        """Fill `below` and `above` from the left, and return the number of cuts."""
        pending = cython.address(self.pending[0])  # the ends of the intervals still open
        depth: cython.Py_ssize_t = 1 if self.criterion.set_column(codes, highest) else 0
        cuts: cython.int = 0
        first, pending[0] = self.criterion.first, self.criterion.last
        while depth:
            middle = accepted_cut(self.criterion, first, pending[depth - 1], self.as_published)
            if middle:
                pending[depth] = middle
                depth += 1
                continue
            depth -= 1
            first = pending[depth]
            if depth:
                self.below[cuts] = self.criterion.observations[first - 1].rank
                self.above[cuts] = self.criterion.observations[first].rank
                cuts += 1
        return cuts


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def accepted_cut(
    criterion: Criterion, first: cython.Py_ssize_t, last: cython.Py_ssize_t, as_published: cython.bint
) -> cython.Py_ssize_t:
    """The first observation after the best cut of an interval, or 0 if no cut is worth its description."""
    if not (criterion.whole and first == criterion.first and last == criterion.last):  # else they are weighed already
        criterion.weigh(first, last)
    candidates = criterion.thresholds(first, last)
    if candidates == 0:
        return 0
    weight, impurity = criterion.known, criterion.impurity
    noise = 1e-12 * weight
    best: cython.Py_ssize_t = 0
    cost = criterion.cuts[0].cost
    for i in range(1, candidates):
        if criterion.cuts[i].cost < cost - noise:
            best, cost = i, criterion.cuts[i].cost
    middle = criterion.cuts[best].position + 1
    present = classes_present(criterion)
    delta = (log2(3.0**present - 2) if present < 100 else present * log2(3.0)) - weighted_entropy(criterion)
    gain = impurity - cost
    places: cython.double = max(weight - 1, 1) if as_published else candidates
    if gain <= noise or gain <= log2(places) + delta:  # the two halves can only add to delta
        return 0
    criterion.weigh(first, middle)
    delta += weighted_entropy(criterion)
    criterion.weigh(middle, last)
    delta += weighted_entropy(criterion)
    return middle if gain > log2(places) + delta else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def classes_present(criterion: Criterion) -> cython.double:
    present: cython.int = 0
    for label in range(criterion.classes):
        present += criterion.totals[label] > 0
    return present


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def weighted_entropy(criterion: Criterion) -> cython.double:
    """Of the observations last weighed: their entropy times the number of their classes."""
    return classes_present(criterion) * criterion.impurity / criterion.known
