"""Choose a node's test by its gain ratio, as C4.5 does."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, log2
from cython.cimports.workbench.kernels.entropy import xlogx
from cython.cimports.workbench.kernels.trees.grow import Task
from cython.cimports.workbench.kernels.trees.sample import MULTIWAY, THRESHOLD, TOLERANCE, Node
from cython.cimports.workbench.kernels.trees.search import Searcher

AVERAGE_SLACK = cython.declare(cython.double, 1e-3)  # how far below the average a gain may lie
LEAST_GAP = cython.declare(cython.double, 1e-5)  # no threshold parts values this close
SIDE_SHARE = cython.declare(cython.double, 0.1)  # of the mean class's weight, which each side of a threshold needs
HEAVIEST_SIDE = cython.declare(cython.double, 25)  # but it never needs more than this


@cython.final
@cython.cclass
class BestRatio(Searcher):
    """C4.5: the best gain ratio among the tests whose gain is at least the average."""

    min_leaf: cython.double
    allowed: cython.const[cython.uchar][::1]
    averaged: cython.const[cython.uchar][::1]
    averages_all: cython.bint  # as it must if no allowed attribute is marked
    gains: cython.double[::1]  # of each attribute's best test at this node; -1 if it has none
    ratios: cython.double[::1]
    gaps: cython.int[:, ::1]  # the ranks on each side of its best threshold
    least_gaps: cython.double[::1]  # LEAST_GAP, or less for an attribute whose range is below 0.01
    crowded: cython.uchar[::1]  # whether any two training values are too close to be parted
    seen: cython.uchar[:, ::1]  # [attribute, rank]: whether a training row has it; rank 0 says that this is filled in
    rows: cython.const[cython.int][::1]

    def __init__(self, min_leaf: float, averaged: np.ndarray, rows: np.ndarray, highest_rank: int) -> None:
        """`averaged` marks the attributes that count towards the average gain."""
        self.min_leaf, self.averaged, self.rows, self.predicts_inside = min_leaf, averaged.view(np.uint8), rows, True
        self.gains, self.ratios, self.least_gaps = np.zeros((3, len(averaged)))
        self.gaps = np.empty((len(averaged), 2), np.int32)
        self.crowded = np.zeros(len(averaged), np.uint8)
        self.seen = np.zeros((len(averaged), highest_rank + 1), np.uint8)

    def allow(self, attributes: np.ndarray) -> None:
        """Mark those that the next tree may test."""
        self.allowed, self.averages_all = attributes.view(np.uint8), True
        for j in range(self.allowed.shape[0]):
            self.averages_all &= not (self.allowed[j] and self.averaged[j])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, node: cython.pointer[Node], task: Task) -> cython.void:
        if node.weight < 2 * self.min_leaf - TOLERANCE or node.weight - self.sample.majority < TOLERANCE:
            return
        self.set_rows(task)
        total: cython.double = 0
        valid: cython.int = 0
        for j in range(self.gains.shape[0]):
            column = self.sample.columns[j]
            self.gains[j] = -1
            if not self.allowed[j] or not self.criterion.set_column(self.codes_of(j), self.sample.counts[column]):
                continue
            if self.sample.arities[column]:
                self.try_labels(j, node.weight)
            else:
                if task.depth == 0 and not self.least_gaps[j]:
                    self.find_crowding(j, column)
                self.try_thresholds(j, node.weight)
            if self.gains[j] >= 0 and (self.averaged[j] or self.averages_all):
                total += self.gains[j]
                valid += 1
        if valid == 0:
            return
        least_gain = max(total / valid - AVERAGE_SLACK, 0.0)
        ratio: cython.double = 0
        for j in range(self.gains.shape[0]):
            if self.gains[j] >= least_gain and self.ratios[j] > ratio + TOLERANCE:
                ratio, node.attribute, node.gain = self.ratios[j], j, self.gains[j] * node.weight
        if ratio > 0:
            node.test = MULTIWAY if self.sample.arities[self.sample.columns[node.attribute]] else THRESHOLD
            if node.test == THRESHOLD:
                self.last = self.training_rank(node.attribute)
                node.threshold = self.sample.levels[self.sample.columns[node.attribute], self.last]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_crowding(self, j: cython.Py_ssize_t, column: cython.int) -> cython.void:
        """At the root, where the criterion holds every training value."""
        observations, levels = self.criterion.observations, cython.address(self.sample.levels[column, 0])
        extent = levels[observations[self.criterion.last - 1].rank] - levels[observations[self.criterion.first].rank]
        self.least_gaps[j] = LEAST_GAP * min(1.0, 100 * extent)
        for position in range(self.criterion.first, self.criterion.last - 1):
            self.crowded[j] |= self.is_crowded(j, position)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def try_labels(self, j: cython.Py_ssize_t, weight: cython.double) -> cython.void:
        branches = self.criterion.branches()
        gain = self.multiway_gain(branches, self.min_leaf)
        if gain >= 0:
            spread: cython.double = 0
            for b in range(branches):
                spread += xlogx(self.criterion.cuts[b].weight)
            self.rate(j, gain / weight if gain > TOLERANCE else 0.0, spread, weight)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def try_thresholds(self, j: cython.Py_ssize_t, weight: cython.double) -> cython.void:
        known, cuts = self.criterion.known, cython.address(self.criterion.cuts[0])
        side = SIDE_SHARE * known / self.sample.classes
        self.thresholds(self.min_leaf if side < self.min_leaf + TOLERANCE else min(side, HEAVIEST_SIDE))
        admissible = self.high - self.low
        if self.crowded[j]:
            for c in range(self.low, self.high):
                if self.is_crowded(j, cuts[c].position):
                    cuts[c].cost = INFINITY
                    admissible -= 1
        cost, step = self.criterion.impurity, TOLERANCE * weight
        best: cython.Py_ssize_t = 0
        to_beat = cost - step
        for c in range(self.low, self.high):
            if cuts[c].cost < to_beat:
                cost, best = cuts[c].cost, c
                to_beat = cost - step
        gain = (self.criterion.impurity - cost - log2(max(admissible, 1))) / weight
        if gain > TOLERANCE:
            cut = cython.address(self.criterion.cuts[best])
            below = self.criterion.observations + cut.position
            self.gaps[j, 0], self.gaps[j, 1] = below[0].rank, below[1].rank
            self.rate(j, gain, xlogx(cut.weight) + xlogx(known - cut.weight), weight)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_crowded(self, j: cython.Py_ssize_t, position: cython.Py_ssize_t) -> cython.bint:
        observations = self.criterion.observations
        levels = cython.address(self.sample.levels[self.sample.columns[j], 0])
        below, above = levels[observations[position].rank], levels[observations[position + 1].rank]
        return (below != above) & (below + self.least_gaps[j] >= above)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rate(
        self, j: cython.Py_ssize_t, gain: cython.double, spread: cython.double, weight: cython.double
    ) -> cython.void:
        """`spread` is the sum of x·log x over the branches' weights. The split information counts the missing
        values as one more branch.
        """
        information = xlogx(weight) - spread - xlogx(weight - self.criterion.known)
        self.gains[j], self.ratios[j] = gain, gain * weight / information if information > TOLERANCE else 0.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def training_rank(self, j: cython.int) -> cython.int:
        """Of the largest value in the whole training set that is not above the chosen midpoint."""
        column = self.sample.columns[j]
        if not self.seen[j, 0]:
            for i in range(self.rows.shape[0]):
                self.seen[j, self.sample.codes[column, self.rows[i]]] = True
            self.seen[j, 0] = True
        rank = self.sample.last_rank(j, self.midpoint(j, self.gaps[j, 0], self.gaps[j, 1]))
        while not self.seen[j, rank]:
            rank -= 1
        return rank
