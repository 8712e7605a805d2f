"""Mixed predictors with gaps as a complete numeric matrix, for the schemes that need one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, magnitude, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.sparse import SparseColumns, starts_of
from workbench.data.stored import Stored, require
from workbench.data.stores import Store, extremes, suits_sparse
from workbench.numerics.design import FARTHEST, Design, SparseDesign, moments
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen

Scaling = Literal["standard", "range", "common"]


AnyStore = TypeVar("AnyStore", bound=Store)


def typical_values(x: Store, arities: Ints, weights: Floats) -> Floats:
    """The mean of each numeric row of `x[predictor, row]` and the mode of each nominal one; 0 where none is known."""
    if isinstance(x, SparseColumns):
        return _typical_cells(x, arities, weights)
    typical = np.zeros(len(x))
    numeric = np.flatnonzero(arities == 0)
    values = x if len(numeric) == len(x) else x[numeric]
    known = ~np.isnan(values)
    share = weights / weights.sum()
    if known.all():
        means = values @ share
    else:
        known_share = np.maximum(known @ share, 1e-300)
        means = np.where(known, values, 0) @ share / known_share
    # Clipping makes the mean of a constant exactly that constant.
    typical[numeric] = np.nan_to_num(np.clip(means, np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)))
    for j in np.flatnonzero(arities):
        known = ~np.isnan(x[j])
        typical[j] = np.bincount(x[j, known].astype(np.intp), weights[known], 1).argmax()
    return typical


def _typical_cells(x: SparseColumns, arities: Ints, weights: Floats) -> Floats:
    share, is_gap = (weights / weights.sum())[x.rows], np.isnan(x.numbers)
    sums = x.reduced(np.add, np.where(is_gap, 0, x.numbers) * share, 0)
    typical = np.nan_to_num(np.clip(ratio(sums, 1 - x.reduced(np.add, is_gap * share, 0), 0), *x.extremes()))
    if len(nominal := np.flatnonzero(arities)):
        starts, by_label = _label_weights(x.pick(nominal), arities[nominal], weights)
        is_mode = by_label == np.repeat(np.maximum.reduceat(by_label, starts[:-1]), arities[nominal])
        modes = np.flatnonzero(is_mode)
        typical[nominal] = modes[np.searchsorted(modes, starts[:-1])] - starts[:-1]
    return typical


def _label_weights(x: SparseColumns, arities: Ints, weights: Floats) -> tuple[np.ndarray, Floats]:
    """Of nominal columns: where each one's labels start, and the weight of every label."""
    starts, own, is_known = starts_of(arities), weights[x.rows], ~np.isnan(x.numbers)
    places = x.each_cell(starts[:-1])[is_known] + x.numbers[is_known].astype(np.intp)
    by_label = np.bincount(places, own[is_known], starts[-1]).astype(float)
    by_label[starts[:-1]] = np.where(x.sizes < x.length, weights.sum() - x.reduced(np.add, own, 0), 0)
    return starts, by_label


def imputed(x: AnyStore, typical: Floats) -> AnyStore:
    """Fills a dense `x` in place."""
    if isinstance(x, SparseColumns):
        is_gap = np.isnan(x.numbers)
        return x.with_numbers(np.where(is_gap, x.each_cell(typical), x.numbers)) if is_gap.any() else x  # type: ignore[return-value]
    np.copyto(x, typical[:, None], where=np.isnan(x))
    return x


