import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.analysis.importance import permutation_rises
from workbench.classifiers.forest import RandomForest
from workbench.classifiers.trees.tree import unit_of
from workbench.data.arrays import Floats, ratio
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator
from workbench.schemes.options import Accepts, option


@dataclass(frozen=True, kw_only=True)
class ForestImportance(AttributeEvaluator):
    """How much a random tree's out-of-bag error rises when the attribute is shuffled.

    The score is the mean over a forest: of the error rate, or of the squared error as a share of the class's variance.
    Breiman (2001), Random forests.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    size: int = option(500, "Trees.", min=1, max=100_000)
    features: int | None = option(None, "Attributes tried at each node; by default the root of their number.", min=1)
    max_depth: int | None = option(None, "Deepest level.", min=1)
    min_share: float = option(0.01, "A node with less than this share of the rows is not split.", min=0, max=1)
    seed: int = option(1, "Decides the random choices.")

    def scores(self, data: Examples) -> Floats:
        rises, _ = self.rises(data)
        if not data.is_regression:
            return rises
        return ratio(rises, float(np.cov(data.y / unit_of(data), aweights=data.weights, bias=True)), 0)

    def rises(self, data: Examples) -> tuple[Floats, Floats]:
        """As `permutation_rises`."""
        features = self.features or math.ceil(math.sqrt(data.width))
        # A bootstrap sample has as many rows as the table, but groups are drawn with their rows' weights.
        sample = len(data) if data.groups is None else data.weights.sum()
        min_leaf = max(self.min_share * len(data) / 2, 1) * sample / len(data)
        forest = RandomForest(
            size=self.size, features=features, min_leaf=min_leaf, max_depth=self.max_depth, seed=self.seed
        )
        return permutation_rises(forest.fit(data), data)
