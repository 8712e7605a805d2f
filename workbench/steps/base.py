"""A step is fitted on the training rows alone. It changes the columns of all rows, or the training rows only."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

from workbench.data.examples import Examples
from workbench.data.origins import Origins
from workbench.numerics.transforms import Transform
from workbench.schemes.options import Accepts, Scheme


@dataclass(frozen=True, kw_only=True)
class Step(Scheme, ABC):
    role: ClassVar[str] = "step"

    def sees_class(self, data: Examples) -> bool:
        """If not, it can be fitted on rows that have no class, and a file that it wrote can be scored."""
        return True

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
    accepts: ClassVar[Accepts] = Accepts()

    @abstractmethod
    def resample(self, train: Examples) -> Examples:
        """`train` has `origins`, and the result must keep them true."""

    def run(self, train: Examples) -> tuple[Examples, None]:
        if train.origins is None:
            train = replace(train, origins=Origins.of_real_rows(len(train)))
        return self.resample(train), None
