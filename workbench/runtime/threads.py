"""One thread pool, used at one level at a time: work started from inside a worker stays on that worker."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from workbench.runtime import progress

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)
_blas_lock = threading.Lock()
_blas_users: list[Any] = []


class AbandonedError(Exception):
    """Unwinds a worker whose result nobody is waiting for any more."""


def available() -> int:
    """How many threads work started here may use."""
    if _abandoned.get() is not None:
        return 1
    return _jobs.get() or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def checkpoint() -> None:
    """Long loops call this, so that an interrupt or another worker's error stops them."""
    if (abandoned := _abandoned.get()) and abandoned.is_set():
        raise AbandonedError


@contextmanager
def using(jobs: int | None) -> Iterator[None]:
    """Run a job on this many threads (None: leave it as it is, by default all usable cores)."""
    token = _jobs.set(jobs or _jobs.get())
    try:
        with _serial_blas():
            yield
    finally:
        _jobs.reset(token)


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], label: str = "") -> list[Result]:
    """The results in the order of the items. With a label, the work shows as progress."""
    items = list(items)
    with progress.task(label, len(items)) as task:

        def run(item: Item) -> Result:
            checkpoint()
            result = work(item)
            task.done += 1
            return result

        if len(items) < 2 or available() == 1:
            return [run(item) for item in items]
        abandoned = threading.Event()

        def run_as_worker(item: Item) -> Result:
            _abandoned.set(abandoned)
            return run(item)

        context = copy_context()
        try:
            return list(_pool(available()).map(lambda item: context.copy().run(run_as_worker, item), items))
        finally:
            abandoned.set()


def blocks(count: int, cost_each: float = 1, least: float = 1e5, most: float = 5e7) -> list[slice]:
    """Cut `count` items into slices for `parallel_map`.

    A slice costs at least `least` elementary steps, to be worth a thread, and at most `most`, to keep its memory
    small and the work interruptible. The cuts never depend on the number of threads, so neither can a result.
    """
    cost = min(max(count * cost_each / 32, least), most)
    size = max(1, int(cost / max(cost_each, 1)))
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


@cache
def _pool(threads: int) -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(threads, thread_name_prefix="wb")


@contextmanager
def _serial_blas() -> Iterator[None]:
    """BLAS's own threads would fight with ours, and would let their number change the last digits of a result."""
    if os.environ.get("OPENBLAS_NUM_THREADS") == "1":
        yield
        return
    from threadpoolctl import threadpool_limits

    with _blas_lock:  # the setting is the whole process's: the first job in changes it, and the last out restores it
        _blas_users.append(_blas_users[0] if _blas_users else threadpool_limits(1, user_api="blas"))
    try:
        yield
    finally:
        with _blas_lock:
            limits = _blas_users.pop()
            if not _blas_users:
                limits.restore_original_limits()


os.register_at_fork(after_in_child=_pool.cache_clear)
