"""How far long work has come. The library only keeps count; whoever wants to show it polls `current`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Progress:
    label: str
    total: int | None
    done: int = 0


_running: list[Progress] = []
listeners: list[Callable[[str], None]] = []


def announce(message: str) -> None:
    """Something worth knowing before the work, not after."""
    for listener in listeners:
        listener(message)


@contextmanager
def task(label: str, total: int | None = None) -> Iterator[Progress]:
    started = Progress(label, total)
    _running.append(started)
    try:
        yield started
    finally:
        _running.remove(started)


def current() -> Progress | None:
    """The outermost labelled task under way."""
    return next((running for running in _running.copy() if running.label), None)
