from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, by_row
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.evaluators.base import Evaluator
from workbench.numerics.design import linear_scores
from workbench.numerics.eigenvectors import principal_axes
from workbench.numerics.encoding import Encoding
from workbench.numerics.transforms import Transform
from workbench.runtime.arguments import argument
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Ranking, Selected


@dataclass(frozen=True, kw_only=True)
class PrincipalComponents(Evaluator):
    """Replace the attributes by the few directions that hold most of their variance.

    Gaps take the mean or mode, and labels become 0/1 columns; the class is never used. --top keeps that many
    components, and as in WEKA --threshold keeps those that leave more than that share of the variance to the rest.
    Jolliffe (2002), Principal Component Analysis.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)
    makes_attributes: ClassVar[bool] = True

    variance: float = option(0.95, "Share of the variance to keep.", above=0, max=1)
    matrix: Literal["correlation", "covariance"] = option(
        "correlation", "covariance leaves the attributes in their own units."
    )
    original: bool = option(False, "Transform back to the original space, without the weakest components.")

    def fit(self, data: Examples) -> Ranking:
        encoding, z = Encoding.fit_design(data, "standard" if self.matrix == "correlation" else "common")
        unit = float(encoding.scales[0]) if self.matrix == "covariance" and len(z) else 1.0

        def projection(count: int | None) -> Projection:
            variances, axes, total = principal_axes(z, data.weights, count)
            return Projection(encoding, axes, variances, variances / total, unit, self.variance, self.original)

        return _OnDemand(projection) if encoding.is_sparse else projection(None)


class _OnDemand(Ranking):
    """Of words or many labels, only as many components are worked out as are asked for."""

    def __init__(self, projection: Callable[[int | None], "Projection"]) -> None:
        self.projection = projection

    def select(self, top: int | None, threshold: float | None) -> Selected:
        return self.projection(top).select(top, threshold)


@frozen
class Projection(Transform, Ranking):
    encoding: Encoding
    axes: Floats
    variances: Floats
    """In squares of `unit`."""
    shares: Floats
    unit: float
    wanted: float
    original: bool

    @property
    def eigenvalues(self) -> list[float]:
        return [variance * self.unit * self.unit for variance in self.variances.tolist()]

    @property
    def width(self) -> int:
        return int(self.axes.shape[1 if self.original else 0])

    def select(self, top: int | None, threshold: float | None) -> Selected:
        count = top or int(np.searchsorted(np.cumsum(self.shares), self.wanted - 1e-12)) + 1
        if threshold is not None:
            count = int((1 - np.cumsum(self.shares[:count]) > threshold).sum())
        leading = replace(self, axes=self.axes[:count], variances=self.variances[:count], shares=self.shares[:count])
        return Selected(leading)

    def apply(self, data: Examples) -> Examples:
        require_memory(8 * len(data) * self.width, f"{self.width:,} components", f"Keep fewer, with {argument('top')}.")
        values, scales = linear_scores(self.encoding.design(data), self.axes), np.array(self.unit)
        if self.original:
            values, scales = by_row(values, self.axes.T), self.encoding.scales
        with np.errstate(over="ignore"):
            values = np.nan_to_num(values * scales + (self.encoding.centres if self.original else 0))
        return data.with_predictors(self.attributes(data.attributes), values.T)

    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        names = self.encoding.names(inputs) if self.original else [f"pc{i + 1}" for i in range(len(self.axes))]
        return tuple(map(Attribute, names))

    def describe(self, inputs: Sequence[Attribute]) -> list[Listing]:
        header = ("attribute", *(f"pc{i + 1}" for i in range(len(self.axes))))
        rows = [(name, *row) for name, row in zip(self.encoding.names(inputs), self.axes.T.tolist(), strict=True)]
        return [Listing("Loadings", header, rows)]

    def verify(self, arities: Ints) -> Ints:
        require(self.axes.shape[1:] == (self.encoding.verify(arities),))
        require(self.variances.shape == self.shares.shape == self.axes.shape[:1])
        return np.zeros(self.width, np.int32)

    def uses(self, width: int, outputs: Mask) -> Mask:
        return self.encoding.uses(width) & outputs.any()
