"""Which rows train and which test. For the same seed these are WEKA's folds, in WEKA's order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints, count_distinct, distinct_values, ints, label_codes
from workbench.data.examples import Examples
from workbench.kernels.draws import JavaRandom
from workbench.kernels.folds import group_by_class
from workbench.kernels.groups import deal_groups
from workbench.runtime.errors import DataError


class Fold(NamedTuple):
    """Positions among the rows of the examples. Rows with no class or no weight are dealt, as in WEKA, then dropped."""

    train: Ints
    test: Ints

    def of(self, data: Examples) -> tuple[Examples, Examples]:
        return data.take(self.train), data.take(self.test)


def most_folds(data: Examples) -> int:
    """The number of rows, or of groups, that can be held out."""
    usable = data.is_usable
    return int(usable.sum()) if data.groups is None else count_distinct(data.groups[usable])


def shuffled(data: Examples, count: int, seed: int) -> Iterator[list[Fold]]:
    """One cross-validation after another from one generator. With too few rows, each is held out alone."""
    random, usable = JavaRandom(seed), data.is_usable
    count = min(count, most_folds(data))
    data.source.sort_early()
    while True:
        if count < 2:  # nothing can be held out: an inner search must still come to some answer
            everything = ints(np.flatnonzero(usable))
            yield [Fold(everything, everything)]
            continue
        tests = _deal(data, count, random) if data.groups is None else _deal_groups(data, data.groups, count, random)
        folds = []
        for held in range(count):
            train = np.concatenate(tests[:held] + tests[held + 1 :])
            random.shuffle(train)
            folds.append(Fold(train, tests[held]))
        if not usable.all():
            folds = [Fold(train[usable[train]], test[usable[test]]) for train, test in folds]
        if all(len(fold.train) for fold in folds):  # else every labelled row fell in one fold: deal again
            yield [fold for fold in folds if len(fold.test)]


def percentage_split(data: Examples, percent: float, seed: int) -> Fold:
    """Shuffled once and not stratified. A group goes where its first row does."""
    order, size = JavaRandom(seed).permutation(len(data)), int(len(data) * percent / 100 + 0.5)
    if data.groups is not None:
        _, first, inverse = np.unique(data.groups[order], return_index=True, return_inverse=True)
        order = order[np.argsort(first[inverse], kind="stable")]
        starts = np.flatnonzero(np.diff(data.groups[order])) + 1
        size = int(starts[np.abs(starts - size).argmin()]) if len(starts) else 0
    usable = data.is_usable
    train, test = (rows[usable[rows]] for rows in (order[:size], order[size:]))
    if not len(train) or not len(test):
        purpose = "test" if len(train) else "train"
        raise DataError(f"A split at {percent:g}% leaves no rows to {purpose} on. Choose another.")
    return Fold(train, test)


def forward(data: Examples, shares: Sequence[float]) -> list[Fold]:
    """Cut time where these shares of the rows have passed, and test each stretch on all that came before.

    Rows of one moment stay together, and a row with no time is in no fold. There are no folds if time never moves.
    """
    assert data.times is not None
    rows = ints(np.flatnonzero(data.is_usable & ~np.isnan(data.times)))
    if not len(rows):
        return []
    times = data.times[rows]
    tested_at, cuts, panels = times, _cuts_in_time(times, shares), None
    if data.groups is not None:
        group_of = ints(np.unique(data.groups[rows], return_inverse=True)[1])
        first_seen = _earliest(times, group_of)
        # Most groups start early and come back. With few visits, the first quarter of the rows is all first visits.
        if np.median(first_seen) <= np.quantile(times, 0.25) and (times > first_seen).mean() >= 0.25:
            # The groups run side by side, so each stretch tests one panel of them on the past of the others.
            panels = group_of % max(2, min(len(cuts), group_of.max() + 1))
        else:
            tested_at = first_seen  # a group is tested whole, in the stretch where it starts
            cuts = _cuts_in_time(tested_at, shares)
    data.source.sort_early()
    folds = []
    for number, (start, stop) in enumerate(pairwise([*cuts, np.inf])):
        train, test = times < start, (start <= tested_at) & (tested_at < stop)
        if panels is not None:
            is_tested = panels == number % (panels.max() + 1)
            train, test = train & ~is_tested, test & is_tested
        if train.any() and test.any():
            folds.append(Fold(rows[train], rows[test]))
    return folds


def _cuts_in_time(times: Floats, shares: Sequence[float]) -> Floats:
    """The distinct moments at which these shares of the rows have passed."""
    ordered = np.sort(times)
    cuts = distinct_values(ordered[[min(int(share * len(times) + 0.5), len(times) - 1) for share in shares]])
    if cuts[0] == ordered[0]:  # nothing comes before the first moment, so that cut moves to the second
        return np.union1d(cuts[1:], ordered[ordered > ordered[0]][:1])
    return cuts


def rebalanced(folds: Sequence[Fold], data: Examples) -> list[Fold]:
    """The same folds, with training rows dropped until every fold trains on equally many of each class."""
    classes = ints(np.nan_to_num(data.y))
    fewest = np.min([np.bincount(classes[fold.train], minlength=data.outputs) for fold in folds], axis=0)

    def trimmed(train: Ints) -> Ints:
        kept = [np.flatnonzero(classes[train] == label)[: max(count, 1)] for label, count in enumerate(fewest)]
        return train[np.sort(np.concatenate(kept))]

    return [Fold(trimmed(fold.train), fold.test) for fold in folds]


def _earliest(times: Floats, group_of: Ints) -> Floats:
    """For each row, the time of the first row of its group."""
    earliest = np.full(group_of.max() + 1, np.inf)
    np.minimum.at(earliest, group_of, times)
    return earliest[group_of]


def _deal(data: Examples, count: int, random: JavaRandom) -> list[Ints]:
    order = random.permutation(len(data))
    if data.is_regression:
        return np.array_split(order, count)
    group_by_class(order, ints(label_codes(data.y[order])))
    return [order[start::count].copy() for start in range(count)]


def _deal_groups(data: Examples, groups: Ints, count: int, random: JavaRandom) -> list[Ints]:
    """Largest group first, each to the fold that has least of its classes so far."""
    rows = ints(np.flatnonzero(data.is_usable))
    _, group_of, sizes = np.unique(groups[rows], return_inverse=True, return_counts=True)
    classes = np.zeros(len(rows), np.intp) if data.is_regression else data.y[rows].astype(np.intp)
    by_group, starts = ints(classes[np.argsort(group_of, kind="stable")]), ints(np.append(0, np.cumsum(sizes)))
    rarity = 1 / np.maximum(np.bincount(classes), 1) ** 2
    at_random = random.permutation(len(sizes))
    largest_first = at_random[np.argsort(-sizes[at_random], kind="stable")]
    fold_of = deal_groups(largest_first, starts, by_group, rarity, count)[group_of]
    return [rows[fold_of == fold] for fold in range(count)]
