"""The impurity that each way of splitting some rows by one column would leave. Trees and discretisation share this.

Impurity is a total, not a mean: weight × entropy in bits, or with a numeric class the squared error less a constant.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.workbench.kernels.entropy import MOST_TABLED, PADDING, xlogx, xlogx_each, xlogx_table
from cython.cimports.workbench.kernels.trees.criterion import Cut
from cython.cimports.workbench.kernels.trees.sample import Item
from cython.cimports.workbench.kernels.trees.sorting import Sorter

CUT = np.dtype([("position", np.intp), ("weight", "f8"), ("cost", "f8")])


@cython.final
@cython.cclass
class Criterion:
    """Call `set_rows`, then for each column `set_column`, and `thresholds` or `branches`.

    There are never more observations than items, and each gives at most one cut and four `terms`. So `capacity`
    bounds every index, but for the padding that `xlogx_each` asks for.
    """

    def __init__(self, capacity: int, classes: int, targets: np.ndarray | None = None) -> None:
        """With `targets` the class is numeric, and an item's label is the position of its target."""
        self.regression, self.targets = targets is not None, targets
        self.sorter = Sorter(capacity, classes, self.regression)
        self.observations = cython.address(self.sorter.observations[0])
        self.cuts = np.empty(capacity, CUT)
        self.terms = np.empty(4 * capacity + PADDING)
        self.sides = np.empty(2 * classes, np.int32)
        self.all_totals, self.totals, self.running = np.zeros((3, classes))
        self.class_terms = np.zeros(classes + 1 + PADDING)

    @staticmethod
    def of(items: np.ndarray, classes: cython.int) -> object:
        """With all of these items as its rows. The caller keeps them alive."""
        criterion: Criterion = Criterion(len(items), classes)
        view: Item[::1] = items
        weights = items["weight"]
        totals: cython.double[::1] = np.bincount(items["label"], weights, classes)
        whole: cython.bint = (np.floor(weights) == weights).all()
        criterion.set_rows(cython.address(view[0]), view.shape[0], cython.address(totals[0]), classes, whole)
        return criterion

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_rows(
        self,
        items: cython.pointer[Item],
        count: cython.Py_ssize_t,
        totals: cython.p_double,
        classes: cython.int,
        whole: cython.bint,
    ) -> cython.void:
        """`totals` are the items' weights by label, and `whole` says that each weight is a whole number."""
        self.items, self.count, self.classes = items, count, classes
        self.whole = whole and not self.regression
        memcpy(cython.address(self.all_totals[0]), totals, cython.sizeof(cython.double) * classes)
        self.weighed_all = False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_column(self, codes: cython.p_const_int, highest: cython.int) -> cython.bint:
        """Sort and weigh the rows whose value is known. False if no two of those values differ."""
        if not self.sorter.sort(codes, highest, self.items, self.count, self.classes, self.whole):
            return False
        observations, totals = self.observations, cython.address(self.totals[0])
        if observations[self.sorter.last - 1].rank == 0:
            return False
        self.missing = 0
        first: cython.Py_ssize_t = self.sorter.front
        complete: cython.bint = observations[first].rank != 0
        self.weighed_all &= complete
        if not self.weighed_all:
            memcpy(totals, cython.address(self.all_totals[0]), cython.sizeof(cython.double) * self.classes)
        while observations[first].rank == 0:  # ends, since the last has a known value
            if not self.regression:
                totals[observations[first].label] -= observations[first].weight
            first += 1
        return self.finish_column(first, complete)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_column_with_missing(self, codes: cython.p_const_int, highest: cython.int) -> cython.bint:
        """As `set_column`, but a missing value is one more value, which comes last."""
        if not self.sorter.sort(codes, highest, self.items, self.count, self.classes, self.whole):
            return False
        observations, front, last = self.observations, self.sorter.front, self.sorter.last
        missing: cython.Py_ssize_t = 0
        while front + missing < last and observations[front + missing].rank == 0:
            observations[last + missing] = observations[front + missing]
            missing += 1
        self.missing, self.sorter.last = missing, last + missing
        if not self.weighed_all:
            totals, all_totals = cython.address(self.totals[0]), cython.address(self.all_totals[0])
            memcpy(totals, all_totals, cython.sizeof(cython.double) * self.classes)
        return self.finish_column(front + missing, True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def move_missing_first(self) -> cython.void:
        """There is room, since that is where they came from."""
        self.first -= self.missing
        self.last -= self.missing
        for i in range(self.missing):
            self.observations[self.first + i] = self.observations[self.last + i]
        if not self.regression and not self.weighed_all:  # `series_thresholds` used up the class terms
            self.find_entropy()
            self.weighed_all = True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def finish_column(self, first: cython.Py_ssize_t, complete: cython.bint) -> cython.bint:
        """The observations from `first` and the skipped rows make up `totals`, which if `complete` are of all rows."""
        observations = self.observations
        if self.sorter.skipped_lowest:
            first = self.sorter.restore_lowest(first, cython.address(self.totals[0]))
        self.first, self.last = first, self.sorter.last
        if observations[first].rank == observations[self.last - 1].rank:
            return False
        if self.regression:
            self.weigh(first, self.last)
        elif not self.weighed_all:
            self.find_entropy()
            self.weighed_all = complete
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weigh(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.void:
        """Set `totals`, `known` and `impurity` for these observations."""
        observations, totals = self.observations, cython.address(self.totals[0])
        if self.regression:
            known: cython.double = 0
            total: cython.double = 0
            for i in range(first, last):
                known += observations[i].weight
                total += observations[i].weight * self.targets[observations[i].label]
            totals[0], self.known, self.impurity = total, known, -total * total / known
            return
        self.weighed_all = False
        memset(totals, 0, cython.sizeof(cython.double) * self.classes)
        for i in range(first, last):
            totals[observations[i].label] += observations[i].weight
        self.find_entropy()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_entropy(self) -> cython.void:
        known: cython.double = 0
        class_sum: cython.double = 0
        terms, classes = cython.address(self.class_terms[0]), self.classes
        for label in range(classes):
            known += self.totals[label]
            terms[label] = self.totals[label]
        terms[classes] = known
        if self.whole:  # then a table is quicker than the series, even in vectors
            for label in range(classes + 1):
                terms[label] = xlogx(terms[label])
        else:
            xlogx_each(terms, classes + 1)
        for label in range(classes):
            class_sum += terms[label]
        self.known, self.class_sum, self.impurity = known, class_sum, terms[classes] - class_sum

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Fill `cuts` with each binary split of the observations last weighed, and return their number.

        Moving an observation to the left changes four x·log x terms: its class on each side, and each side's total.
        A cut is written after every observation, and kept only if the next has another rank.
        """
        if self.regression:
            return self.variance_thresholds(first, last)
        if self.whole and self.known < MOST_TABLED:
            if self.known >= self.tabled:
                with cython.gil:
                    self.tabled = cython.cast(cython.Py_ssize_t, self.known) + 1
                    self.table = xlogx_table(self.tabled)
            return self.tabled_thresholds(first, last)
        return self.series_thresholds(first, last)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tabled_thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Every index into the table is a sum of whole weights, and at most `known`."""
        observations, sides, table = self.observations, cython.address(self.sides[0]), self.table
        cut: cython.pointer[Cut] = cython.address(self.cuts[0])
        for label in range(self.classes):  # each class's weight on the left, then in all
            sides[2 * label], sides[2 * label + 1] = 0, cython.cast(cython.int, self.totals[label])
        left: cython.Py_ssize_t = 0
        known, class_sum = cython.cast(cython.Py_ssize_t, self.known), self.class_sum
        for i in range(first, last - 1):
            side, weight = sides + 2 * observations[i].label, cython.cast(cython.Py_ssize_t, observations[i].weight)
            moved: cython.Py_ssize_t = side[0]
            total: cython.Py_ssize_t = side[1]
            side[0] = moved + weight
            class_sum += (table[moved + weight] - table[moved]) + (table[total - moved - weight] - table[total - moved])
            left += weight
            cut[0] = Cut(position=i, weight=left, cost=table[left] + table[known - left] - class_sum)
            cut += cython.cast(cython.int, observations[i].rank != observations[i + 1].rank)
        return cut - cython.address(self.cuts[0])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def series_thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """The terms are listed first, so that their logarithms can be taken in vectors."""
        observations = self.observations + first
        cut: cython.pointer[Cut] = cython.address(self.cuts[0])
        totals, running = cython.address(self.totals[0]), cython.address(self.running[0])
        terms, class_terms = cython.address(self.terms[0]), cython.address(self.class_terms[0])
        count, known, class_sum = last - first - 1, self.known, self.class_sum
        left: cython.double = 0
        for i in range(count):
            label = observations[i].label
            moved = running[label] + observations[i].weight
            running[label] = moved
            left += observations[i].weight
            terms[4 * i], terms[4 * i + 1] = moved, totals[label] - moved
            terms[4 * i + 2], terms[4 * i + 3] = left, known - left
        memset(running, 0, cython.sizeof(cython.double) * self.classes)
        xlogx_each(terms, 4 * count)
        self.weighed_all = False  # `class_terms` are about to change
        left = 0
        for i in range(count):
            label = observations[i].label
            term = terms[4 * i] + terms[4 * i + 1]
            class_sum += term - class_terms[label]
            class_terms[label] = term
            left += observations[i].weight
            cut[0] = Cut(position=first + i, weight=left, cost=terms[4 * i + 2] + terms[4 * i + 3] - class_sum)
            cut += cython.cast(cython.int, observations[i].rank != observations[i + 1].rank)
        return cut - cython.address(self.cuts[0])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def variance_thresholds(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.Py_ssize_t:
        observations = self.observations
        found: cython.Py_ssize_t = 0
        left: cython.double = 0
        left_sum: cython.double = 0
        for i in range(first, last - 1):
            left += observations[i].weight
            left_sum += observations[i].weight * self.targets[observations[i].label]
            right, right_sum = self.known - left, self.totals[0] - left_sum
            cost = -left_sum * left_sum / left - right_sum * right_sum / right
            self.cuts[found] = Cut(position=i, weight=left, cost=cost)
            # A right side this light is only what rounding left of the subtraction.
            found += (observations[i].rank != observations[i + 1].rank) & (right > 1e-9 * left)
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def branches(self) -> cython.Py_ssize_t:
        """Fill `cuts` with the weight and the impurity of each rank on its own, and return their number."""
        observations, running = self.observations, cython.address(self.running[0])
        terms = cython.address(self.terms[0])  # each branch's weight, then its classes' weights among zeros
        found: cython.Py_ssize_t = 0
        start = self.first
        while start < self.last:
            stop = start
            weight: cython.double = 0
            while stop < self.last and observations[stop].rank == observations[start].rank:
                weight += observations[stop].weight
                if self.regression:
                    running[0] += observations[stop].weight * self.targets[observations[stop].label]
                else:
                    running[observations[stop].label] += observations[stop].weight
                stop += 1
            cost: cython.double = 0
            if self.regression:
                cost = -running[0] * running[0] / weight
                running[0] = 0
            else:
                terms[0] = weight
                for i in range(start, stop):
                    terms[1 + i - start] = running[observations[i].label]
                    running[observations[i].label] = 0
                terms += 1 + stop - start
            self.cuts[found] = Cut(position=stop - 1, weight=weight, cost=cost)
            found += 1
            start = stop
        if not self.regression:
            self.set_branch_entropies(found)
        return found

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def set_branch_entropies(self, branches: cython.Py_ssize_t) -> cython.void:
        """From the `terms` that `branches` listed, so that their logarithms can be taken in vectors."""
        terms, start = cython.address(self.terms[0]), self.first
        xlogx_each(terms, branches + self.last - self.first)
        for b in range(branches):
            count = self.cuts[b].position + 1 - start
            cost = terms[0]
            for i in range(count):
                cost -= terms[1 + i]
            self.cuts[b].cost = cost
            terms += 1 + count
            start += count
