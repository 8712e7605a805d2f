"""Whether one scheme really beats another: on the same folds, or over several data sets."""

import math

import numpy as np

from workbench.data.arrays import Floats, magnitude
from workbench.runtime.records import record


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


@record
class Friedman:
    """Whether schemes' ranks over several data sets differ by more than chance (Demšar 2006)."""

    statistic: float
    """Chi-squared, corrected for ties."""
    p: float
    critical_difference: float
    """Nemenyi's: two mean ranks differ significantly if they lie further apart."""
    data_sets: int


def friedman_test(places: Floats, alpha: float) -> Friedman:
    """From `ranks`, as `[data set, scheme]`."""
    from scipy.special import chdtrc

    data_sets, schemes = places.shape
    centred = places - (schemes + 1) / 2
    between, total = (centred.sum(axis=0) ** 2).sum(), (centred**2).sum()
    statistic = float((schemes - 1) * between / total) if total else 0.0
    difference = _range_quantile(schemes, 1 - alpha) * math.sqrt(schemes * (schemes + 1) / (12 * data_sets))
    return Friedman(statistic, float(chdtrc(schemes - 1, statistic)), difference, data_sets)


def _range_quantile(count: int, share: float) -> float:
    """Of the range of so many standard normal values. scipy.stats has it, but takes most of a second to load."""
    from scipy.special import ndtr

    largest, step = np.linspace(-8, 8, 321, retstep=True)
    density = np.exp(-(largest**2) / 2) / math.sqrt(2 * math.pi)
    low, high = 0.0, 16.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        within = count * step * density @ (ndtr(largest) - ndtr(largest - middle)) ** (count - 1)
        low, high = (middle, high) if within < share else (low, middle)
    return low
