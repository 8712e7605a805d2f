import numpy as np

from workbench.data.arrays import ints
from workbench.data.examples import Examples
from workbench.evaluators.entropy import symmetrical_uncertainty
from workbench.evaluators.forward_filters import ForwardFilter, Picked, Picks
from workbench.evaluators.information import Information
from workbench.steps.selection import Ranking


class Fcbf(ForwardFilter):
    """Keep the attributes that are closer to the class than to any better one kept.

    Closeness is symmetrical uncertainty, with numbers discretised as for infogain; that with the class is the score.
    It finds its own size, which top can only lower.
    Yu and Liu (2003), Feature selection for high-dimensional data: a fast correlation-based filter solution.
    """

    def fit(self, data: Examples) -> Ranking:
        return Picked(self.picks(data), data.width, ends_by_itself=True)

    def picks(self, data: Examples) -> Picks:
        bits = Information(data, None, share_missing=True)
        relevance = symmetrical_uncertainty(*bits.with_class).round(13)
        waiting = ints(np.argsort(-relevance, kind="stable")[: np.count_nonzero(relevance)])
        while len(waiting):
            best, waiting = int(waiting[0]), waiting[1:]
            yield best, float(relevance[best])
            closeness = symmetrical_uncertainty(*bits.with_predictor(best, waiting))
            waiting = waiting[closeness.round(13) < relevance[waiting]]
