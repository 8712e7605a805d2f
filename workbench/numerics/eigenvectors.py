"""Principal axes, from whichever of the two square matrices is smaller, or for a few of many, from neither."""

import numpy as np

from workbench.data.arrays import Floats
from workbench.numerics.design import Design, SparseDesign, dense, moments
from workbench.numerics.encoding import degrees_of_freedom
from workbench.runtime.threads import checkpoint

_WIDEST_TABLE = 1000  # columns


def principal_axes(z: Design, weights: Floats, count: int | None = None) -> tuple[Floats, Floats, float]:
    """Of centred `z[column, row]`: the variances, largest first, the axes `[axis, column]`, and the total variance.

    Axes without variance are dropped. Those after the first `count` may be too.
    """
    shares, total = weights / degrees_of_freedom(weights), None
    if isinstance(z, SparseDesign) and count and min(z.shape) > max(_WIDEST_TABLE, 4 * count):
        variances, axes = _largest_first(*_leading(z, shares, count))
        total = moments(z.cells, weights)[1].sum() / degrees_of_freedom(weights)
    elif isinstance(z, SparseDesign) and len(z) <= z.shape[1]:
        variances, axes = _largest_first(*np.linalg.eigh(z.products(shares)))
    else:
        rooted, is_wide = dense(z) * np.sqrt(shares), len(z) > z.shape[1]
        variances, axes = _largest_first(*np.linalg.eigh(rooted.T @ rooted if is_wide else rooted @ rooted.T))
        if is_wide:
            axes = axes @ rooted.T / np.sqrt(variances)[:, None]
    if axes.size:  # an axis's sign is arbitrary: its largest loading is made positive
        axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).round(9).argmax(axis=1)])[:, None]
    return variances, axes, float(variances.sum() if total is None else total)


def _largest_first(variances: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    kept = np.flatnonzero(variances > 1e-13 * variances.max(initial=0))[::-1]
    return variances[kept], vectors[:, kept].T


def _leading(z: SparseDesign, shares: Floats, count: int) -> tuple[Floats, Floats]:
    """By Lanczos's method, which only multiplies by the covariances, and so needs no table of them."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    def times(vector: Floats) -> Floats:
        checkpoint()
        return np.asarray(z @ (shares * (vector.reshape(1, -1) @ z)[0]))

    start = np.random.default_rng(1).normal(size=len(z))
    variances, vectors = eigsh(LinearOperator((len(z), len(z)), times, dtype=float), count, v0=start, tol=1e-10)
    return variances, vectors
