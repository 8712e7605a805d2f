from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.classifiers.base import Classifier, Listing, Model
from workbench.classifiers.trees.tree import Tree
from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Stored, require
from workbench.data.texts import short_text
from workbench.kernels.grow import BestGain
from workbench.numerics.discretise import discretise


@dataclass(frozen=True, kw_only=True)
class Id3(Classifier):
    """An unpruned decision tree split by information gain, with a branch for each label.

    Numbers are first discretised by minimum description length, and an empty branch predicts as its parent.
    Quinlan (1986), Induction of decision trees.
    """

    def fit(self, data: Examples) -> "BinnedTree":
        cuts = discretise(data).cuts
        bins = Bins(tuple(np.array(cuts.get(attribute, [])) for attribute in range(data.width)))
        return BinnedTree(bins, Tree.grown(BestGain(data.width), bins.apply(data)))


@dataclass(frozen=True, eq=False)
class Bins(Stored):
    cuts: tuple[Floats, ...]

    def apply(self, data: Examples) -> Examples:
        x = data.matrix()
        for j in np.flatnonzero(data.arities == 0):
            x[j] = np.where(np.isnan(x[j]), np.nan, np.searchsorted(self.cuts[j], x[j]))
        return data.with_predictors(self.attributes(data.attributes), x)

    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        def binned(attribute: Attribute, cuts: Floats) -> Attribute:
            edges = ["-inf", *(short_text(attribute, cut) for cut in cuts), "inf"]
            return Attribute(attribute.name, "nominal", tuple(f"({low}, {high}]" for low, high in pairwise(edges)))

        return tuple(
            each if each.has_labels else binned(each, cuts) for each, cuts in zip(inputs, self.cuts, strict=True)
        )


@dataclass(frozen=True, eq=False)
class BinnedTree(Model):
    bins: Bins
    tree: Tree

    def predict(self, data: Examples) -> Floats:
        return self.tree.predict(self.bins.apply(data))

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        return self.tree.describe(self.bins.attributes(attributes), target)

    def graphviz(self, attributes: Sequence[Attribute], target: Attribute) -> str:
        return self.tree.graphviz(self.bins.attributes(attributes), target)

    def verify(self, arities: Ints, outputs: int) -> None:
        require(len(self.bins.cuts) == len(arities), *(cuts.ndim == 1 for cuts in self.bins.cuts))
        self.tree.verify(
            ints([arity or len(cuts) + 1 for arity, cuts in zip(arities, self.bins.cuts, strict=True)]), outputs
        )

    def uses(self, width: int) -> Mask:
        return self.tree.uses(width)
