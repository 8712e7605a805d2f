"""Block coordinate descent on a quadratic with a group lasso penalty (Friedman, Hastie and Tibshirani 2010)."""

import cython
import numpy as np
from cython.cimports.libc.math import fabs, sqrt


def descend(
    hessians: cython.const[cython.double][:, :, ::1],
    gradients: cython.double[:, ::1],
    slopes: cython.double[:, ::1],
    starts: cython.const[cython.int][::1],
    penalties: cython.const[cython.double][::1],
    tolerance: cython.double,
    most_sweeps: cython.int,
) -> None:
    """Move `slopes[output, column]` towards the minimum, and keep the quadratic's `gradients` in step.

    Each output has a Hessian of its own. Group g is the columns from `starts[g]` to `starts[g + 1]` of all outputs,
    and costs `penalties[g]` times their Euclidean length. It stops once no group's move gains `tolerance`.
    """
    outputs, width, groups = slopes.shape[0], slopes.shape[1], penalties.shape[0]
    curvatures: cython.double[::1] = np.zeros(groups)
    with cython.nogil:
        for g in range(groups):  # Gershgorin's bound on the eigenvalues of a group's block; exact for one column
            for k in range(outputs):
                for j in range(starts[g], starts[g + 1]):
                    total: cython.double = 0
                    for other in range(starts[g], starts[g + 1]):
                        total += fabs(hessians[k, j, other])
                    curvatures[g] = max(curvatures[g], total)
    targets: cython.double[:, ::1] = np.empty((outputs, width))
    with cython.nogil:
        for _ in range(most_sweeps):
            largest_gain: cython.double = 0
            for g in range(groups):
                curvature = curvatures[g]
                if curvature <= 0:
                    continue
                squares: cython.double = 0
                for k in range(outputs):
                    for j in range(starts[g], starts[g + 1]):
                        targets[k, j] = curvature * slopes[k, j] - gradients[k, j]
                        squares += targets[k, j] * targets[k, j]
                length = sqrt(squares)
                shrink: cython.double = (1 - penalties[g] / length) / curvature if length > penalties[g] else 0.0
                for k in range(outputs):
                    gradient = cython.address(gradients[k, 0])
                    for j in range(starts[g], starts[g + 1]):
                        change = shrink * targets[k, j] - slopes[k, j]
                        if change == 0:
                            continue
                        slopes[k, j] = shrink * targets[k, j]
                        largest_gain = max(largest_gain, curvature * change * change)
                        row = cython.address(hessians[k, j, 0])
                        for column in range(width):
                            gradient[column] += change * row[column]
            if largest_gain <= tolerance:
                break
