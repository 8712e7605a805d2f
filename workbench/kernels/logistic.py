"""The steps of the logistic loss before and after NumPy's exp, in place on `[class, row]`, which has rows."""

import cython
import numpy as np

LEAST_SCORE = cython.declare(cython.double, -600)  # exp is eight times as slow where it underflows


def lower_scores(scores: cython.double[:, ::1], classes: cython.const[cython.int][::1]) -> np.ndarray:
    """Make each row's highest score 0, and return that of its own class."""
    rows = scores.shape[1]
    own: cython.double[::1] = np.empty(rows)
    highest: cython.double[::1] = np.full(rows, -np.inf)
    with cython.nogil:
        top = cython.address(highest[0])
        for label in range(scores.shape[0]):
            line = cython.address(scores[label, 0])
            for row in range(rows):
                top[row] = max(top[row], line[row])
        for row in range(rows):
            own[row] = scores[classes[row], row] - top[row]
        for label in range(scores.shape[0]):
            line = cython.address(scores[label, 0])
            for row in range(rows):
                line[row] = max(line[row] - top[row], LEAST_SCORE)
    return own.base


def to_residuals(
    odds: cython.double[:, ::1], classes: cython.const[cython.int][::1], weights: cython.const[cython.double][::1]
) -> np.ndarray:
    """Turn odds into weight × (probability − truth), and return each row's sum of them.

    For a row's own class that is minus the sum of the others: p − 1 would lose the digits that decide the fit where
    classes can be separated.
    """
    rows = odds.shape[1]
    sums: cython.double[::1] = np.empty(rows)
    space: cython.double[:, ::1] = np.zeros((2, rows))
    with cython.nogil:
        others, factors = cython.address(space[0, 0]), cython.address(space[1, 0])
        for row in range(rows):
            sums[row], odds[classes[row], row] = odds[classes[row], row], 0
        for label in range(odds.shape[0]):
            line = cython.address(odds[label, 0])
            for row in range(rows):
                others[row] += line[row]
        for row in range(rows):
            sums[row] += others[row]
            factors[row] = weights[row] / sums[row]
            odds[classes[row], row] = -others[row]
        for label in range(odds.shape[0]):
            line = cython.address(odds[label, 0])
            for row in range(rows):
                line[row] *= factors[row]
    return sums.base
