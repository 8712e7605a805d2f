"""Principal axes, from whichever of the two square matrices is smaller."""

import numpy as np

from workbench.data.arrays import Floats
from workbench.numerics.encoding import degrees_of_freedom


def principal_axes(z: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The variances, largest first, and the axes `[axis, column]` of centred `z[column, row]`.

    Axes without variance are dropped.
    """
    rooted = z * np.sqrt(weights / degrees_of_freedom(weights))
    is_wide = len(z) > z.shape[1]
    variances, vectors = np.linalg.eigh(rooted.T @ rooted if is_wide else rooted @ rooted.T)
    kept = np.flatnonzero(variances > 1e-13 * variances.max(initial=0))[::-1]
    variances, axes = variances[kept], vectors[:, kept].T
    if is_wide:
        axes = axes @ rooted.T / np.sqrt(variances)[:, None]
    if axes.size:  # an axis's sign is arbitrary: its largest loading is made positive
        axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).round(9).argmax(axis=1)])[:, None]
    return variances, axes
