"""Each column's gaps, range and histogram."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, magnitude, ratio
from workbench.data.dataset import Attribute, Dataset
from workbench.data.sparse import SparseColumns
from workbench.data.stores import Store
from workbench.runtime import threads

BINS = 8


@dataclass(slots=True)  # not frozen, which would triple the cost of making 100,000
class ColumnSummary:
    index: int
    attribute: Attribute
    missing: int
    distinct: int
    low: float
    """NaN for labels, and where no finite value is known; so are `high` and `mean`."""
    high: float
    mean: float
    histogram: list[int]
    """Rows for each label, or in equal bins from low to high."""
    left_out: str | None


def summarise(table: Dataset, reasons: Mapping[int, str]) -> list[ColumnSummary]:
    """In the order of the columns. `reasons` say why some are left out of the predictors."""
    parts = threads.parallel_map(lambda columns: _summaries(table, columns, reasons), _alike_in_size(table.values))
    return sorted((column for part in parts for column in part), key=lambda column: column.index)


def _alike_in_size(values: Store) -> list[Ints]:
    """The columns, in batches that store equally many values."""
    sizes = values.sizes if isinstance(values, SparseColumns) else np.full(len(values), values.shape[1])
    order = ints(np.argsort(sizes, kind="stable"))
    batches = []
    for group in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
        batches += [group[block] for block in threads.blocks(len(group), sizes[group].max(initial=0), most=1e5)]
    return batches


def _sorted_values(values: Store, columns: Ints) -> tuple[Floats, int]:
    """`[column, k]`. One 0 stands for all that a sparse store leaves out; the number is how many more there are."""
    if not isinstance(values, SparseColumns):
        return np.sort(values[columns]), 0
    stored = values.pick(columns).numbers.reshape(len(columns), -1)
    zeros = values.length - stored.shape[1]
    return np.sort(np.hstack([stored, np.zeros((len(columns), min(zeros, 1)))])), max(zeros - 1, 0)


def _summaries(table: Dataset, columns: Ints, reasons: Mapping[int, str]) -> list[ColumnSummary]:
    values, more_zeros = _sorted_values(table.values, columns)
    is_known = ~np.isnan(values)
    known = np.count_nonzero(is_known, axis=1)
    distinct = np.count_nonzero((values[:, 1:] != values[:, :-1]) & is_known[:, 1:], axis=1) + (known > 0)
    missing = (len(table) - known - more_zeros).tolist()
    ranges, histograms = (each.tolist() for each in _spread(values, more_zeros))
    summaries = []
    for k, (column, count) in enumerate(zip(columns.tolist(), distinct.tolist(), strict=True)):
        attribute, (low, high, mean), histogram = table.attributes[column], ranges[k], histograms[k]
        if attribute.has_labels:
            labels = np.bincount(values[k, : known[k]].astype(int), minlength=len(attribute.labels))
            labels[:1] += more_zeros
            low, high, mean, histogram = math.nan, math.nan, math.nan, labels.tolist()
        elif math.isnan(low):
            histogram = []
        left_out = reasons.get(column)
        summaries.append(ColumnSummary(column + 1, attribute, missing[k], count, low, high, mean, histogram, left_out))
    return summaries


def _spread(values: Floats, more_zeros: int) -> tuple[Floats, np.ndarray]:
    """Of each column's finite values: the least, the greatest and the mean, and how many fall in each bin."""
    is_finite = np.isfinite(values)
    finite, count = np.where(is_finite, values, np.nan), np.count_nonzero(is_finite, axis=1)
    low, high = np.fmin.reduce(finite, axis=1, initial=np.nan), np.fmax.reduce(finite, axis=1, initial=np.nan)
    unit = magnitude(np.column_stack([low, high]))
    mean = ratio((finite / unit[:, None]).sum(axis=1, where=is_finite), count + more_zeros, np.nan) * unit
    edges = [(low / unit + (high / unit - low / unit) * number / BINS) * unit for number in range(1, BINS)]
    below = [np.count_nonzero(finite < edge[:, None], axis=1) + np.where(edge > 0, more_zeros, 0) for edge in edges]
    return np.column_stack([low, high, mean]), np.diff(np.column_stack([*below, count + more_zeros]), prepend=0)
