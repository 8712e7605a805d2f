from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, ratio
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator
from workbench.kernels.draws import JavaRandom
from workbench.kernels.neighbours import add_differences
from workbench.numerics.distances import Ranges, query_blocks, space, term_kinds
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import Accepts, option


@dataclass(frozen=True, kw_only=True)
class ReliefF(AttributeEvaluator):
    """Reward attributes that separate near neighbours, so that interactions count.

    The mean difference from each row's nearest rows of other classes, less that from the nearest of its own, by
    Manhattan distance on range-scaled values. With a numeric class it is RReliefF.
    Robnik-Šikonja and Kononenko (2003), Theoretical and empirical analysis of ReliefF and RReliefF.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True, weights=False)

    k: int = option(10, "Neighbours per class.", min=1)
    sample: int | None = option(None, "Rows to draw, with replacement; by default every row once.", min=1)
    sigma: float | None = option(
        None, "Weigh the neighbour of rank i by exp(−(i/sigma)²); by default equally.", above=0
    )
    seed: int = option(1, "Decides the sample.")

    def scores(self, data: Examples) -> Floats:
        rows = np.arange(len(data), dtype=np.int32)
        if self.sample and self.sample < len(data):
            random = JavaRandom(self.seed)
            rows = ints([abs(random.integer()) % len(data) for _ in range(self.sample)])
        near = Neighbourhoods(data, self.k, self.sigma)
        pieces = query_blocks(len(rows), len(data), data.width)
        if not data.is_regression:
            totals = np.sum(
                parallel_map(lambda block: near.separation(rows[block]), pieces, "Finding neighbours"), axis=0
            )
            return np.asarray(np.where(np.abs(totals) > 1e-12, totals, 0) / len(rows))
        parts = parallel_map(lambda block: near.differences(rows[block]), pieces, "Finding neighbours")
        in_class, in_attribute, in_both = (sum(each) for each in zip(*parts, strict=True))
        if not in_class:
            return np.zeros(data.width)
        return in_both / in_class - ratio(in_attribute - in_both, len(rows) - in_class, 0)  # type: ignore[no-any-return]


class Neighbourhoods:
    """The rows of each class, or for a numeric class all rows, ready to be searched."""

    def __init__(self, data: Examples, k: int, sigma: float | None) -> None:
        x, arities = data.matrix(), data.arities
        self.k, self.sigma = k, sigma
        self.points = Ranges.of(x, arities).points(x)
        self.kinds, self.unknown = term_kinds(self.points, arities > 0), 1 - 1 / np.maximum(arities, 1)
        self.classes = np.zeros(len(data), np.int32) if data.is_regression else data.classes
        self.priors = np.bincount(self.classes) / len(data)
        self.members = {
            label: ints(np.flatnonzero(self.classes == label)) for label in np.flatnonzero(self.priors).tolist()
        }
        self.spaces = {
            label: space(self.points[rows], self.kinds, self.unknown, False) for label, rows in self.members.items()
        }
        self.y = Ranges.of(data.y[None], ints([0])).points(data.y[None])[:, 0]

    def separation(self, rows: Ints) -> Floats:
        """Misses less hits, summed over these rows."""
        total, own, queries = np.zeros(len(self.kinds)), self.classes[rows], self.points[rows]
        others = np.maximum(1 - self.priors[own], 1e-300)
        for label in self.members:
            neighbours, weights = self._nearest(rows, queries, label)
            weights *= np.where(own == label, -1, self.priors[label] / others)[:, None]
            add_differences(self.points, self.kinds, self.unknown, rows, neighbours, weights, total)
        return total

    def differences(self, rows: Ints) -> tuple[float, Floats, Floats]:
        """Summed over these rows: the differences from neighbours in the class, in each attribute, and in both."""
        neighbours, weights = self._nearest(rows, self.points[rows], 0)
        in_class = weights * np.abs(self.y[rows, None] - self.y[neighbours])
        in_attribute, in_both = np.zeros((2, len(self.kinds)))
        add_differences(self.points, self.kinds, self.unknown, rows, neighbours, weights, in_attribute)
        add_differences(self.points, self.kinds, self.unknown, rows, neighbours, in_class, in_both)
        return float(in_class.sum()), in_attribute, in_both

    def _nearest(self, rows: Ints, queries: Floats, label: int) -> tuple[Ints, Floats]:
        """Each row's neighbours in one class, with weights that sum to 1 if it has any."""
        members = self.members[label]
        selves = ints(np.where(self.classes[rows] == label, np.searchsorted(members, rows), -1))
        found, distances = self.spaces[label].nearest(queries, selves, min(self.k, len(members)))
        weights = (found >= 0).astype(float)
        if self.sigma:
            ranks = np.argsort(np.argsort(distances, kind="stable"))
            weights *= np.exp(-(np.minimum(ranks / max(self.sigma, 1e-9), 30) ** 2))
        return members[found], weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)
