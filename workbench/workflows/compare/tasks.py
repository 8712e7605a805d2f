"""The work of a comparison, as tasks that run alike here and on a cluster."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.compose.pipeline import Pipeline
from workbench.data.examples import Examples
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.notices import Notice, collecting
from workbench.validation.evaluate import evaluate
from workbench.validation.metrics import Metric
from workbench.validation.splitters import Splitter


@dataclass(frozen=True, eq=False)
class Benchmark:
    """A data set, and how every pipeline is scored on it."""

    data: Examples
    splitter: Splitter
    metric: Metric


@dataclass(frozen=True)
class Scores:
    """Of one pipeline on one benchmark."""

    by_fold: list[float]
    tested: int
    """Rows, summed over the folds."""
    trained: int
    notices: tuple[Notice, ...] = ()

    @staticmethod
    def joined(repeats: Sequence["Scores"]) -> "Scores":
        return Scores(
            [score for each in repeats for score in each.by_fold],
            sum(each.tested for each in repeats),
            sum(each.trained for each in repeats),
            tuple(dict.fromkeys(notice for each in repeats for notice in each.notices)),
        )


Outcomes = list[Scores | str]
"""For each pipeline of a task: its scores, or what went wrong."""


@dataclass(frozen=True, eq=False)
class Task:
    """One repeat, for the pipelines that share a selection."""

    benchmark: Benchmark
    pipelines: tuple[Pipeline, ...]
    splitter: Splitter


def tasks_for(benchmark: Benchmark, pipelines: Sequence[Pipeline]) -> Iterator[Task]:
    groups: dict[object, list[Pipeline]] = {}
    for pipeline in pipelines:
        key = (pipeline.steps, pipeline.served_evaluator) if pipeline.evaluator else pipeline
        groups.setdefault(key, []).append(pipeline)
    for sharing in groups.values():
        for splitter in benchmark.splitter.each_repeat():
            yield Task(benchmark, tuple(sharing), splitter)


def score(benchmark: Benchmark, pipelines: Sequence[Pipeline], splitter: Splitter) -> Outcomes:
    try:
        for pipeline in pipelines:
            pipeline.check(benchmark.data.usable())
        with collecting() as notices:
            evaluations = evaluate(pipelines, benchmark.data, splitter)
    except (WorkbenchError, MemoryError) as error:
        if len(pipelines) > 1:  # find out whose failure it is, so that the others lose nothing
            return [outcome for each in pipelines for outcome in score(benchmark, [each], splitter)]
        return [str(error) or "There was not enough memory."]
    return [
        Scores(
            [benchmark.metric.of(fold) for fold in each.by_fold()],
            sum(fold.tested for fold in each.folds),
            sum(fold.trained for fold in each.folds),
            tuple(notices),
        )
        for each in evaluations
    ]


def run_here(tasks: Sequence[Task]) -> Iterator[tuple[Task, Outcomes]]:
    for task in tasks:
        yield task, score(task.benchmark, task.pipelines, task.splitter)
