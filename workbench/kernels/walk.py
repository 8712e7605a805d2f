"""Send rows down a finished tree. A row without the tested value goes down every branch, in shares."""

import cython
import numpy as np
from cython.cimports.workbench.kernels.sample import EQUALS, LEAF, THRESHOLD, Entry, Node


@cython.final
@cython.cclass
class Walker:
    nodes: cython.const[Node][::1]
    entries: cython.const[Entry][::1]
    x: cython.const[cython.double][:, ::1]
    reached: cython.int[::1]
    shares: cython.double[::1]

    def __init__(self, nodes: np.ndarray, entries: np.ndarray, x: np.ndarray) -> None:
        """`x[attribute, row]`."""
        self.nodes, self.entries, self.x = nodes, entries, x
        self.reached, self.shares = np.empty(len(nodes), np.int32), np.empty(len(nodes))

    def predict(self, out: cython.double[:, ::1], scale: cython.double) -> None:
        """Add each row's prediction, times `scale`, to `out`."""
        with cython.nogil:
            for row in range(self.x.shape[1]):
                for k in range(self.visit(row, False)):
                    node = cython.address(self.nodes[self.reached[k]])
                    if node.test == LEAF:
                        for e in range(node.start, node.start + node.count):
                            out[row, self.entries[e].label] += scale * self.shares[k] * self.entries[e].share

    def favourites(self, labels: cython.int[::1], shares: cython.double[::1]) -> None:
        """Each node's likeliest label, the first on a tie, and its share."""
        with cython.nogil:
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
                for k in range(self.visit(row, False)):
                    if self.nodes[self.reached[k]].test == LEAF and self.shares[k] > most:
                        most, out[row] = self.shares[k], self.reached[k]

    def flow(self, weights: cython.const[cython.double][::1]) -> np.ndarray:
        """How much of the rows' weight passes through each node."""
        result = np.zeros(self.nodes.shape[0])
        out: cython.double[::1] = result
        with cython.nogil:
            for row in range(self.x.shape[1]):
                for k in range(self.visit(row, True)):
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
                for k in range(self.visit(row, True)):
                    miss = y[row] - guesses[self.reached[k]]
                    out[self.reached[k]] += weights[row] * self.shares[k] * (miss * miss if squared else 1.0 if miss else 0.0)
        return result

    def credit(self, out: cython.double[:, ::1]) -> None:
        """Credit each attribute tested on a complete row's path with the `gain` of the node that the test leads to."""
        with cython.nogil:
            for row in range(self.x.shape[1]):
                for k in range(self.visit(row, True) - 1):
                    node = cython.address(self.nodes[self.reached[k]])
                    out[row, node.attribute] += self.nodes[self.reached[k + 1]].gain

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def visit(self, row: cython.Py_ssize_t, inner_too: cython.bint) -> cython.Py_ssize_t:
        """List in `reached` and `shares` the row's leaves and the nodes where it is divided, or all that it meets."""
        nodes, reached, shares = cython.address(self.nodes[0]), cython.address(self.reached[0]), cython.address(self.shares[0])
        reached[0], shares[0] = 0, 1
        count: cython.Py_ssize_t = 1
        k: cython.Py_ssize_t = 0
        while k < count:
            index: cython.int = reached[k]
            while nodes[index].test != LEAF:
                node = nodes + index
                value = self.x[node.attribute, row]
                if value != value:
                    for child in range(node.child, node.child + node.branches):
                        if nodes[child].weight > 0:
                            reached[count], shares[count] = child, shares[k] * (nodes[child].weight / node.weight)
                            count += 1
                    break
                if node.test == THRESHOLD:
                    below: cython.int = node.child + (value > node.threshold)
                else:
                    below = node.child + (cython.cast(cython.int, value != node.threshold) if node.test == EQUALS else cython.cast(cython.int, value))
                if inner_too:
                    reached[count], shares[count] = below, shares[k]
                    count += 1
                    break
                index = below
            reached[k] = index
            k += 1
        return count
