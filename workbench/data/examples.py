"""What a scheme learns from: some rows and some columns of a data set, with their class. Views copy no values."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import KINDS, Attribute, Dataset, find_column
from workbench.data.origins import Origins
from workbench.data.sparse import SparseColumns
from workbench.data.stores import Store, cut
from workbench.kernels.views import all_below, count_usable
from workbench.runtime.caching import cached
from workbench.runtime.errors import DataError
from workbench.runtime.records import frozen

if TYPE_CHECKING:
    from workbench.data.ranks import Ranks

_MOST_RANKED = 2**24  # cells of a sparse table


@frozen
class Examples:
    source: Dataset
    columns: Ints
    """The predictors, as positions in `source`. Schemes number them from 0 in this order."""
    rows: Ints
    target: Attribute
    y: Floats
    """For each of `rows`: its label's position or its number; NaN if unknown."""
    weights: Floats
    groups: Ints | None = None
    """Rows of one group are never split between training and testing."""
    times: Floats | None = None
    """Rows are tested only on what earlier rows teach."""
    origins: Origins | None = None
    """Set once a step has resampled the rows. A row is then never tested on what was made from it."""
    table: Dataset | None = None
    """The first `source`, once a step has replaced it."""

    @staticmethod
    def of(data: Dataset, target: int = -1) -> "Examples":
        """Every row, with every other column as a predictor."""
        data.verify()
        columns = np.delete(np.arange(len(data.attributes), dtype=np.int32), target)
        rows = np.arange(len(data), dtype=np.int32)
        return Examples(data, columns, rows, data.attributes[target], data.values[target], data.weights)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return tuple(map(self.source.attributes.__getitem__, self.columns.tolist()))

    @property
    def arities(self) -> Ints:
        """The number of labels of each predictor; 0 for a numeric one."""
        return self.source.arities[self.columns]

    def has_kind(self, *kinds: str) -> Mask:
        """For each predictor."""
        return np.isin(self.source.kinds[self.columns], [KINDS.index(kind) for kind in kinds])

    @property
    def is_sparse(self) -> bool:
        """Any scheme works either way. One with a sparse path should then use `cells`, not `matrix` or `ranks`."""
        return isinstance(self.source.values, SparseColumns)

    @property
    def ranks(self) -> "Ranks":
        """Indexed by `columns` and `rows`, as `source.values` is."""
        return self.source.ranks

    @property
    def is_regression(self) -> bool:
        return not self.target.has_labels

    @property
    def outputs(self) -> int:
        """The width of a prediction: a probability for each label, or one number."""
        return 1 if self.is_regression else len(self.target.labels)

    @cached
    def classes(self) -> Ints:
        return self.y.astype(np.int32)

    @property
    def is_usable(self) -> Mask:
        """Which rows can be learnt from and scored: those with a class and some weight."""
        return ~np.isnan(self.y) & (self.weights > 0)

    def class_weights(self) -> Floats:
        return np.bincount(self.classes, self.weights, self.outputs).astype(np.float64)

    def stored(self) -> Store:
        """A copy of the predictors' values, as `[column, row]`, in the source's kind of store."""
        return cut(self.source.values, self.columns, self.rows)

    def matrix(self) -> Floats:
        """The same, dense."""
        values = self.stored()
        return values.dense() if isinstance(values, SparseColumns) else values

    def cells(self) -> SparseColumns:
        """The same, sparse."""
        return SparseColumns.of(self.stored())

    def cells_by_value(self) -> SparseColumns:
        """With each column's cells in order. The source must be sparse. One sort serves all its wide views."""
        assert isinstance(self.source.values, SparseColumns)
        if 4 * self.width < len(self.source.values):
            return self.cells().by_value
        return self.source.values.by_value.pick(self.columns, self.rows)

    @cached
    def x(self) -> Floats:
        """The `matrix`, made once and not to be changed."""
        return self.matrix()

    @cached
    def file_order(self) -> Ints:
        """The positions of the rows as they lie in the source, which is the order that suits the cache."""
        return ints(np.argsort(self.rows, kind="stable"))

    def take(self, positions: Ints | Mask | slice, weights: Floats | None = None) -> "Examples":
        """Some of the rows, in the order given, perhaps with new weights."""
        if isinstance(positions, slice) and positions.step is not None:  # kernels take no strided views
            positions = ints(np.arange(len(self))[positions])
        groups = None if self.groups is None else self.groups[positions]
        times = None if self.times is None else self.times[positions]
        weights = self.weights[positions] if weights is None else weights
        origins = None if self.origins is None else self.origins.take(positions)
        rows, y = self.rows[positions], self.y[positions]
        return Examples(self.source, self.columns, rows, self.target, y, weights, groups, times, origins, self.table)

    def usable(self) -> "Examples":
        usable = self.is_usable
        return self if usable.all() else self.take(usable)

    def verify(self) -> None:
        """Kernels trust a view's positions."""
        if not all_below(self.rows, len(self.source)) or not all_below(self.columns, len(self.source.attributes)):
            raise DataError("These examples name rows or columns that their table does not have.")

    def for_fitting(self) -> "Examples":
        """The usable rows, after checking all that kernels trust."""
        self.verify()
        if not len(self.y) == len(self.weights) == len(self):
            raise DataError("Examples need one class value and one weight for each row.")
        usable = count_usable(self.y, self.weights, self.outputs, self.target.has_labels)
        if usable < 0:
            allowed = "positions in its labels" if self.target.has_labels else "finite numbers"
            raise DataError(
                f"The values of the class {self.target.name!r} must be {allowed}, or NaN, "
                "and row weights must be numbers from 0 up."
            )
        if usable == 0:
            raise DataError(f"No row has both a weight and a value of {self.target.name!r}: there is nothing to learn.")
        return (self if usable == len(self) else self.usable())._narrowed()

    def _narrowed(self) -> "Examples":
        """A few columns of a large sparse table get a table of their own, so that only they are ever ranked."""
        width, length = self.source.values.shape
        if not self.is_sparse or width * length <= _MOST_RANKED or 2 * self.width > width:
            return self
        source, table = self.source.keep(self.columns.tolist()), self.source if self.table is None else self.table
        return replace(self, source=source, columns=np.arange(self.width, dtype=np.int32), table=table)

    def keep(self, predictors: ArrayLike) -> "Examples":
        """Some of the predictors, in the order given."""
        return replace(self, columns=self.columns[ints(predictors)])

    def without(self, columns: Iterable[int]) -> "Examples":
        """Without any predictors that are these columns of the `source`."""
        return self.keep(np.flatnonzero(~np.isin(self.columns, list(columns))))

    def with_predictors(self, attributes: tuple[Attribute, ...], values: Store) -> "Examples":
        """The same rows, described by new `values[column, row]`."""
        source = Dataset(self.source.name, attributes, values, self.weights)
        columns, rows = (np.arange(count, dtype=np.int32) for count in values.shape)
        table = self.source if self.table is None else self.table
        return replace(self, source=source, columns=columns, rows=rows, table=table)

    def names_of(self, references: Iterable[str]) -> set[str]:
        """Of columns given by name or by position in the file, or of attributes that a step made."""
        own, in_file = set(self.source.names), (self.source if self.table is None else self.table).names
        return {each if each in own else in_file[find_column(in_file, each)] for each in references}
