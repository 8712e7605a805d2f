"""A model that decides by costs, by a cutoff, or after resampling."""

from collections.abc import Sequence

from workbench.classifiers.base import Model
from workbench.data.arrays import Floats, Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing
from workbench.numerics.decision import DecisionRule
from workbench.runtime.records import frozen


@frozen
class Decided(Model):
    """A model with a rule for its outputs."""

    rule: DecisionRule
    model: Model

    @property
    def decision_rule(self) -> DecisionRule:
        return self.rule.around(self.model.decision_rule)

    def predict(self, data: Examples) -> Floats:
        return self.model.predict(data)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        rule, labels, listings = self.rule, target.labels, self.model.describe(attributes, target)
        if rule.shift is not None:
            title = "Trained on resampled rows: these factors bring the probabilities back to the true class shares"
            listings.append(Listing(title, ("class", "factor"), list(zip(labels, rule.shift.tolist(), strict=True))))
        if rule.cutoff is not None:
            text = f"{labels[rule.positive]} is predicted from a probability of {rule.cutoff:g}."
            listings.append(Listing("Cutoff", (), [(text,)]))
        elif rule.costs is not None:
            rows = [(label, *row) for label, row in zip(labels, rule.costs.tolist(), strict=True)]
            listings.append(Listing("Costs (rows: actual, columns: predicted)", ("", *labels), rows))
        return listings

    def graphviz(self, attributes: Sequence[Attribute], target: Attribute) -> str | None:
        return self.model.graphviz(attributes, target)

    def verify(self, arities: Ints, outputs: int) -> None:
        self.rule.verify(outputs)
        self.model.verify(arities, outputs)

    def uses(self, width: int) -> Mask:
        return self.model.uses(width)
