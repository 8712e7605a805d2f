"""A comparison's tasks on a Dask cluster. The data travel with the tasks, so workers need no shared disk."""

from collections.abc import Iterator, Sequence

import workbench
from workbench.compose.pipeline import Pipeline
from workbench.runtime import progress, threads
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError, import_extra
from workbench.validation.splitters import Splitter
from workbench.workflows.compare.tasks import Benchmark, Outcomes, Task, score


def run_on_cluster(tasks: Sequence[Task], address: str) -> Iterator[tuple[Task, Outcomes]]:
    """As `run_here`. The scheduler keeps every task's inputs, so it can redo those of a worker that dies."""
    distributed = import_extra("distributed", "cluster", argument("scheduler"))
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with `dask scheduler`."
        ) from None
    with client:
        if not client.nthreads():
            progress.announce(f"Waiting for a worker. Start one with: dask worker {address}")
        benchmarks = dict.fromkeys(task.benchmark for task in tasks)
        sent = {each: client.submit(_same, each, pure=False) for each in benchmarks}
        waiting = {
            client.submit(
                _work, workbench.__version__, sent[task.benchmark], task.pipelines, task.splitter, pure=False
            ): task
            for task in tasks
        }
        for future in distributed.as_completed(waiting, loop=client.loop):
            task = waiting[future]
            try:
                outcomes = future.result()
            except Exception as error:  # whatever a worker or the network raises is this task's failure
                outcomes = [str(error) or type(error).__name__] * len(task.pipelines)
            yield task, outcomes


def _work(version: str, benchmark: Benchmark, pipelines: Sequence[Pipeline], splitter: Splitter) -> Outcomes:
    if version != workbench.__version__:
        failure = f"A worker has wb {workbench.__version__}, not {version}. Install the same version everywhere."
        return [failure] * len(pipelines)
    with threads.using(1):
        return score(benchmark, pipelines, splitter)


def _same(value: object) -> object:
    return value
