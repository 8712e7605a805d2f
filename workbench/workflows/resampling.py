"""Choose how a problem is tested, from the options and from what its rows allow."""

import numpy as np

from workbench.problem.problem import Problem
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError, counted, quoted, some_of
from workbench.runtime.notices import Notice
from workbench.runtime.records import record
from workbench.validation.folds import most_folds
from workbench.validation.splitters import CrossValidation, ForwardInTime, PercentageSplit, Splitter

DEFAULT_FOLDS = 10


@record
class Resampling:
    """What was asked for. With a `split`, `folds` plays no part."""

    folds: int = DEFAULT_FOLDS
    repeats: int = 1
    seed: int = 1
    split: float | None = None

    def __post_init__(self) -> None:
        if self.folds < 2 or not 1 <= self.repeats <= 10_000:
            raise UsageError(f"{argument('folds')} must be at least 2, and {argument('repeats')} from 1 to 10,000.")
        if self.split is not None and not 1 <= self.split < 100:
            raise UsageError(
                f"{argument('split')} is the percentage of rows to train on, such as 66, not {self.split:g}."
            )

    def __str__(self) -> str:
        return str(self._shuffling(self.folds))

    def splitter_for(self, problem: Problem) -> tuple[Splitter, list[Notice]]:
        """With no more folds than the data can fill, and what a reader of the score should know."""
        data = problem.learnable
        if data.times is not None:
            return self._forward(problem)
        most, unit = most_folds(data), "row" if data.groups is None else "group"
        if most < 2:
            raise DataError(
                f"{problem.name} has only one {unit}, so none can be held out for testing. "
                f"Add more, or pass {argument('test')}."
            )
        splitter = self._shuffling(min(self.folds, most))
        if self.split is not None:
            return splitter, self.unused_folds("split")
        if most < self.folds:
            message = f"{problem.name} has only {counted(most, unit)}, so there are {most} folds, not {self.folds}."
            return splitter, [Notice("few-rows", message)]
        return splitter, self._rare_classes(problem)

    def unused_folds(self, instead: str) -> list[Notice]:
        if self.folds == DEFAULT_FOLDS:
            return []
        return [Notice("unused-option", f"{argument('folds', self.folds)} plays no part with {argument(instead)}.")]

    def _forward(self, problem: Problem) -> tuple[Splitter, list[Notice]]:
        splitter = ForwardInTime(folds=self.folds, percent=self.split)
        if not (count := len(splitter.splits(problem.examples))):
            clock = problem.folds_follow["time"]
            raise DataError(
                f"No row of {problem.name} is later by {clock!r} than rows to train on, so none can be tested."
            )
        notices: list[Notice] = [] if self.split is None else self.unused_folds("split")
        if self.split is None and count < self.folds:
            notices.append(Notice("few-rows", f"The times of {problem.name} allow {count} of the {self.folds} folds."))
        return splitter, notices

    def _shuffling(self, folds: int) -> Splitter:
        if self.split is None:
            return CrossValidation(folds=folds, repeats=self.repeats, seed=self.seed)
        return PercentageSplit(percent=self.split, repeats=self.repeats, seed=self.seed)

    def _rare_classes(self, problem: Problem) -> list[Notice]:
        data = problem.learnable
        if data.is_regression:
            return []
        sizes = zip(data.target.labels, np.bincount(data.classes, minlength=data.outputs).tolist(), strict=True)
        if not (rare := [f"{quoted(label)} ({size})" for label, size in sizes if 0 < size < self.folds]):
            return []
        message = f"Some classes have fewer rows than the {self.folds} folds, so their figures are rough"
        return [Notice("rare-class", f"{message}: {some_of(rare, 5)}.")]


def fold_rules(problem: Problem) -> str:
    """What the folds follow, as words to put after the name of the method."""
    follow = problem.folds_follow
    rules = [] if follow["time"] is None else [f" by {follow['time']}"]
    if follow["group"] is not None:
        rules.append(f", grouped by {follow['group']}")
    if follow["copies"]:
        rules.append(", copies together")
    return "".join(rules)


def optimism(problem: Problem) -> list[Notice]:
    message = "This score is optimistic: the file was prepared with every row's class in view. For an honest one, run:"
    return [Notice("optimistic", f"{message} {command}") for command in problem.honest_commands]
