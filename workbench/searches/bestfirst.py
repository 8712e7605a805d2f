from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.data.arrays import Floats, Mask
from workbench.schemes.options import option
from workbench.searches.base import Archive, SeededSearch, flip
from workbench.steps.selection import Candidate, SearchResult

ADD, REMOVE = True, False
_LEAST_GAIN = 1e-5


@dataclass(frozen=True, kw_only=True)
class BestFirst(SeededSearch):
    """Change one attribute at a time, always from the best of the subsets that are waiting.

    Unlike a greedy search it can back out of a dead end. An addition must gain more than 0.00001; a deletion must
    only lose nothing.
    Kohavi and John (1997), Wrappers for feature subset selection.
    """

    direction: Literal["forward", "backward", "bidirectional"] = option(
        "forward", "Add attributes, remove them, or both."
    )
    patience: int = option(5, "Stop after this many expansions in a row without improvement.", min=1)

    def run(self, archive: Archive, start: Mask | None) -> SearchResult:
        most = self.top or archive.width
        best = archive.begin(np.full(archive.width, self.direction == "backward") if start is None else start, most)
        waiting, stale = [best], 0
        while waiting and stale < self.patience:
            parent, before = waiting.pop(0).subset, best
            size = int(parent.sum())
            directions = []
            if self.direction != "backward" and size < most:
                directions.append(ADD)
            if self.direction != "forward":
                directions.append(REMOVE)
            for adding in directions:
                flips, merits = archive.flipped(parent, adding, self.patience)
                if (winner := _improvement(merits, best, adding, size)) is not None:
                    best = archive.note(Candidate(flip(parent, flips[winner]), float(merits[winner])))
                leaders = np.argsort(-merits, kind="stable")[: self.patience]
                waiting += [Candidate(flip(parent, flips[i]), float(merits[i])) for i in leaders]
                waiting = sorted(waiting, key=lambda step: -step.merit)[: self.patience]
            stale = stale + 1 if best is before else 0
        return archive.result(best)


def _improvement(merits: Floats, best: Candidate, adding: bool, parent_size: int) -> int | None:
    """The child that is the best subset once all have been met in order, if any is."""
    winner, merit, size = None, best.merit, int(best.subset.sum())
    for i in np.flatnonzero(merits >= merit).tolist():
        gain = merits[i] - merit
        is_smaller = parent_size - 1 < size
        is_better = gain > _LEAST_GAIN if adding else (gain > 0 or (gain == 0 and is_smaller))
        if is_better:
            winner, merit, size = i, merits[i], parent_size - 1
    return winner
