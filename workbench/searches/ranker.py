from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.schemes.options import option
from workbench.searches.base import Search


@dataclass(frozen=True, kw_only=True)
class Ranker(Search):
    """Sort the attributes by their own scores, and keep the best.

    With neither top nor threshold, it keeps those that score above 0. Ties stay in file order.
    """

    threshold: float | None = option(None, "Keep only scores above this.")

    def rank(self, scores: Floats) -> tuple[Ints, int]:
        """The attributes, best first, and how many of them to keep."""
        order = ints(np.argsort(-scores.round(13), kind="stable"))  # rounding noise must not break a tie
        threshold = 0 if self.top is None and self.threshold is None else self.threshold
        passing = len(order) if threshold is None else int((scores > threshold).sum())
        return order, min(passing, self.top or passing)
