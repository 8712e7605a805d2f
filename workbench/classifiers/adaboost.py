import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.classifiers.bagging import bootstrap, fit_member, member_seeds, reseeded
from workbench.classifiers.base import Classifier, Model, used_by_any
from workbench.data.arrays import Floats, Ints, Mask, count_distinct, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.numerics.softmax import softmax
from workbench.runtime.notices import Notice, notify
from workbench.runtime.records import frozen
from workbench.runtime.threads import checkpoint
from workbench.schemes.options import option


@dataclass(frozen=True, kw_only=True)
class AdaBoost(Classifier):
    """AdaBoost.M1: each model is fitted with more weight on the rows that the last one got wrong, and they vote.

    A model with the weighted error e has log((1 − e)/e) votes, and the probabilities are in proportion to exp(votes).
    It stops at a model with no errors, or with e ≥ ½, which many classes soon bring about. SAMME adds log(classes − 1)
    to each model's votes, and so goes on for as long as models beat guessing. `boost` is nearly always more accurate.
    Freund and Schapire (1996), Experiments with a new boosting algorithm; Zhu and others (2009), Multi-class AdaBoost.
    """

    base: Classifier = option("stump", "The learner.")
    size: int = option(10, "Most models.", min=1, max=100_000)
    samme: bool = option(False, "Ask each model only to beat guessing.")
    percent: float = option(100, "Fit on the heaviest rows that hold this much of the weight.", above=0, max=100)
    resample: bool = option(False, "Fit on samples drawn by weight, as is done anyway if the learner takes no weights.")
    seed: int = option(1, "Decides the samples, and the learner's own seeds.")

    @property
    def has_importances(self) -> bool:
        return self.base.has_importances

    def fit(self, data: Examples) -> Model:
        rivals = max(count_distinct(data.classes) - 1, 1) if self.samme else 1
        members: list[Model] = []
        votes: list[float] = []
        weights, total = data.weights, data.weights.sum()
        for seed in member_seeds(self.seed, self.size):
            checkpoint()
            member = self._member(data.take(slice(None), weights).usable(), seed)
            is_wrong = member.decide(data) != data.classes
            error = float(weights @ is_wrong / total)
            is_too_weak = error >= rivals / (rivals + 1) - 1e-9
            if is_too_weak and not members and not self.samme and data.outputs > 2:
                message = "AdaBoost's first model got half of the rows wrong, so nothing was boosted."
                notify(Notice("not-boosted", f"{message} Use adaboost:samme=true, a stronger base, or boost."))
            if is_too_weak or error < 1e-12:
                break
            odds = rivals * (1 - error) / error
            members.append(member)
            votes.append(math.log(odds))
            weights = np.where(is_wrong, weights * odds, weights)
            weights *= total / weights.sum()
        if len(members) > 1:
            return WeightedVote(tuple(members), np.array(votes))
        return members[0] if members else member

    def _member(self, data: Examples, seed: int) -> Model:
        if self.percent < 100:
            heaviest = np.sort(data.weights)[::-1]
            enough = np.searchsorted(np.cumsum(heaviest), heaviest.sum() * self.percent / 100, side="right")
            data = data.take(data.weights >= heaviest[min(enough, len(data) - 1)])
        if self.resample or not all(part.accepts.weights for part in self.base.parts()):
            return fit_member(self.base, data, seed, bootstrap(data))
        return reseeded(self.base, seed).fit(data)


@frozen
class WeightedVote(Model):
    members: tuple[Model, ...]
    votes: Floats

    def predict(self, data: Examples) -> Floats:
        totals, rows = np.zeros((len(data), data.outputs)), np.arange(len(data))
        for member, votes in zip(self.members, self.votes, strict=True):
            totals[rows, member.decide(data)] += votes
        return softmax(totals)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        return [
            replace(listing, title=f"Model {number}, with {votes:.3g} votes: {listing.title}")
            for number, (member, votes) in enumerate(zip(self.members, self.votes, strict=True), 1)
            for listing in member.describe(attributes, target)
        ]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(self.members, self.votes.shape == (len(self.members),))
        for member in self.members:
            member.verify(arities, outputs)

    def importances(self, width: int) -> Floats:
        """Each member's votes, shared out by its own importances."""
        own = np.array([member.importances(width) for member in self.members])
        return self.votes @ ratio(own, own.sum(axis=1, keepdims=True), 0)

    def uses(self, width: int) -> Mask:
        return used_by_any(self.members, width)
