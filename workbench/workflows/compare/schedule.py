"""Get every pipeline's scores on every benchmark: from the cache, or by running tasks here or on a cluster."""

from collections.abc import Mapping, Sequence

from workbench.compose.pipeline import Pipeline
from workbench.runtime import progress
from workbench.validation.splitters import Splitter
from workbench.workflows.compare.cache import Cache
from workbench.workflows.compare.tasks import Benchmark, Failure, Scores, Task, run_here, tasks_for

Scored = dict[tuple[Benchmark, Pipeline], Scores | Failure]


def score_all(wanted: Mapping[Benchmark, Sequence[Pipeline]], cache: Cache | None, scheduler: str | None) -> Scored:
    """Scores are cached as soon as all their repeats are in."""
    scored: Scored = {}
    tasks: list[Task] = []
    for benchmark, pipelines in wanted.items():
        for pipeline in pipelines:
            if cache and (scores := cache.get(benchmark, pipeline)):
                scored[benchmark, pipeline] = scores
        tasks += tasks_for(benchmark, [each for each in dict.fromkeys(pipelines) if (benchmark, each) not in scored])
    if scheduler:
        from workbench.workflows.compare.cluster import run_on_cluster

        finished = run_on_cluster(tasks, scheduler)
    else:
        finished = run_here(tasks)
    partial: dict[tuple[Benchmark, Pipeline], dict[Splitter, Scores]] = {}
    with progress.task("Comparing", len(tasks)) as shown:
        for task, outcomes in finished:
            shown.done += 1
            repeats = task.benchmark.splitter.each_repeat()
            for pipeline, outcome in zip(task.pipelines, outcomes, strict=True):
                key = (task.benchmark, pipeline)
                if isinstance(outcome, Failure):
                    scored[key] = outcome
                    continue
                partial.setdefault(key, {})[task.splitter] = outcome
                if len(partial[key]) == len(repeats):
                    scored[key] = scores = Scores.joined([partial[key][each] for each in repeats])
                    if cache:
                        cache.put(*key, scores)
    return scored
