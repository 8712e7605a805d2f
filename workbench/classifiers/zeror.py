from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.data.arrays import Floats, Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.runtime.records import frozen
from workbench.schemes.options import Accepts
from workbench.validation.evaluation import prior


class ZeroR(Classifier):
    """The baseline: always the commonest class, or the mean.

    A class's probability is its weight plus one, normalised.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    def fit(self, data: Examples) -> "Constant":
        return Constant(prior(data))


@frozen
class Constant(Model):
    prediction: Floats

    def predict(self, data: Examples) -> Floats:
        return np.tile(self.prediction, (len(data), 1))

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        rows = list(zip(target.labels or ["mean"], self.prediction.tolist(), strict=True))
        return [Listing("ZeroR", (target.name, "prediction"), rows)]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(self.prediction.shape == (outputs,))

    def importances(self, width: int) -> Floats:
        return np.zeros(width)

    def uses(self, width: int) -> Mask:
        return np.zeros(width, bool)
