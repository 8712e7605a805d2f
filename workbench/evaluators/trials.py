"""Try rankings at several sizes on shared inner folds, and choose among them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Self

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.data.arrays import Floats, magnitude, one_hot
from workbench.data.examples import Examples
from workbench.data.stored import Listing
from workbench.evaluators.base import Evaluator
from workbench.runtime.records import frozen, record
from workbench.runtime.threads import parallel_map
from workbench.steps.selection import Findings, Ranking
from workbench.validation.evaluate import evaluate
from workbench.validation.evaluation import Evaluation, Prediction
from workbench.validation.splitters import inner_splitter, true_shares

_STEPS = (1, 2, 3, 5, 8, 13, 20, 32, 50)
_FEW_UNITS = 100  # rows, or groups
_MARGIN = 0.02  # the share of the baseline's loss that a smaller size may give up


def ladder(largest: int) -> list[int]:
    """The sizes to try: each about 1.6 times the last, and from 50 on twice."""
    sizes = [*_STEPS, *(_STEPS[-1] * 2**power for power in range(1, largest.bit_length()))]
    return [*(size for size in sizes if size < largest), largest]


@record
class Trial:
    """A classifier on the first attributes of a ranking."""

    method: Evaluator
    size: int
    judge: Classifier

    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Prediction]:
        """One ranking serves every size, and methods that agree on a subset share its models."""

        def subsets_of(method: Evaluator) -> dict[int, tuple[int, ...]]:
            ranking = method.fit(train)
            assert isinstance(ranking, Ranking)
            sizes = sorted({each.size for each in variants if each.method == method})
            return {size: tuple(np.flatnonzero(ranking.select(size, None).uses(train.width))) for size in sizes}

        def predict(task: tuple[tuple[int, ...], Classifier]) -> Prediction:
            kept, judge = task
            model = judge.fit(train.keep(kept))
            return Prediction(model.predict(test.keep(kept)), rule=model.decision_rule)

        methods = list(dict.fromkeys(each.method for each in variants))
        subsets = dict(zip(methods, parallel_map(subsets_of, methods), strict=True))
        tasks = [(subsets[each.method][each.size], each.judge) for each in variants]
        distinct = list(dict.fromkeys(tasks))
        predictions = dict(zip(distinct, parallel_map(predict, distinct), strict=True))
        return [predictions[task] for task in tasks]


@frozen
class Trials:
    """Squared errors judge, of the probabilities or the numbers: they vary less than a count of wrong rows."""

    methods: Sequence[Evaluator]
    sizes: Sequence[int]
    losses: Floats
    """`[method, size, unit]`: each held-out row's or group's squared error, times its share of the weight."""
    shares: Floats
    baseline: float
    """The loss without any attribute."""
    scale: float | None
    """Of a numeric class: what the errors are multiples of."""

    @staticmethod
    def run(
        methods: Sequence[Evaluator],
        judges: Sequence[Classifier],
        sizes: Sequence[int],
        data: Examples,
        folds: int,
        seed: int,
    ) -> "Trials":
        """A subset is worth what the best of the judges makes of it."""
        trials = [Trial(*each) for each in product(methods, sizes, judges)]
        found = evaluate(trials, data, inner_splitter(data, folds, seed), "Trying methods and sizes")
        scale = float(magnitude(data.y)) if data.is_regression else None
        unit_of = np.unique(found[0].units, return_inverse=True)[1]
        weights = found[0].weights / found[0].weights.sum()
        losses = np.array([np.bincount(unit_of, _squared_errors(each, scale) * weights) for each in found], float)
        losses = losses.reshape(len(methods), len(sizes), len(judges), -1)
        best_judges = losses.sum(axis=3, keepdims=True).argmin(axis=2, keepdims=True)
        best = np.take_along_axis(losses, best_judges, axis=2)[:, :, 0]
        priors = np.concatenate([np.tile(fold.prior, (fold.tested, 1)) for fold in found[0].folds])
        priors = true_shares(data).probabilities(priors)
        baseline = float(_squared_errors(replace(found[0], predicted=priors), scale) @ weights)
        return Trials(methods, sizes, best, np.bincount(unit_of, weights).astype(float), baseline, scale)

    def choose(self) -> tuple[Evaluator, int]:
        """The best of many noisy scores is partly luck, so a method must beat those before it by a standard error.

        A smaller size than the best has to show that it is as good, not merely fail to show that it is worse: the
        usual one-standard-error rule keeps too few attributes of a wide table.
        """
        totals = self.losses.sum(axis=2)
        at_best_size = self.losses[np.arange(len(self.methods)), totals.argmin(axis=1)]
        excess, error = self._compared(at_best_size, int(totals.min(axis=1).argmin()))
        method = np.flatnonzero(excess <= error)[0]
        best = int(totals[method].argmin())
        if self.is_noisy:
            excess, error = self._compared(self.losses[method], best)
            best = int(np.flatnonzero(excess <= error)[-1])
        excess, error = self._compared(self.losses[method], best)
        size = np.flatnonzero(excess + error <= _MARGIN * self.baseline)[0]
        return self.methods[method], self.sizes[size]

    @property
    def is_noisy(self) -> bool:
        """Then a size, too, must beat the larger ones by a standard error to count as the best."""
        return len(self.shares) < _FEW_UNITS

    def findings(self) -> Findings:
        """What `choose` chose, and why."""
        method, size = self.choose()
        reason = "Nothing did clearly better, and no smaller size was shown to be as good."
        if self.is_noisy:
            reason = "With so few rows or groups the scores are noisy, so only a clear gain counts."
        summary = f"Inner cross-validation chose the first {size:,} by {method}. {reason}"
        figures = {"method": str(method), "top": size, "trials": self.to_json()}
        return Findings(summary, figures, tables=[self.listing()])

    def _compared(self, losses: Floats, reference: int) -> tuple[Floats, Floats]:
        """How much more than `losses[reference]` each candidate loses on the same units, and the standard error."""
        differences = losses - losses[reference]
        excess = differences.sum(axis=1)
        return excess, np.sqrt(((differences - excess[:, None] * self.shares) ** 2).sum(axis=1))

    @property
    def metric(self) -> str:
        return "Brier score" if self.scale is None else "RMSE"

    def scores(self) -> Floats:
        """`[method, size]`."""
        totals = self.losses.sum(axis=2)
        return np.asarray(totals if self.scale is None else np.sqrt(totals) * self.scale)

    def errors(self) -> Floats:
        """The standard errors of the `scores`."""
        totals = self.losses.sum(axis=2)
        errors = np.sqrt(((self.losses - totals[..., None] * self.shares) ** 2).sum(axis=2))
        if self.scale is None:
            return np.asarray(errors)
        return np.asarray((np.sqrt(totals + errors) - np.sqrt(totals)) * self.scale)

    def listing(self) -> Listing:
        title = f"Inner {self.metric} by size: lower is better, and the lowest flatters"
        rows = [(size, *scores) for size, scores in zip(self.sizes, self.scores().T.tolist(), strict=True)]
        return Listing(title, ("top", *map(str, self.methods)), rows)

    def to_json(self) -> dict[str, object]:
        scores = dict(zip(map(str, self.methods), self.scores().tolist(), strict=True))
        errors = dict(zip(scores, self.errors().tolist(), strict=True))
        return {
            "metric": "brier" if self.scale is None else "rmse",
            "sizes": list(self.sizes),
            "scores": scores,
            "errors": errors,
        }


def _squared_errors(found: Evaluation, scale: float | None) -> Floats:
    if scale is not None:
        return np.asarray(np.minimum(np.abs(found.predicted[:, 0] / scale - found.actual / scale), 1e100) ** 2)
    truth = one_hot(found.actual.astype(np.int32), found.predicted.shape[1])
    return np.asarray(((found.predicted - truth) ** 2).sum(axis=1))
