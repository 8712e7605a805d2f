from dataclasses import dataclass

from workbench.data.examples import Examples
from workbench.schemes.options import option
from workbench.searches.base import Search
from workbench.steps.selection import Ranking, Selected


@dataclass(frozen=True, kw_only=True)
class Ranker(Search):
    """Sort the attributes by their own scores, and keep the best.

    With neither top nor threshold, it keeps those that score above 0. Ties stay in file order.
    """

    threshold: float | None = option(None, "Keep only scores above this.")

    def select(self, fitted: Ranking, data: Examples) -> Selected:
        return fitted.select(self.top, self.threshold)
