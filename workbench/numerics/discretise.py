"""Supervised discretisation (Fayyad and Irani 1993), always fitted on the rows given."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import require
from workbench.data.texts import number_text, short_text
from workbench.kernels import contingency, mdl
from workbench.kernels.trees.sample import make_items
from workbench.numerics.transforms import Transform
from workbench.runtime.memory import require_memory
from workbench.runtime.threads import blocks, parallel_map


@dataclass(frozen=True, eq=False)
class Binned:
    codes: Ints
    """`codes[predictor, row]`, from 1; 0 is missing."""
    arities: Ints
    cuts: dict[int, list[float]]
    """Of the numeric predictors that have any. A value equal to a cut falls in the lower bin."""
    weights: Floats | None
    """None if all are 1."""

    def bins(self) -> "Bins":
        return Bins(tuple(np.array(self.cuts.get(predictor, [])) for predictor in range(len(self.codes))))

    def entropies(self, pivot: Ints, arity: int, others: Ints, share_missing: bool = True) -> Floats:
        """For each of the predictors `others`: the entropy of the coded variable `pivot`, its own, and their joint
        one.
        """
        widest = int(self.arities[others].max(initial=1))
        require_memory(12 * arity * widest, f"A table of {arity:,} by {widest:,} labels", "Leave such columns out.")

        def of_block(block: slice) -> Floats:
            found: Floats = contingency.entropies(
                pivot, arity, self.codes, self.arities, others[block], self.weights, share_missing
            )
            return found

        pieces = blocks(len(others), len(pivot) + 4 * arity * widest, least=4e5)
        return np.concatenate([np.empty((0, 3)), *parallel_map(of_block, pieces)]).T


@dataclass(frozen=True, eq=False)
class Bins(Transform):
    """Numbers as the labels of the intervals that they fall in."""

    cuts: tuple[Floats, ...]
    untouched: Ints | None = None
    """The predictors that stay as they are, even if they are numbers."""

    @property
    def width(self) -> int:
        return len(self.cuts)

    def apply(self, data: Examples) -> Examples:
        x = data.matrix()
        for j in self._binned(data.arities):
            x[j] = np.where(np.isnan(x[j]), np.nan, np.searchsorted(self.cuts[j], x[j]))
        return data.with_predictors(self.attributes(data.attributes), x)

    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        outputs = list(inputs)
        for j in self._binned(ints([each.arity for each in inputs])):
            outputs[j] = Attribute(inputs[j].name, "nominal", _intervals(inputs[j], self.cuts[j]))
        return tuple(outputs)

    def verify(self, arities: Ints) -> Ints:
        require(len(self.cuts) == len(arities), *(cuts.ndim == 1 for cuts in self.cuts))
        outputs = arities.copy()
        for j in self._binned(arities):
            outputs[j] = len(self.cuts[j]) + 1
        return outputs

    def _binned(self, arities: Ints) -> list[int]:
        numeric = np.flatnonzero(arities == 0)
        return list(numeric if self.untouched is None else np.setdiff1d(numeric, self.untouched))

    def uses(self, width: int, outputs: Mask) -> Mask:
        return outputs


def _intervals(attribute: Attribute, cuts: Floats) -> tuple[str, ...]:
    """Labels, with as many digits as it takes to tell the cuts apart."""
    texts = [short_text(attribute, cut) for cut in cuts]
    if len(set(texts)) < len(texts):
        texts = [number_text(cut) for cut in cuts]
    return tuple(f"({low}, {high}]" for low, high in pairwise(["-inf", *texts, "inf"]))


def discretise(data: Examples, as_published: bool = False) -> Binned:
    """A cut must pay for being one of the candidates, as in WEKA's evaluators, or as published, of rows − 1 places."""
    ranks, items = data.ranks, make_items(data.rows, data.classes, data.weights)
    codes = np.empty((data.width, len(data)), np.int32)
    pieces = blocks(data.width, len(data), least=max(5e4, 4 * len(data)))
    found = parallel_map(
        lambda block: mdl.discretise(ranks, data.columns[block], items, data.outputs, codes[block], as_published),
        pieces,
    )
    cuts: dict[int, list[float]] = {}
    for block, triples in zip(pieces, found, strict=True):
        for position, below, above in triples:
            cuts.setdefault(block.start + position, []).append(midpoint(below, above))
    arities = np.maximum(data.arities, 1)
    arities[list(cuts)] = [len(each) + 1 for each in cuts.values()]
    return Binned(codes, ints(arities), cuts, None if (data.weights == 1).all() else data.weights)


def midpoint(below: float, above: float) -> float:
    """Never `above`, even where the two are neighbouring floats."""
    middle = below / 2 + above / 2
    return middle if below <= middle < above else below
