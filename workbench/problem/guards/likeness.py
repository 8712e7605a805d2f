"""The measure that most guards rest on: how alike some pairs of rows are, beyond chance."""

import math
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, ratio
from workbench.data.examples import Examples
from workbench.numerics.hashing import scrambled

_MOST_PAIRS = 1000
_MOST_PREDICTORS = 60


class Pairs(NamedTuple):
    """Positions of rows."""

    first: Ints
    second: Ints

    @staticmethod
    def along(order: Ints) -> "Pairs":
        """Each row with the next."""
        return Pairs(order[:-1], order[1:])

    @staticmethod
    def within(groups: Ints) -> "Pairs":
        """Each row with another of its group, in an order that owes nothing to the file's."""
        order = sorted_by(groups)
        same = groups[order[:-1]] == groups[order[1:]]
        return Pairs(order[:-1][same], order[1:][same])

    @property
    def noise(self) -> float:
        """About the standard deviation of the likeness of unrelated rows."""
        return 1 / math.sqrt(max(min(len(self.first), _MOST_PAIRS), 1))


def mixed(count: int) -> Ints:
    """A fixed order of so many rows that is as good as random."""
    return ints(np.argsort(scrambled(np.arange(1, count + 1, dtype=np.uint64))))


def sorted_by(keys: Floats | Ints) -> Ints:
    """Ties are mixed, since a file is often sorted by its class."""
    order = mixed(len(keys))
    return order[np.argsort(keys[order], kind="stable")]


def spread_over(count: int, most: int) -> Ints:
    """At most `most` positions, evenly spaced."""
    return ints(np.arange(0, count, max(1, -(-count // most))))


def likeness(first: Floats, second: Floats, has_labels: bool) -> float:
    """1 if the pairs agree, and 0 if they do no more than any two of these rows: Scott's pi, or a rank correlation."""
    known = ~np.isnan(first) & ~np.isnan(second)
    _, codes, counts = np.unique(np.append(first[known], second[known]), return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return math.nan
    if has_labels:
        one, other = codes.reshape(2, -1)
        return float(1 - ratio((one != other).mean(), 1 - ((counts / counts.sum()) ** 2).sum()))
    ranks = (np.cumsum(counts) - counts / 2)[codes]
    return float(1 - (np.diff(ranks.reshape(2, -1), axis=0) ** 2).mean() / (2 * ranks.var()))


def class_likeness(data: Examples, pairs: Pairs) -> float:
    return likeness(data.y[pairs.first], data.y[pairs.second], not data.is_regression)


def predictor_likeness(data: Examples, pairs: Pairs) -> Floats:
    """Of each of a sample of the predictors that vary, on a sample of the pairs."""
    some, few = spread_over(len(pairs.first), _MOST_PAIRS), data.keep(spread_over(data.width, _MOST_PREDICTORS))
    first, second = (few.take(rows[some]).matrix() for rows in pairs)
    found = np.array([likeness(*each) for each in zip(first, second, (few.arities > 0).tolist(), strict=True)])
    return np.compress(~np.isnan(found), found)
