"""The ways to test. Rows carry their groups and times, so these bind an inner search as they bind the outer test."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, replace
from typing import Protocol

from workbench.data.arrays import Ints, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.numerics.costs import class_shift, real_rows
from workbench.numerics.decision import MOST_PROBABLE, DecisionRule
from workbench.runtime.errors import counted
from workbench.runtime.records import frozen, record
from workbench.validation import folds
from workbench.validation.folds import Fold


class Split(Protocol):
    def of(self, data: Examples) -> tuple[Examples, Examples]:
        """The training rows and the test rows."""


class Splitter(ABC):
    @abstractmethod
    def splits(self, data: Examples) -> Sequence[Split]:
        """Of the first repeat."""

    def each_repeat(self) -> "list[Splitter]":
        return [self]

    def target_of(self, data: Examples) -> Attribute:
        """The class as the test rows have it."""
        return data.target

    def keeping(self, predictors: Ints) -> "Splitter":
        """For examples that keep only these predictors."""
        return self


@record
class Shuffling(Splitter):
    """Repeat r uses the seed `seed + r − 1`."""

    _: KW_ONLY
    repeats: int = 1
    seed: int = 1

    def each_repeat(self) -> list[Splitter]:
        return [replace(self, repeats=1, seed=self.seed + repeat) for repeat in range(self.repeats)]

    def _described(self, method: str) -> str:
        times = f", {self.repeats} times" if self.repeats > 1 else ""
        return f"{method}{times}, seed {self.seed}"


@record
class CrossValidation(Shuffling):
    """Stratified, and grouped if the rows have groups."""

    folds: int = 10

    def __str__(self) -> str:
        return self._described(f"{self.folds}-fold cross-validation")

    def splits(self, data: Examples) -> list[Fold]:
        return next(self.deals(data))

    def deals(self, data: Examples) -> Iterator[list[Fold]]:
        """One cross-validation after another, from one generator."""
        return (_with_offspring(deal, data) for deal in folds.shuffled(real_rows(data), self.folds, self.seed))


@record
class PercentageSplit(Shuffling):
    percent: float

    def __str__(self) -> str:
        return self._described(f"training on {self.percent:g}% of the rows")

    def splits(self, data: Examples) -> list[Fold]:
        return [folds.percentage_split(data, self.percent, self.seed)]


@record
class ForwardInTime(Splitter):
    """Each fold tests a stretch of time on the rows before it. With `percent`, the one fold tests the last rows."""

    folds: int = 10
    percent: float | None = None

    def __str__(self) -> str:
        if self.percent is None:
            return f"{self.folds}-fold validation forward in time"
        return f"training on the earliest {self.percent:g}% of the rows"

    def splits(self, data: Examples) -> list[Fold]:
        if self.percent is None:
            shares = [stretch / (self.folds + 1) for stretch in range(1, self.folds + 1)]
        else:
            shares = [self.percent / 100]
        return _with_offspring(folds.forward(real_rows(data), shares), data)

    def deals(self, data: Examples) -> Iterator[list[Fold]]:
        return itertools.repeat(self.splits(data))


@frozen
class TestSet(Splitter):
    """Train on all rows, and test on others."""

    examples: Examples
    target: Attribute
    """The training rows' class, and after its labels those that only the test rows have."""

    def __str__(self) -> str:
        return f"testing on {self.examples.source.name} ({counted(len(self.examples), 'row')})"

    def splits(self, data: Examples) -> list[Split]:
        return [self]

    def of(self, data: Examples) -> tuple[Examples, Examples]:
        return data.usable(), self.examples

    def target_of(self, data: Examples) -> Attribute:
        return self.target

    def keeping(self, predictors: Ints) -> "TestSet":
        return replace(self, examples=self.examples.keep(predictors))


class _TestedAtTrueShares(Fold):
    def of(self, data: Examples) -> tuple[Examples, Examples]:
        return data.take(self.train), real_rows(data.take(self.test))


def _with_offspring(of_real_rows: list[Fold], data: Examples) -> list[Fold]:
    """After resampling, only real rows are tested, and never on anything that was made from them."""
    if data.origins is None:
        return of_real_rows
    real = data.origins.real()
    return [_TestedAtTrueShares(data.origins.offspring(real[fold.train]), real[fold.test]) for fold in of_real_rows]


def inner_splitter(data: Examples, count: int, seed: int) -> CrossValidation | ForwardInTime:
    """How a scheme tests itself on its training rows: forward if they have an order in time and span enough of it."""
    if data.times is not None and count > 1 and (forward := ForwardInTime(folds=count)).splits(data):
        return forward
    return CrossValidation(folds=count, seed=seed)


def true_shares(data: Examples) -> DecisionRule:
    """Brings the outputs of a model of resampled rows back to the class shares at which inner folds test it."""
    return MOST_PROBABLE if data.is_regression else DecisionRule(class_shift(real_rows(data), data))


def hold_out(data: Examples, parts: int, seed: int) -> Fold:
    """Sets one of so many parts of the training rows aside: the latest, if they have an order in time.

    It is for pruning, which is part of training, so both sides of resampled rows keep the class shares as they are.
    """
    if data.origins:
        real, fold = data.origins.real(), hold_out(real_rows(data), parts, seed)
        return Fold(data.origins.offspring(real[fold.train]), data.origins.offspring(real[fold.test]))
    if data.times is not None and (latest := folds.forward(data, [1 - 1 / parts])):
        return latest[0]
    return next(folds.shuffled(data, parts, seed))[0]


def fitting_folds(splitter: Splitter, data: Examples) -> list[tuple[Examples, Examples]]:
    """Training and test rows for a choice that is part of training, such as when to stop.

    After resampling, the test rows are weighted to the class shares that the models learn at.
    """
    found = [split.of(data) for split in splitter.splits(data)]
    if data.origins is None or data.is_regression:
        return found
    shift = ratio(data.class_weights(), real_rows(data).class_weights(), 1)
    return [(train, test.take(slice(None), test.weights * shift[test.classes])) for train, test in found]
