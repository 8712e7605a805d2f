from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier, Model, used_by_any
from workbench.data.arrays import Floats, Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.numerics.softmax import softmax
from workbench.runtime.errors import UsageError, counted
from workbench.runtime.records import frozen
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import Accepts, option
from workbench.validation.evaluation import prior

_FOR_CLASSES = ("boost", "logistic:ridge=1", "svm:c=30,kernel=rbf", "randomforest", "knn:k=10,weighting=inverse")
_FOR_NUMBERS = ("boost", "linear:ridge=1", "randomforest", "knn:k=10,weighting=inverse")
_FLOOR = 0.01  # of the prior, added to each probability so that no member can rule a class out


def usual_members(data: Examples) -> tuple[Classifier, ...]:
    """Learners that go wrong in different ways."""
    return tuple(map(Classifier.parse, _FOR_NUMBERS if data.is_regression else _FOR_CLASSES))


def evidence(model: Model, data: Examples, base: Floats) -> Floats:
    """How far predictions depart from the prior: the difference of numbers, or the log ratio of probabilities."""
    if data.is_regression:
        return model.predict(data) - base
    return np.log(model.decision_rule.probabilities(model.predict(data)) / base + _FLOOR)


@dataclass(frozen=True, kw_only=True)
class Blend(Classifier):
    """Several learners, each with a weight. This is what auto chooses.

    A prediction starts from the class shares, or the mean, and moves by each member's departure from them times its
    weight; probabilities move on a log scale. So the weights need not add up to 1: more makes the blend surer.
    The usual members are boost, logistic:ridge=1, svm:c=30,kernel=rbf, randomforest and knn:k=10,weighting=inverse.
    For a numeric class, linear:ridge=1 stands for logistic, and there is no svm.
    A member gives only its probabilities, so costs or a cutoff belong around the blend, not in a member.
    Genest and Zidek (1986), Combining probability distributions.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    members: tuple[Classifier, ...] | None = option(None, "The learners; by default the usual ones.")
    weights: tuple[float, ...] | None = option(None, "One for each member; by default equal.", min=0, max=100)

    def weighted_members(self, data: Examples) -> list[tuple[Classifier, float]]:
        members = self.members or usual_members(data)
        weights = self.weights or [1 / len(members)] * len(members)
        if len(weights) != len(members):
            given = f"{counted(len(members), 'member')} and {counted(len(weights), 'weight')}"
            raise UsageError(f"blend has {given}. Give a weight for each of {', '.join(map(str, members))}.")
        return list(zip(members, weights, strict=True))

    def refuse(self, data: Examples) -> None:
        self.weighted_members(data)

    def fit(self, data: Examples) -> "Blended":
        return self.fit_with(data, {})

    def fit_with(self, data: Examples, fitted: dict[Classifier, Model]) -> "Blended":
        """Some members may be `fitted` on this data already. One with no weight is left out."""
        used = [(member, weight) for member, weight in self.weighted_members(data) if weight]
        models = parallel_map(lambda pair: fitted.get(pair[0]) or pair[0].fit(data), used)
        names = tuple(str(member) for member, _ in used)
        return Blended(tuple(models), names, np.array([weight for _, weight in used], float), prior(data), str(self))


@frozen
class Blended(Model):
    members: tuple[Model, ...]
    names: tuple[str, ...]
    weights: Floats
    prior: Floats
    spelling: str
    """Of the blend that this was fitted by."""

    def predict(self, data: Examples) -> Floats:
        scores = np.tile(self.prior if data.is_regression else np.log(self.prior), (len(data), 1))
        for member, weight in zip(self.members, self.weights, strict=True):
            scores += weight * evidence(member, data, self.prior)
        return scores if data.is_regression else softmax(scores)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        listings = [Listing("Blend", ("member", "weight"), list(zip(self.names, self.weights.tolist(), strict=True)))]
        for name, member in zip(self.names, self.members, strict=True):
            listings += [replace(each, title=f"{name}: {each.title}") for each in member.describe(attributes, target)]
        return listings

    def verify(self, arities: Ints, outputs: int) -> None:
        require(self.weights.shape == (len(self.members),) == (len(self.names),), self.prior.shape == (outputs,))
        require(outputs == 1 or (self.prior > 0).all())
        for member in self.members:
            member.verify(arities, outputs)

    def uses(self, width: int) -> Mask:
        return used_by_any(self.members, width)
