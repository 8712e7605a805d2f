"""How the score grows with the training rows: whether more data would help."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from workbench.data.arrays import Ints, ints
from workbench.data.examples import Examples
from workbench.kernels.draws import JavaRandom
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.notices import collecting
from workbench.runtime.records import record
from workbench.validation.evaluate import Learner, evaluate
from workbench.validation.evaluation import Evaluation
from workbench.validation.folds import Fold
from workbench.validation.intervals import Interval, interval
from workbench.validation.metrics import Metric
from workbench.validation.splitters import Splitter, TestSet

_SHARES = (0.1, 0.2, 0.35, 0.5, 0.75)


@record
class LearningPoint:
    rows: float
    """Trained on: the mean over the folds."""
    score: float
    interval: Interval

    @staticmethod
    def of(found: Evaluation, metric: Metric) -> "LearningPoint":
        rows = float(np.mean([fold.trained for fold in found.folds]))
        return LearningPoint(rows, metric.of(found), interval(found, metric))


def smaller_evaluations(
    learner: Learner, data: Examples, splitter: Splitter, seed: int, fair_areas: bool
) -> list[Evaluation]:
    """On the splitter's own test rows, after training on growing shares of its training rows."""
    evaluations = []
    for share in _SHARES:
        label = f"Learning from {share:.0%} of the rows"
        if isinstance(splitter, TestSet):
            rows = data.usable()
            rows = rows.take(share_of(rows, share, seed))
            thinned: Splitter = splitter
        else:
            rows, thinned = data, _Thinned(splitter, share, seed)
        # A scheme may refuse so few rows, or remark on them. That says nothing about the real score.
        with suppress(WorkbenchError), collecting():
            evaluations += evaluate([learner], rows, thinned, label, fair_areas)
    return evaluations


def share_of(train: Examples, share: float, seed: int) -> Ints:
    """The positions of about this share of the rows; a larger share holds every smaller one.

    Groups stay whole. Rows with an order in time are taken from the latest back, and others evenly from each class.
    """
    units = np.arange(len(train)) if train.groups is None else np.unique(train.groups, return_inverse=True)[1]
    turns = np.full(units.max() + 1, np.inf)  # of each row or group: the lowest are taken first
    if train.times is not None:
        np.fmin.at(turns, units, -train.times)
    else:
        classes = np.zeros(len(turns), np.intp)
        if not train.is_regression:
            classes[units] = train.classes
        order = JavaRandom(seed).permutation(len(turns))
        for label in np.unique(classes):
            members = order[classes[order] == label]
            turns[members] = np.arange(len(members)) / len(members)
    last_turn = np.sort(turns[units])[math.ceil(share * len(train)) - 1]
    return ints(np.flatnonzero(turns[units] <= last_turn))


@record
class _Thinned(Splitter):
    """Another splitter's folds, with only a share of their training rows."""

    whole: Splitter
    share: float
    seed: int

    def each_repeat(self) -> list[Splitter]:
        return [replace(self, whole=each) for each in self.whole.each_repeat()]

    def splits(self, data: Examples) -> list[Fold]:
        folds = cast(Sequence[Fold], self.whole.splits(data))
        return [Fold(train[share_of(data.take(train), self.share, self.seed)], test) for train, test in folds]
