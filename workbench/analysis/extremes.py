"""Single cells that lie far outside their columns."""

import numpy as np

from workbench.data.arrays import Floats, Mask, count_distinct, magnitude
from workbench.data.examples import Examples
from workbench.data.texts import plain_values
from workbench.runtime import threads
from workbench.runtime.records import record

_MOST_EXTREMES = 5
_FEWEST_MEASURED = 5  # different values, beside which one more can be a code
_LEAST_DISTANCE = 5  # robust standard deviations
_NORMAL_90TH = 1.645  # standard deviations from its mean, within which 90% of a normal curve lies


@record
class ExtremeValue:
    row: int
    name: str
    value: str | float | None
    median: str | float | None
    distance: float
    """From the median, in robust standard deviations."""


def extreme_values(data: Examples) -> list[ExtremeValue]:
    """The scale is the 90th percentile of the non-zero distances, so that a column of mostly zeros has one too."""

    def of_column(column: int) -> list[ExtremeValue]:
        attribute, values = data.source.attributes[column], data.source.values[column]
        rows = np.flatnonzero(~np.isnan(values))
        if attribute.has_labels or not len(rows):
            return []
        middle = (len(rows) - 1) // 2
        median, unit = np.partition(values[rows], middle)[middle], magnitude(values)
        gaps = np.abs(values[rows] / unit - median / unit)
        if not len(apart := gaps[(gaps > 0) & ~_are_codes(values[rows] / unit)]):
            return []
        place = int(0.9 * (len(apart) - 1))
        with np.errstate(over="ignore"):
            distances = np.minimum(_NORMAL_90TH * gaps / np.partition(apart, place)[place], 1e300)
        far = np.flatnonzero(distances > _LEAST_DISTANCE)
        far = far[np.argsort(-distances[far], kind="stable")[:_MOST_EXTREMES]]
        typical, *cells = plain_values(attribute, np.append(median, values[rows[far]]))
        return [
            ExtremeValue(int(rows[i]) + 1, attribute.name, cell, typical, float(distances[i]))
            for i, cell in zip(far, cells, strict=True)
        ]

    found = [cell for cells in threads.parallel_map(of_column, data.columns.tolist()) for cell in cells]
    return sorted(found, key=lambda cell: -cell.distance)[:_MOST_EXTREMES]


def _are_codes(values: Floats) -> Mask:
    """The least or the greatest value, if it lies far from all others, as -999 does. Many such would set the scale."""
    low, high = values.min(), values.max()
    inner = values[(values > low) & (values < high)]
    if not len(inner):
        return np.zeros(len(values), bool)
    span = inner.max() - inner.min()
    are_codes: Mask = (values < inner.min() - 2 * span) | (values > inner.max() + 2 * span)
    if are_codes.any() and count_distinct(values[~are_codes]) < _FEWEST_MEASURED:
        are_codes[:] = False
    return are_codes
