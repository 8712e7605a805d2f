from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.data.arrays import Floats, ints
from workbench.data.examples import Examples
from workbench.numerics.discretise import Bins, discretise, midpoint
from workbench.runtime.errors import UsageError
from workbench.schemes.options import option
from workbench.steps.base import ColumnStep


@dataclass(frozen=True, kw_only=True)
class Discretise(ColumnStep):
    """Turn numbers into intervals: where the class changes, or of equal width or frequency.

    mdl keeps a cut only if it pays for its description, and needs a nominal class. A value equal to a cut falls in the
    lower interval, and gaps stay gaps.
    Fayyad and Irani (1993), Multi-interval discretization of continuous-valued attributes for classification learning.
    """

    method: Literal["mdl", "width", "frequency"] | None = option(
        None, "By default mdl, or width if bins is set or the class is numeric."
    )
    bins: int | None = option(None, "Intervals, for width and frequency; by default 10.", min=1, max=100_000)
    columns: tuple[str, ...] | None = option(None, "Only these columns, by name or position.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method == "mdl" and self.bins:
            raise UsageError("discretise: mdl finds its own number of bins. Set method=width or method=frequency.")

    def sees_class(self, data: Examples) -> bool:
        return self.method == "mdl" or (self.method is None and self.bins is None and not data.is_regression)

    def refuse(self, data: Examples) -> None:
        if self.method == "mdl" and data.is_regression:
            raise UsageError(
                f"discretise cannot take the numeric class {data.target.name!r} by mdl. "
                "Set method=width or method=frequency."
            )
        data.names_of(self.columns or ())

    def fit(self, train: Examples) -> Bins:
        is_chosen = np.ones(train.width, bool)
        if self.columns:
            names = train.names_of(self.columns)
            is_chosen = np.array([each.name in names for each in train.attributes], bool)
        numeric = np.flatnonzero(is_chosen & (train.arities == 0))
        cuts = dict(zip(numeric.tolist(), self._cuts(train.keep(numeric)), strict=True))
        return Bins(tuple(cuts.get(j, np.empty(0)) for j in range(train.width)), ints(np.flatnonzero(~is_chosen)))

    def _cuts(self, train: Examples) -> list[Floats]:
        if self.sees_class(train):
            return list(discretise(train, as_published=True).bins().cuts)
        found = []
        for values in train.matrix():
            known = ~np.isnan(values)
            levels, level_of = np.unique(values[known], return_inverse=True)
            if len(levels) < 2:
                found.append(np.empty(0))
            elif self.method == "frequency":
                weights = np.bincount(level_of, train.weights[known]).astype(float)
                found.append(_equal_frequency(levels, weights, self.bins or 10))
            else:
                found.append(_equal_width(levels[0], levels[-1], self.bins or 10))
        return found


def _equal_width(low: float, high: float, bins: int) -> Floats:
    half_width = (high / 2 - low / 2) / bins  # in halves, so that the range cannot overflow
    return np.unique(2 * (low / 2 + half_width * np.arange(1, bins)))


def _equal_frequency(levels: Floats, weights: Floats, bins: int) -> Floats:
    """From the left, each bin ends between the distinct values where it comes nearest to its share of what is left."""
    passed, cuts = np.append(0, np.cumsum(weights)), []
    start = 0
    for bins_left in range(bins, 1, -1):
        if start >= len(levels) - 1:
            break
        aim = passed[start] + (passed[-1] - passed[start]) / bins_left
        end = int(np.clip(np.searchsorted(passed, aim), start + 1, len(levels)))
        if end > start + 1 and (end == len(levels) or aim - passed[end - 1] < passed[end] - aim):
            end -= 1
        cuts.append(midpoint(levels[end - 1], levels[end]))
        start = end
    return np.array(cuts)
