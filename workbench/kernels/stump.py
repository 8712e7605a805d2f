"""The best single test of each attribute, with the gaps as a third branch."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, log


def best_tests(
    x: cython.const[cython.double][:, ::1],
    orders: cython.const[cython.Py_ssize_t][:, ::1],
    arities: cython.const[cython.int][::1],
    y: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    classes: cython.int,
    tie: cython.double,
    impurities: cython.double[::1],
    values: cython.double[::1],
) -> None:
    """Set each attribute's least impurity, infinite if it has no test, and the label or the threshold that gives it.

    `orders[attribute]` sorts `x[attribute]`, gaps last. `classes` is 0 for a numeric class. A later test must win by
    more than `tie`.
    """
    tallies: cython.double[:, ::1] = np.zeros((4, max(classes, 2)))
    known, gaps = cython.address(tallies[0, 0]), cython.address(tallies[1, 0])
    left, right = cython.address(tallies[2, 0]), cython.address(tallies[3, 0])
    with cython.nogil:
        for j in range(x.shape[0]):
            tallies[:, :] = 0
            count: cython.Py_ssize_t = 0
            for row in range(x.shape[1]):
                is_known: cython.bint = x[j, row] == x[j, row]
                _add(known if is_known else gaps, y[row], weights[row], classes)
                count += is_known
            of_gaps = _impurity(gaps, classes)
            impurities[j] = INFINITY
            for i in range(count):
                row = orders[j, i]
                _add(left, y[row], weights[row], classes)
                value = x[j, row]
                following = x[j, orders[j, i + 1]] if i + 1 < count else value
                if i + 1 < count and following == value:
                    continue
                for k in range(tallies.shape[1]):
                    right[k] = known[k] - left[k]
                impurity = _impurity(left, classes) + _impurity(right, classes) + of_gaps
                if impurity < impurities[j] - tie:
                    middle = value / 2 + following / 2
                    impurities[j], values[j] = impurity, middle if arities[j] == 0 and middle < following else value
                if arities[j]:
                    tallies[2, :] = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(tally: cython.p_double, y: cython.double, weight: cython.double, classes: cython.int) -> cython.void:
    """A tally holds each class's weight; for a numeric class, the weight and the weighted sum."""
    if classes:
        tally[cython.cast(cython.int, y)] += weight
    else:
        tally[0] += weight
        tally[1] += weight * y


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _impurity(tally: cython.p_double, classes: cython.int) -> cython.double:
    """Entropy times weight; for a numeric class, the squared error less the sum of squares, which no test changes."""
    if not classes:
        return -tally[1] * tally[1] / tally[0] if tally[0] > 1e-12 else 0
    total: cython.double = 0
    impurity: cython.double = 0
    for label in range(classes):
        if tally[label] > 0:
            total += tally[label]
            impurity -= tally[label] * log(tally[label])
    return impurity + total * log(total) if total else 0
