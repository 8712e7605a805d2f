"""What a comparison finds."""

from dataclasses import field
from typing import Literal

import numpy as np

from workbench.compose.pipeline import Pipeline
from workbench.data.reported import Reported
from workbench.runtime.notices import Notice
from workbench.runtime.records import record
from workbench.validation.significance import Friedman
from workbench.workflows.resampling import Resampling

Verdict = Literal["baseline", "better", "worse", "same"]


@record
class Result:
    """Of one pipeline on one data set, by one metric."""

    data: str
    pipeline: Pipeline
    metric: str | None = None
    mean: float = np.nan
    """Over the folds of all repeats."""
    std: float = np.nan
    p: float = np.nan
    verdict: Verdict | None = None
    """None where no test was possible."""
    error: str | None = None
    p_adjusted: float = np.nan
    """By Holm's method, among this data set's comparisons by this metric. It decides the verdict."""
    plain_folds: float | None = None
    """The mean on plain folds, if a guard changed them."""
    without_suspects: float | None = None
    size: float = np.nan
    """The mean number of attributes used."""
    stability_index: float = np.nan
    by_fold: tuple[float, ...] = field(default=(), repr=False)
    seconds: float | None = None
    """If asked for: the median processor time to train and test one fold."""
    method: str | None = None
    """How the data set was tested, in words. Its groups, times or size may overrule the comparison's `resampling`."""


@record
class Standing:
    """One pipeline against the baseline, over the data sets."""

    wins: int
    ties: int
    losses: int
    mean_rank: float
    """Over the data sets on which every pipeline has a score."""


@record
class Scoreboard:
    """All that one metric says."""

    metric: str | None
    """None for the default, which depends on each data set's class."""
    table: list[list[Result]] = field(repr=False)
    """`[data set][pipeline]`."""
    standings: list[Standing]
    """In the order of the pipelines."""
    friedman: Friedman | None
    """With at least three pipelines, and two data sets on which all have a score."""

    @property
    def order(self) -> list[int]:
        """The pipelines' positions, best mean rank first."""
        return [int(each) for each in np.argsort([each.mean_rank for each in self.standings], kind="stable")]


@record
class Comparison(Reported):
    scoreboards: list[Scoreboard]
    """One for each metric."""
    baseline: int
    resampling: Resampling
    alpha: float
    is_adjusted: bool
    warnings: tuple[Notice, ...]

    @property
    def table(self) -> list[list[Result]]:
        """By the first metric, as are `standings` and `friedman`."""
        return self.scoreboards[0].table

    @property
    def standings(self) -> list[Standing]:
        return self.scoreboards[0].standings

    @property
    def friedman(self) -> Friedman | None:
        return self.scoreboards[0].friedman

    @property
    def results(self) -> list[Result]:
        """By data set, then pipeline, then metric."""
        return [
            board.table[data][pipeline]
            for data, row in enumerate(self.table)
            for pipeline in range(len(row))
            for board in self.scoreboards
        ]