@frozen
class Encoding(Stored):
    """Gaps take the training mean or mode. A nominal predictor gives one 0/1 column if it has two labels, else one for
    each label. Columns that are constant in training are dropped; the rest are shifted and scaled.
    """

    typical: Floats
    sources: Ints
    """The predictor that each column comes from."""
    labels: Ints
    """The label that each column indicates; -1 for a number."""
    centres: Floats
    scales: Floats
    is_sparse: bool = False

    @staticmethod
    def fit(data: Examples, scaling: Scaling) -> tuple["Encoding", Floats]:
        """The encoding, and the training rows encoded as `[column, row]`.

        `standard` gives mean 0 and deviation 1, `range` 0 to 1, and `common` mean 0 with one unit for all columns.
        """
        encoding, x = Encoding._unscaled(data.matrix(), data)
        z = encoding._indicators(x)
        low, high = z.min(axis=1), z.max(axis=1)
        unit = _units(low, high, scaling)
        z /= unit[:, None]
        centres = low / unit if scaling == "range" else z @ (data.weights / data.weights.sum())
        z -= centres[:, None]
        scales = _spreads(
            high / unit - low / unit, lambda: np.einsum("jr,jr,r->j", z, z, data.weights), data.weights, scaling
        )
        z /= scales[:, None]
        return encoding._with_scaling(centres, scales, unit), z

    @staticmethod
    def fit_design(data: Examples, scaling: Scaling) -> tuple["Encoding", Design]:
        """As `fit`, but a large matrix that is mostly empty, as words or many labels make it, stays sparse."""
        if not _is_mostly_empty(data):
            return Encoding.fit(data, scaling)
        encoding, x = Encoding._unscaled(data.cells(), data)
        cells, lacking = encoding._indicator_cells(x, data.arities), encoding.labels == 0
        low, high = (each + lacking for each in cells.extremes())
        unit = _units(low, high, scaling)
        means, squares = moments(cells.with_numbers(cells.numbers / cells.each_cell(unit)), data.weights)
        centres = low / unit if scaling == "range" else means + lacking / unit
        scales = _spreads(high / unit - low / unit, lambda: squares, data.weights, scaling)
        encoding = replace(encoding._with_scaling(centres, scales, unit), is_sparse=True)
        return encoding, SparseDesign.of(cells, encoding.centres - lacking, encoding.scales)

    @staticmethod
    def _unscaled(x: AnyStore, data: Examples) -> tuple["Encoding", AnyStore]:
        """With `x` imputed."""
        typical = typical_values(x, data.arities, data.weights)
        x = imputed(x, typical)
        return Encoding(typical, *_encoded_columns(x, data.arities), np.zeros(0), np.zeros(0)), x

    def apply(self, data: Examples) -> Floats:
        z = self._indicators(imputed(data.matrix(), self.typical))
        with np.errstate(over="ignore"):
            z -= self.centres[:, None]
            z /= self.scales[:, None]
        return np.clip(z, -FARTHEST, FARTHEST, out=z)

    def design(self, data: Examples) -> Design:
        """As `apply`, but sparse if the training rows were."""
        if not self.is_sparse:
            return self.apply(data)
        cells = self._indicator_cells(imputed(data.cells(), self.typical), data.arities)
        return SparseDesign.of(cells, self.centres - (self.labels == 0), self.scales)

    def names(self, attributes: Sequence[Attribute]) -> list[str]:
        return [
            attributes[j].name if label < 0 else f"{attributes[j].name}={attributes[j].labels[label]}"
            for j, label in zip(self.sources.tolist(), self.labels.tolist(), strict=True)
        ]

    def lengths(self, slopes: Floats) -> Floats:
        """For each predictor, the Euclidean length of its part of `slopes[function, column]`."""
        return np.sqrt(np.bincount(self.sources, (slopes**2).sum(axis=0), len(self.typical)))

    def uses(self, width: int) -> Mask:
        return np.isin(np.arange(width), self.sources)

    def verify(self, arities: Ints) -> int:
        """Returns the number of columns."""
        require(self.typical.shape == arities.shape, self.sources.ndim == 1)
        require(*(each.shape == self.sources.shape for each in (self.labels, self.centres, self.scales)))
        require((self.sources >= 0).all(), (self.sources < len(arities)).all(), (self.scales > 0).all())
        require((self.labels >= -1).all(), (self.labels < arities[self.sources]).all())
        require((self.labels[arities[self.sources] > 0] >= 0).all(), (self.typical[arities > 0] >= 0).all())
        require((self.typical[arities > 0] < arities[arities > 0]).all())
        return len(self.sources)

    def _indicators(self, x: Floats) -> Floats:
        size = 8 * len(self.sources) * x.shape[1]
        require_memory(size, f"Encoding as {len(self.sources):,} numeric columns", "Leave out those with many labels.")
        if len(self.sources) == len(x) and (self.labels < 0).all():
            return x
        z = x[self.sources]
        nominal = self.labels >= 0
        z[nominal] = z[nominal] == self.labels[nominal, None]
        return z

    def _indicator_cells(self, x: SparseColumns, arities: Ints) -> SparseColumns:
        """The indicator of a first label, whose rows have no cells, is given less 1."""
        is_shared = arities[self.sources] > 2
        if not is_shared.any():
            return x.pick(self.sources)
        predictors, owners = np.unique(self.sources[is_shared], return_inverse=True)
        cells, starts = x.pick(predictors), starts_of(arities[predictors])
        column_of = np.full(starts[-1], -1)  # for each label of each of those predictors
        column_of[starts[owners] + self.labels[is_shared]] = np.arange(len(owners))
        firsts = cells.each_cell(starts[:-1])
        columns = column_of[np.append(firsts + cells.numbers.astype(np.intp), firsts)]
        rows, numbers, kept = np.tile(cells.rows, 2), np.repeat([1.0, -1.0], len(firsts)), columns >= 0
        indicators = SparseColumns.of_cells(columns[kept], rows[kept], numbers[kept], (len(owners), x.length))
        return SparseColumns.stacked([x, indicators]).pick(
            np.where(is_shared, len(x) + np.cumsum(is_shared) - 1, self.sources)
        )

    def _with_scaling(self, centres: Floats, scales: Floats, unit: Floats) -> "Encoding":
        with np.errstate(over="ignore"):
            return replace(self, centres=centres * unit, scales=np.minimum(scales * unit, 1e308))


