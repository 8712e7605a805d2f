"""Another library's selector, or a learner of which only the importances are used."""

from dataclasses import dataclass

import numpy as np

from workbench.classifiers.outside_fit import Fitted, running, takes_weights
from workbench.data.arrays import Floats, Mask
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator, finite
from workbench.runtime.arguments import argument
from workbench.runtime.caching import cached
from workbench.runtime.errors import UsageError
from workbench.schemes.options import Accepts
from workbench.schemes.outside import Outside
from workbench.steps.selection import Ranking, Scores, Selected, Verdicts

_SIZE = "n_features_to_select"


@dataclass(frozen=True, kw_only=True, eq=False)
class OutsideEvaluator(Outside, Evaluator):
    @cached
    def accepts(self) -> Accepts:
        return Accepts(numeric_class=True, weights=takes_weights(self.prototype))

    def fit(self, data: Examples) -> Ranking:
        return OutsideRanking(self, data)


class OutsideRanking(Ranking):
    """An attribute with several labels is several columns to the selector, and is as good as the best of them."""

    def __init__(self, scheme: OutsideEvaluator, data: Examples) -> None:
        self.scheme, self.data = scheme, data

    def select(self, top: int | None, threshold: float | None) -> Selected:
        # RFE and its like give no order among those that they keep, so they have to be told how many.
        is_told = top is not None and top < self.data.width and _SIZE in self.scheme.options()
        scores, kept = self._read(Fitted.of(self.scheme, self.data, **{_SIZE: top})) if is_told else self._own_choice
        if scores is None:
            return self._unordered(kept, top, threshold)
        if kept is None or top is not None or threshold is not None:
            return Scores(scores).select(top, threshold)
        return Verdicts(scores, kept).select(None, None)

    def _unordered(self, kept: Mask | None, top: int | None, threshold: float | None) -> Selected:
        name = self.scheme.name
        if kept is None:
            raise UsageError(
                f"{name} is no evaluator: once fitted, it needs get_support(), scores_, feature_importances_ or coef_."
            )
        if top is not None and top < kept.sum():
            raise UsageError(f"{name} gives no order for {argument('top')} to cut. Set the size by its own options.")
        keeps_all = top is not None and top >= len(kept)
        return Scores(kept.astype(float)).select(top if keeps_all else None, threshold)

    @cached
    def _own_choice(self) -> tuple[Floats | None, Mask | None]:
        return self._read(Fitted.of(self.scheme, self.data))

    def _read(self, fitted: Fitted) -> tuple[Floats | None, Mask | None]:
        """Each predictor's score, and whether it is kept, as far as the selector says."""
        selector = fitted.estimator
        with running(self.scheme.name):
            kept = selector.get_support() if hasattr(selector, "get_support") else getattr(selector, "support_", None)
            if kept is not None:
                kept = fitted.by_predictor(np.asarray(kept, float), np.maximum, 0) > 0
            scores = _scores(fitted)
            if scores is not None:
                scores = fitted.by_predictor(finite(scores), np.maximum, -np.inf)
        return scores, kept


def _scores(fitted: Fitted) -> Floats | None:
    selector = fitted.estimator
    for name in ("scores_", "variances_"):
        scores = getattr(selector, name, [])
        if np.shape(scores) == fitted.deviations.shape and not np.isnan(scores).all():
            return np.asarray(scores, float)
    if hasattr(selector, "ranking_"):
        return np.asarray(1 / selector.ranking_)
    return fitted.importances(
        getattr(selector, "estimator_", selector) if hasattr(selector, "get_support") else selector
    )
