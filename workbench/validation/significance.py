"""Whether one scheme really beats another on the same folds."""

import numpy as np

from workbench.data.arrays import Floats, magnitude


def spread(scores: Floats) -> tuple[float, float]:
    """The mean and the sample standard deviation of the scores that are defined."""
    scores = scores[~np.isnan(scores)]
    unit = float(magnitude(scores))
    mean = float(np.mean(scores / unit)) * unit if len(scores) else np.nan
    return mean, float(np.std(scores / unit, ddof=1)) * unit if len(scores) > 1 else np.nan


def corrected_t_test(differences: Floats, test_to_train: float) -> float:
    """The two-sided p of Nadeau and Bengio's (2003) test, which allows for training sets that overlap."""
    from scipy.special import stdtr

    count = int(np.count_nonzero(~np.isnan(differences)))
    if count < 2:
        return np.nan
    mean, deviation = spread(differences)
    if deviation == 0:
        return float(mean == 0)
    return float(2 * stdtr(count - 1, -abs(mean) / deviation / np.sqrt(1 / count + test_to_train)))


def holm(p: Floats) -> Floats:
    """Each p raised so that the chance of any false finding among them stays below the level (Holm 1979)."""
    order = np.argsort(p, kind="stable")[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def ranks(scores: Floats) -> Floats:
    """1 for the highest; ties share their ranks."""
    gaps = scores[None, :] - scores[:, None]
    tied = np.abs(gaps) <= 1e-12 * np.abs(scores)
    return np.asarray(((gaps > 0) & ~tied).sum(axis=1) + (tied.sum(axis=1) + 1) / 2)
