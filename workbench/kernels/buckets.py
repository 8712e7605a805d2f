"""Holte's buckets for 1R."""

import cython
import numpy as np
from cython.cimports.workbench.kernels.cells import Cells, Item


def buckets(
    codes: cython.const[cython.int][::1], ranks: cython.int, items: Item[::1], classes: cython.int, least: cython.double
) -> np.ndarray:
    """Rows of (first rank, last rank, class, weight of that class) for one numeric column; none if it does not vary.

    A bucket takes the next value while its majority weighs less than `least`, or that value's majority agrees.
    """
    cells: Cells = Cells.of(items.base, classes)
    result = np.empty((items.shape[0], 4))
    out: cython.double[:, ::1] = result
    held: cython.double[::1] = np.zeros(classes)
    value: cython.double[::1] = np.zeros(classes)
    count: cython.Py_ssize_t = 0
    with cython.nogil:
        varies = cells.collect(cython.address(codes[0]), ranks)
        start, winner = cells.first, cython.cast(cython.int, 0)
        while varies and start < cells.last:
            rank, stop = cells.cells[start].rank, start
            favourite = cells.cells[start].label
            while stop < cells.last and cells.cells[stop].rank == rank:
                favourite = add(value, cells.cells[stop].label, cells.cells[stop].weight, favourite)
                stop += 1
            if count == 0 or (held[winner] >= least and favourite != winner):
                held[:] = 0
                out[count, 0] = rank
                count += 1
            for i in range(start, stop):
                winner = add(held, cells.cells[i].label, cells.cells[i].weight, winner)
                value[cells.cells[i].label] = 0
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
