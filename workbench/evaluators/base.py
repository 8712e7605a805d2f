"""The kinds of evaluator. Higher is always better."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier, check_examples
from workbench.data.arrays import Floats
from workbench.data.examples import Examples
from workbench.runtime.errors import UsageError
from workbench.runtime.notices import Notice, notify
from workbench.schemes.options import Accepts, Scheme
from workbench.steps.selection import Merit, Ranking, Scores


class Evaluator(Scheme, ABC):
    """One with an order of its own, or that makes new attributes, fits a `Ranking` of its own."""

    role: ClassVar[str] = "evaluator"
    accepts: ClassVar[Accepts] = Accepts()
    of_subsets: ClassVar[bool] = False
    makes_attributes: ClassVar[bool] = False
    chooses_method: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        check_examples(cls, "fit")
        check_examples(cls, "scores")

    @abstractmethod
    def fit(self, data: Examples) -> Ranking | Merit:
        """`data` has at least one predictor."""

    def serving(self, classifier: Classifier) -> "Evaluator":
        """This evaluator, set up to select for a classifier."""
        return self

    def for_class(self, positive: str) -> "Evaluator":
        """This evaluator, with any per-class metric that names no class made that of `positive`."""
        return self

    def usual_classifier(self, data: Examples) -> Classifier:
        """What it serves when no classifier is named."""
        return Classifier.parse("reptree" if data.is_regression else "nb")

    def require_ranking(self, user: str) -> None:
        """For a scheme that is built around a ranking of the attributes."""
        if self.of_subsets or self.makes_attributes:
            raise UsageError(f"{user} needs a ranking of the attributes, such as anova's, and {self.name} gives none.")


class AttributeEvaluator(Evaluator):
    @abstractmethod
    def scores(self, data: Examples) -> Floats:
        """One for each predictor."""

    def fit(self, data: Examples) -> Ranking:
        scores = np.asarray(self.scores(data), float)
        if scores.shape != (data.width,):
            raise UsageError(
                f"{self.name} must give one score for each of {data.width:,} attributes, not the shape {scores.shape}. "
                "Note that data.x has a row for each attribute."
            )
        if np.isnan(scores).any():
            notify(Notice("undefined-score", f"{self.name} scored some attributes as NaN, which puts them last."))
        return Scores(finite(scores))


class SubsetEvaluator(Evaluator):
    of_subsets: ClassVar[bool] = True

    @abstractmethod
    def fit(self, data: Examples) -> Merit: ...


def finite(scores: Floats) -> Floats:
    """Outside code often scores a constant attribute as NaN, and a perfect one as infinity."""
    lowest = np.min(scores, where=np.isfinite(scores), initial=0)
    return np.nan_to_num(scores, nan=lowest, neginf=-1e290, posinf=1e290)
