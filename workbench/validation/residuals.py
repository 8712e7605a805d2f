"""How far predictions lie from the truth. `shares` are the rows' weights, and sum to 1."""

from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints, magnitude, ratio


class MeanErrors(NamedTuple):
    mae: float
    rmse: float


def errors_of_numbers(predicted: Floats, actual: Floats, shares: Floats) -> MeanErrors:
    halves = np.abs(predicted / 2 - actual / 2)  # a whole difference could overflow
    unit = float(magnitude(halves))
    return MeanErrors(2 * float(halves @ shares), 2 * unit * float(np.sqrt((halves / unit) ** 2 @ shares)))


def errors_of_probabilities(predicted: Floats, classes: Ints, shares: Floats) -> MeanErrors:
    """Of `predicted[row, class]` against 1 for the row's class and 0 for the others, averaged over the classes."""
    rows, labels = predicted.shape
    of_own_class = predicted[np.arange(rows), classes]
    shortfall = 1 - of_own_class  # which is also the sum of the other classes' errors
    other_squares = np.maximum(np.einsum("rc,rc->r", predicted, predicted) - of_own_class**2, 0)
    squares = other_squares + shortfall**2
    return MeanErrors(float(2 * shortfall @ shares / labels), float(np.sqrt(squares @ shares / labels)))


def correlation(predicted: Floats, actual: Floats, weights: Floats) -> float:
    """Pearson's, or 0 if either side is constant."""
    pair, total = np.stack([actual, predicted]), weights.sum()
    if (pair.min(axis=1) == pair.max(axis=1)).any():
        return 0.0
    pair /= magnitude(pair)[:, None]
    pair -= (pair @ weights / total)[:, None]
    covariances = pair * (weights / total) @ pair.T
    return float(np.clip(ratio(covariances[0, 1], np.sqrt(covariances[0, 0] * covariances[1, 1]), 0), -1, 1))
