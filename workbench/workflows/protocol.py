"""How a classifier is tested: by cross-validation, on a split, or on a second file."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workbench.data.examples import Examples
from workbench.problem.problem import Problem
from workbench.runtime.errors import DataError, UsageError, counted, some_of
from workbench.runtime.notices import Notice
from workbench.validation.folds import Fold, cross_validation, most_folds, percentage_split

REDUCED = "Reduced by wb select, which saw every row: cross-validating this file flatters. For an honest score, run:"


@dataclass(frozen=True)
class Protocol:
    """Repeat r uses the seed `seed + r − 1`. With a `split`, `folds` plays no part."""

    folds: int = 10
    repeats: int = 1
    seed: int = 1
    split: float | None = None

    def __post_init__(self) -> None:
        if self.folds < 2 or not 1 <= self.repeats <= 10_000:
            raise UsageError("--folds must be at least 2, and --repeats from 1 to 10,000.")
        if self.split is not None and not 1 <= self.split < 100:
            raise UsageError(f"--split is the percentage of rows to train on, such as 66, not {self.split:g}.")

    def __str__(self) -> str:
        method = (
            f"{self.folds}-fold cross-validation" if self.split is None else f"training on {self.split:g}% of the rows"
        )
        return f"{method}{f', {self.repeats} times' if self.repeats > 1 else ''}, seed {self.seed}"

    def fitted_to(self, problem: Problem) -> tuple["Protocol", list[Notice]]:
        """With no more folds than the data can fill, and what a reader of the score should know."""
        data, notices = problem.learnable, optimism(problem)
        most, unit = most_folds(data), "row" if data.groups is None else "group"
        if most < 2:
            raise DataError(
                f"{problem.name} has only one {unit}, so none can be held out for testing. Add more, or pass --test."
            )
        if self.split is not None:
            return self, notices
        if most < self.folds:
            notices.append(
                Notice(
                    "few-rows",
                    f"{problem.name} has only {counted(most, unit)}, so there are {most} folds, not {self.folds}.",
                )
            )
        elif not data.is_regression:
            sizes = zip(data.target.labels, np.bincount(data.classes, minlength=data.outputs).tolist(), strict=True)
            if rare := [f"{label!r} ({size})" for label, size in sizes if 0 < size < self.folds]:
                notices.append(
                    Notice(
                        "rare-class",
                        f"Some classes have fewer rows than the {self.folds} folds, "
                        f"so their figures are rough: {some_of(rare, 5)}.",
                    )
                )
        return replace(self, folds=min(self.folds, most)), notices

    def folds_of(self, data: Examples, repeat: int) -> list[Fold]:
        """`repeat` counts from 0."""
        if self.split is None:
            return cross_validation(data, self.folds, self.seed + repeat)
        return [percentage_split(data, self.split, self.seed + repeat)]


def optimism(problem: Problem) -> list[Notice]:
    """A warning if the file says that selection reduced it."""
    message = "This score is optimistic: the attributes were selected on all these rows. For an honest one, run:"
    return [
        Notice("optimistic", f"{message} {command}")
        for said, command in pairwise(problem.data.comments)
        if said == REDUCED
    ]
