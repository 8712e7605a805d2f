"""A step is fitted on the training rows alone. It changes the columns of all rows, or the training rows only."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from workbench.data.examples import Examples
from workbench.numerics.transforms import Transform
from workbench.schemes.options import Scheme


@dataclass(frozen=True, kw_only=True)
class Step(Scheme, ABC):
    role: ClassVar[str] = "step"

    @abstractmethod
    def run(self, train: Examples) -> tuple[Examples, Transform | None]:
        """The rows to go on training with, and what new rows must pass through."""


@dataclass(frozen=True, kw_only=True)
class ColumnStep(Step):
    @abstractmethod
    def fit(self, train: Examples) -> Transform: ...

    def run(self, train: Examples) -> tuple[Examples, Transform]:
        transform = self.fit(train)
        return transform.apply(train), transform


@dataclass(frozen=True, kw_only=True)
class RowStep(Step):
    @abstractmethod
    def resample(self, train: Examples) -> Examples: ...

    def run(self, train: Examples) -> tuple[Examples, None]:
        return self.resample(train), None
