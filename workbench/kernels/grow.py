"""Grow a tree from the root down. The kinds of tree differ only in how they choose a node's test."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, log2
from cython.cimports.libc.string import memmove
from cython.cimports.workbench.kernels.cells import Cells, Item, xlogx
from cython.cimports.workbench.kernels.draws import JavaRandom
from cython.cimports.workbench.kernels.sample import LEAF, MULTIWAY, THRESHOLD, Entry, Node, Sample

from workbench.kernels.cells import ITEM
from workbench.kernels.sample import ENTRY, NODE, enlarged, trimmed

TOLERANCE = cython.declare(cython.double, 1e-6)


@cython.cclass
class Grower:
    sample: Sample
    nodes: Node[::1]
    entries: Entry[::1]
    waiting: cython.Py_ssize_t[:, ::1]
    node_count: cython.Py_ssize_t
    entry_count: cython.Py_ssize_t
    predicts_inside: cython.bint  # whether inner nodes keep their predictions, for pruning

    def grow(self, sample: Sample) -> tuple:
        """Return the nodes and their entries."""
        self.sample, self.node_count = sample, 1
        size = sample.size + 64
        self.nodes, self.entries, self.waiting = np.empty(size, NODE), np.empty(size, ENTRY), np.empty((64, 4), np.intp)
        self.nodes[0].start = 0
        with cython.nogil:
            sample.restart()
            pending = self.expand(0, 0, sample.size, 0, 0)
            while pending:
                pending -= 1
                task = cython.address(self.waiting[pending, 0])
                pending = self.expand(task[0], task[1], task[2], task[3], pending)
        return trimmed(self.nodes.base, self.node_count), trimmed(self.entries.base, self.entry_count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self, node: cython.pointer[Node], start: cython.Py_ssize_t, stop: cython.Py_ssize_t, depth: cython.Py_ssize_t
    ) -> cython.void:
        """Give the node a test, or leave it a leaf. The sample has tallied its items."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(
        self,
        index: cython.Py_ssize_t,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        depth: cython.Py_ssize_t,
        pending: cython.Py_ssize_t,
    ) -> cython.Py_ssize_t:
        """Settle a node whose items top the stack, and stack its children's. Returns how many nodes wait."""
        self.sample.tally(start, stop)
        # Until a node is settled, `start` is the position of its counterpart in a tree that is being copied.
        node = Node(
            test=LEAF,
            attribute=0,
            child=0,
            branches=0,
            start=self.nodes[index].start,
            count=0,
            threshold=0,
            weight=self.sample.weight,
            gain=0,
        )
        self.choose(cython.address(node), start, stop, depth)
        if node.test == MULTIWAY:
            node.branches = self.sample.arities[self.sample.columns[node.attribute]]
        elif node.test == THRESHOLD:
            node.branches = 2
        self.make_room(node.branches, pending)
        node.start = self.entry_count
        if node.test != THRESHOLD or self.predicts_inside:
            node.count = self.record()
        if node.test != LEAF:
            self.sample.divide(cython.address(node), start, stop, stop, 0)
            items, top = cython.address(self.sample.items[0]), self.sample.parts[node.branches - 1].stop
            shift = stop - start if top >= 3 * self.sample.size else 0  # take the parent's place once room is short
            if shift:
                memmove(items + start, items + stop, cython.sizeof(Item) * (top - stop))
            counterpart, node.child = node.child, self.node_count
            self.node_count += node.branches
            for branch in range(node.branches):
                part = self.sample.parts[branch]
                child = node.child + branch
                if part.start == part.stop:  # an empty branch predicts as its parent
                    self.nodes[child] = Node(
                        test=LEAF,
                        attribute=0,
                        child=0,
                        branches=0,
                        start=node.start,
                        count=node.count,
                        threshold=0,
                        weight=0,
                        gain=0,
                    )
                    continue
                self.nodes[child].start = counterpart + branch
                task = cython.address(self.waiting[pending, 0])
                task[0], task[1], task[2], task[3] = child, part.start - shift, part.stop - shift, depth + 1
                pending += 1
        self.nodes[index] = node
        return pending

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def record(self) -> cython.int:
        for k in range(self.sample.present):
            label = self.sample.labels[k]
            entry = cython.address(self.entries[self.entry_count + k])
            entry.label = label
            entry.share = self.sample.mean if self.sample.regression else self.sample.totals[label] / self.sample.weight
        self.entry_count += self.sample.present
        return self.sample.present

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_room(self, branches: cython.int, pending: cython.Py_ssize_t) -> cython.int:
        if self.node_count + branches > self.nodes.shape[0]:
            with cython.gil:
                self.nodes = enlarged(self.nodes.base, self.node_count + branches)
        if self.entry_count + self.sample.present > self.entries.shape[0]:
            with cython.gil:
                self.entries = enlarged(self.entries.base, self.entry_count + self.sample.present)
        if pending + branches > self.waiting.shape[0]:
            with cython.gil:
                self.waiting = np.resize(self.waiting.base, (2 * (pending + branches), 4))
        return 0


