"""What every search for a node's test needs: the criterion, turned to that node's rows and one column at a time."""

import cython
import numpy as np
from cython.cimports.workbench.kernels.trees.criterion import Criterion
from cython.cimports.workbench.kernels.trees.grow import Grower, Task
from cython.cimports.workbench.kernels.trees.sample import TOLERANCE, Sample

from workbench.kernels.trees.sample import ITEM


@cython.cclass
class Searcher(Grower):
    def grow(self, sample: Sample) -> tuple:
        self.criterion = Criterion(sample.size, sample.classes, sample.targets.base if sample.regression else None)
        self.renumbered, self.numbering = np.empty(sample.size, ITEM), np.empty(sample.classes, np.int32)
        self.totals = np.empty(sample.classes)
        return Grower.grow(self, sample)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_rows(self, task: Task) -> cython.void:
        """Give the criterion a node's items, numbering only the classes present so that histograms stay small."""
        items, present = cython.address(self.sample.items[task.start]), self.sample.present
        totals = cython.address(self.sample.totals[0])
        if present < self.sample.classes:
            renumbered, numbering = cython.address(self.renumbered[0]), cython.address(self.numbering[0])
            for k in range(present):
                numbering[self.sample.labels[k]], self.totals[k] = k, totals[self.sample.labels[k]]
            for i in range(task.stop - task.start):
                renumbered[i] = items[i]
                renumbered[i].label = numbering[items[i].label]
            items, totals = renumbered, cython.address(self.totals[0])
        self.criterion.set_rows(items, task.stop - task.start, totals, present, self.sample.whole)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_column(self, column: cython.int) -> cython.bint:
        return self.criterion.set_column(cython.address(self.sample.codes[column, 0]), self.sample.counts[column])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def thresholds(self, side: cython.double) -> cython.void:
        """Find the criterion's cuts. Those from `low` to `high` leave a weight of at least `side` on both sides."""
        cuts = cython.address(self.criterion.cuts[0])
        self.low, self.high = 0, self.criterion.thresholds(self.criterion.first, self.criterion.last)
        while self.low < self.high and cuts[self.low].weight <= side - TOLERANCE:
            self.low += 1
        while self.low < self.high and self.criterion.known - cuts[self.high - 1].weight <= side - TOLERANCE:
            self.high -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def value(self, column: cython.int, position: cython.Py_ssize_t) -> cython.double:
        return self.sample.levels[column, self.criterion.observations[position].rank]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def midpoint(self, column: cython.int, position: cython.Py_ssize_t) -> cython.double:
        """Between an observation and the next, and never the next itself."""
        below, above = self.value(column, position), self.value(column, position + 1)
        middle = below / 2 + above / 2
        return middle if below <= middle < above else below

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def multiway_gain(self, branches: cython.Py_ssize_t, min_leaf: cython.double) -> cython.double:
        """Of the criterion's branches; -1 unless two of them are heavy enough."""
        gain = self.criterion.impurity
        heavy: cython.int = 0
        for b in range(branches):
            gain -= self.criterion.cuts[b].cost
            heavy += self.criterion.cuts[b].weight > min_leaf - TOLERANCE
        return max(gain, 0.0) if heavy > 1 else -1.0
