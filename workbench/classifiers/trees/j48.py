from dataclasses import dataclass

from workbench.classifiers.base import Classifier
from workbench.classifiers.trees.tree import Tree, sample_of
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
        # Attributes with very many labels have flattering gains, so they are left out of the average.
        averaged = data.arities < 0.3 * len(data) - 1e-6
        if not averaged.any():
            averaged[:] = True
        highest_rank = int(data.ranks.counts[data.columns].max(initial=0))
        grower = BestRatio(self.min_leaf, averaged, data.rows, highest_rank)
        sample = sample_of(data)
        tree = Tree.grown(grower, data, sample)
        errors = tree.nodes["weight"] * (1 - tree.favourites()[1])
        collapse(tree.nodes, errors, least_saving=1e-3, bottom_up=False)
        if self.prune:
            Pessimist(self.confidence, self.raising).prune(tree.nodes, sample)
        return Tree.grown(Copier(tree.nodes), data, sample)
