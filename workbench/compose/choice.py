"""Pair an evaluator with a search on some rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.classifiers.base import Listing
from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import require
from workbench.evaluators.base import (
    AttributeEvaluator,
    Evaluator,
    Merit,
    Ranked,
    SubsetEvaluator,
    Transform,
    Transformer,
)
from workbench.runtime import progress
from workbench.searches.base import Archive, Search, SearchResult, SubsetSearch
from workbench.searches.ranker import Ranker


@dataclass(frozen=True, eq=False)
class Kept(Transform):
    """Some of the predictors, in the order in which they are passed on."""

    predictors: Ints

    @property
    def width(self) -> int:
        return len(self.predictors)

    def apply(self, data: Examples) -> Examples:
        return data.keep(self.predictors)

    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        return tuple(inputs[each] for each in self.predictors)

    def describe(self, inputs: Sequence[Attribute]) -> list[Listing]:
        names = ", ".join(each.name for each in self.attributes(inputs))
        return [Listing(f"Selected {self.width:,} of {len(inputs):,} attributes", (), [(names or "none",)])]

    def verify(self, arities: Ints) -> Ints:
        require(self.predictors.ndim == 1, (self.predictors >= 0).all(), (self.predictors < len(arities)).all())
        return arities[self.predictors]

    def uses(self, width: int, outputs: Mask) -> Mask:
        return np.isin(np.arange(width), self.predictors[outputs])


@dataclass(frozen=True, eq=False)
class Choice:
    step: Transform
    ranking: list[tuple[int, float]] | None = None
    found: SearchResult | None = None


class Chooser:
    """Remembers what each evaluator made of the rows, for the next search."""

    def __init__(self, data: Examples) -> None:
        self.data = data
        self._scores: dict[Evaluator, Floats] = {}
        self._merits: dict[Evaluator, Merit] = {}
        self._transforms: dict[Evaluator, Ranked] = {}

    def choose(self, evaluator: Evaluator, search: Search) -> Choice:
        if isinstance(evaluator, Transformer) and isinstance(search, Ranker):
            if evaluator not in self._transforms:
                self._transforms[evaluator] = evaluator.fit(self.data)
            return Choice(self._transforms[evaluator].leading(search.top, search.threshold))
        if not self.data.width:
            return Choice(Kept(ints([])), [] if isinstance(search, Ranker) else None)
        if isinstance(evaluator, AttributeEvaluator) and isinstance(search, Ranker):
            return self._rank(evaluator, search)
        assert isinstance(evaluator, SubsetEvaluator) and isinstance(search, SubsetSearch)
        return self._search(evaluator, search)

    def _rank(self, evaluator: AttributeEvaluator, ranker: Ranker) -> Choice:
        if evaluator not in self._scores:
            self._scores[evaluator] = evaluator.scores(self.data)
        scores = self._scores[evaluator]
        order, count = ranker.rank(scores)
        return Choice(_head(order, count), list(zip(order.tolist(), scores[order].tolist(), strict=True)))

    def _search(self, evaluator: SubsetEvaluator, search: SubsetSearch) -> Choice:
        with progress.task("Trying subsets") as task:
            if evaluator not in self._merits:
                self._merits[evaluator] = evaluator.fit(self.data)
            merit = self._merits[evaluator]
            found = search.run(Archive(merit, self.data.width, task), search.start_in(self.data))
        if found.ranking:
            order = ints([attribute for attribute, _ in found.ranking])
            return Choice(_head(order, int(found.best.subset.sum())), found.ranking, found)
        return Choice(
            Kept(ints(np.flatnonzero(merit.finish(found.best.subset, search.top or self.data.width)))), None, found
        )


def _head(order: Ints, count: int) -> Kept:
    """As in WEKA: in rank order, which decides the classifier's ties, unless nothing is left out."""
    return Kept(np.sort(order) if count == len(order) else order[:count])
