"""Choose a node's test by its gain, as ID3, REPTree and random trees do."""

import cython
import numpy as np
from cython.cimports.workbench.kernels.draws import JavaRandom
from cython.cimports.workbench.kernels.trees.grow import Task
from cython.cimports.workbench.kernels.trees.sample import LEAF, MULTIWAY, THRESHOLD, TOLERANCE, Node
from cython.cimports.workbench.kernels.trees.search import Searcher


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
        self.min_leaf = 0 if tries else min_leaf  # a random tree limits the node that is split, but not its branches
        self.min_split, self.min_variance = 2 * min_leaf, min_variance
        self.max_depth, self.predicts_inside = max_depth or -1, predicts_inside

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
        least, noise = TOLERANCE * unit * node.weight, 1e-11 * unit * node.weight
        width, cuts = self.order.shape[0], cython.address(self.criterion.cuts[0])
        for k in range(width):
            if self.tries:  # draw the next attribute, and go on past `tries` until one helps
                if k >= self.tries and node.test != LEAF:
                    break
                other = k + self.random.below(width - k)
                self.order[k], self.order[other] = self.order[other], self.order[k]
            column = self.sample.columns[self.order[k]]
            if not self.set_column(column):
                continue
            position: cython.Py_ssize_t = -1
            if self.sample.arities[column]:
                gain = self.multiway_gain(self.criterion.branches(), self.min_leaf)
            else:
                self.thresholds(self.min_leaf)
                cost: cython.double = self.criterion.impurity
                for c in range(self.low, self.high):
                    cost = min(cost, cuts[c].cost)
                position = self.low
                gain = self.criterion.impurity - cost
            if gain > least and gain > node.gain + noise:
                node.attribute, node.gain = self.order[k], gain
                node.test = MULTIWAY if position < 0 else THRESHOLD
                if node.test == THRESHOLD:
                    while cuts[position].cost != cost:
                        position += 1
                    node.threshold = self.midpoint(column, cuts[position].position)
