"""How much a selection depends on the rows that it was made from."""

import math
from collections import Counter
from collections.abc import Sequence

from workbench.runtime.records import record
from workbench.validation.evaluation import FoldRecord


@record
class Selections:
    """What so many folds selected, out of so many candidates."""

    times: dict[str, int]
    """By attribute, the folds that selected it."""
    folds: int
    candidates: int

    @staticmethod
    def of(folds: Sequence[FoldRecord]) -> "Selections":
        selections = [fold.selected for fold in folds if fold.selected is not None]
        times = Counter(name for selected in selections for name in selected)
        return Selections(dict(times), len(selections), max((fold.candidates for fold in folds), default=0))

    @staticmethod
    def joined(parts: Sequence["Selections"]) -> "Selections":
        times: Counter[str] = Counter()
        for part in parts:
            times.update(part.times)
        return Selections(dict(times), sum(part.folds for part in parts), max(part.candidates for part in parts))

    @property
    def stability_index(self) -> float:
        """1 if every fold selects the same attributes, and about 0 if they select at random.

        It is undefined if all folds keep everything, or nothing. Nogueira, Sechidis and Brown (2018).
        """
        count, times = self.folds, self.times.values()
        if count < 2:
            return math.nan
        size, candidates = sum(times) / count, max(len(times), self.candidates, 1)
        by_chance = size * (1 - size / candidates)
        variance = sum(each * (count - each) for each in times) / (count * (count - 1))
        return 1 - variance / by_chance if by_chance > 0 else math.nan


def stability_index(folds: Sequence[FoldRecord]) -> float:
    return Selections.of(folds).stability_index
