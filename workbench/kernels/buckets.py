"""Holte's buckets for 1R."""

import cython
import numpy as np
from cython.cimports.workbench.kernels.trees.criterion import Criterion
from cython.cimports.workbench.kernels.trees.sample import Item


def buckets(
    codes: cython.const[cython.int][::1], ranks: cython.int, items: Item[::1], classes: cython.int, least: cython.double
) -> np.ndarray:
    """Rows of (first rank, last rank, class, weight of that class) for one numeric column; none if it does not vary.

    A bucket takes the next value while its majority weighs less than `least`, or that value's majority agrees.
    """
    criterion: Criterion = Criterion.of(items.base, classes)
    result = np.empty((items.shape[0], 4))
    out: cython.double[:, ::1] = result
    held: cython.double[::1] = np.zeros(classes)  # the weights by class in the open bucket
    value: cython.double[::1] = np.zeros(classes)  # and at the value in hand
    count: cython.Py_ssize_t = 0
    with cython.nogil:
        varies = criterion.set_column(cython.address(codes[0]), ranks)
        observations = criterion.observations
        start, winner = criterion.first, cython.cast(cython.int, 0)
        while varies and start < criterion.last:
            rank, stop = observations[start].rank, start
            favourite = observations[start].label
            while stop < criterion.last and observations[stop].rank == rank:
                favourite = add(value, observations[stop].label, observations[stop].weight, favourite)
                stop += 1
            if count == 0 or (held[winner] >= least and favourite != winner):
                held[:] = 0
                out[count, 0] = rank
                count += 1
            for i in range(start, stop):
                winner = add(held, observations[i].label, observations[i].weight, winner)
                value[observations[i].label] = 0
            out[count - 1, 1], out[count - 1, 2], out[count - 1, 3] = rank, winner, held[winner]
            start = stop
    return result[:count]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add(totals: cython.double[::1], label: cython.int, weight: cython.double, leader: cython.int) -> cython.int:
    """Add a weight, and return the class that now leads: the first, on a tie."""
    totals[label] += weight
    return label if totals[label] > totals[leader] or (totals[label] == totals[leader] and label < leader) else leader
