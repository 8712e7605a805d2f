from dataclasses import dataclass

import numpy as np

from workbench.classifiers.base import Classifier, WrapperFold
from workbench.classifiers.trees.tree import Tree, sample_of
from workbench.data.arrays import Floats, Mask
from workbench.data.examples import Examples
from workbench.kernels.trees.gain_ratio import BestRatio
from workbench.kernels.trees.grow import Copier
from workbench.kernels.trees.prune import Pessimist, collapse
from workbench.schemes.options import option


@dataclass(frozen=True, kw_only=True)
class J48(Classifier):
    """C4.5: a decision tree split by gain ratio, then pruned.

    A row without the tested value goes down every branch, in shares. Pruning replaces a subtree by a leaf, or by its
    heaviest branch, where an upper confidence bound on the errors allows.
    Quinlan (1993), C4.5: Programs for Machine Learning; Quinlan (1996), Improved use of continuous attributes in C4.5.
    """

    has_importances = True

    confidence: float = option(0.25, "Lower prunes more.", above=0, max=0.5)
    min_leaf: int = option(2, "Rows that at least two branches of a test need.", min=1)
    prune: bool = option(True, "Prune the grown tree.")
    raising: bool = option(True, "Let pruning put a branch in its parent's place.")

    def fit(self, data: Examples) -> Tree:
        return Builder(self, data).tree(np.ones(data.width, bool))

    def wrapper_fold(self, train: Examples, test: Examples) -> WrapperFold:
        return J48Fold(self, train, test)


class Builder:
    """Trees on the same rows, which share their working space."""

    def __init__(self, options: J48, data: Examples) -> None:
        self.data, self.sample = data, sample_of(data)
        highest_rank = int(data.ranks.counts[data.columns].max(initial=0))
        # Attributes with very many labels have flattering gains, so they are left out of the average.
        averaged = data.arities < 0.3 * len(data) - 1e-6
        self.grower = BestRatio(options.min_leaf, averaged, data.rows, highest_rank)
        self.pruner = Pessimist(options.confidence, options.raising) if options.prune else None

    def tree(self, allowed: Mask) -> Tree:
        """It tests only the `allowed` predictors."""
        self.grower.allow(allowed)
        tree = Tree.grown(self.grower, self.data, self.sample)
        errors = tree.nodes["weight"] * (1 - tree.favourites()[1])
        collapse(tree.nodes, errors, least_saving=1e-3, bottom_up=False)
        if self.pruner:
            self.pruner.prune(tree.nodes, self.sample)
        return Tree.grown(Copier(tree.nodes), self.data, self.sample)


class J48Fold(WrapperFold):
    """The subsets of a batch share one `Builder`."""

    classifier: J48
    least_batch = 2e7

    def predict(self, subsets: Mask, parent: Mask | None) -> Floats:
        used = np.flatnonzero(subsets.any(axis=0))
        builder, test = Builder(self.classifier, self.train.keep(used).for_fitting()), self.test.keep(used)
        outputs = np.zeros((len(subsets), len(test), test.outputs))
        for subset, total in zip(subsets, outputs, strict=True):
            builder.tree(subset[used]).add_prediction(test, total, 1)
        return outputs
