import numpy as np

from workbench.data.arrays import Floats


def softmax(scores: Floats) -> Floats:
    """Probabilities in proportion to exp(`scores[row, class]`)."""
    scores = np.ascontiguousarray(scores)  # so that a row is summed in one order, however many rows there are
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
