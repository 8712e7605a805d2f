"""Where evaluators and searches meet: a fitted evaluator is a `Ranking` or a `Merit`, and a search selects from it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import field, replace

import numpy as np

from workbench.data.arrays import Bits, Floats, Ints, Mask, ints
from workbench.data.stored import Listing
from workbench.numerics.transforms import Kept, Transform
from workbench.runtime.records import frozen
from workbench.schemes.options import Scheme


@frozen
class Candidate:
    subset: Mask
    merit: float


@frozen
class SearchResult:
    best: Candidate
    steps: list[Candidate]
    evaluations: int
    ranking: list[tuple[int, float]] | None = None


@frozen
class Findings:
    """What a method has to say besides its selection. Reports show it without knowing the method."""

    summary: str
    figures: Mapping[str, object] = field(default_factory=dict)
    """The same for programs, as plain data."""
    columns: Mapping[str, Sequence[str | float]] = field(default_factory=dict)
    """By name: a value for each predictor, to stand beside its score."""
    tables: Sequence[Listing] = ()


@frozen
class Selected:
    """What any way of selecting gives."""

    transform: Transform
    ranking: list[tuple[int, float]] | None = None
    """Predictors with their scores, best first. A method that picks one at a time lists only as many as it needed."""
    search: SearchResult | None = None
    findings: Findings | None = None
    chosen: tuple[Scheme, int] | None = None
    """From a method that chooses among others: the evaluator and the size that make this selection directly."""

    @staticmethod
    def head(ranking: list[tuple[int, float]], count: int, width: int) -> "Selected":
        """The first `count` of a ranking of `width` predictors.

        As in WEKA, they are passed on in rank order, which decides a classifier's ties. If all are kept, in file order.
        """
        kept = ints([predictor for predictor, _ in ranking[:count]])
        return Selected(Kept(np.sort(kept) if len(kept) == width else kept), ranking)

    def uses(self, width: int) -> Mask:
        """The predictors that are kept, or that the new ones are made from."""
        return self.transform.uses(width, np.ones(self.transform.width, bool))


class Ranking(ABC):
    """An order of attributes, which serves every size. It need only be worked out as far as it is asked for."""

    @abstractmethod
    def select(self, top: int | None, threshold: float | None) -> Selected:
        """With neither limit, as many as the method itself would keep."""


class Scores(Ranking):
    """A score for each predictor. By default those above 0 are kept, and ties stay in file order."""

    def __init__(self, scores: Floats) -> None:
        self.scores = scores
        order = np.argsort(-scores.round(13), kind="stable")  # rounding noise must not break a tie
        self.ranking = list(zip(order.tolist(), scores[order].tolist(), strict=True))

    def select(self, top: int | None, threshold: float | None) -> Selected:
        if top is None and threshold is None:
            threshold = 0
        passing = len(self.scores) if threshold is None else int((self.scores > threshold).sum())
        return Selected.head(self.ranking, min(passing, top or passing), len(self.scores))


class Verdicts(Ranking):
    """Scores, and the predictors that the method itself accepts. These come first, and are the default selection."""

    def __init__(self, scores: Floats, accepted: Mask, findings: Findings | None = None) -> None:
        self.accepted, self.findings = accepted, findings
        self.ranking = sorted(Scores(scores).ranking, key=lambda each: not accepted[each[0]])

    def select(self, top: int | None, threshold: float | None) -> Selected:
        ranking, count = self.ranking, len(self.ranking)
        if threshold is not None:
            ranking = sorted(ranking, key=lambda each: each[1] <= threshold)
            count = sum(score > threshold for _, score in ranking)
        elif top is None:
            count = int(self.accepted.sum())
        return replace(Selected.head(ranking, min(count, top or count), len(ranking)), findings=self.findings)


class Merit(ABC):
    """The worth of subsets of one data set's predictors, asked for in batches. Higher is better."""

    most_subsets: int
    """How many an exhaustive search can try in about ten minutes."""

    @abstractmethod
    def of(self, subsets: Bits) -> Floats:
        """Each row is a subset, packed with the first predictor as the lowest bit."""

    @abstractmethod
    def flipped(self, parent: Mask, flips: Ints, leaders: int) -> Floats:
        """Of `parent` with each one of `flips` added or removed. All but the best `leaders` may be rough."""

    def finish(self, subset: Mask, most: int) -> Mask:
        """The subset to select, given the best that the search found."""
        return subset
