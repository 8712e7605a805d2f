from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.data.arrays import Floats, Ints, Mask, by_row, magnitude
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.numerics.distances import space
from workbench.numerics.eigenvectors import principal_axes
from workbench.numerics.encoding import Encoding
from workbench.runtime.errors import counted
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import Accepts, option

_MOST_TERMS = 60
_ALWAYS_SOUND = 25  # the leverage of a query five deviations out, as at the edge of a small neighbourhood


@dataclass(frozen=True, kw_only=True)
class Loess(Classifier):
    """Local regression: a line or a parabola through the rows near each query.

    A row at distance d, on standardised attributes, weighs (1 − (d/r)³)³, where r reaches the span's share of the
    rows. Where a neighbourhood is too small for a term per column, the columns' leading components stand in.
    Slopes are shrunk only for a query so far from its neighbours that the fit would be noise.
    Cleveland and Devlin (1988), Locally weighted regression.
    """

    accepts: ClassVar[Accepts] = Accepts(nominal_class=False, numeric_class=True)

    span: float = option(0.75, "Share of the rows in each neighbourhood.", above=0, max=1)
    degree: int = option(1, "Of the local polynomial.", min=1, max=2)

    def fit(self, data: Examples) -> "LoessModel":
        encoding, z = Encoding.fit(data, "standard")
        terms = max(self.degree, min(_MOST_TERMS, int(self.span * len(data) / 2)))
        most = terms
        if self.degree == 2:  # n axes give n(n + 3)/2 terms
            most = max(1, int((np.sqrt(9 + 8 * terms) - 3) / 2))
        axes = np.eye(len(z)) if len(z) <= most else principal_axes(z, data.weights)[1][:most]
        return LoessModel(encoding, axes, np.ascontiguousarray(z.T), data.y, data.weights, self.span, self.degree)


@frozen
class LoessModel(Model):
    encoding: Encoding
    axes: Floats
    points: Floats
    y: Floats
    weights: Floats
    span: float
    degree: int

    def predict(self, data: Examples) -> Floats:
        count, width = self.points.shape
        rows = space(self.points, np.zeros(width, np.int32), np.ones(width), squared=True)
        unit = float(magnitude(self.y))
        columns = np.column_stack([np.ones(count), self._terms(self.points), self.y / unit])
        first, second = np.triu_indices(columns.shape[1])
        require_memory(8 * count * len(first), "LOESS on so many rows", "Select fewer attributes, or choose knn.")
        products = np.ascontiguousarray((columns[:, first] * columns[:, second]).T)

        def of_block(block: slice) -> Floats:
            queries = np.ascontiguousarray(self.encoding.apply(data.take(block)).T)
            moments = np.empty((len(queries), columns.shape[1], columns.shape[1]))
            moments[:, first, second] = moments[:, second, first] = by_row(
                self._tricube(rows.distances(queries)), products
            )
            return _fitted_at(self._terms(queries), moments / moments[:, :1, :1], moments[:, 0, 0])

        fitted = np.concatenate(
            [np.empty(0), *parallel_map(of_block, blocks(len(data), count + len(first), 1e5, max(2e5, 8 * count)))]
        )
        limit = np.finfo(float).max / max(unit, 1)
        return np.asarray(np.clip(fitted, -limit, limit)[:, None] * unit)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        text = (
            f"Polynomials of degree {self.degree} through the nearest {self.span:.0%} of "
            f"{counted(len(self.y), 'stored row')}."
        )
        return [Listing("LOESS", (), [(text,)])]

    def verify(self, arities: Ints, outputs: int) -> None:
        width = self.encoding.verify(arities)
        require(outputs == 1, self.y.size, self.y.shape == self.weights.shape == (self.y.size,), 0 < self.span <= 1)
        require(
            self.points.shape == (len(self.y), width), self.axes.shape[1:] == (width,), len(self.axes) <= _MOST_TERMS
        )

    def uses(self, width: int) -> Mask:
        return self.encoding.uses(width)

    def _terms(self, points: Floats) -> Floats:
        linear = by_row(points, self.axes)
        first, second = np.triu_indices(len(self.axes) if self.degree == 2 else 0)
        return np.hstack([linear, linear[:, first] * linear[:, second]])

    def _tricube(self, squares: Floats) -> Floats:
        """The weight of each row for each query, from their squared distances."""
        if self.weights.min() == self.weights.max():
            last = max(int(self.span * len(self.y) + 1e-9), min(len(self.y), 2)) - 1
            reach = np.partition(squares, last, axis=1)[:, last]
        else:
            order = np.argsort(squares, axis=1)
            short = np.cumsum(self.weights[order], axis=1)[:, :-1] < self.span * self.weights.sum() - 1 + 1e-9
            reach = np.take_along_axis(squares, order, axis=1)[np.arange(len(order)), short.sum(axis=1)]
        # Slightly wider, so that a neighbourhood whose rows all lie on its rim still has weight.
        reach = reach[:, None] * (1 + 1e-9) + 1e-200
        share = np.minimum(squares, reach) / reach
        share = 1 - share * np.sqrt(share)
        return np.asarray(share * share * share * self.weights)


def _fitted_at(terms: Floats, moments: Floats, rows: Floats) -> Floats:
    """Weighted least squares for each query, from the mean products of (1, terms, y) over about so many `rows`.

    A query can lie where its neighbours say little about a slope, as with a rare label. Its ridge is raised until its
    leverage shows that the fit there is no noisier than a single row.
    """
    means = moments[:, 0, 1:]
    covariances = moments[:, 1:, 1:] - means[:, :, None] * means[:, None, :]
    sides = np.stack([covariances[:, :-1, -1], terms - means[:, :-1]], axis=2)
    ridges = np.eye(terms.shape[1]) * (1 + moments[:, 1:-1, 1:-1].diagonal(axis1=1, axis2=2))[:, None]
    fitted, unsettled = means[:, -1].copy(), np.arange(len(terms))
    for strength in (1e-11, 1e-4, 1e-3, 1e-2, 0.1, 1, 10, 100):
        solved = np.linalg.solve(covariances[unsettled, :-1, :-1] + strength * ridges[unsettled], sides[unsettled])
        rises, leverages = (sides[unsettled, :, 1:] * solved).sum(axis=1).T
        is_sound = leverages <= np.maximum(rows[unsettled], _ALWAYS_SOUND)
        fitted[unsettled[is_sound]] += rises[is_sound]
        unsettled = unsettled[~is_sound]
    return fitted
