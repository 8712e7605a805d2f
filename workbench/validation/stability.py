"""How much a selection depends on the rows that it was made from."""

import math
from collections import Counter
from collections.abc import Sequence

from workbench.validation.evaluation import FoldRecord


def stability_index(folds: Sequence[FoldRecord]) -> float:
    """1 if every fold selects the same attributes, and about 0 if they select at random.

    It is undefined if all folds keep everything, or nothing. Nogueira, Sechidis and Brown (2018).
    """
    selections = [fold.selected for fold in folds if fold.selected is not None]
    if len(selections) < 2:
        return math.nan
    count, times = len(selections), Counter(name for selected in selections for name in selected)
    size, candidates = times.total() / count, max(len(times), *(fold.candidates for fold in folds), 1)
    by_chance = size * (1 - size / candidates)
    variance = sum(each * (count - each) for each in times.values()) / (count * (count - 1))
    return 1 - variance / by_chance if by_chance > 0 else math.nan
