"""Row weights: a row of weight 2 counts as two rows."""

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.dataset import Dataset
from workbench.runtime.errors import DataError
from workbench.runtime.notices import Note, Notice

_LEAST_MEAN = 0.25
_HEAVIEST = 1e15


def row_weights(data: Dataset, column: int | None, name: str) -> Floats:
    """The table's own weights, times those in a column."""
    if column is None:
        return data.weights
    attribute, weights = data.attributes[column], data.values[column]
    if attribute.kind != "numeric":
        raise DataError(f"{attribute.name!r} cannot give row weights: it is {attribute.kind}, not numeric.")
    is_valid = np.isfinite(weights) & (weights >= 0)
    if not is_valid.all():
        raise DataError(
            f"{name}, row {is_valid.argmin() + 1}: the weight in {attribute.name!r} must be a number from 0 up."
        )
    return np.asarray(data.weights * weights)


def scaled_to_rows(weights: Floats, name: str) -> tuple[Floats, list[Notice]]:
    """Weights that are shares of a whole would make every table look too small to learn from, so they are rescaled."""
    positive = weights[weights > 0]
    if positive.max(initial=0) > _HEAVIEST:
        raise DataError(f"A row weight in {name} is above 1e15. A weight of 1 is one row: scale them down.")
    if not len(positive) or (mean := positive.mean()) >= _LEAST_MEAN:
        return weights, []
    message = f"The row weights average {mean:.3g}, so they were scaled to average 1: a weight of 1 is one row."
    return weights / mean, [Note("weights-rescaled", message)]
