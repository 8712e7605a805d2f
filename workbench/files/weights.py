"""In a frame, row weights are a column with a name of its own, so that they follow their rows."""

from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.runtime.errors import DataError, some_of
from workbench.runtime.notices import Note

WEIGHT_COLUMN = "(row weight)"


def take_weights(data: Dataset) -> Dataset:
    """The table with that column as its weights. It is never left to become a predictor or the class."""
    found = [name for name in data.names if WEIGHT_COLUMN in name]
    if not found:
        return data
    if found != [WEIGHT_COLUMN] or len(data.attributes) == 1:
        raise DataError(
            f"{data.name} has row weights in {some_of(map(repr, found))}. "
            f"Keep one such column beside the others, and call it {WEIGHT_COLUMN!r}."
        )
    column = data.names.index(WEIGHT_COLUMN)
    weights = data.values[column]
    if data.attributes[column].kind != "numeric" or not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError(f"In {data.name}, {WEIGHT_COLUMN!r} must hold a number from 0 up in every row.")
    rest = data.keep([each for each in range(len(data.attributes)) if each != column])
    note = Note("weights", f"Took the column {WEIGHT_COLUMN!r} as the weights of the rows.")
    return replace(rest, weights=weights * data.weights, notices=(*data.notices, note))
