"""Fitted changes to the predictors, which apply alike to training rows and to new ones."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from workbench.data.arrays import Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, Stored, require
from workbench.runtime.records import frozen


class Transform(Stored, ABC):
    """Turns one set of predictors into another."""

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
    def verify(self, arities: Ints) -> Ints:
        """As `Model.verify`. Returns the arities that come out."""

    @abstractmethod
    def uses(self, width: int, outputs: Mask) -> Mask:
        """Which inputs these of its outputs depend on."""

    def describe(self, inputs: Sequence[Attribute]) -> list[Listing]:
        return []


@frozen
class Kept(Transform):
    """Some of the predictors, in the order in which they are passed on."""

    predictors: Ints

    @property
    def width(self) -> int:
        return len(self.predictors)

    def apply(self, data: Examples) -> Examples:
        return data.keep(self.predictors)

    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        return tuple(inputs[each] for each in self.predictors)

    def describe(self, inputs: Sequence[Attribute]) -> list[Listing]:
        names = ", ".join(each.name for each in self.attributes(inputs))
        return [Listing(f"Selected {self.width:,} of {len(inputs):,} attributes", (), [(names or "none",)])]

    def verify(self, arities: Ints) -> Ints:
        require(self.predictors.ndim == 1, (self.predictors >= 0).all(), (self.predictors < len(arities)).all())
        return arities[self.predictors]

    def uses(self, width: int, outputs: Mask) -> Mask:
        used = np.zeros(width, bool)
        used[self.predictors[outputs]] = True
        return used
