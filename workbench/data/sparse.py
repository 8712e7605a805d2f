"""A table of numbers that keeps only the cells that are not 0."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, NDArray

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.kernels import sparse
from workbench.runtime.arguments import argument
from workbench.runtime.caching import cached
from workbench.runtime.errors import DataError
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen


class TooDenseError(DataError):
    """A scheme with no sparse path met more columns than it can copy."""


@frozen
class SparseColumns(NDArrayOperatorsMixin):
    """Stands for the array `[column, row]`. Indexing gives a dense copy of just the columns asked for.

    In users' code it passes for that array in other ways too, each of which makes a dense copy of it all.
    """

    starts: NDArray[np.int64]
    """Column j has the cells from `starts[j]` to `starts[j + 1]`, in any order, and at most one for each row."""
    rows: Ints
    numbers: Floats
    """Never 0. A missing value is a cell."""
    length: int

    def __post_init__(self) -> None:
        for array in (self.starts, self.rows, self.numbers):
            array.flags.writeable = False

    @staticmethod
    def of(values: "Floats | SparseColumns") -> "SparseColumns":
        if isinstance(values, SparseColumns):
            return values
        is_filled = values != 0
        rows = np.broadcast_to(np.arange(values.shape[1], dtype=np.int32), values.shape)[is_filled]
        return SparseColumns(starts_of(is_filled.sum(axis=1)), rows, values[is_filled], values.shape[1])

    @staticmethod
    def of_cells(columns: ArrayLike, rows: ArrayLike, numbers: Floats, shape: tuple[int, int]) -> "SparseColumns":
        """The cells lie inside the shape, and no two in one place."""
        starts, rows, numbers = sparse.by_column(ints(columns), ints(rows), numbers, shape[0])
        return SparseColumns(starts, ints(rows), numbers, shape[1]).without_zeros()

    @staticmethod
    def of_scipy(matrix: Any) -> "SparseColumns":
        """From a matrix `[column, row]` in any of SciPy's formats."""
        if matrix.ndim != 2:
            raise DataError(f"A sparse matrix needs rows and columns, and this has the shape {matrix.shape}.")
        matrix = matrix.astype(float).tocsr(copy=True)
        matrix.check_format()  # kernels trust the indices
        matrix.sum_duplicates()
        starts = matrix.indptr.astype(np.int64)
        return SparseColumns(starts, ints(matrix.indices), matrix.data, matrix.shape[1]).without_zeros()

    @staticmethod
    def stacked(parts: Sequence["SparseColumns"]) -> "SparseColumns":
        if len(parts) == 1:
            return parts[0]
        starts = starts_of(np.concatenate([part.sizes for part in parts]))
        rows, numbers = np.concatenate([part.rows for part in parts]), np.concatenate([part.numbers for part in parts])
        return SparseColumns(starts, rows, numbers, parts[0].length)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.length

    @cached
    def sizes(self) -> NDArray[np.int64]:
        """How many cells each column has."""
        return np.diff(self.starts)

    @property
    def columns(self) -> Ints:
        """The column of each cell."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @cached
    def transposed(self) -> "SparseColumns":
        """Each row's cells are in the order of the columns."""
        return SparseColumns.of_cells(self.rows, self.columns, self.numbers, (self.length, len(self)))

    @cached
    def by_value(self) -> "SparseColumns":
        """With each column's cells in order of value, and missing ones last."""
        rows, numbers = self.rows.copy(), self.numbers.copy()
        sparse.sort_cells(self.starts, rows, numbers)
        return SparseColumns(self.starts, rows, numbers, self.length)

    def pick(self, columns: ArrayLike, rows: Ints | None = None) -> "SparseColumns":
        """Some columns and rows, which may repeat, in the order given. A column's cells keep their order."""
        rows = np.arange(self.length, dtype=np.int32) if rows is None else rows
        starts, places, numbers = sparse.pick(self, ints(columns), rows)
        return SparseColumns(starts, places, numbers, len(rows))

    def cut(self, columns: Ints, rows: Ints) -> "SparseColumns":
        """As `pick`, in any order of cells. A few rows of many columns cost only their own cells."""
        if 8 * len(rows) * len(self.rows) < self.length * int(self.sizes[columns].sum()):
            return self.transposed.pick(rows, columns).transposed
        return self.pick(columns, rows)

    def where(self, is_kept: Mask) -> "SparseColumns":
        """With only these cells."""
        kept = np.flatnonzero(is_kept)
        starts = np.searchsorted(kept, self.starts).astype(np.int64)
        return SparseColumns(starts, self.rows.take(kept), self.numbers.take(kept), self.length)

    def without_zeros(self) -> "SparseColumns":
        is_filled = self.numbers != 0
        return self if is_filled.all() else self.where(is_filled)

    def with_numbers(self, numbers: Floats) -> "SparseColumns":
        return replace(self, numbers=numbers).without_zeros()

    def each_cell(self, by_column: NDArray[Any]) -> NDArray[Any]:
        """For each cell, its column's entry."""
        return np.repeat(by_column, self.sizes)

    def reduced(self, operation: np.ufunc, by_cell: NDArray[Any], empty: float) -> Floats:
        """For each column, the operation over its cells' entries."""
        result, has_cells = np.full(len(self), empty, float), self.sizes > 0
        result[has_cells] = operation.reduceat(by_cell, self.starts[:-1][has_cells], dtype=float)
        return result

    def extremes(self) -> tuple[Floats, Floats]:
        """The least and the greatest value of each column; NaN where none is known."""
        zero = np.where(self.sizes < self.length, 0, np.nan)
        low, high = (each(self.reduced(each, self.numbers, np.nan), zero) for each in (np.fmin, np.fmax))
        return low, high

    def sum_rows(self, factors: Floats) -> Floats:
        """`self.T @ factors[column, k]`. A row's result does not depend on the other rows."""
        assert len(factors) == len(self)
        sums: Floats = sparse.sum_rows(self, np.ascontiguousarray(factors, float))
        return sums

    def sum_columns(self, factors: Floats) -> Floats:
        """`self @ factors[row, k]`."""
        assert len(factors) == self.length
        sums: Floats = sparse.sum_columns(self, np.ascontiguousarray(factors, float))
        return sums

    def dense(self) -> Floats:
        require_dense(self.shape)
        values = np.zeros(self.shape)
        values[self.columns, self.rows] = self.numbers
        return values

    def __getitem__(self, key: Any) -> Floats:
        first, *others = key if isinstance(key, tuple) else (key,)
        if isinstance(first, int | np.integer):
            column = range(len(self))[first]
            cells, values = slice(*self.starts[column : column + 2]), np.zeros(self.length)
            values[self.rows[cells]] = self.numbers[cells]
            return cast(Floats, values[tuple(others)])
        if isinstance(first, slice):
            return self.pick(np.arange(*first.indices(len(self)))).dense()[(slice(None), *others)]
        if not others and np.ndim(first) == 1:
            return self.pick(np.arange(len(self))[first]).dense()
        return cast(Floats, np.asarray(self)[key])

    def __iter__(self) -> Iterator[Floats]:
        require_dense(self.shape)
        return map(self.__getitem__, range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.dense(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(each, SparseColumns) for each in options.get("out", ())):
            raise ValueError("The values of a Dataset are read-only.")
        arrays = (np.asarray(each) if isinstance(each, SparseColumns) else each for each in inputs)
        return getattr(ufunc, method)(*arrays, **options)

    if not TYPE_CHECKING:  # so that mypy still objects where wb itself would do this

        def __getattr__(self, name):
            if name.startswith("_") or not hasattr(np.ndarray, name):
                raise AttributeError(name)
            return getattr(np.asarray(self), name)


def starts_of(sizes: ArrayLike) -> NDArray[np.int64]:
    return np.append(0, np.cumsum(sizes, dtype=np.int64))


def require_dense(shape: tuple[int, int], bytes_each: int = 8) -> None:
    """Refuse a dense copy of sparse columns that would not fit."""
    if (size := bytes_each * shape[0] * shape[1]) > 2**24:
        selection = f"{argument('evaluator', 'infogain')} and {argument('top', 1000)}"
        advice = f"Select first, as with {selection}, or use a scheme for sparse data: nbmultinomial, logistic or svm."
        try:
            require_memory(size, f"A dense copy of {shape[1]:,} rows of {shape[0]:,} sparse columns", advice)
        except DataError as error:
            raise TooDenseError(str(error)) from None
