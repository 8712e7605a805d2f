from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.data.arrays import Floats, ints
from workbench.data.examples import Examples
from workbench.evaluators.anova import Anova
from workbench.evaluators.base import Evaluator
from workbench.evaluators.trials import Trials, ladder
from workbench.runtime.caching import cached
from workbench.runtime.errors import UsageError
from workbench.runtime.progress import task
from workbench.runtime.threads import checkpoint
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Ranking, Scores, Selected


@dataclass(frozen=True, kw_only=True)
class Rfe(Evaluator):
    """Fit a learner, drop the attributes that matter least to it, and fit again.

    The score is the share of the attributes that one outlasts, itself included. Of those that matter equally, the one
    with the lower F statistic goes first. Without top, an inner cross-validation chooses the size, as for auto.
    Guyon, Weston, Barnhill and Vapnik (2002), Gene selection for cancer classification using support vector machines.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    classifier: Classifier | None = option(
        None, "By default the command's, if it has importances; else svm, or linear:ridge=1 for a numeric class."
    )
    step: float = option(0.02, "How many to drop at a time: a count, or below 1 a share of all attributes.", above=0)
    folds: int = option(5, "Inner folds, to choose the size.", min=2)
    seed: int = option(1, "Decides the inner folds.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.classifier and not self.classifier.has_importances:
            raise UsageError(
                f"rfe needs a learner that says how much each attribute matters, which {self.classifier} does not. "
                "Use a tree, a forest, logistic, linear, or svm with its linear kernel."
            )

    def serving(self, classifier: Classifier) -> "Rfe":
        if self.classifier or not classifier.has_importances:
            return self
        return replace(self, classifier=classifier)

    def usual_classifier(self, data: Examples) -> Classifier:
        return self.classifier or Classifier.parse("linear:ridge=1" if data.is_regression else "svm")

    def fit(self, data: Examples) -> Ranking:
        return Elimination(self, data)

    def scores(self, data: Examples) -> Floats:
        step = int(self.step) if self.step >= 1 else max(int(self.step * data.width), 1)
        importances_among = self.usual_classifier(data).importances_among(data)
        order, counts = np.arange(data.width), range(data.width, 1, -step)
        tie_breaks = None
        with task("Dropping attributes", len(counts)) as progress:
            for count in counts:
                checkpoint()
                kept = ints(np.sort(order[:count]))
                importances = importances_among(kept)
                importances = (importances / (importances.max() or 1)).round(12)
                ranked = np.argsort(-importances, kind="stable")
                # Ties matter only among those that go now, and with the weakest that stays.
                weakest = importances[ranked[max(count - step - 1, 0) :]]
                if (weakest[1:] == weakest[:-1]).any():
                    tie_breaks = Anova().scores(data) if tie_breaks is None else tie_breaks
                    ranked = np.lexsort((-tie_breaks[kept], -importances))
                order[:count] = kept[ranked]
                progress.done += 1
        return (data.width - np.argsort(order)) / data.width


class Elimination(Ranking):
    def __init__(self, rfe: Rfe, data: Examples) -> None:
        self.rfe, self.data, self.scores = rfe, data, Scores(rfe.scores(data))

    def select(self, top: int | None, threshold: float | None) -> Selected:
        if top is not None or threshold is not None or self.data.width == 1:
            return self.scores.select(top, threshold)
        _, size = self._trials.choose()
        return replace(self.scores.select(size, None), findings=self._trials.findings())

    @cached
    def _trials(self) -> Trials:
        rfe, judge = self.rfe, self.rfe.usual_classifier(self.data)
        return Trials.run([rfe], [judge], ladder(self.data.width), self.data, rfe.folds, rfe.seed)
