"""Standard output holds the result alone. Progress, warnings and errors go to standard error."""

import errno
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from workbench.report.document import text_of
from workbench.runtime import progress
from workbench.runtime.errors import DataError

_CLEAR_LINE = "\r\x1b[K"
_BAR_WIDTH = 20
_terminal = threading.Lock()
_progress_is_drawn = False


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def terminal_width() -> int:
    import shutil  # which loads every compression library

    return shutil.get_terminal_size().columns


def say(message: str) -> None:
    with _terminal:
        _erase_progress()
        _to_stderr(text_of(message) + "\n")


def print_result(text: str) -> None:
    """As UTF-8, whatever the locale. A reader that has gone, as after `| head`, is no error."""
    with _terminal:
        _erase_progress()
        try:
            if not sys.stdout:
                raise DataError("Cannot write to standard output: it is closed.")
            unwritten = memoryview(text.encode(errors="backslashreplace"))
            while unwritten:  # an unbuffered stream may take only a part
                unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
            sys.stdout.buffer.flush()
        except OSError as error:
            reader_has_gone = error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)
            if not reader_has_gone:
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

    _enable_escape_codes()
    if is_terminal(sys.stderr):
        threading.Thread(target=_follow, args=(finished,), daemon=True).start()
    progress.listeners.append(announce)
    try:
        yield
    finally:
        progress.listeners.remove(announce)
        with _terminal:
            finished.set()
            _erase_progress()


def progress_line(tasks: list[progress.Progress]) -> str:
    """A bar for the outermost task, and a count for each."""
    parts = []
    for task in tasks:
        words = [task.label or "Working"]
        if task.total and task is tasks[0]:
            filled = min(_BAR_WIDTH * task.done // task.total, _BAR_WIDTH)
            words.append("━" * filled + "─" * (_BAR_WIDTH - filled))
        words.append(f"{task.done:,}/{task.total:,}" if task.total else f"{task.done:,}")
        parts.append(" ".join(words))
    return " > ".join(parts) or "Working"


def _follow(finished: threading.Event) -> None:
    global _progress_is_drawn
    started = time.monotonic()
    finished.wait(0.4)
    while not finished.wait(0.1):
        line = f"{progress_line(progress.worth_showing())}  {time.monotonic() - started:.0f} s"
        room = terminal_width() - 1
        with _terminal:
            if not finished.is_set():
                _to_stderr(_CLEAR_LINE + line[-room:])  # the end is what moves
                _progress_is_drawn = True


def _erase_progress() -> None:
    """Only if it is there: during completion, the line holds the shell's prompt."""
    global _progress_is_drawn
    if _progress_is_drawn:
        _to_stderr(_CLEAR_LINE)
        _progress_is_drawn = False


def _to_stderr(text: str) -> None:
    with suppress(OSError):
        if sys.stderr:
            sys.stderr.write(text)
            sys.stderr.flush()


def _enable_escape_codes() -> None:
    """The Windows console prints them as text unless it is asked to obey them."""
    if sys.platform == "win32":
        import ctypes

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        standard_output, standard_error, virtual_terminal_processing = -11, -12, 4
        for stream in (standard_output, standard_error):
            handle = kernel.GetStdHandle(stream)
            if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
                kernel.SetConsoleMode(handle, mode.value | virtual_terminal_processing)
