from dataclasses import dataclass
from typing import ClassVar

from workbench.classifiers.base import Classifier
from workbench.classifiers.trees.tree import Tree
from workbench.data.examples import Examples
from workbench.kernels.trees.gain import BestGain
from workbench.kernels.trees.grow import Copier
from workbench.kernels.trees.prune import collapse
from workbench.schemes.options import Accepts, option
from workbench.validation.folds import most_folds
from workbench.validation.splitters import hold_out


@dataclass(frozen=True, kw_only=True)
class RepTree(Classifier):
    """A decision or regression tree, pruned on rows held back from growing it.

    Tests reduce entropy or variance. A subtree becomes a leaf unless it does better on the held-back rows, and the
    leaves are then fitted to all rows.
    Quinlan (1987), Simplifying decision trees.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)
    has_importances = True

    min_leaf: float = option(2, "Rows that at least two branches of a test need.", above=0)
    min_variance: float = option(0.001, "Share of the class's variance below which a node is not split.", min=0)
    max_depth: int | None = option(None, "Deepest level.", min=1)
    prune: bool = option(True, "Prune the grown tree.")
    folds: int = option(3, "One of this many parts is held back for pruning.", min=2)
    seed: int = option(1, "Decides which rows are held back.")

    def fit(self, data: Examples) -> Tree:
        grower = BestGain(
            data.width,
            min_leaf=self.min_leaf,
            max_depth=self.max_depth,
            min_variance=self.min_variance,
            predicts_inside=True,
        )
        if not self.prune or most_folds(data) < self.folds:
            return Tree.grown(grower, data)
        growing, held = hold_out(data, self.folds, self.seed).of(data)
        tree = Tree.grown(grower, growing)
        labels, shares = tree.favourites()
        guesses = shares if data.is_regression else labels.astype(float)
        errors = tree.walker(held.matrix()).errors(held.y / tree.unit, held.weights, guesses, data.is_regression)
        collapse(tree.nodes, errors, least_saving=1e-12 * errors[0], bottom_up=True)
        return Tree.grown(Copier(tree.nodes), data)