@cython.final
@cython.cclass
class Copier(Grower):
    """Takes its tests from another tree: what pruning left, or a tree to be fitted to more rows."""

    template: cython.const[Node][::1]

    def __init__(self, template: np.ndarray) -> None:
        self.template = template

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self, node: cython.pointer[Node], start: cython.Py_ssize_t, stop: cython.Py_ssize_t, depth: cython.Py_ssize_t
    ) -> cython.void:
        model = cython.address(self.template[node.start])
        if model.test != LEAF:
            node.test, node.attribute, node.child = model.test, model.attribute, model.child
            node.threshold, node.gain = model.threshold, model.gain


@cython.cclass
class Searcher(Grower):
    """Looks for a test in the data."""

    cells: Cells
    local: Item[::1]
    numbering: cython.int[::1]
    totals: cython.double[::1]
    low: cython.Py_ssize_t
    high: cython.Py_ssize_t

    def grow(self, sample: Sample) -> tuple:
        self.cells = Cells(sample.size, sample.classes, sample.targets.base if sample.regression else None)
        self.local, self.numbering = np.empty(sample.size, ITEM), np.empty(sample.classes, np.int32)
        self.totals = np.empty(sample.classes)
        return Grower.grow(self, sample)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def focus(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.void:
        """Turn the cells to a node's items, numbering only the classes present so that histograms stay small."""
        items, present = cython.address(self.sample.items[start]), self.sample.present
        totals = cython.address(self.sample.totals[0])
        if present < self.sample.classes:
            local, numbering = cython.address(self.local[0]), cython.address(self.numbering[0])
            for k in range(present):
                numbering[self.sample.labels[k]], self.totals[k] = k, totals[self.sample.labels[k]]
            for i in range(stop - start):
                local[i] = items[i]
                local[i].label = numbering[items[i].label]
            items, totals = local, cython.address(self.totals[0])
        self.cells.look_at(items, stop - start, totals, present, self.sample.whole)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def collect(self, column: cython.int) -> cython.bint:
        return self.cells.collect(cython.address(self.sample.codes[column, 0]), self.sample.counts[column])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def thresholds(self, side: cython.double) -> cython.void:
        """Price the cuts, and mark from `low` to `high` those that leave at least `side` on both sides."""
        cuts = cython.address(self.cells.cuts[0])
        self.low, self.high = 0, self.cells.thresholds(self.cells.first, self.cells.last)
        while self.low < self.high and cuts[self.low].weight <= side - TOLERANCE:
            self.low += 1
        while self.low < self.high and self.cells.known - cuts[self.high - 1].weight <= side - TOLERANCE:
            self.high -= 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def value(self, column: cython.int, position: cython.Py_ssize_t) -> cython.double:
        return self.sample.levels[column, self.cells.cells[position].rank]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def midpoint(self, column: cython.int, position: cython.Py_ssize_t) -> cython.double:
        below, above = self.value(column, position), self.value(column, position + 1)
        middle = below / 2 + above / 2
        return middle if below <= middle < above else below

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def multiway_gain(self, branches: cython.Py_ssize_t, min_leaf: cython.double) -> cython.double:
        """Of the branches just priced; -1 unless two of them are heavy enough."""
        gain = self.cells.impurity
        heavy: cython.int = 0
        for b in range(branches):
            gain -= self.cells.cuts[b].cost
            heavy += self.cells.cuts[b].weight > min_leaf - TOLERANCE
        return max(gain, 0.0) if heavy > 1 else -1.0


@cython.final
@cython.cclass
class BestGain(Searcher):
    """The test that most reduces entropy or variance, among all attributes or among `tries` random ones."""

    order: cython.int[::1]
    random: JavaRandom
    tries: cython.int
    min_leaf: cython.double
    min_split: cython.double
    max_depth: cython.Py_ssize_t
    min_variance: cython.double
    root_variance: cython.double

    def __init__(
        self, width, *, min_leaf=0, max_depth=None, min_variance=0, tries=0, seed=0, predicts_inside=False
    ) -> None:
        self.order, self.random, self.tries = np.arange(width, dtype=np.int32), JavaRandom(seed), tries
        self.min_leaf, self.min_split, self.min_variance = 0 if tries else min_leaf, 2 * min_leaf, min_variance
        self.max_depth, self.predicts_inside = max_depth or -1, predicts_inside

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self, node: cython.pointer[Node], start: cython.Py_ssize_t, stop: cython.Py_ssize_t, depth: cython.Py_ssize_t
    ) -> cython.void:
        unit: cython.double = 1
        if self.sample.regression:
            unit = self.sample.variance
            if depth == 0:
                self.root_variance = unit
            if unit <= max(self.min_variance, 1e-12) * self.root_variance:
                return
        elif self.sample.present == 1:
            return
        if node.weight < self.min_split - TOLERANCE or depth == self.max_depth:
            return
        self.focus(start, stop)
        least, noise = TOLERANCE * unit * node.weight, 1e-11 * unit * node.weight
        width, cuts = self.order.shape[0], cython.address(self.cells.cuts[0])
        for k in range(width):
            if self.tries:
                if k >= self.tries and node.test != LEAF:
                    break
                other = k + self.random.below(width - k)
                self.order[k], self.order[other] = self.order[other], self.order[k]
            column = self.sample.columns[self.order[k]]
            if not self.collect(column):
                continue
            position: cython.Py_ssize_t = -1
            if self.sample.arities[column]:
                gain = self.multiway_gain(self.cells.branches(), self.min_leaf)
            else:
                self.thresholds(self.min_leaf)
                cost: cython.double = self.cells.impurity
                for c in range(self.low, self.high):
                    cost = min(cost, cuts[c].cost)
                position = self.low
                gain = self.cells.impurity - cost
            if gain > least and gain > node.gain + noise:
                node.attribute, node.gain = self.order[k], gain
                node.test = MULTIWAY if position < 0 else THRESHOLD
                if node.test == THRESHOLD:
                    while cuts[position].cost != cost:
                        position += 1
                    node.threshold = self.midpoint(column, cuts[position].position)


