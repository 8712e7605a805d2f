"""Steps that put every number on one scale. Dates become plain numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, magnitude, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import require
from workbench.numerics.encoding import typical_values
from workbench.numerics.transforms import Transform
from workbench.runtime.records import frozen
from workbench.schemes.options import option
from workbench.steps.base import ColumnStep

_FARTHEST = 1e100  # a new row can lie any distance from the training rows


@dataclass(frozen=True, kw_only=True)
class Normalise(ColumnStep):
    """Scale each number so that its training range runs from 0 to 1.

    A constant becomes 0, and new rows can fall outside the range.
    """

    scale: float = option(1, "The length of the new range.", above=0)
    start: float = option(0, "Its lower end.")

    def sees_class(self, data: Examples) -> bool:
        return False

    def fit(self, train: Examples) -> "Rescaled":
        x, units = _in_units(train)
        low, high = (np.nan_to_num(end.reduce(x, axis=1)) for end in (np.fmin, np.fmax))
        varies = high > low
        scales, starts = np.where(varies, self.scale, 0.0), np.where(varies, self.start, 0.0)
        return Rescaled(train.width, units, low, np.where(varies, high - low, 1), scales, starts)


class Standardise(ColumnStep):
    """Give each number a training mean of 0 and a standard deviation of 1.

    The deviation divides by n − 1. A constant is only centred.
    """

    def sees_class(self, data: Examples) -> bool:
        return False

    def fit(self, train: Examples) -> "Rescaled":
        x, units = _in_units(train)
        means = typical_values(x, np.zeros(len(x), np.int32), train.weights)
        squares = np.nan_to_num(x - means[:, None]) ** 2 @ train.weights
        deviations = np.sqrt(ratio(squares, np.maximum(~np.isnan(x) @ train.weights - 1, 0), 0))
        varies = deviations > 0
        scales = np.where(varies, 1, units)
        return Rescaled(train.width, units, means, np.where(varies, deviations, 1), scales, np.zeros(len(x)))


def _in_units(train: Examples) -> tuple[Floats, Floats]:
    """The numeric predictors in units that keep their ranges and squares finite, and those units."""
    x = train.keep(np.flatnonzero(train.arities == 0)).matrix()
    units = magnitude(x)
    x /= units[:, None]
    return x, units


@frozen
class Rescaled(Transform):
    """(x / unit − centre) / spread × scale + start, with one of each for every numeric predictor."""

    predictors: int
    units: Floats
    centres: Floats
    spreads: Floats
    scales: Floats
    starts: Floats

    @property
    def width(self) -> int:
        return self.predictors

    def apply(self, data: Examples) -> Examples:
        x, numeric = data.matrix(), data.arities == 0
        with np.errstate(over="ignore"):
            scaled = np.clip((x[numeric].T / self.units - self.centres) / self.spreads, -_FARTHEST, _FARTHEST)
            x[numeric] = np.clip(scaled * self.scales + self.starts, -_FARTHEST, _FARTHEST).T
        return data.with_predictors(self.attributes(data.attributes), x)

    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        return tuple(Attribute(each.name, weight=each.weight) if each.kind == "date" else each for each in inputs)

    def verify(self, arities: Ints) -> Ints:
        arrays = (self.units, self.centres, self.spreads, self.scales, self.starts)
        require(self.width == len(arities), *(each.shape == ((arities == 0).sum(),) for each in arrays))
        require((self.units > 0).all(), (self.spreads > 0).all())
        return arities

    def uses(self, width: int, outputs: Mask) -> Mask:
        return outputs
