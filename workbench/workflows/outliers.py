"""Odd rows, by an isolation forest (Liu, Ting and Zhou 2008), and single cells far outside their columns."""

import math
from dataclasses import dataclass, field
from typing import Unpack

import numpy as np

from workbench.classifiers.trees.tree import Tree
from workbench.data.arrays import Floats, Ints, ints, magnitude
from workbench.data.examples import Examples
from workbench.data.texts import plain_values
from workbench.files.tables import Data, require_finite
from workbench.kernels.draws import JavaRandom
from workbench.kernels.isolate import isolate
from workbench.kernels.sample import ENTRY
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.notices import Notice

_MOST_CAUSES, _MOST_EXTREMES, _LEAST_DISTANCE = 3, 5, 5


@dataclass(frozen=True, slots=True)
class Outlier:
    row: int
    """From 1."""
    score: float
    """From 0 to 1; ordinary rows score about 0.5 or less."""
    attributes: tuple[str, ...]
    """Those that did most to isolate it."""


@dataclass(frozen=True)
class ExtremeValue:
    row: int
    name: str
    value: str | float | None
    median: str | float | None
    distance: float
    """From the median, in robust standard deviations."""


@dataclass(frozen=True, eq=False)
class Outliers:
    problem: Problem = field(repr=False)
    size: int
    sample: int
    seed: int
    all_scores: Floats = field(repr=False)
    """In the order of the rows."""
    scores: list[Outlier] = field(repr=False)
    """Oddest first."""
    extreme_values: list[ExtremeValue]

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return tuple(each for each in self.problem.notices if "class" not in each.code and each.code != "unlabelled")


def outliers(
    data: Data,
    *,
    top: int | None = None,
    size: int = 100,
    sample: int = 256,
    seed: int = 1,
    jobs: int | None = None,
    **options: Unpack[DataOptions],
) -> Outliers:
    """Score every row, without the class, and list the `top` oddest (by default all). `target=None` uses every
    column.
    """
    if size < 1 or sample < 2 or (top is not None and top < 1):
        raise UsageError("--size and --top must be at least 1, and --sample at least 2.")
    with threads.using(jobs):
        problem = prepare(data, **options)
        rows = problem.examples
        require_finite(problem.data, rows.columns.tolist(), problem.name)
        if len(rows) < 2 or not rows.width:
            raise DataError(
                f"{problem.name} needs at least two rows, and a column besides the class (or pass --class none)."
            )
        x, arities, sources = _complete(rows)
        sample = min(sample, len(rows))
        trees = _isolation_forest(x, arities, size, sample, JavaRandom(seed))
        scores = 2 ** (-_mean_depths(trees, x) / _usual_depth(np.array(sample)))
        order = ints(np.argsort(-scores, kind="stable")[:top])
        names = [attribute.name for attribute in rows.attributes]
        causes = (tuple(names[j] for j in row if j >= 0) for row in _causes(trees, x, order, sources))
        found = list(map(Outlier, (order + 1).tolist(), scores[order].tolist(), causes))
        return Outliers(problem, size, sample, seed, scores, found, _extreme_values(rows))


def _complete(data: Examples) -> tuple[Floats, Ints, Ints]:
    """Missing is one more label; a missing number takes the median, and a 0/1 column marks it. Last, each column's
    predictor.
    """
    x, arities = data.matrix(), data.arities
    marks, marked = [], []
    for j in np.flatnonzero(np.isnan(x).any(axis=1)):
        missing = np.isnan(x[j])
        x[j, missing] = -1 if arities[j] or missing.all() else np.quantile(x[j, ~missing], 0.5, method="lower")
        if not arities[j]:
            marks.append(missing)
            marked.append(j)
    return np.vstack([x, *marks]) if marks else x, ints([*arities, *[2] * len(marks)]), ints([*range(len(x)), *marked])


