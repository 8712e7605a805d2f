"""Odd rows, by an isolation forest (Liu, Ting and Zhou 2008)."""

import math

import numpy as np

from workbench.classifiers.trees.tree import Tree
from workbench.data.arrays import Floats, Ints, ints
from workbench.data.examples import Examples
from workbench.kernels.draws import JavaRandom
from workbench.kernels.trees.isolate import isolate
from workbench.kernels.trees.sample import ENTRY
from workbench.runtime import threads
from workbench.runtime.records import record

_MOST_CAUSES = 3
_LEAST_CREDIT = 0.25  # of the first cause's, for another to be named


@record
class Outlier:
    row: int
    """From 1."""
    score: float
    """From 0 to 1; ordinary rows score about 0.5 or less."""
    attributes: tuple[str, ...]
    """Those that did most to isolate it."""


def isolate_rows(data: Examples, size: int, sample: int, seed: int, top: int | None) -> tuple[Floats, list[Outlier]]:
    """Every row's score, and the `top` oddest rows, from `size` trees of `sample` rows each."""
    x, arities, sources = _complete(data)
    trees = _isolation_forest(x, arities, size, sample, JavaRandom(seed))
    scores = 2 ** (-_mean_depths(trees, x) / _usual_depth(np.array(sample)))
    order = ints(np.argsort(-scores, kind="stable")[:top])
    names = [attribute.name for attribute in data.attributes]
    causes = (tuple(names[j] for j in row if j >= 0) for row in _causes(trees, x, order, sources))
    return scores, list(map(Outlier, (order + 1).tolist(), scores[order].tolist(), causes))


def _complete(data: Examples) -> tuple[Floats, Ints, Ints]:
    """The columns without gaps, their arities, and the predictor that each comes from.

    Missing is one more label. A missing number takes the median, and an extra 0/1 column marks it.
    """
    x, arities = data.matrix(), data.arities
    marks, marked = [], []
    for j in np.flatnonzero(np.isnan(x).any(axis=1)):
        missing = np.isnan(x[j])
        x[j, missing] = -1 if arities[j] or missing.all() else np.quantile(x[j, ~missing], 0.5, method="lower")
        if not arities[j]:
            marks.append(missing)
            marked.append(j)
    sources = ints([*range(len(x)), *marked])
    if marks:
        x, arities = np.vstack([x, *marks]), ints(np.append(arities, np.full(len(marks), 2)))
    return x, arities, sources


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
    """For each of the rows, the predictors whose tests did most to isolate it, padded with -1."""

    def of_block(block: slice) -> list[list[int]]:
        part = np.ascontiguousarray(x[:, rows[block]])
        credit = np.zeros(part.shape[::-1])
        for tree in trees:
            tree.walker(part).credit(credit)
        width = int(sources.max()) + 1
        credit[:, sources[width:]] += credit[:, width:]  # a column that marks gaps counts for its predictor
        leaders = np.argsort(-credit[:, :width], axis=1, kind="stable")[:, :_MOST_CAUSES]
        amounts = np.take_along_axis(credit, leaders, axis=1)
        return list(np.where(amounts > np.maximum(amounts[:, :1] * _LEAST_CREDIT, 0), leaders, -1).tolist())

    return [
        row
        for part in threads.parallel_map(of_block, threads.blocks(len(rows), len(x) + 100, 2e5, 2e6))
        for row in part
    ]
