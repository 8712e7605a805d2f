"""How far long work has come. The library only keeps count; whoever wants to show it polls `worth_showing`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

_STANDSTILL = 1.0  # seconds without a step, after which the work inside a task is shown too
_TOO_BRIEF = 0.3  # seconds; tasks that end sooner would only flicker


class Progress:
    def __init__(self, label: str, total: int | None) -> None:
        self.label, self.total = label, total
        self.parent = _innermost.get()
        self.started_at = self.moved_at = monotonic()
        self._done = 0

    @property
    def done(self) -> int:
        return self._done

    @done.setter
    def done(self, count: int) -> None:
        self._done, self.moved_at = count, monotonic()


_running: list[Progress] = []
_innermost: ContextVar[Progress | None] = ContextVar("task", default=None)
listeners: list[Callable[[str], None]] = []


def announce(message: str) -> None:
    """Something to tell the user now, apart from the report."""
    for listener in listeners:
        listener(message)


@contextmanager
def task(label: str, total: int | None = None) -> Iterator[Progress]:
    started = Progress(label, total)
    _running.append(started)
    _innermost.set(started)
    try:
        yield started
    finally:
        _innermost.set(started.parent)  # not by a token, since a generator may be closed in another context
        _running.remove(started)


def worth_showing() -> list[Progress]:
    """The outermost task and, while it stands still, the oldest task inside it, and so on inwards.

    Tasks of a single item are passed over, as their count says nothing.
    """
    now = monotonic()
    shown: list[Progress] = []
    parent = None
    for each in _running.copy():  # oldest first, so a task comes after its parent
        if each.parent is not parent:
            continue
        if shown and now - each.started_at < _TOO_BRIEF:
            break
        parent = each
        if each.total != 1:
            shown.append(each)
            if now - each.moved_at < _STANDSTILL:
                break
    return shown