def _is_mostly_empty(data: Examples) -> bool:
    """Judged on a few rows, so that it costs little, and by the values, so that the store does not matter."""
    shape = int(np.where(data.arities > 2, data.arities, 1).sum()), len(data)
    if not suits_sparse(shape, 0):
        return False
    few = data.take(slice(0, None, len(data) // 50 + 1))
    return suits_sparse(shape, len(few.cells().rows) / len(few) * len(data))


def _encoded_columns(x: Store, arities: Ints) -> tuple[Ints, Ints]:
    """The `sources` and `labels` for predictors without gaps."""
    low, high = extremes(x)
    single, several = (np.flatnonzero((low < high) & each) for each in (arities <= 2, arities > 2))
    cells = x.pick(several) if isinstance(x, SparseColumns) else SparseColumns.of(x[several])
    starts, by_label = _label_weights(cells, arities[several], np.ones(cells.length))
    present = np.flatnonzero(by_label)
    owners = np.searchsorted(starts, present, side="right") - 1
    sources = np.append(single, several[owners])
    labels = np.append(np.where(arities[single], 1, -1), present - starts[owners])
    order = np.argsort(sources, kind="stable")
    return ints(sources[order]), ints(labels[order])


def _units(low: Floats, high: Floats, scaling: Scaling) -> Floats:
    """What to divide each column by first, so that its squares stay in range."""
    unit = magnitude(np.stack([low, high], axis=1))
    return np.full_like(unit, unit.max(initial=0)) if scaling == "common" else unit


def _spreads(spans: Floats, squares: Callable[[], Floats], weights: Floats, scaling: Scaling) -> Floats:
    if scaling == "standard":
        return np.sqrt(squares() / degrees_of_freedom(weights))
    return spans if scaling == "range" else np.ones(len(spans))


def degrees_of_freedom(weights: Floats) -> float:
    """n − 1, a row of weight 2 counting as two."""
    total = float(weights.sum())
    return total - 1 if total >= 2 else total / 2
