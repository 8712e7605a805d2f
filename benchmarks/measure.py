"""Time a whole process."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

WB = Path(sys.executable).with_name("wb")
SCRATCH = Path(__file__).parent.parent / "build" / "benchmarks"
PEERS = Path(__file__).parent.parent / ".venv-peers"
LIMIT = 120


class Run(NamedTuple):
    seconds: float
    processor: float
    megabytes: float
    output: str

    @property
    def was_stopped(self) -> bool:
        return self.seconds >= LIMIT


def once(*command: object) -> Run:
    """A process that runs past the limit is stopped; one that fails stops the benchmark."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], stdout=out, stderr=errors, cwd=SCRATCH)
        timer = threading.Timer(LIMIT, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        out.seek(0)
        errors.seek(0)
        if status and seconds < LIMIT:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read(10**7))


def median_of_three(*command: object) -> Run:
    return sorted(once(*command) for _ in range(3))[1]


def table(*header: str) -> None:
    print()
    row(*header)
    row("---", *["---:"] * (len(header) - 1))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def generated(extension: str, *shape: object) -> Path:
    """Made once, by a process of its own: a child's peak memory counts that of its parent."""
    path = SCRATCH / f"{'-'.join(map(str, shape))}.{extension}"
    SCRATCH.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        subprocess.run([sys.executable, Path(__file__).with_name("tables.py"), path, *map(str, shape)], check=True)
    return path