@cython.final
@cython.cclass
class BestRatio(Searcher):
    """C4.5: the best gain ratio among the tests whose gain is at least the average."""

    min_leaf: cython.double
    averaged: cython.const[cython.uchar][::1]
    gains: cython.double[::1]
    ratios: cython.double[::1]
    middles: cython.double[::1]
    units: cython.double[::1]  # of the tolerances on values: 1 as in WEKA, but less for a range below 0.01
    crowded: cython.uchar[::1]  # whether any two training values are too close to be parted
    seen: cython.uchar[:, ::1]
    rows: cython.const[cython.int][::1]

    def __init__(self, min_leaf: float, averaged: np.ndarray, rows: np.ndarray, highest_rank: int) -> None:
        """`averaged` marks the attributes that count towards the average gain."""
        self.min_leaf, self.averaged, self.rows, self.predicts_inside = min_leaf, averaged.view(np.uint8), rows, True
        self.gains, self.ratios, self.middles, self.units = np.zeros((4, len(averaged)))
        self.crowded = np.zeros(len(averaged), np.uint8)
        self.seen = np.zeros((len(averaged), highest_rank + 1), np.uint8)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self, node: cython.pointer[Node], start: cython.Py_ssize_t, stop: cython.Py_ssize_t, depth: cython.Py_ssize_t
    ) -> cython.void:
        if node.weight < 2 * self.min_leaf - TOLERANCE or node.weight - self.sample.majority < TOLERANCE:
            return
        self.focus(start, stop)
        total: cython.double = 0
        valid: cython.int = 0
        for j in range(self.gains.shape[0]):
            column = self.sample.columns[j]
            self.gains[j] = -1
            if not self.collect(column):
                continue
            if self.sample.arities[column]:
                self.try_labels(j, node.weight)
            else:
                if depth == 0:
                    extent = self.value(column, self.cells.last - 1) - self.value(column, self.cells.first)
                    self.units[j] = min(1.0, 100 * extent)
                    for position in range(self.cells.first, self.cells.last - 1):
                        self.crowded[j] |= self.is_crowded(j, position)
                self.try_thresholds(j, column, node.weight)
            if self.gains[j] >= 0 and self.averaged[j]:
                total += self.gains[j]
                valid += 1
        ratio: cython.double = 0
        for j in range(self.gains.shape[0] if valid else 0):
            if self.gains[j] >= max(total / valid - 1e-3, 0.0) and self.ratios[j] > ratio + TOLERANCE:
                ratio, node.attribute, node.gain = self.ratios[j], j, self.gains[j] * node.weight
        if ratio > 0:
            node.test = MULTIWAY if self.sample.arities[self.sample.columns[node.attribute]] else THRESHOLD
            if node.test == THRESHOLD:
                node.threshold = self.training_value(node.attribute)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def try_labels(self, j: cython.Py_ssize_t, weight: cython.double) -> cython.void:
        branches = self.cells.branches()
        gain = self.multiway_gain(branches, self.min_leaf)
        if gain >= 0:
            spread: cython.double = 0
            for b in range(branches):
                spread += xlogx(self.cells.cuts[b].weight)
            self.rate(j, gain / weight if gain > TOLERANCE else 0.0, spread, weight)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def try_thresholds(self, j: cython.Py_ssize_t, column: cython.int, weight: cython.double) -> cython.void:
        known, cuts = self.cells.known, cython.address(self.cells.cuts[0])
        side = 0.1 * known / self.sample.classes
        self.thresholds(self.min_leaf if side < self.min_leaf + TOLERANCE else min(side, 25.0))
        admissible = self.high - self.low
        for c in range(self.low, self.high if self.crowded[j] else 0):
            if self.is_crowded(j, cuts[c].position):
                cuts[c].cost = INFINITY
                admissible -= 1
        cost, step = self.cells.impurity, TOLERANCE * weight
        best: cython.Py_ssize_t = 0
        for c in range(self.low, self.high):
            if cuts[c].cost < cost - step:
                cost, best = cuts[c].cost, c
        gain = (self.cells.impurity - cost - log2(max(admissible, 1))) / weight
        if gain > TOLERANCE:
            cut = cython.address(self.cells.cuts[best])
            self.middles[j] = self.midpoint(column, cut.position)
            self.rate(j, gain, xlogx(cut.weight) + xlogx(known - cut.weight), weight)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_crowded(self, j: cython.Py_ssize_t, position: cython.Py_ssize_t) -> cython.bint:
        below, above = self.value(self.sample.columns[j], position), self.value(self.sample.columns[j], position + 1)
        return (below != above) & (below + 1e-5 * self.units[j] >= above)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rate(
        self, j: cython.Py_ssize_t, gain: cython.double, spread: cython.double, weight: cython.double
    ) -> cython.void:
        """The split information counts the missing values as one more branch."""
        information = xlogx(weight) - spread - xlogx(weight - self.cells.known)
        self.gains[j], self.ratios[j] = gain, gain * weight / information if information > TOLERANCE else 0.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def training_value(self, j: cython.Py_ssize_t) -> cython.double:
        """The largest value in the whole training set that is not above the chosen midpoint."""
        column = self.sample.columns[j]
        if not self.seen[j, 0]:
            for i in range(self.rows.shape[0]):
                self.seen[j, self.sample.codes[column, self.rows[i]]] = True
            self.seen[j, 0] = True
        rank = self.sample.last_rank(column, self.middles[j])
        while not self.seen[j, rank]:
            rank -= 1
        return self.sample.levels[column, rank]
