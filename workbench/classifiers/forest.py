from dataclasses import dataclass

from workbench.classifiers.bagging import Bag, Bagging
from workbench.classifiers.trees.randomtree import RandomGrowth, RandomTree
from workbench.data.examples import Examples
from workbench.schemes.options import option


@dataclass(frozen=True, kw_only=True)
class RandomForest(RandomGrowth):
    """Bagged random trees, their probabilities or numbers averaged.

    Breiman (2001), Random forests.
    """

    size: int = option(100, "Trees.", min=1, max=100_000)

    def fit(self, data: Examples) -> Bag:
        tree = RandomTree(**{name: getattr(self, name) for name in RandomTree.options()})
        return Bagging(base=tree, size=self.size, seed=self.seed).fit(data)
