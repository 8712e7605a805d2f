"""How sure a score is: 95% intervals for the true score of the model fitted on all rows.

A score's variance is the sum of the squared influences of its independent units: rows, groups or stretches of time.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints, count_distinct, ints, magnitude
from workbench.validation.evaluation import Evaluation
from workbench.validation.metrics import Metric

# The folds train on each other's test rows, so their errors are correlated (Bates, Hastie and Tibshirani 2024), and
# the final model is none of theirs. This factor on the variance brings the coverage back in simulations.
_VARIANCE_INFLATION = 1.8
_STRETCHES = 10
_JACKKNIFE_BLOCKS = 30
_BAND_DRAWS = 100
_LARGEST_EXPONENT = 50  # keeps the upper end of a loss finite
_NO_ERROR = 1e-12
_SIGNED = ("kappa", "mcc", "correlation")


class Interval(NamedTuple):
    low: float
    high: float


def intervals_of(found: Evaluation, asked: Metric | None = None) -> dict[str, Interval]:
    """Of the main metric, any that was asked for, and the AUC."""
    metrics = [Metric.parse(None, found.target), asked, Metric("auc") if found.target.has_labels else None]
    return {str(metric): interval(found, metric) for metric in dict.fromkeys(metrics) if metric}


def interval(found: Evaluation, metric: Metric) -> Interval:
    """NaN where the score is undefined, or rests on a single unit."""
    score, found = metric.of(found), _first_repeat(found)
    influences = _influences(found, metric)
    if not math.isfinite(score) or len(influences) < 2 or not np.isfinite(influences).all():
        return Interval(math.nan, math.nan)
    error, critical = _standard_error(influences), _critical_value(found, len(influences))
    if metric.sign < 0:  # a loss is skewed and never below 0, so the interval is that of its logarithm
        factor = math.exp(min(critical * error / score, _LARGEST_EXPONENT)) if score > 0 else 1
        return Interval(score / factor, score * factor)
    if metric.name in _SIGNED:  # from -1 to 1, so it is mapped to a share and back
        low, high = _wilson((score + 1) / 2, error / 2, critical, _units_of(found).max() + 1)
        return Interval(2 * low - 1, 2 * high - 1)
    trials = _independent_rows(found, metric)
    units = trials * (_units_of(found).max() + 1) / len(found.actual)
    if error <= _NO_ERROR:  # nothing shows how alike a unit's rows are, so each unit counts once
        return _wilson(score, error, critical, units)
    low, high = _wilson(score, error, critical, trials)
    if found.times is None:  # a few mistakes cannot make it surer than none would: the next group may be all wrong
        low = min(low, _wilson(1, 0, critical, units).low)
    return Interval(low, high)


def gain_interval(ours: Evaluation, theirs: Evaluation, metric: Metric) -> Interval:
    """Of how much better `ours` is, on the same rows."""
    gain = metric.sign * (metric.of(ours) - metric.of(theirs))
    influences = _influences(_first_repeat(ours), metric) - _influences(_first_repeat(theirs), metric)
    if len(influences) < 2:
        return Interval(math.nan, math.nan)
    margin = _critical_value(ours, len(influences)) * _standard_error(influences)
    return Interval(gain - margin, gain + margin)


def roc_band(found: Evaluation, label: int) -> tuple[Floats, Floats, Floats]:
    """False positive rates, and at each the low and the high end of an interval for the true positive rate.

    The errors come from drawing the units again with replacement, which keeps a group's rows together.
    """
    rates, first = np.linspace(0, 1, 201), _first_repeat(found)
    true, false = found.curve(label)
    heights = _heights(true, false, rates)
    order = np.argsort(-first.ranking_scores[:, label], kind="stable")
    falls = np.append(np.diff(first.ranking_scores[order, label]) != 0, True)
    units, weights, is_positive = _units_of(first)[order], first.weights[order], first.classes[order] == label
    count, random, draws = int(units.max()) + 1, np.random.default_rng(1), []
    for _ in range(_BAND_DRAWS):
        drawn = weights * np.bincount(random.integers(count, size=count), minlength=count)[units]
        true, false = np.cumsum(drawn * is_positive)[falls], np.cumsum(drawn * ~is_positive)[falls]
        if true[-1] and false[-1]:
            draws.append(_heights(true, false, rates))
    if count < 2 or len(draws) < 2:
        return rates, np.zeros(len(rates)), np.ones(len(rates))
    critical, errors = _critical_value(first, count), np.std(draws, axis=0, ddof=1)
    trials = int(is_positive.sum()) if errors.max() > _NO_ERROR else count_distinct(units[is_positive])
    ends = [_wilson(*each, critical, trials) for each in zip(heights, errors, strict=True)]
    low, high = np.array(ends).T
    # The true curve never falls, so neither need its bounds.
    return rates, np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high)


def _heights(true: Floats, false: Floats, rates: Floats) -> Floats:
    return np.asarray(np.interp(rates, np.append(0, false / false[-1]), np.append(0, true / true[-1])))


def _first_repeat(found: Evaluation) -> Evaluation:
    """Repeats steady the score, but bring no new rows, and so no more knowledge of the final model."""
    if found.repeats == 1:
        return found
    folds = tuple(fold for fold in found.folds if fold.repeat == 0)
    return replace(found.take(np.arange(len(found.actual)) < sum(fold.tested for fold in folds)), folds=folds)


def _influences(found: Evaluation, metric: Metric) -> Floats:
    """How much each unit moves the score. Where no formula is at hand, blocks of units are left out in turn."""
    units, by_row = _units_of(found), _row_influences(found, metric)
    if by_row is not None:
        return np.bincount(units, by_row).astype(float)
    blocks = units % _JACKKNIFE_BLOCKS
    count = int(blocks.max()) + 1
    if count == 1:
        return np.zeros(1)
    scores = np.array([metric.of(found.take(blocks != block)) for block in range(count)])
    return np.asarray((scores.mean() - scores) * (count - 1) / count)


def _row_influences(found: Evaluation, metric: Metric) -> Floats | None:
    shares = found.weights / found.total
    if metric.name == "accuracy":
        return np.asarray(shares * ((found.classes == found.decisions) - found.accuracy))
    if metric.name == "cost":
        return np.asarray(shares * (found.row_costs - found.cost))
    if metric.name == "rmse" and not found.target.has_labels:
        if not 0 < found.rmse < math.inf:
            return np.zeros(len(shares))
        misses = found.predicted[:, 0] / found.rmse - found.actual / found.rmse
        return np.asarray(shares * (misses**2 - 1) * (found.rmse / 2))
    if metric.name in ("auc", "roc_area") and metric.label is None:
        return found.auc_influences
    return None


def _units_of(found: Evaluation) -> Ints:
    """Numbered from 0. Neighbours in time are not independent, so there a unit is a stretch of it."""
    units = found.units
    if found.times is not None:
        units = ints(np.searchsorted(np.quantile(found.times, np.arange(1, _STRETCHES) / _STRETCHES), found.times))
    numbers = np.cumsum(np.bincount(units) > 0) - 1  # as np.unique would give, without sorting
    return ints(numbers[units])


def _standard_error(influences: Floats) -> float:
    unit, count = float(magnitude(influences)), len(influences)
    return unit * math.sqrt(((influences / unit) ** 2).sum() * count / (count - 1))


def _critical_value(found: Evaluation, units: int) -> float:
    """How many standard errors the interval reaches to each side."""
    return student_quantile(units - 1) * math.sqrt(_VARIANCE_INFLATION if len(found.folds) > 1 else 1)


def _independent_rows(found: Evaluation, metric: Metric) -> float:
    """The number of trials behind a share, were it a plain count."""
    rows = len(found.actual)
    shares = found.support / found.total
    if metric.is_area:  # at chance, an area has the variance of a share of 3mn/(m + n) trials
        return 3 * rows * float(shares.max() * (1 - shares.max()))
    return rows if metric.label is None else rows * float(shares[found.target.labels.index(metric.label)])


def _wilson(share: float, error: float, critical: float, most_trials: float) -> Interval:
    """Wilson's (1927) interval, for the number of trials that would give this standard error.

    The limit on the trials keeps the interval from closing where no row went wrong.
    """
    variance = share * (1 - share)
    trials = min(variance / error**2, most_trials) if variance > 1e-12 and error > _NO_ERROR else most_trials
    pull = critical**2 / max(trials, 1e-9)
    centre, margin = share + pull / 2, math.sqrt(max(variance, 0) * pull + pull**2 / 4)
    return Interval(max((centre - margin) / (1 + pull), 0), min((centre + margin) / (1 + pull), 1))


def student_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t, by Fisher's (1925) expansion. Loading SciPy would double a small run."""
    if freedom < 3:
        return (12.7062, 4.3027)[freedom - 1]
    z = 1.959964
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
