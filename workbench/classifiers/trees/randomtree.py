from dataclasses import dataclass
from typing import ClassVar

from workbench.classifiers.base import Classifier
from workbench.classifiers.trees.tree import Tree
from workbench.data.examples import Examples
from workbench.kernels.trees.gain import BestGain
from workbench.schemes.options import Accepts, option


@dataclass(frozen=True, kw_only=True)
class RandomGrowth(Classifier):
    """The options that a random tree shares with a forest of them."""

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)
    has_importances = True

    features: int | None = option(
        None, "Attributes tried at each node; by default log₂ of their number, plus 1.", min=1
    )
    min_leaf: float = option(1, "A node with less than twice this many rows is not split.", above=0)
    min_variance: float = option(0.001, "Share of the class's variance below which a node is not split.", min=0)
    max_depth: int | None = option(None, "Deepest level.", min=1)
    seed: int = option(1, "Decides the random choices.")

    def grower(self, width: int) -> BestGain:
        tries = self.features or max(width.bit_length(), 1)
        return BestGain(
            width, tries=tries, min_leaf=self.min_leaf, max_depth=self.max_depth, min_variance=self.min_variance
        )


class RandomTree(RandomGrowth):
    """An unpruned tree that tries a few random attributes at each node.

    Tests reduce entropy or variance; more attributes are tried until one helps. A missing value counts as a label of
    its own, or goes to one side of a threshold; where training saw none, the row goes down every branch, in shares.
    Breiman (2001), Random forests; Twala, Jones and Hand (2008), Good methods for coping with missing data in
    decision trees.
    """

    def fit(self, data: Examples) -> Tree:
        grower = self.grower(data.width)
        grower.reseed(self.seed)
        return Tree.grown(grower, data)
