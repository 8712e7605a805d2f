from collections.abc import Sequence
from dataclasses import field

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import MAY_HAVE_GAPS, require
from workbench.numerics.encoding import imputed, typical_values
from workbench.numerics.transforms import Transform
from workbench.runtime.records import frozen
from workbench.steps.base import ColumnStep


class Impute(ColumnStep):
    """Fill gaps with the training mean or mode.

    A column with no known value gets 0, or its first label. Free text keeps its gaps.
    """

    def sees_class(self, data: Examples) -> bool:
        return False

    def fit(self, train: Examples) -> "Filled":
        typical = typical_values(train.stored(), train.arities, train.weights)
        for j, attribute in enumerate(train.attributes):
            if attribute.kind == "string" or (attribute.has_labels and not attribute.labels):
                typical[j] = np.nan
        return Filled(typical)


@frozen
class Filled(Transform):
    typical: Floats = field(metadata=MAY_HAVE_GAPS)

    @property
    def width(self) -> int:
        return len(self.typical)

    def apply(self, data: Examples) -> Examples:
        return data.with_predictors(data.attributes, imputed(data.stored(), self.typical))

    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        return tuple(inputs)

    def verify(self, arities: Ints) -> Ints:
        require(self.typical.shape == arities.shape)
        is_label = (arities > 0) & ~np.isnan(self.typical)
        require((self.typical[is_label] >= 0).all(), (self.typical[is_label] < arities[is_label]).all())
        return arities

    def uses(self, width: int, outputs: Mask) -> Mask:
        return outputs
