"""Fayyad and Irani's discretisation: split by entropy while the gain pays for describing the cut."""

import cython
import numpy as np
from cython.cimports.libc.math import log2
from cython.cimports.workbench.kernels.trees.criterion import Criterion
from cython.cimports.workbench.kernels.trees.sample import Item


def discretise(
    ranks,
    columns: cython.const[cython.int][::1],
    items: Item[::1],
    classes: int,
    bins: cython.int[:, ::1],
    as_published: cython.bint = False,
) -> list:
    """Fill `bins[column, item]`, from 1, with 0 for missing. Returns the cuts as (column, value below, value above).

    A nominal column's bins are its labels.
    """
    codes: cython.const[cython.int][:, ::1] = ranks.codes
    levels: cython.const[cython.double][:, ::1] = ranks.levels
    counts: cython.const[cython.int][::1] = ranks.counts
    arities: cython.const[cython.int][::1] = ranks.arities
    criterion: Criterion = Criterion.of(items.base, classes)
    bin_of: cython.int[::1] = np.zeros(codes.shape[1] + 2, np.int32)
    pending: cython.Py_ssize_t[::1] = np.empty(items.shape[0] + 1, np.intp)
    found = []
    with cython.nogil:
        for j in range(columns.shape[0]):
            column = columns[j]
            if arities[column]:
                for i in range(items.shape[0]):
                    bins[j, i] = codes[column, items[i].row]
                continue
            rank: cython.int = 1
            current: cython.int = 1
            varies = criterion.set_column(cython.address(codes[column, 0]), counts[column])
            depth: cython.Py_ssize_t = 1 if varies else 0
            first, pending[0] = criterion.first, criterion.last
            while depth:  # intervals are finished from the left; `pending` holds the ends of those still open
                middle = accepted_cut(criterion, first, pending[depth - 1], as_published)
                if middle:
                    pending[depth] = middle
                    depth += 1
                    continue
                depth -= 1
                first = pending[depth]
                if depth:
                    below, above = criterion.observations[first - 1].rank, criterion.observations[first].rank
                    while rank <= below:
                        bin_of[rank] = current
                        rank += 1
                    current += 1
                    with cython.gil:
                        found.append((j, levels[column, below], levels[column, above]))
            for later in range(rank, counts[column] + 1):
                bin_of[later] = current
            for i in range(items.shape[0]):
                bins[j, i] = bin_of[codes[column, items[i].row]]
    return found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def accepted_cut(
    criterion: Criterion, first: cython.Py_ssize_t, last: cython.Py_ssize_t, as_published: cython.bint
) -> cython.Py_ssize_t:
    """The first observation after the best cut of an interval, or 0 if no cut is worth its description."""
    criterion.weigh(first, last)
    candidates = criterion.thresholds(first, last)
    if candidates == 0:
        return 0
    weight, impurity = criterion.known, criterion.impurity
    noise = 1e-12 * weight
    best: cython.Py_ssize_t = 0
    cost = criterion.cuts[0].cost
    for i in range(1, candidates):
        if criterion.cuts[i].cost < cost - noise:
            best, cost = i, criterion.cuts[i].cost
    middle = criterion.cuts[best].position + 1
    present = classes_present(criterion)
    delta = (log2(3.0**present - 2) if present < 100 else present * log2(3.0)) - weighted_entropy(criterion)
    criterion.weigh(first, middle)
    delta += weighted_entropy(criterion)
    criterion.weigh(middle, last)
    delta += weighted_entropy(criterion)
    gain = impurity - cost
    places: cython.double = max(weight - 1, 1) if as_published else candidates
    return middle if gain > noise and gain > log2(places) + delta else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def classes_present(criterion: Criterion) -> cython.double:
    present: cython.int = 0
    for label in range(criterion.classes):
        present += criterion.totals[label] > 0
    return present


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def weighted_entropy(criterion: Criterion) -> cython.double:
    """Of the observations last weighed: their entropy times the number of their classes."""
    return classes_present(criterion) * criterion.impurity / criterion.known
