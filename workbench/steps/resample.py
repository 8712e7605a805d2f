"""Steps that even out the classes among the training rows, by weighting, dropping or copying them."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, ratio
from workbench.data.examples import Examples
from workbench.kernels.draws import JavaRandom
from workbench.runtime.memory import require_memory
from workbench.schemes.options import option
from workbench.steps.base import RowStep


class Balance(RowStep):
    """Weight the rows so that every class weighs the same.

    The total weight stays as it was.
    """

    def resample(self, train: Examples) -> Examples:
        totals = train.class_weights()
        factors = ratio(totals.sum() / np.count_nonzero(totals), totals, 1)
        return _inflated(replace(train, weights=train.weights * factors[train.classes]), factors)


@dataclass(frozen=True, kw_only=True)
class Undersample(RowStep):
    """Drop rows of the commoner classes at random, until they are no larger than the rarest."""

    ratio: float = option(1, "How many times the size of the rarest a class may stay.", min=1)
    seed: int = option(1, "Decides which rows are kept.")

    def resample(self, train: Examples) -> Examples:
        totals, random = train.class_weights(), JavaRandom(self.seed)
        most = self.ratio * float(totals[totals > 0].min())
        kept = []
        for label, rows in rows_by_class(train):
            count = int(len(rows) * min(most / totals[label], 1) + 1e-9)
            kept.append(rows[random.permutation(len(rows))[: max(count, 1)]])
        sample = train.take(np.sort(np.concatenate(kept)))
        return _inflated(sample, ratio(sample.class_weights(), totals, 1))


@dataclass(frozen=True, kw_only=True)
class Oversample(RowStep):
    """Copy rows of the rarer classes, until they are as large as the commonest.

    The rows of a class are copied in turn, in a random order.
    """

    ratio: float = option(1, "How many times the size of another the commonest class may stay.", min=1)
    seed: int = option(1, "Decides which rows are copied once more than the rest.")

    def resample(self, train: Examples) -> Examples:
        random, growth = JavaRandom(self.seed), growth_to(train, self.ratio)
        copied = [in_turn(rows, growth[label], random, train.width) for label, rows in rows_by_class(train)]
        grown = train.take(ints(np.concatenate([np.arange(len(train)), *copied])))
        return grown.with_predictors(grown.attributes, grown.matrix())


def rows_by_class(train: Examples) -> list[tuple[int, Ints]]:
    """Each class that occurs, with the positions of its rows."""
    order = ints(np.argsort(train.classes, kind="stable"))
    labels, starts = np.unique(train.classes[order], return_index=True)
    return list(zip(labels.tolist(), np.split(order, starts[1:]), strict=True))


def growth_to(train: Examples, largest_ratio: float) -> Floats:
    """The share of its weight that each class must gain for none to be more than so many times another."""
    totals = train.class_weights()
    return np.maximum(ratio(totals.max() / largest_ratio, totals, 1) - 1, 0)


def in_turn(rows: Ints, times: float, random: JavaRandom, width: int) -> Ints:
    """Each of the rows so many times, on average, and as evenly as can be."""
    count = round(min(len(rows) * times, 1e18))
    require_memory(32 * count * (width + 2), f"Making {count:,} more rows", "The step balance makes none.")
    return np.resize(rows[random.permutation(len(rows))], count)


def _inflated(data: Examples, by_class: Floats) -> Examples:
    assert data.origins
    return replace(data, origins=replace(data.origins, inflation=data.origins.inflation * by_class[data.classes]))
