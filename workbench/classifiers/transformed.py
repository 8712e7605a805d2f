from collections.abc import Sequence

from workbench.classifiers.base import Model
from workbench.data.arrays import Floats, Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing
from workbench.numerics.decision import DecisionRule
from workbench.numerics.transforms import Transform
from workbench.runtime.records import frozen


@frozen
class Transformed(Model):
    """A model behind a transform of the predictors."""

    step: Transform
    model: Model

    @property
    def decision_rule(self) -> DecisionRule:
        return self.model.decision_rule

    def predict(self, data: Examples) -> Floats:
        return self.model.predict(self.step.apply(data))

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        return [*self.step.describe(attributes), *self.model.describe(self.step.attributes(attributes), target)]

    def graphviz(self, attributes: Sequence[Attribute], target: Attribute) -> str | None:
        return self.model.graphviz(self.step.attributes(attributes), target)

    def verify(self, arities: Ints, outputs: int) -> None:
        self.model.verify(self.step.verify(arities), outputs)

    def uses(self, width: int) -> Mask:
        return self.step.uses(width, self.model.uses(self.step.width))
