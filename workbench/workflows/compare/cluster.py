"""A comparison's tasks on a Dask cluster. The data travel with the tasks, so workers need no shared disk."""

import logging
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

import workbench
from workbench.compose.pipeline import Pipeline
from workbench.runtime import progress, threads
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError, import_extra
from workbench.validation.splitters import Splitter
from workbench.workflows.compare.tasks import Benchmark, Failure, Outcomes, Task, score

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 60
_LOGGERS = ("distributed", "distributed.client", "tornado", "asyncio")


class _ClusterLostError(Exception):
    """The tasks that are left can never finish."""


def run_on_cluster(tasks: Sequence[Task], address: str) -> Iterator[tuple[Task, Outcomes]]:
    """As `run_here`. The scheduler keeps every task's inputs, so it can redo those of a worker that dies.

    If the whole cluster is lost, the tasks that are left fail, and the others keep their results.
    """
    distributed = import_extra("distributed", "cluster", argument("scheduler"))
    with _without_logs(), _connect(distributed, address) as client:
        left = dict(enumerate(tasks))
        try:
            for index, outcomes in _as_finished(client, tasks, address):
                yield left.pop(index), outcomes
        except _ClusterLostError as error:
            for task in left.values():
                yield task, [Failure(str(error))] * len(task.pipelines)


def _connect(distributed: Any, address: str) -> Any:
    try:
        if address.startswith(("tls://", "wss://")) and not distributed.Security().tls_client_cert:
            raise UsageError(
                f"{address} needs certificates. Name their files in Dask's configuration, or in "
                "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and "
                "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY."
            )
        return distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise UsageError(
            f"Cannot reach a Dask scheduler at {address}: {str(error).rstrip('.')}. "
            "Check the address and any certificates, or start one with `dask scheduler`."
        ) from None


def _as_finished(client: Any, tasks: Sequence[Task], address: str) -> Iterator[tuple[int, Outcomes]]:
    """Polls, since Dask's own ways to wait do not notice that no worker is left."""
    last_saw_workers = None
    try:
        waiting = dict(enumerate(_submit(client, tasks)))
        while waiting:
            for index in [index for index, future in waiting.items() if future.done()]:
                with suppress(TimeoutError):  # its worker has died with the result, and it will be run again
                    yield index, _outcomes(waiting[index], tasks[index])
                    del waiting[index]
            if not waiting:
                break
            if client.nthreads():
                last_saw_workers = time.monotonic()
            elif last_saw_workers is None:  # they may still be in a batch system's queue
                progress.announce(f"Waiting for a worker. Start one with: dask worker {address}")
            elif time.monotonic() - last_saw_workers < SECONDS_WITHOUT_WORKERS:
                progress.announce(
                    f"Every worker has gone. Start one within {SECONDS_WITHOUT_WORKERS} s: dask worker {address}"
                )
            else:
                raise _ClusterLostError("Every Dask worker has gone. See their logs, and run this again.")
            time.sleep(0.1)
    except Exception as error:
        if isinstance(error, OSError | CancelledError) or client.status != "running":
            raise _ClusterLostError(
                f"The Dask scheduler at {address} has gone. Restart it, and run this again."
            ) from None
        raise


def _submit(client: Any, tasks: Sequence[Task]) -> list[Any]:
    benchmarks = dict.fromkeys(task.benchmark for task in tasks)
    sent = {each: client.submit(_same, each, pure=False) for each in benchmarks}
    return [
        client.submit(_work, workbench.__version__, sent[task.benchmark], task.pipelines, task.splitter, pure=False)
        for task in tasks
    ]


def _outcomes(future: Any, task: Task) -> Outcomes:
    if future.status == "error":  # whatever a worker raises is this task's failure
        error = future.exception()
        return [Failure(str(error) or type(error).__name__)] * len(task.pipelines)
    outcomes: Outcomes = future.result(timeout=SECONDS_TO_CONNECT)
    return outcomes


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask logs a lost connection with tracebacks, beside the errors that we report."""
    levels = {logger: logger.level for logger in map(logging.getLogger, _LOGGERS)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def _work(version: str, benchmark: Benchmark, pipelines: Sequence[Pipeline], splitter: Splitter) -> Outcomes:
    if version != workbench.__version__:
        failure = f"A worker has wb {workbench.__version__}, not {version}. Install the same version everywhere."
        return [Failure(failure)] * len(pipelines)
    with threads.using(1):
        return score(benchmark, pipelines, splitter)


def _same(value: object) -> object:
    return value
