"""Supervised discretisation (Fayyad and Irani 1993), always fitted on the rows given."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.sparse import SparseColumns
from workbench.data.stored import require
from workbench.data.texts import number_text, short_text
from workbench.kernels.contingency import Tables
from workbench.kernels.mdl import Cutter
from workbench.kernels.sparse import Condenser
from workbench.kernels.trees.sample import make_items
from workbench.numerics import large_tables
from workbench.numerics.transforms import Transform
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map, parallel_map_with

_LARGEST_TABLE = 2**20  # cells

_Cut = tuple[int, float, float]
"""A predictor, and its values on each side."""


@frozen
class SparseCodes:
    """Stands for the array `codes[predictor, row]`, where most rows have the code of the predictor's zeros."""

    of_zeros: Ints
    shifts: SparseColumns

    def __getitem__(self, predictor: int) -> Ints:
        return ints(self.shifts[predictor] + self.of_zeros[predictor])


@frozen
class Binned:
    codes: Ints | SparseCodes
    """`codes[predictor][row]`, from 1; 0 is missing."""
    arities: Ints
    cuts: dict[int, list[float]]
    """Of the numeric predictors that have any. A value equal to a cut falls in the lower bin."""
    weights: Floats | None
    """None if all are 1."""

    def bins(self) -> "Bins":
        return Bins(tuple(np.array(self.cuts.get(predictor, [])) for predictor in range(len(self.arities))))

    def entropies(self, pivot: Ints, arity: int, others: Ints, share_missing: bool = True) -> Floats:
        """For each of the predictors `others`: the entropy of the coded variable `pivot`, its own, and the joint."""
        found, is_large = np.empty((len(others), 3)), self.arities[others] > _LARGEST_TABLE / max(arity, 1)
        parts = self._tabulated(Tables.entropies, pivot, arity, others[~is_large], share_missing)
        found[~is_large] = np.concatenate([np.empty((0, 3)), *parts])
        for k in np.flatnonzero(is_large):
            found[k] = large_tables.entropies(pivot, self.codes[others[k]], self.weights, share_missing)
        return found.T

    def chi_squared(self, pivot: Ints, arity: int, share_missing: bool) -> Floats:
        """Of each predictor against the coded variable `pivot`."""
        widest, everything = int(self.arities.max(initial=1)), ints(np.arange(len(self.arities)))
        require_memory(12 * arity * widest, f"A table of {arity:,} by {widest:,} labels", "Leave such columns out.")
        return np.concatenate(self._tabulated(Tables.chi_squared, pivot, arity, everything, share_missing))

    def _tabulated(
        self, measure: Callable[[Tables], Floats], pivot: Ints, arity: int, others: Ints, share_missing: bool
    ) -> list[Floats]:
        def of_block(block: slice) -> Floats:
            return measure(Tables(pivot, arity, self.codes, self.arities, others[block], self.weights, share_missing))

        cells = len(self.codes.shifts.rows) / len(self.arities) if isinstance(self.codes, SparseCodes) else len(pivot)
        widest = int(self.arities[others].max(initial=1))
        return parallel_map(of_block, blocks(len(others), cells + 4 * arity * widest, least=4e5))


@frozen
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
    codes, found = _cut_sparse(data, as_published) if data.is_sparse else _cut_dense(data, as_published)
    cuts: dict[int, list[float]] = {}
    for predictor, below, above in found:
        cuts.setdefault(predictor, []).append(midpoint(below, above))
    arities = np.maximum(data.arities, 1)
    arities[list(cuts)] = [len(each) + 1 for each in cuts.values()]
    return Binned(codes, ints(arities), cuts, None if (data.weights == 1).all() else data.weights)


def _cut_dense(data: Examples, as_published: bool) -> tuple[Ints, list[_Cut]]:
    ranks, items = data.ranks, make_items(data.rows, data.classes, data.weights)
    codes = np.empty((data.width, len(data)), np.int32)

    def of_block(cutter: Cutter, block: slice) -> list[_Cut]:
        found = cutter.dense(ranks, data.columns[block], codes[block])
        return [(block.start + position, below, above) for position, below, above in found]

    pieces = blocks(data.width, len(data), least=2e5)
    parts = parallel_map_with(lambda: Cutter(items, data.outputs, as_published), of_block, pieces)
    return codes, [cut for cuts in parts for cut in cuts]


def _cut_sparse(data: Examples, as_published: bool) -> tuple[SparseCodes, list[_Cut]]:
    cells = data.cells_by_value()
    of_zeros, shifts = np.empty(data.width, np.int32), np.empty(len(cells.rows))
    cutter = Cutter(make_items(data.rows, data.classes, data.weights), data.outputs, as_published)
    found = cutter.sparse(Condenser(cells, data.arities, data.classes, data.weights, data.outputs), of_zeros, shifts)
    return SparseCodes(of_zeros, cells.with_numbers(shifts)), found


def midpoint(below: float, above: float) -> float:
    """Never `above`, even where the two are neighbouring floats."""
    middle = below / 2 + above / 2
    return middle if below <= middle < above else below
