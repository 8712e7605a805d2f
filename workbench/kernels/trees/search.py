"""What every search for a node's test needs: the criterion, turned to that node's rows and one column at a time."""

import cython
import numpy as np
from cython.cimports.workbench.kernels.trees.criterion import Criterion
from cython.cimports.workbench.kernels.trees.grow import Grower, Task
from cython.cimports.workbench.kernels.trees.sample import TOLERANCE, Sample

from workbench.kernels.trees.sample import ITEM

BLOCK_ROWS = 32768
BLOCKS_FROM = 50_000  # rows in the table


@cython.cclass
class Searcher(Grower):
    """Deep in a tree on a long table, a node's rows lie so far apart that fetching each code misses the cache. So
    once a subtree is small enough, its rows' codes are copied into a block, which changes no result.
    """

    def prepare(self, sample: Sample) -> None:
        Grower.prepare(self, sample)
        self.criterion = Criterion(sample.size, sample.classes, sample.targets.base if sample.regression else None)
        self.renumbered, self.numbering = np.empty(sample.size, ITEM), np.empty(sample.classes, np.int32)
        self.totals = np.empty(sample.classes)
        self.block_rows, self.block_depth = 0, -1
        if sample.codes.shape[1] >= BLOCKS_FROM and self.reads_most_columns(sample.columns.shape[0]):
            self.block_rows = min(BLOCK_ROWS, sample.size // 4)
            self.block = np.empty((sample.columns.shape[0], self.block_rows), np.int32)
            self.places = np.empty(sample.codes.shape[1], np.int32)

    def reads_most_columns(self, width: int) -> bool:
        """Along a path from the root. If not, copying them all would cost more than it saves."""
        return True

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
        self.update_block(task)
        if self.block_depth >= 0:
            renumbered = cython.address(self.renumbered[0])
            for i in range(task.stop - task.start):
                renumbered[i] = items[i]
                renumbered[i].row = self.places[items[i].row]
            items = renumbered
        self.criterion.set_rows(items, task.stop - task.start, totals, present, self.sample.whole)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update_block(self, task: Task) -> cython.void:
        """Nodes come depth first, so the block serves until one is no deeper than its root."""
        if task.depth <= self.block_depth:
            self.block_depth = -1
        count = task.stop - task.start
        if self.block_depth >= 0 or count > self.block_rows:
            return
        self.block_depth = task.depth
        items = cython.address(self.sample.items[task.start])
        for i in range(count):
            self.places[items[i].row] = i
        for attribute in range(self.block.shape[0]):
            codes = cython.address(self.sample.codes[self.sample.columns[attribute], 0])
            copy = cython.address(self.block[attribute, 0])
            for i in range(count):
                copy[i] = codes[items[i].row]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def codes_of(self, attribute: cython.Py_ssize_t) -> cython.p_const_int:
        """Indexed by the rows of the criterion's items."""
        if self.block_depth >= 0:
            return cython.address(self.block[attribute, 0])
        return cython.address(self.sample.codes[self.sample.columns[attribute], 0])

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
    def midpoint(self, attribute: cython.int, lower: cython.int, upper: cython.int) -> cython.double:
        """Between the values of two ranks, and never the upper itself."""
        column = self.sample.columns[attribute]
        below, above = self.sample.levels[column, lower], self.sample.levels[column, upper]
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
