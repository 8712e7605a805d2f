from typing import ClassVar

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, magnitude, ratio
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import Accepts

_ROUNDING = 1e-12


class Anova(AttributeEvaluator):
    """The F statistic: the variance that an attribute and the class share, over the variance left.

    Between numbers and labels it is that of a one-way analysis of variance, between two numbers that of a straight
    line, and between two sets of labels that of Pillai's trace. Each attribute is scored on the rows that have it.
    Fisher (1925), Statistical methods for research workers.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    def scores(self, data: Examples) -> Floats:
        scores, is_plain = np.zeros(data.width), np.zeros(data.width, bool)
        if data.is_sparse:
            cells = data.cells()
            is_plain = (data.arities == 0) & (cells.reduced(np.add, np.isnan(cells.numbers), 0) == 0)
            scores[is_plain] = _of_sparse_numbers(data.keep(np.flatnonzero(is_plain)))
        others = np.flatnonzero(~is_plain)

        def score(block: slice) -> None:
            part = data.keep(others[block])
            scores[others[block]] = f_statistics(part.matrix(), part.arities, data)

        parallel_map(score, blocks(len(others), len(data), 2e5, 2e5))
        return scores


def _of_sparse_numbers(data: Examples) -> Floats:
    """Without gaps, the share of the variance follows from the standardised columns' sums."""
    from workbench.evaluators.correlation import Pearson

    pearson, total = Pearson(data), float(data.weights.sum())
    if data.is_regression:
        return f_from_shared(pearson.with_class() ** 2, 1, 1, total)
    shares, shared = data.class_weights() / total, np.zeros(data.width)
    for label in np.flatnonzero(shares):
        shared += (pearson.z @ (pearson.share * (data.y == label))) ** 2 / shares[label]
    return f_from_shared(shared, int(np.count_nonzero(shares)) - 1, 1, total)


def f_statistics(x: Floats, arities: Ints, data: Examples) -> Floats:
    """Of each row of `x[predictor, row]` against the class."""
    scores, is_numeric = np.zeros(len(x)), arities == 0
    numbers = x if is_numeric.all() else x[is_numeric]
    if data.is_regression:
        scores[is_numeric] = _between_numbers(numbers, data.y, data.weights)
    else:
        scores[is_numeric] = _across_labels(numbers, data.classes, data.weights)
    for j in np.flatnonzero(arities):
        known = ~np.isnan(x[j])
        labels, y, weights = ints(x[j, known]), data.y[known], data.weights[known]
        if known.any() and data.is_regression:
            scores[j] = _across_labels(y[None], labels, weights)[0]
        elif known.any():
            scores[j] = _between_labels(labels, ints(y), weights)
    return scores


def f_from_shared(shared: Floats | float, first: Floats | int, second: int, rows: Floats | float) -> Floats:
    """From the sum of the squared canonical correlations between variables of `first` and `second` dimensions."""
    fewer, more = np.minimum(first, second), np.maximum(first, second)
    explained = ratio(np.where(shared > _ROUNDING, shared, 0), 1.0 * fewer * more, 0)
    # A perfect fit gets a huge score rather than an infinite one, which JSON cannot hold.
    left = ratio(np.maximum(fewer - shared, _ROUNDING), fewer * np.maximum(rows - 1 - more, 1.0), 1)
    return np.asarray(explained / left)


def _centred(x: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The deviations from each predictor's mean in a safe unit, and the cells' weights. Both are 0 at a gap."""
    gaps = np.isnan(x)
    x = x / magnitude(x)[:, None]
    x -= np.fmin.reduce(x, axis=1)[:, None]  # makes a constant exactly 0
    cells = np.broadcast_to(weights, x.shape)
    if gaps.any():
        x[gaps], cells = 0, np.where(gaps, 0, weights)
    x -= ratio(x @ weights, cells.sum(axis=1), 0)[:, None]
    x[gaps] = 0
    return x, cells


def _across_labels(x: Floats, labels: Ints, weights: Floats) -> Floats:
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    deviations, cells = _centred(x.take(order, axis=1), weights[order])
    weighted = deviations * cells
    sums, sizes = np.add.reduceat(weighted, starts, axis=1), np.add.reduceat(cells, starts, axis=1)
    between, total = ratio(sums**2, sizes, 0).sum(axis=1), np.einsum("jr,jr->j", weighted, deviations)
    return f_from_shared(ratio(between, total, 0), np.maximum((sizes > 0).sum(axis=1) - 1, 0), 1, sizes.sum(axis=1))


def _between_numbers(x: Floats, y: Floats, weights: Floats) -> Floats:
    deviations, cells = _centred(x, weights)
    targets, _ = _centred(np.where(np.isnan(x), np.nan, y), weights)
    spreads = (deviations**2 @ weights) * (targets**2 @ weights)
    return f_from_shared(ratio(((deviations * targets) @ weights) ** 2, spreads, 0), 1, 1, cells.sum(axis=1))


def _between_labels(first: Ints, second: Ints, weights: Floats) -> float:
    """Pillai's trace is then χ²/n. Only the pairs of labels that occur are visited."""
    down, across = np.bincount(first, weights), np.bincount(second, weights)
    pairs, pair_of = np.unique(first * np.intp(len(across)) + second, return_inverse=True)
    trace = (np.bincount(pair_of, weights) ** 2 / (down[pairs // len(across)] * across[pairs % len(across)])).sum() - 1
    return float(
        f_from_shared(trace, int(np.count_nonzero(down)) - 1, int(np.count_nonzero(across)) - 1, weights.sum())
    )
