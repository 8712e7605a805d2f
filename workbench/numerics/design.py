"""The matrix that a linear model sees, kept sparse though its columns are centred."""

from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats, Ints, by_row, ints
from workbench.data.sparse import SparseColumns
from workbench.data.stores import with_columns
from workbench.kernels.sparse import weighted_products
from workbench.runtime.arguments import argument
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks

FARTHEST = 1e50  # keeps products finite
_LARGEST_OFFSET = 100


@frozen
class SparseDesign:
    """Stands for `z[column, row]`, which is `cells` less each column's offset. It multiplies as that array would."""

    cells: SparseColumns
    offsets: Floats

    __array_ufunc__ = None  # so that `array @ design` comes here

    @staticmethod
    def of(cells: SparseColumns, centres: Floats, scales: Floats) -> "SparseDesign":
        """`(cells − centres) / scales`."""
        with np.errstate(over="ignore"):
            # A column far from 0, such as a date, would lose its digits to its offset. It has few zeros to fill.
            is_far = np.abs(centres) / _LARGEST_OFFSET > scales
            centred = ((j, cells[j] - centres[j]) for j in np.flatnonzero(is_far).tolist())
            cells = SparseColumns.of(with_columns(cells, centred))
            scaled = np.clip(cells.numbers / cells.each_cell(scales), -FARTHEST, FARTHEST)
        return SparseDesign(cells.with_numbers(scaled), np.where(is_far, 0, centres) / scales)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def shape(self) -> tuple[int, int]:
        return self.cells.shape

    def __getitem__(self, column: int) -> Floats:
        return np.asarray(self.cells[column] - self.offsets[column])

    def __matmul__(self, factors: Floats) -> Floats:
        """`factors` is `[row]` or `[row, k]`."""
        if factors.ndim == 1:
            return np.ravel(self @ factors[:, None])
        return np.asarray(self.cells.sum_columns(factors) - np.outer(self.offsets, factors.sum(axis=0)))

    def __rmatmul__(self, slopes: Floats) -> Floats:
        """`slopes` is `[k, column]`."""
        return np.subtract(self.cells.sum_rows(slopes.T).T, (slopes @ self.offsets)[:, None], order="C")

    def products(self, weights: Floats) -> Floats:
        """`(z * weights) @ z.T`."""
        advice = f"Keep fewer, with {argument('top')}."
        require_memory(8 * len(self) ** 2, f"A table of {len(self):,} by {len(self):,} columns", advice)
        products: Floats = weighted_products(self.cells.transposed, np.ascontiguousarray(weights))
        sums = self.cells.sum_columns(weights[:, None])[:, 0] - self.offsets * weights.sum() / 2
        products -= np.outer(sums, self.offsets)
        products -= np.outer(self.offsets, sums)
        return products


Design = Floats | SparseDesign


def dense(z: Design) -> Floats:
    if not isinstance(z, SparseDesign):
        return z
    values = z.cells.dense()
    values -= z.offsets[:, None]
    return values


def rows_of(z: Design, rows: Ints) -> Design:
    if isinstance(z, SparseDesign):
        return SparseDesign(z.cells.cut(ints(np.arange(len(z))), rows), z.offsets)
    return z.T[rows].T


def with_intercept(z: Design) -> Design:
    """With a first column of ones."""
    if isinstance(z, SparseDesign):
        return SparseDesign(replace(z.cells, starts=np.append(0, z.cells.starts)), np.append(-1.0, z.offsets))
    return np.vstack([np.ones(z.shape[1]), z])


def linear_scores(z: Design, slopes: Floats) -> Floats:
    """`[row, k]`, from `slopes[k, column]`. A row's scores do not depend on the other rows."""
    if isinstance(z, SparseDesign):
        return z.cells.sum_rows(slopes.T) - slopes @ z.offsets
    return by_row(z.T, slopes)


def times_transposed(factors: Floats, z: Design) -> Floats:
    """`factors[k, row] @ z.T`. Where the result is small, `@` keeps the GIL, and `dot` does not."""
    return (z @ factors.T).T if isinstance(z, SparseDesign) else np.asarray(np.dot(factors, z.T))


def products(z: Design, weights: Floats) -> Floats:
    """`(z * weights) @ z.T`, for weights from 0 up."""
    if isinstance(z, SparseDesign):
        return z.products(weights)
    total, roots, size = np.zeros((len(z), len(z))), np.sqrt(weights), max(1536, 4 * len(z))
    for rows in blocks(len(weights), 1, size, size):  # each stays in the cache
        rooted = z[:, rows] * roots[rows]
        total += rooted @ rooted.T
    return total


def moments(cells: SparseColumns, weights: Floats) -> tuple[Floats, Floats]:
    """Each column's weighted mean, and the weighted sum of its squared deviations."""
    own, total = weights[cells.rows], weights.sum()
    means = cells.reduced(np.add, own / total * cells.numbers, 0)
    of_zeros = np.where(cells.sizes < cells.length, np.maximum(total - cells.reduced(np.add, own, 0), 0), 0)
    return means, cells.reduced(np.add, own * (cells.numbers - cells.each_cell(means)) ** 2, 0) + of_zeros * means**2
