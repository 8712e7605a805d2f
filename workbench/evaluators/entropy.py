"""Evaluators that score an attribute by its table against the class. Numbers are first discretised."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats, ratio
from workbench.data.examples import Examples
from workbench.evaluators.base import AttributeEvaluator
from workbench.numerics.discretise import discretise
from workbench.schemes.options import option


def information(first: Floats, second: Floats, joint: Floats) -> Floats:
    """What two variables say about each other, from their entropies. Rounding noise is 0."""
    gain = first + second - joint
    return np.where(gain > 1e-12, gain, 0)


def symmetrical_uncertainty(first: Floats, second: Floats, joint: Floats) -> Floats:
    return ratio(2 * information(first, second, joint), first + second, 0)


@dataclass(frozen=True, kw_only=True)
class EntropyEvaluator(AttributeEvaluator):
    missing_is_value: bool = option(False, "Count missing as a value, rather than sharing it among the known ones.")

    def scores(self, data: Examples) -> Floats:
        everything = np.arange(data.width, dtype=np.int32)
        return self.score(
            *discretise(data).entropies(data.classes + 1, data.outputs, everything, not self.missing_is_value)
        )

    @abstractmethod
    def score(self, of_class: Floats, of_attribute: Floats, joint: Floats) -> Floats: ...


class InfoGain(EntropyEvaluator):
    """The bits that an attribute tells about the class.

    H(class) − H(class | attribute). Numbers are discretised by minimum description length, and score 0 if no cut pays.
    Fayyad and Irani (1993), Multi-interval discretization of continuous-valued attributes.
    """

    def score(self, of_class: Floats, of_attribute: Floats, joint: Floats) -> Floats:
        return information(of_class, of_attribute, joint)


class GainRatio(EntropyEvaluator):
    """Information gain, held against attributes with many values.

    (H(class) − H(class | attribute)) / H(attribute).
    Quinlan (1986), Induction of decision trees.
    """

    def score(self, of_class: Floats, of_attribute: Floats, joint: Floats) -> Floats:
        return ratio(information(of_class, of_attribute, joint), of_attribute, 0)


class SymmetricalUncert(EntropyEvaluator):
    """Information gain on a scale from 0 to 1.

    2 (H(class) − H(class | attribute)) / (H(class) + H(attribute)).
    """

    def score(self, of_class: Floats, of_attribute: Floats, joint: Floats) -> Floats:
        return symmetrical_uncertainty(of_class, of_attribute, joint)
