"""Add up the leaves that boosted trees send rows to. `classifiers/boosting/trees.py` describes the arrays."""

import cython

LEFT = cython.declare(cython.int, 0)
RIGHT = cython.declare(cython.int, 1)
GAP = cython.declare(cython.int, 2)


def add_leaves(
    roots: cython.const[cython.int][::1],
    attributes: cython.const[cython.int][::1],
    thresholds: cython.const[cython.double][::1],
    children: cython.const[cython.int][:, ::1],
    starts: cython.const[cython.int][::1],
    subsets: cython.const[cython.uchar][::1],
    leaves: cython.const[cython.double][::1],
    x: cython.const[cython.double][:, ::1],
    scores: cython.double[:, ::1],
) -> None:
    """`x[attribute, row]` has no negative label. Tree t adds to `scores[t % outputs, row]`."""
    node: cython.int
    branch: cython.int
    with cython.nogil:
        for tree in range(roots.shape[0]):
            output = tree % scores.shape[0]
            for row in range(x.shape[1]):
                node = roots[tree]
                while node >= 0:
                    value = x[attributes[node], row]
                    size = starts[node + 1] - starts[node]
                    if value != value:
                        branch = GAP
                    elif size == 0:
                        branch = value > thresholds[node]
                    elif value < 8.0 * size:
                        label = cython.cast(cython.Py_ssize_t, value)
                        branch = LEFT if subsets[starts[node] + label // 8] >> label % 8 & 1 else RIGHT
                    else:
                        branch = RIGHT
                    node = children[node, branch]
                scores[output, row] += leaves[~node]
