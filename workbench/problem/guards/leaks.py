"""Columns that give the class away: the class under another name, and those that nearly decide it."""

import math
from dataclasses import replace

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.data.arrays import Floats, Ints, Mask, count_distinct, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.problem.guards.columns import attribute_of, values_of
from workbench.problem.guards.finding import Finding
from workbench.problem.guards.likeness import mixed, spread_over
from workbench.runtime.errors import some_of
from workbench.validation.evaluate import evaluate
from workbench.validation.evaluation import Evaluation
from workbench.validation.splitters import CrossValidation

_FEWEST_SAMPLED, _MOST_SAMPLED = 48, 400  # rows
_REMOVED = 0.95  # of the baseline's error, by one column alone, makes that column a suspect
_SPARE_BITS = 14  # of entropy in the class, which keep the odds of a chance copy near 1 in 16,000
_FEWEST_ERRORS = 20  # of the baseline: with fewer, one lucky column among many could remove them all
_MOST_TESTED, _MOST_ROWS = 10, 20_000


def predictors_that_follow_class(data: Examples) -> Ints:
    """The predictors along which the class changes far less than by chance, on a sample of rows; closest first."""
    affordable = int(np.clip(3e5 // max(data.width, 1), _FEWEST_SAMPLED, _MOST_SAMPLED))
    found = _follow_in(data.take(_sample(data, affordable)))
    if affordable < min(len(data), _MOST_SAMPLED) and len(found):  # among so many columns, some pass by luck
        found = found[_follow_in(data.keep(found).take(_sample(data, _MOST_SAMPLED)))]
    return found


def _follow_in(few: Examples) -> Ints:
    if len(few) < 6 or few.y.min() == few.y.max():
        return ints([])
    y = np.argsort(np.argsort(few.y)) / len(few) if few.is_regression else few.classes
    predictors = np.arange(few.width)
    if few.is_sparse:  # nothing changes along a column of zeros
        predictors = np.flatnonzero(few.cells().sizes)
    # Missing sorts as a value of its own. The sample is shuffled, so the order of ties says nothing.
    along = y[np.argsort(np.fmin(few.keep(predictors).matrix(), np.finfo(float).max))]
    if few.is_regression:
        changes = (np.diff(along) ** 2).mean(axis=1) / (2 * y.var())
    else:
        changes = (np.diff(along) != 0).mean(axis=1) / (1 - ((np.bincount(y) / len(y)) ** 2).sum())
    closest = np.argsort(changes, kind="stable")
    return ints(predictors[closest[changes[closest] <= (0.25 if len(few) >= 100 else 0.5)]])


def find_class_copies(data: Examples, candidates: Ints) -> Finding | None:
    shares = np.unique(data.y, return_counts=True)[1] / max(len(data), 1)
    bits = -len(data) * (shares @ np.log2(shares))
    if bits < _SPARE_BITS + math.log2(max(data.width, 1)):  # one of so many columns could match by chance
        return None
    copies = sorted(each for each in candidates.tolist() if _is_one_to_one(data, each))
    if not copies or len(copies) == data.width:
        return None
    listed = some_of(repr(attribute_of(data, each).name) for each in copies)
    left_out = dict.fromkeys(data.columns[copies].tolist(), "the class under another name")
    return Finding("class-copy", f"The class can be read off {listed}, value for value.", left_out)


def find_suspects(data: Examples, candidates: Ints) -> Finding | None:
    """Only the user knows whether such a column is a leak or a discovery, so it stays."""
    if data.width < 2 or not len(candidates) or _baseline_errors(data) < _FEWEST_ERRORS:
        return None
    data = replace(data.take(spread_over(len(data), _MOST_ROWS)), times=None)
    suspects, sentences = {}, []
    for predictor in sorted(candidates[:_MOST_TESTED].tolist()):
        if reason := _why_suspect(data, predictor):
            suspects[int(data.columns[predictor])] = reason
            sentences.append(f"{attribute_of(data, predictor).name!r} ({reason})")
    if not suspects:
        return None
    return Finding("suspect", f"The class is nearly decided by {some_of(sentences)}.", suspects=suspects)


def _why_suspect(data: Examples, predictor: int) -> str | None:
    values = values_of(data, predictor)
    is_missing = np.isnan(values)
    gaps = (Attribute(""), is_missing)
    if is_missing.any() and (removed := _error_removed(data, [gaps])) >= _REMOVED:
        how = "whether it is filled in"
    elif (removed := _error_removed(data, [(attribute_of(data, predictor), values), gaps])) >= _REMOVED:
        how = "alone it"
    else:
        return None
    return f"{how} removes {math.floor(1000 * removed) / 10:g}% of the baseline's error"


def _sample(data: Examples, count: int) -> Ints:
    """Shuffled rows, with equally many of each class as far as they go, so that a rare class counts."""
    if data.is_regression:
        rows = spread_over(len(data), count)
    else:
        classes, sizes = data.classes, np.bincount(data.classes)
        most = max(count // max(int(np.count_nonzero(sizes)), 1), 4)
        labels = np.argsort(-sizes, kind="stable")[: count // 4].tolist()
        members = [np.flatnonzero(classes == label) for label in labels]
        rows = ints(np.concatenate([[], *(each[spread_over(len(each), most)] for each in members)]))
    return rows[mixed(len(rows))]


def _is_one_to_one(data: Examples, predictor: int) -> bool:
    """With a numeric class the order must agree too, or any column of distinct values would do."""
    values = values_of(data, predictor)
    is_known = ~np.isnan(values)
    if is_known.mean() < 0.5 or count_distinct(data.y[is_known]) < min(count_distinct(data.y), 20):
        return False
    x, y = values[is_known], data.y[is_known]
    _, first, inverse = np.unique(y, return_index=True, return_inverse=True)
    if (x != x[first][inverse]).any():
        return False
    by_class = x[first] if data.is_regression and not data.arities[predictor] else np.sort(x[first])
    return bool((by_class[1:] > by_class[:-1]).all() or (by_class[1:] < by_class[:-1]).all())


def _baseline_errors(data: Examples) -> int:
    return len(data) - int(np.unique(data.y, return_counts=True)[1].max(initial=0))


def _error_removed(data: Examples, columns: list[tuple[Attribute, Floats | Mask]]) -> float:
    """The share of the baseline's errors, or squared error, that a rule on these columns avoids on held-out rows."""
    attributes, values = zip(*columns, strict=True)
    learners = [Classifier.parse("reptree" if data.is_regression else "oner"), Classifier.parse("zeror")]
    alone = data.with_predictors(attributes, np.array(values, float))
    ours, baseline = map(_error, evaluate(learners, alone, CrossValidation(folds=5)))
    if not 0 < baseline < math.inf:
        return 0
    return 1 - (ours / baseline) ** (2 if data.is_regression else 1)


def _error(found: Evaluation) -> float:
    return 1 - found.accuracy if found.target.has_labels else found.rmse
