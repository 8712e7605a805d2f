"""The one way to test: any learners, on any splitter's splits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from workbench.data.examples import Examples
from workbench.runtime.threads import parallel_map
from workbench.validation.evaluation import FEWEST_IN_FOLD, Evaluation, Prediction
from workbench.validation.folds import Fold, rebalanced
from workbench.validation.splitters import Split, Splitter, true_shares


class Learner(Protocol):
    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Prediction]: ...


AnyLearner = TypeVar("AnyLearner", bound=Learner)


def predict_each(learners: Sequence[AnyLearner], train: Examples, test: Examples) -> list[Prediction]:
    """What each learner would predict. Those of one kind share what work they can."""
    predictions: dict[Any, Prediction] = {}
    for kind in dict.fromkeys(type(each) for each in learners):
        variants = [each for each in dict.fromkeys(learners) if type(each) is kind]
        predictions.update(zip(variants, kind.predict_each(variants, train, test), strict=True))
    return [predictions[each] for each in learners]


def evaluate(
    learners: Sequence[Learner], data: Examples, splitter: Splitter, label: str = "", fair_areas: bool = False
) -> list[Evaluation]:
    """Each learner's held-out predictions, pooled over the folds and repeats. With a `label`, it shows as progress.

    `fair_areas` costs a second run where the folds are so small that pooling would bias the ROC and PRC areas.
    """
    shift = true_shares(data)

    def test_on(split: Split) -> list[Evaluation]:
        train, test = split.of(data)
        predictions = predict_each(learners, train, test)
        if not shift.is_plain:
            predictions = [replace(each, rule=shift.around(each.rule)) for each in predictions]
        return Evaluation.of_each(predictions, train, test)

    repeats, by_fold = splitter.each_repeat(), []
    for number, repeat in enumerate(repeats):
        title = f"{label} (repeat {number + 1} of {len(repeats)})" if label and len(repeats) > 1 else label
        splits = repeat.splits(data)
        results = parallel_map(test_on, splits, title)
        if fair_areas and (folds := _single_class_folds(splits, data)):
            again = parallel_map(test_on, rebalanced(folds, data), title)
            results = [_ranked_by(second, first) for first, second in zip(results, again, strict=True)]
        by_fold += [[each.in_repeat(number) for each in result] for result in results]
    return [Evaluation.pooled(parts).with_labels(splitter.target_of(data)) for parts in zip(*by_fold, strict=True)]


def _ranked_by(rerun: list[Evaluation], results: list[Evaluation]) -> list[Evaluation]:
    """One fold's results, with the areas taken from a second run."""
    return [replace(each, ranked=other.predicted) for each, other in zip(results, rerun, strict=True)]


def _single_class_folds(splits: Sequence[Split], data: Examples) -> list[Fold]:
    """The folds, if they are single rows or groups, mostly of one class each.

    Holding out such a fold makes its class rarer in training, and so less probable: pooled, ZeroR then ranks every
    row wrongly (Parker, Günter and Bedo 2007).
    """
    folds = [each for each in splits if isinstance(each, Fold)]
    if data.is_regression or data.times is not None or len(folds) < 2:
        return []
    if data.groups is None and sum(len(fold.test) for fold in folds) >= FEWEST_IN_FOLD * len(folds):
        return []
    of_one_class = sum(np.ptp(data.y[fold.test]) == 0 for fold in folds)
    return folds if 2 * of_one_class > len(folds) else []
