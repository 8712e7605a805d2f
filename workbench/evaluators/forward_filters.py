"""Filters that pick one attribute at a time, each for what it adds to those picked before."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from workbench.data.arrays import Floats, Mask, ints
from workbench.data.examples import Examples
from workbench.evaluators.anova import Anova
from workbench.evaluators.base import Evaluator
from workbench.evaluators.correlation import Pearson
from workbench.evaluators.entropy import information
from workbench.evaluators.information import Information
from workbench.evaluators.plain_numbers import PlainNumbers
from workbench.runtime.arguments import argument
from workbench.runtime.threads import checkpoint
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Findings, Ranking, Selected

Picks = Iterator[tuple[int, float]]

USUAL_SIZE = 50
_LEAST_REDUNDANCY = 0.001  # keeps the quotient finite
_BATCH = 64  # of cmim's leaders, brought up to date at once
_DIGITS = 13  # scores that differ only after these decimals are tied


class ForwardFilter(Evaluator):
    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    @abstractmethod
    def picks(self, data: Examples) -> Picks:
        """Predictors with their scores, until none that is left adds anything."""

    def fit(self, data: Examples) -> Ranking:
        return Picked(self.picks(data), data.width)


class Picked(Ranking):
    """Takes no more picks than it is asked for."""

    def __init__(self, picks: Picks, width: int, ends_by_itself: bool = False) -> None:
        self.picks, self.width, self.ends_by_itself = picks, width, ends_by_itself
        self.so_far: list[tuple[int, float]] = []

    def select(self, top: int | None, threshold: float | None) -> Selected:
        if threshold is not None or self.ends_by_itself:
            ranking = self._first(top or self.width, threshold or 0)
            return Selected.head(ranking, len(ranking), self.width)
        ranking = self._first(top or USUAL_SIZE, -np.inf)
        if top is not None and len(ranking) < top:  # as with any ranking, attributes that score 0 fill the places
            rest = np.setdiff1d(np.arange(self.width), [predictor for predictor, _ in ranking])
            ranking += [(predictor, 0.0) for predictor in rest[: top - len(ranking)].tolist()]
        selected = Selected.head(ranking, len(ranking), self.width)
        if top is None and len(ranking) == USUAL_SIZE < self.width:
            summary = f"This method has no size of its own, so it stopped at {USUAL_SIZE}. Set {argument('top')}."
            return replace(selected, findings=Findings(summary))
        return selected

    def _first(self, count: int, threshold: float) -> list[tuple[int, float]]:
        for place in range(count):
            checkpoint()
            if place == len(self.so_far) and (pick := next(self.picks, None)):
                self.so_far.append(pick)
            if place == len(self.so_far) or self.so_far[place][1] <= threshold:
                return self.so_far[:place]
        return self.so_far[:count]


@dataclass(frozen=True, kw_only=True)
class Mrmr(ForwardFilter):
    """Pick attributes that are relevant to the class and not redundant with those picked.

    By information, the score is the mutual information with the class less the mean of that with the picked. By f,
    it is the F statistic over the mean size of the correlations with the picked. Without top it picks up to 50.
    Peng, Long and Ding (2005), Feature selection based on mutual information; Ding and Peng (2005), Minimum
    redundancy feature selection from microarray gene expression data.
    """

    measure: Literal["information", "f"] = option("information", "Of relevance and redundancy.")
    bins: int | None = option(
        None,
        "For information: cut numbers into so many equally full bins; by default as infogain does.",
        min=2,
        max=100,
    )

    def idle_options(self) -> dict[str, str]:
        return {"bins": "measure=f"} if self.measure == "f" else {}

    def picks(self, data: Examples) -> Picks:
        return self._by_f(data) if self.measure == "f" else self._by_information(data)

    def _by_information(self, data: Examples) -> Picks:
        bits = Information(data, self.bins, share_missing=True)
        scores, is_open, redundancy = bits.relevance, bits.relevance > 0, np.zeros(data.width)
        for count in range(1, int(is_open.sum()) + 1):
            best = _take_best(scores, is_open)
            yield best, float(scores[best])
            redundancy[is_open] += information(*bits.with_predictor(best, ints(np.flatnonzero(is_open))))
            scores = bits.relevance - redundancy / count

    def _by_f(self, data: Examples) -> Picks:
        table = PlainNumbers.of(data) or Pearson(data)
        relevance = table.f_statistics() if isinstance(table, PlainNumbers) else Anova().scores(data)
        scores, is_open, redundancy = relevance, relevance > 0, np.zeros(data.width)
        for count in range(1, int(is_open.sum()) + 1):
            best = _take_best(scores, is_open)
            yield best, float(scores[best])
            redundancy += np.abs(table.with_predictor(best))
            scores = relevance / np.maximum(redundancy / count, _LEAST_REDUNDANCY)


@dataclass(frozen=True, kw_only=True)
class ConditionalFilter(ForwardFilter):
    """Bins that ignore the class keep a chance for a number that helps only beside another."""

    bins: int | None = option(
        4, "Cut numbers into so many equally full bins; with none, as infogain does.", min=2, max=100
    )


class Jmi(ConditionalFilter):
    """Pick attributes that tell most about the class when paired with those picked.

    The score is the mean, over the picked, of the pair's joint mutual information with the class. A gap counts as a
    value. Without top it picks up to 50.
    Yang and Moody (1999), Data visualization and feature selection: new algorithms for nongaussian data.
    """

    def picks(self, data: Examples) -> Picks:
        bits = Information(data, self.bins, share_missing=False)
        scores, is_open, joint = bits.relevance, bits.varies, np.zeros(data.width)
        for count in range(1, int(is_open.sum()) + 1):
            best = _take_best(scores, is_open)
            yield best, float(scores[best])
            joint[is_open] += bits.relevance[best] + bits.conditional(best, ints(np.flatnonzero(is_open)))
            scores = joint / count


class Cmim(ConditionalFilter):
    """Pick attributes whose information about the class no picked one already holds.

    The score is the least, over the picked, of the mutual information with the class given that one. A gap counts as
    a value. Without top it picks up to 50, and stops at a score of 0.
    Fleuret (2004), Fast binary feature selection with conditional mutual information.
    """

    def picks(self, data: Examples) -> Picks:
        """A score can only fall, so it is brought up to date only while it is among the highest."""
        bits = Information(data, self.bins, share_missing=False)
        is_open, picked = bits.varies, []
        if not is_open.any():
            return
        picked.append(_take_best(bits.relevance, is_open))
        yield picked[0], float(bits.relevance[picked[0]])
        scores, compared = np.zeros(data.width), np.ones(data.width, int)
        scores[is_open] = bits.conditional(picked[0], ints(np.flatnonzero(is_open)))
        while (is_open := is_open & (scores > 0)).any():
            leaders = np.flatnonzero(is_open)
            leaders = leaders[np.argsort(-scores[leaders].round(_DIGITS), kind="stable")[:_BATCH]]
            if compared[leaders[0]] == len(picked):
                picked.append(_take_best(scores, is_open))
                yield picked[-1], float(scores[picked[-1]])
                continue
            for place in range(compared[leaders].min(), len(picked)):
                behind = ints(leaders[compared[leaders] <= place])
                scores[behind] = np.minimum(scores[behind], bits.conditional(picked[place], behind))
            compared[leaders] = len(picked)


def _take_best(scores: Floats, is_open: Mask) -> int:
    """Closes the open predictor with the highest score: on a tie, the first."""
    best = int(np.where(is_open, scores.round(_DIGITS), -np.inf).argmax())
    is_open[best] = False
    return best
