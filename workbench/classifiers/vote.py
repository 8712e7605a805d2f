from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, get_args

import numpy as np

from workbench.classifiers.base import Classifier, Model, used_by_any
from workbench.data.arrays import Floats, Ints, Mask, one_hot, ratio
from workbench.data.classes import find_label
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.runtime.errors import UsageError
from workbench.runtime.records import frozen
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import Accepts, option
from workbench.validation.evaluation import prior

Rule = Literal["average", "majority", "product", "minimum", "maximum", "median", "veto", "threshold", "bayesian"]

_SUMMARIES: dict[str, Callable[..., Floats]] = {
    "average": np.mean,
    "minimum": np.min,
    "maximum": np.max,
    "median": np.median,
}


@dataclass(frozen=True, kw_only=True)
class Vote(Classifier):
    """Several classifiers, combined by a rule.

    average, product, minimum, maximum and median combine each class's probabilities, then normalise. majority counts
    the members' choices; a tie goes to the higher average. Under veto, one member against `label` rejects it; under
    threshold, `label` wins if it has `share` of the votes, and only then. bayesian shrinks the vote shares R of v
    members towards the class prior C, as (vR + mC)/(v + m). A numeric class takes average, median, minimum or maximum.
    Kittler, Hatef, Duin and Matas (1998), On combining classifiers.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    members: tuple[Classifier, ...] = option("j48+nb+knn", "The classifiers.")
    rule: Rule = option("average", "How their predictions combine.")
    label: str | None = option(None, "The class that veto and threshold guard.")
    share: float = option(0.5, "Of the votes, for threshold.", above=0, max=1)
    m: float = option(1, "The prior's worth in votes, for bayesian.", min=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.members:
            raise UsageError("vote needs members, as in vote:members=j48+nb+knn.")
        has_label, needs_label = self.label is not None, self.rule in ("veto", "threshold")
        if has_label != needs_label:
            raise UsageError(
                "vote: the rules veto and threshold, and only they, name a class, as in rule=veto,label=yes."
            )

    def idle_options(self) -> dict[str, str]:
        rules = {"share": "threshold", "m": "bayesian"}
        return {name: f"rule={self.rule}" for name, rule in rules.items() if rule != self.rule}

    def refuse(self, data: Examples) -> None:
        super().refuse(data)
        if data.is_regression and self.rule not in _SUMMARIES:
            raise UsageError(f"vote: the rule {self.rule} needs a nominal class. Choose from {', '.join(_SUMMARIES)}.")
        if self.label is not None:
            find_label(data.target, self.label, "classifier")

    def fit(self, data: Examples) -> "Committee":
        members = tuple(parallel_map(lambda member: member.fit(data), self.members))
        guarded = 0 if self.label is None else data.target.labels.index(self.label)
        base = prior(data) if data.is_regression else data.class_weights() / data.weights.sum()
        return Committee(members, self.rule, guarded, 1.0 if self.rule == "veto" else self.share, self.m, base)


@frozen
class Committee(Model):
    members: tuple[Model, ...]
    rule: str
    guarded: int
    share: float
    m: float
    prior: Floats

    def predict(self, data: Examples) -> Floats:
        predictions = np.array([member.predict(data) for member in self.members])
        if data.is_regression:
            return _SUMMARIES[self.rule](predictions, axis=0)
        scores, average = self._scores(predictions), predictions.mean(axis=0)
        # Where the members rule out every class between them, their average decides.
        scores = np.where(scores.any(axis=1, keepdims=True), scores, average)
        return ratio(scores, scores.sum(axis=1, keepdims=True))

    def _scores(self, predictions: Floats) -> Floats:
        if self.rule in _SUMMARIES:
            return _SUMMARIES[self.rule](predictions, axis=0)
        if self.rule == "product":
            with np.errstate(divide="ignore"):
                logs = np.log(predictions).sum(axis=0)
            return np.asarray(np.exp(logs - np.maximum(logs.max(axis=1, keepdims=True), -1e300)))
        choices = predictions == predictions.max(axis=2, keepdims=True)
        votes, average = choices.sum(axis=0), predictions.mean(axis=0)
        if self.rule == "majority":
            winners = np.where(votes == votes.max(axis=1, keepdims=True), average, -1).argmax(axis=1)
            return one_hot(winners, len(self.prior))
        shares = (choices / choices.sum(axis=2, keepdims=True)).mean(axis=0)
        if self.rule == "bayesian":
            return np.asarray(len(self.members) * shares + self.m * self.prior)
        is_guarded = np.arange(len(self.prior)) == self.guarded
        others = np.where(is_guarded, 0, shares + 1e-9 * average)  # the average settles ties
        accepted = shares[:, self.guarded] >= self.share - 1e-9
        return np.asarray(np.where(accepted[:, None], is_guarded, others))

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        return [
            replace(listing, title=f"Member {number}: {listing.title}")
            for number, member in enumerate(self.members, 1)
            for listing in member.describe(attributes, target)
        ]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(self.members, self.rule in get_args(Rule), 0 <= self.guarded < outputs, self.prior.shape == (outputs,))
        for member in self.members:
            member.verify(arities, outputs)

    def uses(self, width: int) -> Mask:
        return used_by_any(self.members, width)
