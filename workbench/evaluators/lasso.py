from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import ClassVar

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.numerics.lasso import Lasso
from workbench.numerics.one_standard_error import simplest_near_best, standard_error
from workbench.runtime.caching import cached
from workbench.runtime.records import frozen
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Findings, Ranking, Selected
from workbench.validation.splitters import fitting_folds, inner_splitter

_PATH = np.geomspace(1, 1e-4, 81)  # shares of the penalty at which the first attribute joins
_TOLERANCE = 1e-6
_SATURATED = 0.001  # the share of the training loss left, below which a path ends
_PATIENCE = 6  # penalties tried after the last that gained


@dataclass(frozen=True, kw_only=True)
class LassoSelector(Evaluator):
    """Keep the attributes that a linear or logistic model still uses under a lasso penalty.

    The penalty is the highest whose cross-validated loss is within one standard error of the least; with top, the
    highest that lets so many in. The score is the size of the standardised coefficients. A nominal attribute joins
    as a whole, and for all classes at once. Gaps take the mean or mode.
    Tibshirani (1996), Regression shrinkage and selection via the lasso; Friedman, Hastie and Tibshirani (2010),
    Regularization paths for generalized linear models via coordinate descent.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    penalty: float | None = option(
        None, "As the option lasso of linear and logistic; by default it is chosen.", above=0
    )
    folds: int = option(5, "Inner folds.", min=2)
    seed: int = option(1, "Decides the inner folds.")

    def fit(self, data: Examples) -> Ranking:
        return LassoPath(self, data)


@frozen
class Solution:
    penalty: float
    sizes: Floats
    """Of each predictor's coefficients."""
    pulls: Floats
    """How near each unused predictor is to joining."""

    @staticmethod
    def of(lasso: Lasso) -> "Solution":
        return Solution(lasso.penalty, lasso.by_predictor(lasso.lengths()), lasso.by_predictor(lasso.pulls))

    def ranking(self) -> list[tuple[int, float]]:
        order = np.lexsort((-self.pulls.round(10), -self.sizes.round(10)))
        return list(zip(order.tolist(), self.sizes[order].tolist(), strict=True))


class LassoPath(Ranking):
    """The solutions for falling penalties, worked out as far as they are needed."""

    def __init__(self, settings: LassoSelector, data: Examples) -> None:
        self.settings, self.data = settings, data
        self.lasso = Lasso(data, tolerance=_TOLERANCE)
        self.penalties = self.lasso.highest_penalty * _PATH
        self.solved: list[Solution] = []

    def select(self, top: int | None, threshold: float | None) -> Selected:
        if self.settings.penalty is not None:
            self.lasso.solve(self.settings.penalty)
            solution, reason = replace(Solution.of(self.lasso), penalty=self.settings.penalty), "as given"
        elif top is not None and threshold is None:
            solution, reason = self._letting_in(top), f"lowered to let {top:,} in"
        else:
            solution = self._cross_validated
            reason = "the highest within one standard error of the best by inner cross-validation"
        count = self.data.width if top and threshold is None else int((solution.sizes > (threshold or 0)).sum())
        selected = Selected.head(solution.ranking(), min(count, top or count), self.data.width)
        findings = Findings(f"The penalty is {solution.penalty:.4g}, {reason}.", {"penalty": solution.penalty})
        return replace(selected, findings=findings)

    def _solutions(self) -> Iterator[Solution]:
        for place, penalty in enumerate(self.penalties):
            if place == len(self.solved):
                if place and _is_saturated(self.lasso):
                    return
                self.lasso.solve(penalty)
                self.solved.append(Solution.of(self.lasso))
            yield self.solved[place]

    def _letting_in(self, count: int) -> Solution:
        for solution in self._solutions():
            if np.count_nonzero(solution.sizes) >= min(count, len(self.lasso.predictors)):
                break
        return solution

    @cached
    def _cross_validated(self) -> Solution:
        """The folds go down the path together, and stop once the loss has passed its least."""
        splitter = inner_splitter(self.data, self.settings.folds, self.settings.seed)
        folds = parallel_map(lambda fold: HeldOut(self.data, *fold), fitting_folds(splitter, self.data))
        weights = [fold.test.weights.sum() for fold in folds]
        by_fold: list[Floats] = []
        means: list[float] = []
        last_gain = 0
        for place, penalty in enumerate(self.penalties):
            by_fold.append(np.array(parallel_map(partial(HeldOut.loss, penalty=penalty), folds)))
            mean = float(np.average(by_fold[-1], weights=weights))
            if mean < min(means, default=np.inf) - standard_error(by_fold[-1]) / 100:
                last_gain = place
            means.append(mean)
            if place - last_gain >= _PATIENCE:
                break
        chosen = simplest_near_best(-np.array(means), np.array(by_fold))
        return list(islice(self._solutions(), chosen + 1))[-1]


class HeldOut:
    """A lasso on one fold's training rows, and its loss on the others."""

    def __init__(self, data: Examples, train: Examples, test: Examples) -> None:
        self.lasso, self.test = Lasso(train, tolerance=_TOLERANCE), test
        self.share = train.weights.sum() / data.weights.sum()  # the loss is a sum, so fewer rows bear less penalty
        self.z, self.truth = self.lasso.encoding.design(self.test), self.lasso.loss.truth(self.test)

    def loss(self, penalty: float) -> float:
        lasso = self.lasso
        if not _is_saturated(lasso):
            lasso.solve(penalty * self.share)
        scores = lasso.coefficients() @ self.z + lasso.intercepts[:, None]
        return float(np.average(lasso.loss.by_row(scores, self.truth), weights=self.test.weights))


def _is_saturated(lasso: Lasso) -> bool:
    return lasso.training_loss() <= _SATURATED * lasso.null_loss
