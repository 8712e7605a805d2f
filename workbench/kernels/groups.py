"""Dealing whole groups of rows into folds."""

import cython
import numpy as np


def deal_groups(
    order: cython.int[::1],
    starts: cython.int[::1],
    classes: cython.int[::1],
    rarity: cython.double[::1],
    count: cython.int,
):
    """The fold of each group. In this `order`, each goes to the fold that has least of its classes so far.

    A group's rows have `classes[starts[group] : starts[group + 1]]`, and a class counts by its `rarity`.
    """
    folds = np.empty(len(order), np.int32)
    fold_of: cython.int[::1] = folds
    held: cython.double[:, ::1] = np.zeros((len(rarity), count))
    loads: cython.double[::1] = np.zeros(count)
    crowding: cython.double[::1] = np.zeros(count)
    load_unit: cython.double = 1e-9 / max(len(classes), 1) ** 2  # so small that the load only breaks ties
    best: cython.Py_ssize_t
    with cython.nogil:
        for turn in range(order.shape[0]):
            group = order[turn]
            best = turn
            if turn >= count:
                crowding[:] = 0
                for row in range(starts[group], starts[group + 1]):
                    for fold in range(count):
                        crowding[fold] += rarity[classes[row]] * held[classes[row], fold]
                best = 0
                for fold in range(count):
                    crowding[fold] += load_unit * loads[fold]
                    if crowding[fold] < crowding[best]:
                        best = fold
            fold_of[group] = best
            for row in range(starts[group], starts[group + 1]):
                held[classes[row], best] += 1
                loads[best] += 1
    return folds
