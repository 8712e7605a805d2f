"""A comparison's cells on a Dask cluster. The data travel with the tasks, so workers need no shared disk."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import workbench
from workbench.runtime import progress, threads
from workbench.runtime.errors import UsageError, WorkbenchError, import_extra
from workbench.workflows.cells import Cell, Scores, score_repeat, select_repeat


def run_on_cluster(cells: Sequence[Cell], address: str) -> Iterator[tuple[Cell, Scores | str]]:
    """As `run_here`. The scheduler keeps every task's inputs, so it can redo those of a worker that dies."""
    distributed = import_extra("distributed", "cluster", "--scheduler")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with `dask scheduler`."
        ) from None
    with client, progress.task("Comparing", len(cells)) as task:
        if not client.nthreads():
            progress.announce(f"Waiting for a worker. Start one with: dask worker {address}")

        def submit(work: Callable[..., object], *arguments: object) -> Any:
            return client.submit(_on_worker, workbench.__version__, work, *arguments, pure=False)

        tables = {data: submit(_same, data) for data in dict.fromkeys(cell.data for cell in cells)}
        selections: dict[object, Any] = {}
        waiting = {}
        for cell in cells:
            repeats, table = [], tables[cell.data]
            for repeat in range(cell.protocol.repeats):
                if (key := (cell.data, cell.pipeline.selector, repeat)) not in selections:
                    selections[key] = submit(select_repeat, table, cell.pipeline.selector, cell.protocol, repeat)
                repeats.append(
                    submit(score_repeat, table, cell.pipeline, cell.protocol, cell.metric, repeat, selections[key])
                )
            waiting[submit(_pooled, *repeats)] = cell
        for future in distributed.as_completed(waiting, loop=client.loop):
            task.done += 1
            try:
                outcome = future.result()
            except Exception as error:  # whatever a worker or the network raises is this cell's failure
                outcome = str(error) or type(error).__name__
            yield waiting[future], outcome


def _on_worker(version: str, work: Callable[..., object], *arguments: object) -> object:
    if version != workbench.__version__:
        raise WorkbenchError(
            f"A worker has wb {workbench.__version__}, not {version}. Install the same version everywhere."
        )
    if failure := next((each for each in arguments if isinstance(each, str)), None):
        return failure
    try:
        with threads.using(1):
            return work(*arguments)
    except WorkbenchError as error:  # passed on as text, so that workers do not log it as a crash
        return str(error)


def _same(value: object) -> object:
    return value


def _pooled(*repeats: Any) -> Scores:
    return Scores.of(repeats)
