"""What a file holds, and what the other commands would make of it."""

from dataclasses import dataclass, field
from typing import Unpack

import numpy as np

from workbench.data.arrays import ints, magnitude
from workbench.data.dataset import Attribute, Dataset
from workbench.data.reported import Reported
from workbench.data.stores import cut, without_zeros
from workbench.data.texts import plain_values
from workbench.files.tables import Data
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.notices import Notice

BINS = 8


@dataclass(frozen=True)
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


@dataclass(frozen=True, eq=False)
class Inspection(Reported):
    problem: Problem = field(repr=False)
    columns: list[ColumnSummary] = field(repr=False)
    balance: list[tuple[str, int]]
    """The rows of each class; empty for a numeric class."""
    head: list[list[str | float | None]] | None = field(repr=False)

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return self.problem.notices


def inspect(
    data: Data, *, head: int | None = None, jobs: int | None = None, **options: Unpack[DataOptions]
) -> Inspection:
    """Summarise every column, with the first `head` rows if asked."""
    with threads.using(jobs):
        problem = prepare(data, steps=(), **options)
        table, examples = problem.data, problem.examples

        def of_block(block: slice) -> list[ColumnSummary]:
            columns = range(len(table.attributes))[block]
            return [_summary(i, table, problem.left_out.get(i)) for i in columns]

        parts = threads.parallel_map(
            of_block,
            threads.blocks(len(table.attributes), len(table), least=1e5 if len(table) > 5000 else 1e9, most=1e9),
        )
    labelled = examples.y[~np.isnan(examples.y)].astype(int) if examples.target.has_labels else np.empty(0, int)
    balance = list(
        zip(examples.target.labels, np.bincount(labelled, minlength=len(examples.target.labels)).tolist(), strict=True)
    )
    rows = None if head is None else _head(table, head)
    return Inspection(problem, [column for part in parts for column in part], balance, rows)


def _head(table: Dataset, count: int) -> list[list[str | float | None]]:
    values = cut(table.values, ints(np.arange(len(table.attributes))), ints(np.arange(len(table))[:count]))
    return [list(row) for row in zip(*map(plain_values, table.attributes, values), strict=True)]


def _summary(column: int, table: Dataset, left_out: str | None) -> ColumnSummary:
    attribute, (values, zeros) = table.attributes[column], without_zeros(table.values, column)
    # One 0 joins the values, and stands for all that a sparse store leaves out.
    known, more_zeros = np.sort(np.append(values[~np.isnan(values)], np.zeros(min(zeros, 1)))), max(zeros - 1, 0)
    distinct = int(np.count_nonzero(known[1:] != known[:-1])) + bool(len(known))
    low = high = mean = np.nan
    histogram = np.empty(0, int)
    if attribute.has_labels:
        histogram = np.bincount(known.astype(int), minlength=len(attribute.labels))
        histogram[:1] += more_zeros
    elif len(finite := known[np.isfinite(known)]):
        low, high, unit = float(finite[0]), float(finite[-1]), float(magnitude(finite[[0, -1]]))
        mean = float((finite / unit).sum() / (len(finite) + more_zeros)) * unit
        edges = (low / unit + (high / unit - low / unit) * np.arange(1, BINS) / BINS) * unit
        histogram = np.diff([0, *np.searchsorted(finite, edges), len(finite)])
        histogram[np.searchsorted(edges, 0, side="right")] += more_zeros
    missing = len(table) - len(known) - more_zeros
    return ColumnSummary(column + 1, attribute, missing, distinct, low, high, mean, histogram.tolist(), left_out)
