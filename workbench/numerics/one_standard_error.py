"""The one-standard-error rule: of the candidates that cross-validation cannot tell from the best, take the simplest.

Breiman, Friedman, Olshen and Stone (1984), Classification and regression trees.
"""

import numpy as np

from workbench.data.arrays import Floats


def standard_error(by_fold: Floats) -> float:
    """Of the mean of the folds' scores. Undefined scores are left out, and fewer than two give 0."""
    scores = by_fold[np.isfinite(by_fold)]
    return float(scores.std(ddof=1) / np.sqrt(len(scores))) if len(scores) > 1 else 0.0


def simplest_near_best(merits: Floats, by_fold: Floats) -> int:
    """The first candidate whose merit is within one standard error of the best one's.

    The candidates come simplest first. `merits[candidate]` is the score over all folds, higher being better, and
    `by_fold[candidate, fold]` gives its standard error. A merit that is NaN loses to every other.
    """
    merits = np.where(np.isnan(merits), -np.inf, merits)
    best = int(merits.argmax())
    rounding = 1e-12 * abs(merits[best])
    return int((merits >= merits[best] - standard_error(by_fold[best]) - rounding).argmax())
