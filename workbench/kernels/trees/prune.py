"""Pruning. It only changes tests, in place; `grow.Copier` then makes a compact tree of what is left."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, erfc, pow, sqrt
from cython.cimports.workbench.kernels.trees.sample import LEAF, TOLERANCE, Node, Sample

PREFERENCE = cython.declare(cython.double, 0.1)  # a smaller tree wins though it has this many more estimated errors


def collapse(
    nodes: Node[::1], errors: cython.const[cython.double][::1], least_saving: cython.double, bottom_up: cython.bint
) -> None:
    """Make a leaf of each subtree that saves no more than `least_saving` of its root's `errors`.

    Bottom-up, a subtree is judged by what is left of it; otherwise as it was grown.
    """
    left: cython.double[::1] = np.array(errors)
    for i in range(nodes.shape[0] - 1, -1, -1):
        if nodes[i].test == LEAF:
            continue
        below: cython.double = 0
        for child in range(nodes[i].child, nodes[i].child + nodes[i].branches):
            below += left[child]
        if errors[i] - below <= least_saving:
            nodes[i].test = LEAF
        if nodes[i].test != LEAF or not bottom_up:
            left[i] = below


@cython.final
@cython.cclass
class Pessimist:
    """C4.5's pruning, by an upper confidence bound on each leaf's errors."""

    sample: Sample
    nodes: Node[::1]
    lasts: cython.int[::1]  # each node's threshold, as a rank
    confidence: cython.double
    z: cython.double
    raising: cython.bint

    def __init__(self, confidence: float, raising: bool) -> None:
        self.confidence, self.raising = confidence, raising
        step: cython.double = 32
        while step > 1e-16:  # the normal quantile, by bisection: importing `statistics` takes longer than a small tree
            if erfc((self.z + step) / sqrt(2)) / 2 >= self.confidence:
                self.z += step
            step /= 2

    def prune(self, nodes: np.ndarray, sample: Sample) -> None:
        self.nodes, self.sample, self.lasts = nodes, sample, np.zeros(len(nodes), np.int32)
        with cython.nogil:
            for i in range(self.nodes.shape[0]):
                if self.nodes[i].test != LEAF:
                    self.lasts[i] = sample.last_rank(self.nodes[i].attribute, self.nodes[i].threshold)
            count = sample.restart()
            self.prune_below(0, 0, count, count, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prune_below(
        self,
        index: cython.int,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        free: cython.Py_ssize_t,
        slot: cython.Py_ssize_t,
    ) -> cython.double:
        """Prune the subtree that these items reach, and return its estimated errors.

        The sample's items from `free`, and its parts from `slot`, are not in use by the nodes above.
        """
        node = cython.address(self.nodes[index])
        as_leaf = self.leaf_errors(start, stop)
        weight = node.weight = self.sample.weight
        while node.test != LEAF:
            self.sample.divide(node, self.lasts[index], start, stop, free, slot)
            top = self.sample.parts[slot + node.branches - 1].stop
            as_tree: cython.double = 0
            most: cython.double = 0
            heaviest = node.child
            for branch in range(node.branches):
                part = self.sample.parts[slot + branch]
                as_tree += self.prune_below(node.child + branch, part.start, part.stop, top, slot + node.branches)
                if self.nodes[node.child + branch].weight > most - TOLERANCE:
                    most, heaviest = self.nodes[node.child + branch].weight, node.child + branch
            raised: cython.double = INFINITY
            if self.raising:
                raised = self.errors(heaviest, start, stop, free, slot, min(as_tree, as_leaf) + 2 * PREFERENCE)
            if as_leaf < min(as_tree, raised) + PREFERENCE + TOLERANCE:
                node.test = LEAF
            elif raised < as_tree + PREFERENCE + TOLERANCE:
                node[0], self.lasts[index] = self.nodes[heaviest], self.lasts[heaviest]
                node.weight = weight
            else:
                return as_tree
        return as_leaf

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def errors(
        self,
        index: cython.int,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        free: cython.Py_ssize_t,
        slot: cython.Py_ssize_t,
        enough: cython.double,
    ) -> cython.double:
        """The estimated errors of a subtree if these items reached it. Past `enough` the exact sum cannot matter."""
        node = cython.address(self.nodes[index])
        if node.test == LEAF:
            return self.leaf_errors(start, stop)
        self.sample.divide(node, self.lasts[index], start, stop, free, slot)
        top = self.sample.parts[slot + node.branches - 1].stop
        total: cython.double = 0
        for branch in range(node.branches):
            part = self.sample.parts[slot + branch]
            total += self.errors(node.child + branch, part.start, part.stop, top, slot + node.branches, enough - total)
            if total > enough:
                break
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def leaf_errors(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.double:
        self.sample.tally(start, stop)
        weight = self.sample.weight
        if weight < TOLERANCE:
            return 0
        wrong = weight - self.sample.majority
        if wrong >= 1:
            return wrong + self.margin(weight, wrong)
        flawless = weight * (1 - pow(self.confidence, 1 / weight))
        return wrong + flawless + wrong * (self.margin(weight, 1) - flawless)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def margin(self, weight: cython.double, wrong: cython.double) -> cython.double:
        """How far Wilson's upper bound lies above the errors seen."""
        if wrong + 0.5 >= weight:
            return max(weight - wrong, 0.0)
        z, rate = self.z, (wrong + 0.5) / weight
        reach = z * sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        return (rate + z * z / (2 * weight) + reach) / (1 + z * z / weight) * weight - wrong
