"""Choose a node's test by its gain, as ID3, REPTree and random trees do."""

import cython
import numpy as np
from cython.cimports.libc.float import DBL_MAX
from cython.cimports.workbench.kernels.draws import JavaRandom
from cython.cimports.workbench.kernels.trees.grow import Task
from cython.cimports.workbench.kernels.trees.sample import (
    LEAF,
    MISSING_ABOVE,
    MISSING_APART,
    MISSING_BELOW,
    MULTIWAY,
    THRESHOLD,
    TOLERANCE,
    Node,
)
from cython.cimports.workbench.kernels.trees.search import Searcher


@cython.final
@cython.cclass
class BestGain(Searcher):
    """The test that most reduces entropy or variance, among all attributes or among `tries` random ones.

    Sharing rows among branches would let an unpruned tree grow with the square of their number. So a random tree
    takes a missing value as one more label, or as a number beyond whichever end of the range gains more.
    """

    order: cython.int[::1]
    random: JavaRandom
    tries: cython.int
    min_leaf: cython.double
    min_split: cython.double
    max_depth: cython.Py_ssize_t
    min_variance: cython.double
    root_variance: cython.double
    least_gain: cython.double  # at the node in hand
    noise: cython.double  # a later attribute must gain this much more than an earlier one
    following: cython.int  # the rank after `last`, among the node's items; 0 if the test parts known from missing

    def __init__(self, width, *, min_leaf=0, max_depth=None, min_variance=0, tries=0, predicts_inside=False) -> None:
        self.order, self.tries = np.empty(width, np.int32), tries
        self.min_leaf = 0 if tries else min_leaf  # a random tree limits the node that is split, but not its branches
        self.min_split, self.min_variance = 2 * min_leaf, min_variance
        self.max_depth, self.predicts_inside = max_depth or -1, predicts_inside
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        """The next tree's random choices then depend on this alone."""
        self.random = JavaRandom(seed)
        for k in range(self.order.shape[0]):
            self.order[k] = k

    def reads_most_columns(self, width: int) -> bool:
        return self.tries == 0 or width <= 10 * self.tries

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, node: cython.pointer[Node], task: Task) -> cython.void:
        unit: cython.double = 1  # of impurity per unit of weight, which the tolerances are shares of
        if self.sample.regression:
            unit = self.sample.variance
            if task.depth == 0:
                self.root_variance = unit
            if unit <= max(self.min_variance, 1e-12) * self.root_variance:
                return
        elif self.sample.present == 1:
            return
        if node.weight < self.min_split - TOLERANCE or task.depth == self.max_depth:
            return
        self.set_rows(task)
        self.least_gain, self.noise = TOLERANCE * unit * node.weight, 1e-11 * unit * node.weight
        width = self.order.shape[0]
        for k in range(width):
            if self.tries:  # draw the next attribute, and go on past `tries` until one helps
                if k >= self.tries and node.test != LEAF:
                    break
                other = k + self.random.below(width - k)
                self.order[k], self.order[other] = self.order[other], self.order[k]
            column = self.sample.columns[self.order[k]]
            if not self.set_column(self.order[k]):
                continue
            if self.sample.arities[column]:
                gain = self.multiway_gain(self.criterion.branches(), self.min_leaf)
                if self.improves(node, gain):
                    node.attribute, node.gain = self.order[k], gain
                    node.test = MISSING_APART if self.criterion.missing else MULTIWAY
                continue
            self.try_thresholds(node, self.order[k])
            if self.criterion.missing:
                self.criterion.move_missing_first()
                self.try_thresholds(node, self.order[k])
        if node.test == LEAF or self.sample.arities[self.sample.columns[node.attribute]]:
            return
        if self.following:
            node.threshold = self.midpoint(node.attribute, self.last, self.following)
        else:
            node.threshold, self.last = DBL_MAX, self.sample.last_rank(node.attribute, DBL_MAX)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def improves(self, node: cython.pointer[Node], gain: cython.double) -> cython.bint:
        return gain > self.least_gain and gain > node.gain + self.noise

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def try_thresholds(self, node: cython.pointer[Node], attribute: cython.int) -> cython.void:
        self.thresholds(self.min_leaf)
        cuts = cython.address(self.criterion.cuts[0])
        cost: cython.double = self.criterion.impurity
        for c in range(self.low, self.high):
            cost = min(cost, cuts[c].cost)
        gain = self.criterion.impurity - cost
        if self.improves(node, gain):
            node.attribute, node.gain = attribute, gain
            best = self.low
            while cuts[best].cost != cost:
                best += 1
            self.set_cut(node, cuts[best].position)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def set_column(self, attribute: cython.int) -> cython.bint:
        codes, highest = self.codes_of(attribute), self.sample.counts[self.sample.columns[attribute]]
        if self.tries:
            return self.criterion.set_column_with_missing(codes, highest)
        return self.criterion.set_column(codes, highest)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_cut(self, node: cython.pointer[Node], position: cython.Py_ssize_t) -> cython.void:
        observations = self.criterion.observations
        self.last, self.following = observations[position].rank, observations[position + 1].rank
        if self.last == 0 or self.following == 0:  # known against missing
            node.test, self.following = MISSING_ABOVE, 0
        elif not self.criterion.missing:
            node.test = THRESHOLD
        elif observations[self.criterion.first].rank == 0:
            node.test = MISSING_BELOW
        else:
            node.test = MISSING_ABOVE
