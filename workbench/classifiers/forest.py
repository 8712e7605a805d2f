from dataclasses import dataclass

from workbench.classifiers.bagging import Bag, bootstrap, member_seeds
from workbench.classifiers.trees.randomtree import RandomGrowth
from workbench.classifiers.trees.tree import Tree, sample_of, unit_of
from workbench.data.arrays import ints
from workbench.data.examples import Examples
from workbench.kernels.trees.gain import BestGain
from workbench.kernels.trees.sample import Sample
from workbench.runtime.threads import blocks, parallel_map_with
from workbench.schemes.options import option


@dataclass(frozen=True, kw_only=True)
class RandomForest(RandomGrowth):
    """Bagged random trees, their probabilities or numbers averaged.

    Breiman (2001), Random forests.
    """

    size: int = option(100, "Trees.", min=1, max=100_000)

    def cheaper(self) -> "RandomForest | None":
        return self.with_option("size", self.size // 5) if self.size >= 50 else None

    def fit(self, data: Examples) -> Bag:
        """As `Bagging` would with a `RandomTree`, but each tree takes over the working space of an earlier one."""
        _ = data.ranks  # sorted on all threads
        seeds, draw = member_seeds(self.seed, self.size), bootstrap(data)
        ordered, unit = data.take(data.file_order), unit_of(data)

        def working_space() -> tuple[Sample, BestGain]:
            return sample_of(ordered), self.grower(data.width)

        def grow(space: tuple[Sample, BestGain], block: slice) -> list[Tree]:
            (sample, grower), trees = space, []
            for seed in seeds[block]:
                sample.reweigh(draw(seed), data.file_order)
                grower.reseed(seed // 2)
                nodes, entries = grower.grow(sample)
                trees.append(Tree(nodes, entries, unit))
            return trees

        pieces = blocks(self.size, len(data), least=2e4, most=2e4)
        parts = parallel_map_with(working_space, grow, pieces, "Fitting the ensemble")
        return Bag(tuple(tree for part in parts for tree in part), ints(seeds))
