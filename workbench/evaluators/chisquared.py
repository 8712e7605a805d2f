from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator
from workbench.numerics.discretise import discretise
from workbench.schemes.options import option


@dataclass(frozen=True, kw_only=True)
class ChiSquared(AttributeEvaluator):
    """Pearson's χ² statistic of an attribute's table against the class.

    Σ (observed − expected)² / expected, with no correction for continuity. Numbers are discretised as for infogain,
    and score 0 if no cut pays. It is no p-value: an attribute with more labels scores higher by chance.
    Yang and Pedersen (1997), A comparative study on feature selection in text categorization.
    """

    missing_is_value: bool = option(False, "Count missing as a value, rather than sharing it among the known ones.")

    def scores(self, data: Examples) -> Floats:
        scores = discretise(data).chi_squared(data.classes + 1, data.outputs, not self.missing_is_value)
        return np.where(scores > 1e-20 * data.weights.sum(), scores, 0)  # rounding noise is 0
