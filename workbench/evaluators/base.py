"""The three kinds of evaluator. Higher is always better."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from workbench.classifiers.base import Classifier, Listing
from workbench.data.arrays import Bits, Floats, Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Stored
from workbench.schemes.options import Accepts, Scheme


@dataclass(frozen=True, kw_only=True)
class Evaluator(Scheme):
    role: ClassVar[str] = "evaluator"
    accepts: ClassVar[Accepts] = Accepts()

    def serving(self, classifier: Classifier) -> "Evaluator":
        """This evaluator, set up to select for a classifier."""
        return self


@dataclass(frozen=True, kw_only=True)
class AttributeEvaluator(Evaluator, ABC):
    @abstractmethod
    def scores(self, data: Examples) -> Floats:
        """One for each predictor."""


class Merit(ABC):
    """The worth of subsets of one data set's predictors, asked for in batches."""

    most_subsets: int
    """How many an exhaustive search can try in about ten minutes."""

    @abstractmethod
    def of(self, subsets: Bits) -> Floats:
        """Each row is a subset, packed with the first predictor as the lowest bit."""

    @abstractmethod
    def flipped(self, parent: Mask, flips: Ints) -> Floats:
        """Of `parent` with each one of `flips` added or removed."""

    def finish(self, subset: Mask, most: int) -> Mask:
        """The last word on the subset that a search found."""
        return subset


@dataclass(frozen=True, kw_only=True)
class SubsetEvaluator(Evaluator, ABC):
    @abstractmethod
    def fit(self, data: Examples) -> Merit: ...


class Transform(Stored, ABC):
    """A fitted step in front of a classifier: it turns one set of predictors into another."""

    @property
    @abstractmethod
    def width(self) -> int:
        """How many predictors come out."""

    @abstractmethod
    def apply(self, data: Examples) -> Examples: ...

    @abstractmethod
    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        """The predictors that come out."""

    @abstractmethod
    def describe(self, inputs: Sequence[Attribute]) -> list[Listing]: ...

    @abstractmethod
    def verify(self, arities: Ints) -> Ints:
        """As `Model.verify`. Returns the arities that come out."""

    @abstractmethod
    def uses(self, width: int, outputs: Mask) -> Mask:
        """Which inputs these of its outputs depend on."""


@dataclass(frozen=True, kw_only=True)
class Transformer(Evaluator, ABC):
    """Makes new attributes, and ranks those."""

    @abstractmethod
    def fit(self, data: Examples) -> "Ranked": ...


class Ranked(Transform):
    @abstractmethod
    def leading(self, top: int | None, threshold: float | None) -> Transform:
        """The part of it to keep; with neither limit, as much as the evaluator's options ask for."""


def quick_classifier(data: Examples) -> Classifier:
    """What an evaluator serves when no classifier is named."""
    return Classifier.parse("reptree" if data.is_regression else "nb")
