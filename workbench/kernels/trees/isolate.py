"""Grow one isolation tree: random tests, until a row is alone or the tree is deep enough."""

import cython
import numpy as np
from cython.cimports.libc.math import log2
from cython.cimports.workbench.kernels.draws import JavaRandom
from cython.cimports.workbench.kernels.trees.sample import EQUALS, LEAF, THRESHOLD, Node

from workbench.kernels.trees.sample import NODE


def isolate(
    x: cython.const[cython.double][:, ::1],
    arities: cython.const[cython.int][::1],
    deepest: cython.int,
    random: JavaRandom,
) -> tuple:
    """`x[attribute, row]` is complete. Returns the nodes and their depths.

    A node's `gain` is how far its parent's test narrowed the rows, in bits beyond the one of an even split.
    """
    width, size = x.shape[0], x.shape[1]
    grown = np.zeros(2 * size, NODE)
    nodes: Node[::1] = grown
    depths: cython.int[::1] = np.zeros(2 * size, np.int32)
    firsts: cython.int[::1] = np.zeros(2 * size, np.int32)
    rows: cython.int[::1] = np.arange(size, dtype=np.int32)
    order: cython.int[::1] = np.arange(width, dtype=np.int32)
    count: cython.int = 1
    low: cython.double = 0
    high: cython.double = 0
    with cython.nogil:
        nodes[0].weight = size
        for index in range(2 * size):
            node = cython.address(nodes[index])
            start: cython.Py_ssize_t = firsts[index]
            stop: cython.Py_ssize_t = start + cython.cast(cython.int, node.weight)
            if node.weight < 2 or depths[index] == deepest:
                continue
            for k in range(width):  # a random attribute among those that still vary
                other = k + random.below(width - k)
                order[k], order[other] = order[other], order[k]
                node.attribute = order[k]
                low = high = x[node.attribute, rows[start]]
                for i in range(start, stop):
                    low, high = min(low, x[node.attribute, rows[i]]), max(high, x[node.attribute, rows[i]])
                if low < high:
                    node.test = EQUALS if arities[node.attribute] else THRESHOLD
                    break
            if node.test == LEAF:
                continue
            if node.test == EQUALS:
                node.threshold = x[node.attribute, rows[start + random.below(stop - start)]]
            else:
                share = random.uniform()
                node.threshold = low * (1 - share) + high * share
                if not low <= node.threshold < high:
                    node.threshold = low
            middle = start
            for i in range(start, stop):
                value = x[node.attribute, rows[i]]
                if value == node.threshold or (node.test == THRESHOLD and value < node.threshold):
                    rows[i], rows[middle] = rows[middle], rows[i]
                    middle += 1
            node.child, node.branches = count, 2
            firsts[count], firsts[count + 1] = start, middle
            nodes[count].weight, nodes[count + 1].weight = middle - start, stop - middle
            for child in range(count, count + 2):
                depths[child] = depths[index] + 1
                nodes[child].gain = log2(node.weight / nodes[child].weight) - 1
            count += 2
    return grown[:count], np.asarray(depths[:count])
