"""A step is fitted on the training rows alone. It changes the columns of all rows, or the training rows only."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from workbench.data.examples import Examples
from workbench.data.origins import Origins
from workbench.numerics.transforms import Transform
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError
from workbench.schemes.options import Accepts, Scheme


class Step(Scheme, ABC):
    role: ClassVar[str] = "step"
    reads_text: ClassVar[bool] = False

    def sees_class(self, data: Examples) -> bool:
        """If not, it can be fitted on rows that have no class, and a file that it wrote can be scored."""
        return True

    @abstractmethod
    def run(self, train: Examples) -> tuple[Examples, Transform | None]:
        """The rows to go on training with, and what new rows must pass through."""


class ColumnStep(Step):
    @abstractmethod
    def fit(self, train: Examples) -> Transform: ...

    def run(self, train: Examples) -> tuple[Examples, Transform]:
        transform = self.fit(train)
        return transform.apply(train), transform


class RowStep(Step):
    accepts: ClassVar[Accepts] = Accepts()

    @abstractmethod
    def resample(self, train: Examples) -> Examples:
        """`train` has `origins`, and the result must keep them true."""

    def run(self, train: Examples) -> tuple[Examples, None]:
        if train.origins is None:
            train = replace(train, origins=Origins.of_real_rows(len(train)))
        return self.resample(train), None


def require_words_first(steps: Sequence[Step], data: Examples) -> None:
    """Any other scheme would take a text for its position in the file."""
    if data.has_kind("text").any() and not (steps and steps[0].reads_text):
        raise UsageError(f"Nothing but words can take text, so {argument('steps', ['words'])} must come first.")
