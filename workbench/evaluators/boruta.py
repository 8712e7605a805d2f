import math
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, ratio
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.evaluators.forest import ForestImportance
from workbench.kernels.draws import JavaRandom
from workbench.runtime.errors import counted
from workbench.runtime.progress import task
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Findings, Ranking, Verdicts

_FEWEST_SHADOWS = 5
_VERDICTS = ("confirmed", "tentative", "rejected")


@dataclass(frozen=True, kw_only=True)
class Boruta(Evaluator):
    """Keep every attribute that matters more to a forest than shuffled copies do.

    In each round a forest is grown on the attributes and on shadows, their shuffled copies. An attribute that beats
    the best shadow in significantly more than half of the rounds is confirmed; in fewer, rejected and taken out. The
    rest stay tentative, and are not kept. The score is the mean Z score of the out-of-bag permutation importance.
    Unlike in the paper, rejected attributes keep their shadows: else the luckiest of many useless ones is confirmed.
    Kursa and Rudnicki (2010), Feature selection with the Boruta package.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    size: int | None = option(
        None, "Trees in each round; by default from 100 to 500, the more the wider the table.", min=2, max=100_000
    )
    max_depth: int | None = option(7, "Deepest level.", min=1)
    rounds: int = option(40, "Most rounds.", min=1, max=1000)
    alpha: float = option(0.01, "The tests' level; to confirm, it is divided among the attributes.", above=0, max=0.5)
    seed: int = option(1, "Decides the random choices.")

    def fit(self, data: Examples) -> Ranking:
        random = JavaRandom(self.seed)
        totals, runs = np.zeros((2, data.width))
        hits = np.zeros(data.width, int)
        confirmed, rejected = np.zeros((2, data.width), bool)
        with task("Growing forests", self.rounds) as progress:
            while progress.done < self.rounds and not (confirmed | rejected).all():
                kept = ints(np.flatnonzero(~rejected))
                scores, best_shadow = self._round(data, kept, random)
                hits[kept] += scores > best_shadow
                totals[kept] += scores
                runs[kept] += 1
                progress.done += 1
                at_most, is_open = _binomial_tail(progress.done), ~confirmed & ~rejected
                confirmed |= is_open & (at_most[progress.done - hits] < self.alpha / data.width)
                rejected |= is_open & (at_most[hits] < self.alpha)
        verdicts = np.select([confirmed, rejected], ["confirmed", "rejected"], "tentative").tolist()
        counts = {verdict: verdicts.count(verdict) for verdict in _VERDICTS}
        tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
        summary = f"After {counted(progress.done, 'round')}: {tally}."
        findings = Findings(summary, counts | {"rounds": progress.done}, {"verdict": verdicts})
        return Verdicts(totals / runs, confirmed, findings)

    def _round(self, data: Examples, kept: Ints, random: JavaRandom) -> tuple[Floats, float]:
        """The Z scores of the kept predictors, and the highest of a shadow."""
        copies = math.ceil(_FEWEST_SHADOWS / data.width)
        shadows = [data.x.take(_shuffled_rows(data, random), axis=1) for _ in range(copies)]
        attributes = data.keep(kept).attributes + data.attributes * copies
        both = data.with_predictors(attributes, np.vstack([data.x[kept], *shadows]))
        size = self.size or int(np.clip(50 * data.width / len(data), 100, 500))
        means, deviations = ForestImportance(size=size, max_depth=self.max_depth, seed=random.integer()).rises(both)
        scores = ratio(means, deviations, 0) * math.sqrt(size)
        return scores[: len(kept)], float(scores[len(kept) :].max())


def _shuffled_rows(data: Examples, random: JavaRandom) -> Ints:
    """Groups move as blocks, so that a shadow is as alike within a group as its attribute is."""
    if data.groups is None:
        return ints(random.permutation(len(data)))
    groups, group_of = np.unique(data.groups, return_inverse=True)
    donors = np.empty(len(data), np.int32)
    donors[np.argsort(group_of, kind="stable")] = np.argsort(random.permutation(len(groups))[group_of], kind="stable")
    return donors


def _binomial_tail(tosses: int) -> Floats:
    """For each count, the chance of at most so many heads."""
    ways = accumulate(math.comb(tosses, heads) for heads in range(tosses + 1))
    return np.array([each / 2**tosses for each in ways])
