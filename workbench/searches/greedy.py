from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.data.arrays import Mask
from workbench.schemes.options import option
from workbench.searches.base import Archive, SeededSearch
from workbench.steps.selection import SearchResult


@dataclass(frozen=True, kw_only=True)
class GreedyStepwise(SeededSearch):
    """Add, or remove, the one attribute that helps most, until none does.

    An addition needs a gain; a deletion must only lose nothing. With rank, the search goes on to the end and lists
    every attribute with the merit after its step; top then keeps the head of that list.
    """

    direction: Literal["forward", "backward"] = option("forward", "Add attributes, or remove them.")
    conservative: bool = option(False, "Going forward, also add attributes that change nothing.")
    rank: bool = option(False, "Rank all attributes.")

    def run(self, archive: Archive, start: Mask | None) -> SearchResult:
        adding = self.direction == "forward"
        most = archive.width if self.rank else min(self.top or archive.width, archive.width)
        first = best = current = archive.begin(np.full(archive.width, not adding) if start is None else start, most)
        takes_ties = self.conservative or not adding
        taken: list[tuple[int, float]] = []
        last_size, is_improving = (most if adding else 0), True
        while current.subset.sum() != last_size and (is_improving or self.rank):
            attribute, current = archive.best_flip(current.subset, adding)
            helps = current.merit > best.merit or (takes_ties and current.merit == best.merit)
            is_improving = is_improving and helps
            if is_improving:
                best = current
            if is_improving or self.rank:
                archive.note(current)
            taken.append((attribute, current.merit))
        if not self.rank:
            return archive.result(best)
        untouched = [(attribute, first.merit) for attribute in np.flatnonzero(first.subset == adding).tolist()]
        ranking = untouched + taken if adding else taken[::-1] + untouched
        if self.top:
            head = [attribute for attribute, _ in ranking[: self.top]]
            best = archive.of_one(np.isin(np.arange(archive.width), head))
        return archive.result(best, ranking)
