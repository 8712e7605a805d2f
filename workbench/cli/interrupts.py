"""Ctrl-C ends the command at once, even inside a kernel, where Python's own handler would have to wait."""

import os
import signal
import threading
from contextlib import suppress

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def end_on_signals() -> None:
    """Call this before any other thread starts, so that all inherit the blocked signals."""
    awaited = {each for each in _SIGNALS if signal.getsignal(each) != signal.SIG_IGN}
    signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    threading.Thread(target=_wait, args=(awaited,), daemon=True).start()


def _wait(awaited: set[signal.Signals]) -> None:
    received = signal.sigwait(awaited)
    from workbench.runtime.files import discard_drafts

    discard_drafts()
    with suppress(OSError):
        os.write(2, b"\r\x1b[K" * os.isatty(2) + b"Interrupted.\n")
    os._exit(128 + received)
