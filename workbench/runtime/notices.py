"""Things that were guessed, left out or look wrong. They travel with a result, and end up in its report."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from workbench.runtime.errors import LONGEST_MESSAGE, shortened
from workbench.runtime.records import record


@record
class Notice:
    """A warning: something that may be wrong, and that the user should look at."""

    code: str
    message: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", shortened(self.message, LONGEST_MESSAGE))


class Note(Notice):
    """Something that was guessed, repaired or left out. It is part of the report, not a warning."""


_collected: ContextVar[set[Notice] | None] = ContextVar("notices", default=None)


def notify(notice: Notice) -> None:
    """Give a notice from inside a fit. Every fold may give it, so its message should not depend on the rows."""
    if (collected := _collected.get()) is not None:
        collected.add(notice)


@contextmanager
def collecting() -> Iterator[list[Notice]]:
    """On leaving, the list holds each notice given inside once, in an order that does not depend on the threads."""
    given: set[Notice] = set()
    notices: list[Notice] = []
    token = _collected.set(given)
    try:
        yield notices
    finally:
        _collected.reset(token)
        notices += sorted(given, key=lambda notice: (notice.code, notice.message))
