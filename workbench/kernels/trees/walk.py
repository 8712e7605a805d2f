"""Send rows down a finished tree. A row without the tested value goes down every branch, in shares,
unless the test has a branch for it.
"""

import cython
import numpy as np
from cython.cimports.workbench.kernels.trees.sample import (
    EQUALS,
    LEAF,
    MISSING_ABOVE,
    MISSING_APART,
    MISSING_BELOW,
    MULTIWAY,
    THRESHOLD,
    Entry,
    Node,
)


@cython.final
@cython.cclass
class Walker:
    """Each node has one parent, so a row meets it at most once, and `reached` needs no more places than that."""

    nodes: cython.const[Node][::1]
    entries: cython.const[Entry][::1]
    x: cython.const[cython.double][:, ::1]
    reached: cython.int[::1]
    shares: cython.double[::1]
    borrowed: cython.int  # an attribute whose value is taken from the row `donor`, or -1
    donor: cython.int

    def __init__(self, nodes: np.ndarray, entries: np.ndarray, x: np.ndarray) -> None:
        """`x[attribute, row]`."""
        self.nodes, self.entries, self.x, self.borrowed = nodes, entries, x, -1
        self.reached, self.shares = np.empty(len(nodes), np.int32), np.empty(len(nodes))

    def predict(self, out: cython.double[:, ::1], scale: cython.double) -> None:
        """Add each row's prediction, times `scale`, to `out`."""
        places = cython.declare(cython.int[128])
        with cython.nogil:
            for first in range(0, self.x.shape[1], 128):
                count = min(128, self.x.shape[1] - first)
                self.descend(first, count, places)
                for k in range(count):
                    self.add(first + k, places[k], cython.address(out[first + k, 0]), scale)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self, first: cython.Py_ssize_t, count: cython.Py_ssize_t, places: cython.p_int) -> cython.void:
        """Take up to 128 rows through their thresholds in step, so that their waits on memory overlap.

        A row stops at a leaf, a nominal test or a missing value. It still reads its node's attribute there, so a
        leaf too must name one that exists; `Tree.verify` checks that.
        """
        nodes = cython.address(self.nodes[0])
        moving = cython.declare(cython.int[128])
        for k in range(count):
            places[k], moving[k] = 0, k
        left: cython.Py_ssize_t = count if nodes[0].test != LEAF else 0
        while left:
            kept: cython.Py_ssize_t = 0
            for i in range(left):
                k = moving[i]
                node = nodes + places[k]
                value = self.x[node.attribute, first + k]
                goes: cython.int = ((node.test == THRESHOLD) | (node.test >= MISSING_BELOW)) & (value == value)
                places[k] += (node.child + (value > node.threshold) - places[k]) & -goes  # no branch to mispredict
                moving[kept] = k
                kept += goes
            left = kept

    def favourites(self, labels: cython.int[::1], shares: cython.double[::1]) -> None:
        """Each node's likeliest label, the first on a tie, and its share."""
        for i in range(self.nodes.shape[0]):
            for e in range(self.nodes[i].start, self.nodes[i].start + self.nodes[i].count):
                share, label = self.entries[e].share, self.entries[e].label
                if e == self.nodes[i].start or share > shares[i] or (share == shares[i] and label < labels[i]):
                    labels[i], shares[i] = label, share

    def leaves(self, out: cython.int[::1]) -> None:
        """The leaf that takes the largest share of each row."""
        with cython.nogil:
            for row in range(self.x.shape[1]):
                most: cython.double = -1
                for k in range(self.visit(row, 0, False)):
                    if self.nodes[self.reached[k]].test == LEAF and self.shares[k] > most:
                        most, out[row] = self.shares[k], self.reached[k]

    def flow(self, weights: cython.const[cython.double][::1]) -> np.ndarray:
        """How much of the rows' weight passes through each node."""
        result = np.zeros(self.nodes.shape[0])
        out: cython.double[::1] = result
        with cython.nogil:
            for row in range(self.x.shape[1]):
                for k in range(self.visit(row, 0, True)):
                    out[self.reached[k]] += weights[row] * self.shares[k]
        return result

    def errors(
        self,
        y: cython.const[cython.double][::1],
        weights: cython.const[cython.double][::1],
        guesses: cython.const[cython.double][::1],
        squared: cython.bint,
    ) -> np.ndarray:
        """The loss of each node's guess over the rows that reach it."""
        result = np.zeros(self.nodes.shape[0])
        out: cython.double[::1] = result
        with cython.nogil:
            for row in range(self.x.shape[1]):
                for k in range(self.visit(row, 0, True)):
                    miss = y[row] - guesses[self.reached[k]]
                    if squared:
                        out[self.reached[k]] += weights[row] * self.shares[k] * (miss * miss)
                    elif miss:
                        out[self.reached[k]] += weights[row] * self.shares[k]
        return result

    def shuffle(
        self,
        y: cython.const[cython.double][::1],
        weights: cython.const[cython.double][::1],
        classes: cython.int,
        donors: cython.const[cython.int][::1],
        out: cython.double[::1],
    ) -> None:
        """Add to `out[attribute]` the rise in loss when each row takes that attribute's value from its donor.

        Only the attributes on a row's own path can change its prediction, so only those are tried.
        """
        tested: cython.int[::1] = np.empty(self.x.shape[0] + 1, np.int32)
        latest: cython.Py_ssize_t[::1] = np.full(self.x.shape[0], -1, np.intp)
        votes: cython.double[::1] = np.zeros(max(classes, 1))
        with cython.nogil:
            for row in range(self.x.shape[1]):
                count: cython.Py_ssize_t = 0
                for k in range(self.visit(row, 0, True)):
                    node = cython.address(self.nodes[self.reached[k]])
                    if node.test != LEAF and latest[node.attribute] != row:
                        latest[node.attribute], tested[count] = row, node.attribute
                        count += 1
                loss = self.loss(row, y[row], classes, votes)
                self.donor = donors[row]
                for k in range(count):
                    self.borrowed = tested[k]
                    out[tested[k]] += weights[row] * (self.loss(row, y[row], classes, votes) - loss)
                self.borrowed = -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def loss(
        self, row: cython.Py_ssize_t, truth: cython.double, classes: cython.int, votes: cython.double[::1]
    ) -> cython.double:
        """0 or 1; with no classes, the squared error."""
        self.add(row, 0, cython.address(votes[0]), 1)
        miss = votes[0] - truth
        best: cython.int = 0
        for label in range(classes):
            best = label if votes[label] > votes[best] else best
        votes[:] = 0
        if classes == 0:
            return miss * miss
        return 1.0 if best != truth else 0.0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add(self, row: cython.Py_ssize_t, top: cython.int, out: cython.p_double, scale: cython.double) -> cython.void:
        for k in range(self.visit(row, top, False)):
            node = cython.address(self.nodes[self.reached[k]])
            if node.test == LEAF:
                for e in range(node.start, node.start + node.count):
                    out[self.entries[e].label] += scale * self.shares[k] * self.entries[e].share

    def credit(self, out: cython.double[:, ::1]) -> None:
        """Credit each attribute tested on a complete row's path with the `gain` of the node that the test leads to."""
        with cython.nogil:
            for row in range(self.x.shape[1]):
                for k in range(self.visit(row, 0, True) - 1):
                    node = cython.address(self.nodes[self.reached[k]])
                    out[row, node.attribute] += self.nodes[self.reached[k + 1]].gain

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def visit(self, row: cython.Py_ssize_t, top: cython.int, inner_too: cython.bint) -> cython.Py_ssize_t:
        """List nodes in `reached`, and how much of the row gets to each in `shares`; return their number.

        They are the leaves below `top` and the nodes where the row is divided, or with `inner_too` all that it meets.
        """
        nodes = cython.address(self.nodes[0])
        reached, shares = cython.address(self.reached[0]), cython.address(self.shares[0])
        reached[0], shares[0] = top, 1
        count: cython.Py_ssize_t = 1
        k: cython.Py_ssize_t = 0
        while k < count:
            index: cython.int = reached[k]
            while nodes[index].test != LEAF:
                node = nodes + index
                value = self.x[node.attribute, self.donor if node.attribute == self.borrowed else row]
                if value != value and node.test < MISSING_APART:
                    for child in range(node.child, node.child + node.branches):
                        if nodes[child].weight > 0:
                            reached[count], shares[count] = child, shares[k] * (nodes[child].weight / node.weight)
                            count += 1
                    break
                if node.test == MULTIWAY or node.test == MISSING_APART:
                    label: cython.int = cython.cast(cython.int, value) if value == value else node.branches - 1
                    below: cython.int = node.child + label
                elif node.test == EQUALS:
                    below = node.child + (value != node.threshold)
                elif value != value:
                    below = node.child + (node.test == MISSING_ABOVE)
                else:
                    below = node.child + (value > node.threshold)
                if inner_too:
                    reached[count], shares[count] = below, shares[k]
                    count += 1
                    break
                index = below
            reached[k] = index
            k += 1
        return count
