"""One pool of threads for work at every depth: a thread with no fold left to run helps with another fold's trees."""

import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from numbers import Integral
from typing import Any, TypeVar

from workbench.runtime import address_space, blas, cgroups, progress
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")
Space = TypeVar("Space")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
# The items that the running code is part of, outermost first, each as its batch and its index there.
_enclosing: ContextVar[tuple[tuple["_Batch", int], ...]] = ContextVar("enclosing", default=())


class AbandonedError(Exception):
    """Unwinds a worker whose result nobody is waiting for any more."""


def available() -> int:
    """How many threads the job may use, at all depths together."""
    return _jobs.get() or usable_cores()


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(cores, cgroups.cpu_limit(), address_space.most_threads()))


def checkpoint() -> None:
    """Long loops call this, so that an interrupt or another worker's error stops them."""
    for batch, index in _enclosing.get():
        if index >= batch.wanted:
            raise AbandonedError
    blas.hold_new_libraries()


@contextmanager
def using(jobs: int | None) -> Iterator[None]:
    """Run a job on this many threads (None: leave it as it is, by default all usable cores).

    As in scikit-learn, -1 is all cores, and -2 all but one.
    """
    if jobs is not None and not isinstance(jobs, Integral):
        raise UsageError(f"{argument('jobs')} takes a whole number, or -1 for all cores, not {jobs!r}.")
    if jobs and jobs < 0:
        jobs = max(usable_cores() + 1 + jobs, 1)
    token = _jobs.set(math.ceil(min(jobs or available(), address_space.most_threads())))  # or OpenBLAS can hang
    try:
        with blas.on_one_thread():
            yield
    finally:
        _jobs.reset(token)


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], label: str = "") -> list[Result]:
    """The results in the order of the items, or the error of the first item that fails. `label` names its progress."""
    items = list(items)
    with progress.task(label, len(items)) as task:
        if len(items) > 1 and available() > 1:
            enclosing = _enclosing.get()
            pool = enclosing[0][0].pool if enclosing else _pool(available(), os.getpid())
            return pool.run(_Batch(pool, work, items, task))
        results = []
        for item in items:
            checkpoint()
            results.append(work(item))
            task.done += 1
        return results


def parallel_map_with(
    make: Callable[[], Space], work: Callable[[Space, Item], Result], items: Iterable[Item], label: str = ""
) -> list[Result]:
    """As `parallel_map`, but each item takes over the working space of an earlier one, if one is free."""
    spare: list[Space] = []

    def in_space(item: Item) -> Result:
        try:
            space = spare.pop()
        except IndexError:
            space = make()
        result = work(space, item)
        spare.append(space)
        return result

    return parallel_map(in_space, items, label)


def blocks(count: int, cost_each: float = 1, least: float = 1e5, most: float = 5e7) -> list[slice]:
    """Cut `count` items into slices for `parallel_map`.

    A slice costs at least `least` elementary steps, to be worth a thread, and at most `most`, to keep its memory
    small and the work interruptible. The cuts never depend on the number of threads, so neither can a result.
    """
    cost = min(max(count * cost_each / 32, least), most)
    size = max(1, int(cost / max(cost_each, 1)))
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


class _Batch:
    """One call of `parallel_map`. Its items start in order, and its counts change only under the pool's lock."""

    def __init__(self, pool: "_Pool", work: Callable[[Any], Any], items: list[Any], task: progress.Progress) -> None:
        self.pool, self.work, self.items, self.task = pool, work, items, task
        self.context = copy_context()
        self.enclosing = _enclosing.get()
        self.results: list[Any] = [None] * len(items)
        self.error: BaseException | None = None
        self.started = 0
        self.wanted = len(items)  # items from this index on are given up, after an error or an interrupt

    def take(self) -> int:
        self.started += 1
        return self.started - 1

    def is_finished(self) -> bool:
        return self.task.done == self.started >= self.wanted

    def is_part_of(self, other: "_Batch") -> bool:
        return self is other or any(batch is other for batch, _ in self.enclosing)

    def run_item(self, index: int) -> None:
        _enclosing.set((*self.enclosing, (self, index)))
        checkpoint()
        self.results[index] = self.work(self.items[index])


class _Pool:
    """Idle threads take items from the oldest batch, which has the largest ones.

    A thread that starts a batch of its own works only on that batch, and on those inside it, until it is finished. So
    every batch has a thread and none can deadlock, and no thread holds the memory of two folds at once.
    """

    def __init__(self, size: int) -> None:
        self.unstarted_threads = size
        self.batches: list[_Batch] = []
        self.lock = threading.Lock()
        self.idle = threading.Condition(self.lock)  # where threads wait for any item
        self.owners = threading.Condition(self.lock)  # and where they wait for a batch of their own

    def run(self, batch: _Batch) -> list[Any]:
        try:
            if batch.enclosing:
                first = batch.take()  # before the others can take them all, and leave this thread idle
                self._offer(batch)
                self._run_item(batch, first)
                while self._run_next(within=batch):
                    pass
            else:  # the outermost caller stays out of the kernels, to answer Ctrl-C at once
                self._offer(batch)
                with self.lock:
                    self.owners.wait_for(batch.is_finished)
        finally:
            with self.lock:
                batch.wanted = 0
                self.batches.remove(batch)
        if batch.error is not None:
            raise batch.error
        return batch.results

    def _offer(self, batch: _Batch) -> None:
        with self.lock:
            self.batches.append(batch)
            for _ in range(min(self.unstarted_threads, len(batch.items))):
                threading.Thread(target=self._serve, name="wb", daemon=True).start()
                self.unstarted_threads -= 1
            self.idle.notify(len(batch.items))
            self.owners.notify_all()

    def _serve(self) -> None:
        while True:
            self._run_next(within=None)

    def _run_next(self, within: _Batch | None) -> bool:
        """Wait for an item and run it. False if `within` is finished instead."""
        with self.lock:
            while (batch := self._oldest_with_items(within)) is None:
                if within is None:
                    self.idle.wait()
                elif within.is_finished():
                    return False
                else:
                    self.owners.wait()
            index = batch.take()
        self._run_item(batch, index)
        return True

    def _run_item(self, batch: _Batch, index: int) -> None:
        error = None
        try:
            batch.context.copy().run(batch.run_item, index)
        except BaseException as raised:
            error = raised
        with self.lock:
            if error is not None and index < batch.wanted:
                batch.error, batch.wanted = error, index
            batch.task.done += 1
            if batch.is_finished():
                self.owners.notify_all()

    def _oldest_with_items(self, within: _Batch | None) -> _Batch | None:
        for batch in self.batches:
            if batch.started < batch.wanted and (within is None or batch.is_part_of(within)):
                return batch
        return None


@cache
def _pool(size: int, process: int) -> _Pool:
    """A forked process inherits no threads, so each has pools of its own."""
    return _Pool(size)
