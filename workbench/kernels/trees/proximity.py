"""How often rows meet in a forest's leaves, a row at a time, touching only the rows that it meets."""

import cython
import numpy as np


def nearest(
    leaves: cython.const[cython.int][:, ::1],
    starts: cython.const[cython.Py_ssize_t][::1],
    members: cython.const[cython.int][::1],
    first: cython.Py_ssize_t,
    neighbours: cython.int[:, ::1] | None,
    shares: cython.double[:, ::1],
) -> None:
    """For the rows from `first` on, fill `neighbours` and `shares` with the nearest rows.

    With no `neighbours`, `shares` gets a column for every row.

    `leaves[row, tree]` numbers the leaves of all trees in one series, with -1 where the tree does not count for the
    row. A leaf's rows are `members[starts[leaf]:starts[leaf + 1]]`.
    """
    meetings: cython.int[::1] = np.zeros(leaves.shape[0], np.int32)
    met: cython.int[::1] = np.empty(leaves.shape[0] + 1, np.int32)
    everyone: cython.bint = neighbours is None
    with cython.nogil:
        for q in range(shares.shape[0]):
            row = first + q
            count: cython.Py_ssize_t = 0
            for tree in range(leaves.shape[1]):
                leaf = leaves[row, tree]
                if leaf < 0:
                    continue
                for m in range(starts[leaf], starts[leaf + 1]):
                    met[count] = members[m]
                    count += meetings[members[m]] == 0
                    meetings[members[m]] += 1
            for k in range(count):
                other = met[k]
                shared: cython.int = 0
                for tree in range(leaves.shape[1]):
                    shared += (leaves[row, tree] | leaves[other, tree]) >= 0  # the tree counts for both
                share = meetings[other] / cython.cast(cython.double, shared)
                meetings[other] = 0
                if everyone:
                    shares[q, other] = share
                    continue
                if other == row:
                    continue
                place = shares.shape[1]  # insert it in order, the earlier row first on a tie
                while place > 0 and (
                    share > shares[q, place - 1] or (share == shares[q, place - 1] and other < neighbours[q, place - 1])
                ):
                    if place < shares.shape[1]:
                        shares[q, place], neighbours[q, place] = shares[q, place - 1], neighbours[q, place - 1]
                    place -= 1
                if place < shares.shape[1]:
                    shares[q, place], neighbours[q, place] = share, other
