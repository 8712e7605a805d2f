from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar, TypeVar

import numpy as np

from workbench.classifiers.base import Classifier, WrapperFold
from workbench.data.arrays import Bits, Floats, Ints, Mask, magnitude
from workbench.data.examples import Examples
from workbench.evaluators.base import SubsetEvaluator
from workbench.numerics.costs import cost_matrix
from workbench.numerics.decision import MOST_PROBABLE, DecisionRule
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Merit
from workbench.validation.evaluation import Evaluation, Prediction
from workbench.validation.folds import most_folds
from workbench.validation.metrics import Metric, metric_for
from workbench.validation.splitters import inner_splitter, true_shares

T = TypeVar("T")

_MOST_REPEATS = 5
_CATCHING_UP = 3  # standard errors


@dataclass(frozen=True, kw_only=True)
class Wrapper(SubsetEvaluator):
    """Judge a subset by cross-validating a classifier on it.

    The cross-validation is run two to five times, until the errors agree. The best merit found is optimistic, since
    the search chose it: for an honest score, pass -c.
    Around an ensemble that draws at random, greedy and bestfirst race their candidates by accuracy: one that is too far
    behind to catch up gets no more runs. A forest's first heat has a fifth of its trees.
    Kohavi and John (1997), Wrappers for feature subset selection; Maron and Moore (1994), Hoeffding races.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    classifier: Classifier | None = option(None, "By default the command's; else nb, or reptree for a numeric class.")
    folds: int = option(5, "Folds.", min=2)
    metric: str | None = option(
        None, "Such as macro_f1 or auc; by default accuracy, cost if there are costs, or rmse for a numeric class."
    )
    cost: tuple[str, ...] | None = option(None, "What mistakes cost; by default the command's costs.")
    agreement: float = option(
        0.01, "Repeat while the errors' deviation is above this share of their mean; below 0, never."
    )
    seed: int = option(1, "Decides the folds.")

    def refuse(self, data: Examples) -> None:
        super().refuse(data)
        Metric.parse(self.metric, data.target, "evaluator")
        if self.cost:
            cost_matrix(self.cost, data.target)

    def serving(self, classifier: Classifier) -> "Wrapper":
        return replace(self, classifier=self.classifier or classifier)

    def for_class(self, positive: str) -> "Wrapper":
        return replace(self, metric=metric_for(self.metric, positive, has_costs=False))

    def fit(self, data: Examples) -> "WrapperMerit":
        return WrapperMerit(self, data)


class WrapperMerit(Merit):
    """Every subset meets the same folds, so each fold is set up once."""

    def __init__(self, wrapper: Wrapper, data: Examples) -> None:
        self.data, self.agreement = data, wrapper.agreement
        self.classifier = wrapper.classifier or wrapper.usual_classifier(data)
        self.metric = Metric.parse(metric_for(wrapper.metric, None, bool(wrapper.cost)), data.target)
        costs = cost_matrix(wrapper.cost, data.target) if wrapper.cost else None
        self.rule = replace(true_shares(data), costs=costs)
        self.by_count = self.metric.name == "accuracy" and costs is None
        # A race could end otherwise than WEKA's search, so it is kept to learners whose digits are not WEKA's anyway.
        self.races = self.by_count and {"seed", "size"} <= self.classifier.options().keys()
        self._heat = None
        if self.races and (cheaper := self.classifier.cheaper()):
            self._heat = WrapperMerit(replace(wrapper, classifier=cheaper), data)
        self._deals = inner_splitter(data, wrapper.folds, wrapper.seed).deals(data)
        self._repeats: list[list[WrapperFold]] = []
        self._steps: dict[tuple[bytes, bytes, int], Floats] = {}
        self.most_subsets = int(1e12 / (_MOST_REPEATS * sum(fold.cost for fold in self._repeat(0)) * 3))

    def of(self, subsets: Bits) -> Floats:
        def unpacked(block: slice) -> Mask:
            return np.unpackbits(subsets[block], axis=1, count=self.data.width, bitorder="little").view(bool)

        return np.concatenate([self._merits(unpacked(block)) for block in self._batches(len(subsets))])

    def flipped(self, parent: Mask, flips: Ints, leaders: int) -> Floats:
        places = leaders if self.races else 0
        key = parent.tobytes(), flips.tobytes(), places  # BestFirst may expand a subset twice
        if key not in self._steps:
            positions = np.arange(len(parent))
            batches = (parent ^ (flips[block, None] == positions) for block in self._batches(len(flips)))
            self._steps[key] = np.concatenate([np.empty(0), *(self._merits(each, parent, places) for each in batches)])
        return self._steps[key]

    def _batches(self, count: int) -> list[slice]:
        return blocks(count, len(self.data) * self.data.outputs + self.data.width, 4e6, 4e6)

    def _repeat(self, number: int) -> list[WrapperFold]:
        while len(self._repeats) <= number:
            self._repeats.append(
                parallel_map(lambda fold: self.classifier.wrapper_fold(*fold.of(self.data)), next(self._deals))
            )
        return self._repeats[number]

    def _merits(self, subsets: Mask, parent: Mask | None = None, leaders: int = 0) -> Floats:
        """With `leaders`, the subsets race for so many places."""
        errors, runs = np.zeros((_MOST_REPEATS, len(subsets))), np.zeros(len(subsets), int)
        unsettled, done = np.arange(len(subsets)), 0
        most = _MOST_REPEATS if self.agreement >= 0 else 1
        if self._heat and 0 < leaders < len(subsets) / 2:
            errors[:1], runs[:] = self._heat._errors(subsets, parent, range(1)), 1
            unsettled = unsettled[self._can_catch_up(errors[0], 1, leaders)]
        while len(unsettled) and done < most:
            at_once = 2 if done == 0 and most > 1 and not leaders else 1
            numbers = range(done, done + at_once)
            errors[numbers.start : numbers.stop, unsettled] = self._errors(subsets[unsettled], parent, numbers)
            done = runs[unsettled] = numbers.stop
            if done > 1:  # agreement needs two to judge by
                so_far = errors[:done, unsettled] / magnitude(errors[:done, unsettled].T)
                unsettled = unsettled[so_far.std(axis=0) > self.agreement * so_far.mean(axis=0)]
            if 0 < leaders < len(subsets):
                unsettled = unsettled[self._can_catch_up(sum(errors) / runs, done, leaders)[unsettled]]
        mean = sum(errors) / runs
        return np.asarray(-mean if self.metric.sign < 0 else 1 - mean)

    def _can_catch_up(self, rates: Floats, done: int, leaders: int) -> Mask:
        """From the error rates after so many runs. Runs on the same rows differ less than a binomial would."""
        weights = self.data.weights
        rows = min(most_folds(self.data), weights.sum() ** 2 / (weights**2).sum())
        last_leader = np.sort(rates)[leaders - 1]
        variance = (rates * (1 - rates) + last_leader * (1 - last_leader) + 1 / rows) / rows
        return np.asarray(rates - last_leader <= _CATCHING_UP * np.sqrt(variance * (1 / done - 1 / _MOST_REPEATS)))

    def _errors(self, subsets: Mask, parent: Mask | None, numbers: range) -> Floats:
        """`[repeat, subset]`: the metric if lower is better, else 1 less the metric."""
        repeats = [self._repeat(number) for number in numbers]
        pieces = blocks(len(subsets), repeats[0][0].cost, least=repeats[0][0].least_batch)

        def by_fold(work: Callable[[WrapperFold, Mask], T]) -> list[list[list[T]]]:
            """`[repeat][fold][piece]`."""
            tasks = [(fold, block) for folds in repeats for fold in folds for block in pieces]
            results = iter(parallel_map(lambda task: work(task[0], subsets[task[1]]), tasks))
            return [[[next(results) for _ in pieces] for _ in folds] for folds in repeats]

        if not self.by_count:
            made = by_fold(lambda fold, some: fold.predictions(some, parent))
            return np.array([self._judged(*each) for each in zip(repeats, made, strict=True)])
        wrong = by_fold(lambda fold, some: (fold.decide(some, parent) != fold.test.classes) @ fold.test.weights)
        totals = [sum(fold.test.weights.sum() for fold in folds) for folds in repeats]
        return np.array([sum(map(np.concatenate, each)) / total for each, total in zip(wrong, totals, strict=True)])

    def _judged(self, folds: list[WrapperFold], made: list[list[list[Prediction]]]) -> Floats:
        """From `made[fold][piece][subset]`."""

        def pooled(predictions: Sequence[Prediction], rule: DecisionRule) -> Evaluation:
            pairs = zip(folds, predictions, strict=True)
            return Evaluation.pooled(
                [Evaluation.of(each.outputs, fold.train, fold.test, rule.around(each.rule)) for fold, each in pairs]
            )

        def score(predictions: Sequence[Prediction]) -> float:
            if not all(each.rule.is_plain for each in predictions):
                return self.metric.of(pooled(predictions, self.rule))
            outputs = np.concatenate([each.outputs for each in predictions])  # quicker than pooling anew
            return self.metric.of(replace(truth, predicted=outputs).under(self.rule))

        by_subset = list(zip(*map(chain.from_iterable, made), strict=True))
        truth = pooled([Prediction(each.outputs) for each in by_subset[0]], MOST_PROBABLE)
        scores = np.array(parallel_map(score, by_subset))
        # An undefined score counts as a bad one.
        if self.metric.sign < 0:
            return np.asarray(np.nan_to_num(scores, nan=1e300))
        return np.asarray(1 - np.nan_to_num(scores))
