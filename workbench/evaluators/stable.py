import math
from dataclasses import dataclass, replace
from itertools import islice
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.data.arrays import Ints, ints
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.kernels.draws import JavaRandom
from workbench.runtime.errors import counted
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Findings, Ranking, Verdicts
from workbench.validation.splitters import CrossValidation


@dataclass(frozen=True, kw_only=True)
class Stable(Evaluator):
    """Keep the attributes that a ranking puts near the top in most halves of the rows.

    The score is the share of the halves in which an attribute is among the first q of all p. With q as large as
    q² ≤ (2 × share − 1) × p × false_selections allows, at most false_selections useless attributes are expected among
    those kept, if the ranking treats all useless ones alike and does no worse than chance. Halves keep groups whole.
    Meinshausen and Bühlmann (2010), Stability selection; Shah and Samworth (2013), Variable selection with error
    control: another look at stability selection.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    base: Evaluator = option("lasso", "The ranking.")
    false_selections: float = option(1, "How many useless attributes may be expected among those kept.", above=0)
    share: float = option(0.75, "Of the halves, in which an attribute must be near the top.", above=0.5, max=1)
    pairs: int = option(50, "How often the rows are cut into two halves.", min=1, max=10_000)
    seed: int = option(1, "Decides the halves.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.base.require_ranking(self.name)

    def serving(self, classifier: Classifier) -> "Stable":
        return replace(self, base=self.base.serving(classifier))

    def usual_classifier(self, data: Examples) -> Classifier:
        return self.base.usual_classifier(data)

    def fit(self, data: Examples) -> Ranking:
        room = (2 * self.share - 1) * data.width
        each_half = min(math.floor(math.sqrt(room * self.false_selections) + 1e-9), data.width)
        share = self.share
        if not each_half:  # so few attributes need a higher share to keep the bound
            each_half, share = 1, min((1 + 1 / (data.width * self.false_selections)) / 2, 1)
        bound = each_half**2 / ((2 * share - 1) * data.width)

        def leaders(half: tuple[Ints, Ints]) -> Ints:
            rows, columns = half
            ranking = self.base.fit(data.take(rows).keep(columns))
            assert isinstance(ranking, Ranking)
            first = (ranking.select(each_half, None).ranking or [])[:each_half]
            return columns[ints([predictor for predictor, _ in first])]

        # Each half has the columns in a new order, or else ties would always favour the same ones.
        deals, random = CrossValidation(folds=2, seed=self.seed).deals(data), JavaRandom(self.seed)
        halves = [fold.test for deal in islice(deals, self.pairs) for fold in deal]
        tasks = [(rows, random.permutation(data.width)) for rows in halves]
        found = parallel_map(leaders, tasks, "Ranking in halves of the rows")
        shares = np.bincount(np.concatenate(found), minlength=data.width) / len(halves)
        is_stable = shares >= share - 1e-9
        summary = (
            f"{counted(int(is_stable.sum()), 'attribute')} came among the first {each_half:,} by {self.base.name} in "
            f"at least {share:.0%} of {len(halves):,} halves of the rows. "
            f"The expected number of false selections among them is at most {bound:.2g}."
        )
        figures = {"false_selections_bound": bound, "share": share, "first": each_half, "halves": len(halves)}
        return Verdicts(shares, is_stable, Findings(summary, figures))
