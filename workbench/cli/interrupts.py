"""Ctrl-C ends the command at once, even inside a kernel, where a handler written in Python would have to wait."""

import os
import signal
import threading


def end_on_signals() -> None:
    """Python writes each signal's number to a pipe as it arrives, and a thread of ours waits at the other end."""
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass  # a standard stream was closed, and the pipe must not take its number
    os.close(spare)
    reader, writer = os.pipe()
    if hasattr(os, "set_blocking"):  # Windows neither has it before Python 3.12, nor needs it
        os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)
    awaited = {getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)}
    for number in awaited:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: None)
    threading.Thread(target=_wait, args=(reader, awaited), daemon=True).start()


def _wait(reader: int, awaited: set[int]) -> None:
    while (received := os.read(reader, 1)[0]) not in awaited:
        pass
    try:
        from workbench.runtime.files import discard_drafts

        discard_drafts()
        clear_line = b"\r\x1b[K" if os.isatty(2) else b""
        os.write(2, clear_line + b"Interrupted.\n")
    finally:
        os._exit(128 + received)