def _isolation_forest(x: Floats, arities: Ints, size: int, sample: int, random: JavaRandom) -> list[Tree]:
    """Each leaf predicts its depth, plus the depth that its rows would still need."""
    trees, rows = [], np.arange(x.shape[1], dtype=np.int32)
    for _ in range(size):
        random.shuffle(rows, sample)
        nodes, depths = isolate(
            np.ascontiguousarray(x[:, rows[-sample:]]), arities, math.ceil(math.log2(sample)), random
        )
        nodes["start"], nodes["count"] = np.arange(len(nodes)), 1
        entries = np.zeros(len(nodes), ENTRY)
        entries["share"] = depths + _usual_depth(nodes["weight"])
        trees.append(Tree(nodes, entries, 1.0))
    return trees


def _usual_depth(rows: Floats) -> Floats:
    """The paper's c(n): the mean depth of a failed search in a binary tree of n rows."""
    harmonic = np.log(np.maximum(rows - 1, 1)) + np.euler_gamma
    return np.where(rows > 2, 2 * harmonic - 2 * (rows - 1) / rows, rows - 1)


def _mean_depths(trees: list[Tree], x: Floats) -> Floats:
    def of_block(rows: slice) -> Floats:
        part = np.ascontiguousarray(x[:, rows])
        total = np.zeros((part.shape[1], 1))
        for tree in trees:
            tree.walker(part).predict(total, 1)
        return total[:, 0] / len(trees)

    return np.concatenate(threads.parallel_map(of_block, threads.blocks(x.shape[1], 1, 2048, 2048), "Scoring rows"))


def _causes(trees: list[Tree], x: Floats, rows: Ints, sources: Ints) -> list[list[int]]:
    """For each of the rows, the predictors whose tests narrowed its company most; -1 where fewer did."""

    def of_block(block: slice) -> list[list[int]]:
        part = np.ascontiguousarray(x[:, rows[block]])
        credit = np.zeros(part.shape[::-1])
        for tree in trees:
            tree.walker(part).credit(credit)
        width = int(sources.max()) + 1
        credit[:, sources[width:]] += credit[:, width:]
        leaders = np.argsort(-credit[:, :width], axis=1, kind="stable")[:, :_MOST_CAUSES]
        amounts = np.take_along_axis(credit, leaders, axis=1)
        return list(np.where(amounts > np.maximum(amounts[:, :1] / 4, 0), leaders, -1).tolist())

    return [
        row
        for part in threads.parallel_map(of_block, threads.blocks(len(rows), len(x) + 100, 2e5, 2e6))
        for row in part
    ]


def _extreme_values(data: Examples) -> list[ExtremeValue]:
    """The scale is the 90th percentile of the distances that are not 0, so that a column of mostly zeros has one
    too.
    """

    def of_column(column: int) -> list[ExtremeValue]:
        attribute, values = data.source.attributes[column], data.source.values[column]
        rows = np.flatnonzero(~np.isnan(values))
        if attribute.has_labels or not len(rows):
            return []
        median, unit = np.partition(values[rows], (len(rows) - 1) // 2)[(len(rows) - 1) // 2], magnitude(values)
        gaps = np.abs(values[rows] / unit - median / unit)
        if not len(apart := gaps[gaps > 0]):
            return []
        place = int(0.9 * (len(apart) - 1))
        with np.errstate(over="ignore"):
            distances = np.minimum(1.645 * gaps / np.partition(apart, place)[place], 1e300)
        far = np.flatnonzero(distances > _LEAST_DISTANCE)
        far = far[np.argsort(-distances[far], kind="stable")[:_MOST_EXTREMES]]
        typical, *cells = plain_values(attribute, np.append(median, values[rows[far]]))
        return [
            ExtremeValue(int(rows[i]) + 1, attribute.name, cell, typical, float(distances[i]))
            for i, cell in zip(far, cells, strict=True)
        ]

    found = [cell for cells in threads.parallel_map(of_column, data.columns.tolist()) for cell in cells]
    return sorted(found, key=lambda cell: -cell.distance)[:_MOST_EXTREMES]
