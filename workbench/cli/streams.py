"""Standard output holds the result alone. Progress, warnings and errors go to standard error."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from workbench.report.document import text_of
from workbench.runtime import progress
from workbench.runtime.errors import DataError

_CLEAR_LINE = "\r\x1b[K"
_terminal = threading.Lock()


def is_terminal(stream: object) -> bool:
    return bool(stream and stream.isatty())  # type: ignore[attr-defined]


def say(message: str) -> None:
    with _terminal:
        _to_stderr(_CLEAR_LINE * is_terminal(sys.stderr) + text_of(message) + "\n")


def print_result(text: str) -> None:
    """A reader that has gone, as after `| head`, is no error."""
    with _terminal:
        _to_stderr(_CLEAR_LINE * is_terminal(sys.stderr))
        try:
            if not sys.stdout:
                raise DataError("Cannot write to standard output: it is closed.")
            unwritten = memoryview(text.encode(errors="backslashreplace"))
            while unwritten:  # an unbuffered stream may take only a part
                unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            pass
        except OSError as error:
            raise DataError(f"Cannot write to standard output: {error.strerror}.") from None


@contextmanager
def showing_progress() -> Iterator[None]:
    """Announcements are said once each. On a terminal, work that lasts gets a line of progress."""
    said: set[str] = set()
    finished = threading.Event()

    def announce(message: str) -> None:
        if message not in said:
            said.add(message)
            say(message)

    progress.listeners.append(announce)
    if is_terminal(sys.stderr):
        threading.Thread(target=_follow, args=(finished,), daemon=True).start()
    try:
        yield
    finally:
        progress.listeners.remove(announce)
        with _terminal:
            finished.set()
            _to_stderr(_CLEAR_LINE * is_terminal(sys.stderr))


def _follow(finished: threading.Event) -> None:
    started = time.monotonic()
    finished.wait(0.4)
    while not finished.wait(0.1):
        line = "Working"
        if (task := progress.current()) and task.total:
            filled = min(20 * task.done // task.total, 20)
            line = f"{task.label} {'━' * filled}{'─' * (20 - filled)} {task.done:,}/{task.total:,}"
        elif task:
            line = f"{task.label}: {task.done:,}"
        line = f"{line}  {time.monotonic() - started:.0f} s"[: shutil.get_terminal_size().columns - 1]
        with _terminal:
            _to_stderr("" if finished.is_set() else _CLEAR_LINE + line)


def _to_stderr(text: str) -> None:
    with suppress(OSError):
        if text and sys.stderr:
            sys.stderr.write(text)
            sys.stderr.flush()
