from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.zeror import ZeroR
from workbench.data.arrays import Floats, Ints, Mask, magnitude
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.data.texts import short_text
from workbench.kernels.stump import best_tests
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import Accepts

_TIE = 1e-13  # impurities this close differ only by rounding


class Stump(Classifier):
    """One test, of a threshold or of one label against the rest, with a third branch for gaps.

    The test leaves the least entropy or variance; the first wins a tie. It is AdaBoost's usual learner.
    Iba and Langley (1992), Induction of one-level decision trees.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    @property
    def has_importances(self) -> bool:
        return True

    def fit(self, data: Examples) -> Model:
        shares, y, classes = data.weights / data.weights.sum(), data.y, data.outputs
        if data.is_regression:
            y, classes = y / magnitude(y), 0
            y -= y @ shares
            y /= magnitude(y)
        impurities, values = np.zeros((2, data.width))

        def search(block: slice) -> None:
            part = data.keep(np.arange(block.start, block.stop))
            x = part.matrix()
            best_tests(x, np.argsort(x), part.arities, y, shares, classes, _TIE, impurities[block], values[block])

        parallel_map(search, blocks(data.width, len(data), most=1e6))
        if not np.isfinite(impurities).any():
            return ZeroR().fit(data)
        best = int((impurities <= impurities.min() + _TIE).argmax())
        branches = _branches(data, best, values[best])
        reached = [data.take(branches == branch) for branch in range(3)]
        return Fork(best, float(values[best]), np.array([_mean(rows if len(rows) else data) for rows in reached]))


def _branches(data: Examples, attribute: int, value: float) -> Ints:
    (x,) = data.keep([attribute]).matrix()
    fails = x != value if data.arities[attribute] else x > value
    return np.where(np.isnan(x), np.int32(2), fails)


def _mean(data: Examples) -> Floats:
    shares = data.weights / data.weights.sum()
    return np.array([data.y @ shares]) if data.is_regression else data.class_weights() / data.weights.sum()


@frozen
class Fork(Model):
    attribute: int
    value: float
    """A threshold, or a label's position."""
    predictions: Floats
    """`[branch, output]`: for the rows that pass the test, for those that fail it, and for gaps."""

    def predict(self, data: Examples) -> Floats:
        return self.predictions[_branches(data, self.attribute, self.value)]

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        tested = attributes[self.attribute]
        if tested.labels:
            signs, value = ("=", "!="), tested.labels[int(self.value)]
        else:
            signs, value = ("<=", ">"), short_text(tested, self.value)
        tests = [*(f"{tested.name} {sign} {value}" for sign in signs), f"{tested.name} is missing"]
        rows = [(test, *row) for test, row in zip(tests, self.predictions.tolist(), strict=True)]
        return [Listing("Decision stump", ("test", *(target.labels or [target.name])), rows)]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(0 <= self.attribute < len(arities), self.predictions.shape == (3, outputs))
        require(arities[self.attribute] == 0 or 0 <= self.value < arities[self.attribute])

    def importances(self, width: int) -> Floats:
        return self.uses(width).astype(float)

    def uses(self, width: int) -> Mask:
        return np.asarray(np.arange(width) == self.attribute)
