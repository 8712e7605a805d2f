from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.zeror import ZeroR
from workbench.data.arrays import Floats, Ints, Mask, ints, one_hot
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.data.texts import short_text
from workbench.kernels.buckets import buckets
from workbench.kernels.trees.sample import make_items
from workbench.numerics.discretise import midpoint
from workbench.runtime.records import frozen
from workbench.schemes.options import option


@dataclass(frozen=True, kw_only=True)
class OneR(Classifier):
    """A rule on the one attribute that gets most training rows right.

    Numbers are cut into buckets, and missing is a branch of its own.
    Holte (1993), Very simple classification rules perform well on most commonly used datasets.
    """

    bucket: int = option(6, "Rows of its majority class that a bucket needs.", min=1)

    def fit(self, data: Examples) -> Model:
        return max(self.rules(data), key=lambda rule: rule.correct) if data.width else ZeroR().fit(data)

    def rules(self, data: Examples) -> list["Rule"]:
        """One for each predictor."""
        items, classes = make_items(data.rows, data.classes, data.weights), data.classes
        return [self._rule(data, attribute, items, classes) for attribute in range(data.width)]

    def _rule(self, data: Examples, attribute: int, items: NDArray[np.void], classes: Ints) -> "Rule":
        column, size = data.columns[attribute], data.outputs
        arity, codes = data.ranks.arities[column], data.ranks.codes[column]
        branches = codes[data.rows] if arity else np.minimum(codes[data.rows], 1)
        cells = branches * np.intp(size) + classes
        table = np.bincount(cells, data.weights, (max(arity, 1) + 1) * size).reshape(-1, size)  # missing values first
        missing = table[0].argmax() if table[0].any() else 0
        found = np.empty(0) if arity else buckets(codes, data.ranks.counts[column], items, size, self.bucket)
        if not len(found):
            return Rule(
                attribute,
                not arity,
                np.empty(0),
                ints([*table[1:].argmax(axis=1), missing]),
                float(table.max(axis=1).sum()),
            )
        first, last, winners = ints(found[:, :3].T)
        starts = np.flatnonzero(np.diff(winners)) + 1
        levels = data.ranks.levels[column]
        # Equality goes to the upper bucket, so the midpoint is taken from above.
        cuts = [
            -midpoint(-above, -below)
            for below, above in zip(levels[last[starts - 1]].tolist(), levels[first[starts]].tolist(), strict=True)
        ]
        return Rule(
            attribute,
            True,
            np.array(cuts),
            ints([winners[0], *winners[starts], missing]),
            float(found[:, 3].sum() + table[0].max()),
        )


@frozen
class Rule(Model):
    attribute: int
    is_numeric: bool
    cuts: Floats
    classes: Ints
    """For each label or bucket, and last for a missing value."""
    correct: float

    def decide(self, data: Examples) -> Ints:
        values = data.source.values[data.columns[self.attribute]][data.rows]
        branches = np.searchsorted(self.cuts, values, "right") if self.is_numeric else values
        return self.classes[np.where(np.isnan(values), -1, branches).astype(np.intp)]

    def predict(self, data: Examples) -> Floats:
        return one_hot(self.decide(data), data.outputs)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        attribute = attributes[self.attribute]
        cuts = [short_text(attribute, cut) for cut in self.cuts]
        values = attribute.labels or ([*(f"< {cut}" for cut in cuts), f">= {cuts[-1]}"] if cuts else ["any value"])
        rows = [(value, target.labels[label]) for value, label in zip([*values, "missing"], self.classes, strict=True)]
        return [Listing("One rule", (attribute.name, target.name), rows)]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(
            0 <= self.attribute < len(arities),
            self.cuts.ndim == 1,
            (self.classes >= 0).all(),
            (self.classes < outputs).all(),
        )
        require(self.is_numeric == (arities[self.attribute] == 0))
        require(self.classes.shape == ((arities[self.attribute] or len(self.cuts) + 1) + 1,))

    def uses(self, width: int) -> Mask:
        return np.isin(np.arange(width), self.attribute)
