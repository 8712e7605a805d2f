"""The work of a comparison, as tasks that run alike here and on a cluster."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import field
from typing import Self

import numpy as np

from workbench.compose.pipeline import Pipeline, grouped
from workbench.data.arrays import Floats
from workbench.data.examples import Examples
from workbench.runtime import threads
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.notices import Notice, collecting
from workbench.runtime.records import frozen, record
from workbench.validation.evaluate import Learner, evaluate, predict_each
from workbench.validation.evaluation import Prediction
from workbench.validation.metrics import Metric
from workbench.validation.splitters import Splitter
from workbench.validation.stability import Selections


@frozen
class Benchmark:
    """A data set, and how every pipeline is scored on it."""

    data: Examples
    splitter: Splitter
    metrics: tuple[Metric, ...]
    is_timed: bool = False


@record
class Scores:
    """Of one pipeline on one benchmark."""

    by_fold: dict[str, list[float]]
    """By metric."""
    sizes: Sequence[float]
    """The attributes used in each fold."""
    selections: Selections
    seconds: list[float]
    """Of each fold; empty unless the benchmark is timed."""
    tested: int
    """Rows, summed over the folds."""
    trained: int
    notices: tuple[Notice, ...] = ()

    def of(self, metric: Metric) -> Floats:
        return np.array(self.by_fold[str(metric)])

    @staticmethod
    def joined(repeats: Sequence["Scores"]) -> "Scores":
        return Scores(
            {metric: [score for each in repeats for score in each.by_fold[metric]] for metric in repeats[0].by_fold},
            [size for each in repeats for size in each.sizes],
            Selections.joined([each.selections for each in repeats]),
            [seconds for each in repeats for seconds in each.seconds],
            sum(each.tested for each in repeats),
            sum(each.trained for each in repeats),
            tuple(dict.fromkeys(notice for each in repeats for notice in each.notices)),
        )


@record
class Failure:
    """Why there are no scores."""

    message: str


Outcomes = list[Scores | Failure]
"""For each pipeline of a task: its scores, or what went wrong."""


@frozen
class Task:
    """One repeat, for the pipelines that share a selection."""

    benchmark: Benchmark
    pipelines: tuple[Pipeline, ...]
    splitter: Splitter


@frozen
class _Timed:
    """A pipeline that shares no work with others, and keeps each fold on one thread, to know what it costs."""

    pipeline: Pipeline
    seconds: list[float] = field(default_factory=list)

    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Prediction]:
        predictions = []
        with threads.using(1):
            for each in variants:
                start = time.thread_time()
                predictions += predict_each([each.pipeline], train, test)
                each.seconds.append(time.thread_time() - start)
        return predictions


def tasks_for(benchmark: Benchmark, pipelines: Sequence[Pipeline]) -> Iterator[Task]:
    for _, sharing in grouped(pipelines, lambda each: (each.steps, each.served_evaluator) if each.evaluator else each):
        for splitter in benchmark.splitter.each_repeat():
            yield Task(benchmark, tuple(sharing), splitter)


def score(benchmark: Benchmark, pipelines: Sequence[Pipeline], splitter: Splitter) -> Outcomes:
    timed = [_Timed(each) for each in pipelines]
    learners: Sequence[Learner] = timed if benchmark.is_timed else pipelines
    try:
        for pipeline in pipelines:
            pipeline.check(benchmark.data.usable())
        with collecting() as notices:
            evaluations = evaluate(learners, benchmark.data, splitter)
    except (WorkbenchError, MemoryError) as error:
        if len(pipelines) > 1:  # find out whose failure it is, so that the others lose nothing
            return [outcome for each in pipelines for outcome in score(benchmark, [each], splitter)]
        return [Failure(str(error) or "There was not enough memory.")]
    outcomes: Outcomes = []
    for found, watch in zip(evaluations, timed, strict=True):
        parts, folds = found.by_fold(), found.folds
        by_fold = {str(metric): [metric.of(part) for part in parts] for metric in benchmark.metrics}
        sizes = [fold.candidates if fold.selected is None else len(fold.selected) for fold in folds]
        rows = sum(fold.tested for fold in folds), sum(fold.trained for fold in folds)
        outcomes.append(Scores(by_fold, sizes, Selections.of(folds), watch.seconds, *rows, tuple(notices)))
    return outcomes


def run_here(tasks: Sequence[Task]) -> Iterator[tuple[Task, Outcomes]]:
    for task in tasks:
        yield task, score(task.benchmark, task.pipelines, task.splitter)
