"""From a model's outputs to the probabilities that are reported, and to the class that is predicted."""

import numpy as np

from workbench.data.arrays import Floats, Ints, by_row, ints, ratio
from workbench.data.stored import Stored, require
from workbench.runtime.records import frozen


@frozen
class DecisionRule(Stored):
    """With nothing set, the outputs are the probabilities and the first most probable class is predicted.

    Elkan (2001), The foundations of cost-sensitive learning.
    """

    shift: Floats | None = None
    """For a model trained on resampled rows: each class's true share over its share in training."""
    costs: Floats | None = None
    """`[actual, predicted]`."""
    positive: int = 0
    cutoff: float | None = None

    @property
    def is_plain(self) -> bool:
        return self.shift is None and self.costs is None and self.cutoff is None

    def around(self, inner: "DecisionRule") -> "DecisionRule":
        """For a model that has a rule of its own. Shifts multiply, and otherwise this rule comes first."""
        shifts = [each.shift for each in (self, inner) if each.shift is not None]
        deciding = inner if self.costs is None and self.cutoff is None else self
        costs = inner.costs if self.costs is None else self.costs
        return DecisionRule(np.prod(shifts, axis=0) if shifts else None, costs, deciding.positive, deciding.cutoff)

    def probabilities(self, outputs: Floats) -> Floats:
        """At the true class shares."""
        if self.shift is None:
            return outputs
        shifted = outputs * self.shift
        return ratio(shifted, shifted.sum(axis=1, keepdims=True), 0)

    def decide(self, outputs: Floats) -> Ints:
        """By the cutoff, or else by the costs, or else as the model would at the shares that it was trained on."""
        if self.cutoff is not None:
            scores = self.probabilities(outputs).copy()
            reaches = scores[:, self.positive] >= self.cutoff - 1e-12  # a vote of 3 in 10 reaches 0.3
            scores[:, self.positive] = np.where(reaches, np.inf, -np.inf)
        elif self.costs is not None:
            scores = by_row(self.probabilities(outputs), (self.costs.max() - self.costs).T)
        else:
            scores = outputs
        return ints(scores.argmax(axis=1))

    def verify(self, outputs: int) -> None:
        require(self.shift is None or (self.shift.shape == (outputs,) and (self.shift > 0).all()))
        require(self.costs is None or self.costs.shape == (outputs, outputs), 0 <= self.positive < outputs)


MOST_PROBABLE = DecisionRule()
