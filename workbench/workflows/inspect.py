"""What a file holds, and what the other commands would make of it."""

from dataclasses import field
from typing import Unpack

import numpy as np

from workbench.analysis.summary import ColumnSummary, summarise
from workbench.data.arrays import ints
from workbench.data.dataset import Dataset
from workbench.data.examples import Examples
from workbench.data.reported import Reported
from workbench.data.stores import cut
from workbench.data.texts import plain_values
from workbench.files.tables import Data
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.notices import Notice
from workbench.runtime.records import frozen


@frozen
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
        columns = summarise(problem.data, problem.left_out)
    rows = None if head is None else _head(problem.data, head)
    return Inspection(problem, columns, _balance(problem.examples), rows)


def _balance(data: Examples) -> list[tuple[str, int]]:
    if not data.target.has_labels:
        return []
    labels, classes = data.target.labels, data.y[~np.isnan(data.y)].astype(int)
    return list(zip(labels, np.bincount(classes, minlength=len(labels)).tolist(), strict=True))


def _head(table: Dataset, count: int) -> list[list[str | float | None]]:
    values = cut(table.values, ints(np.arange(len(table.attributes))), ints(np.arange(len(table))[:count]))
    return [list(row) for row in zip(*map(plain_values, table.attributes, values), strict=True)]
