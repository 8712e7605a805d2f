"""Hold BLAS to one thread. Its own threads would compete with ours, and their number changes a result's last digits."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

Counts = dict[str, tuple[Any, int]]
"""By a library's path: its controller, and the number of threads to give back to it."""


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.jobs = 0
        self.modules_seen = 0
        self.originals: Counts = {}


_this_thread = _ThisThread()
_lock = threading.Lock()
_jobs = 0
_originals: Counts = {}
_loads_with_one_thread = False


def load_with_one_thread() -> None:
    """For a process that is all ours, before it imports NumPy. BLAS then starts no threads, which saves time."""
    global _loads_with_one_thread
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", BLIS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    _loads_with_one_thread = True


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Jobs may overlap, on any threads: the last to end restores what the first found."""
    global _jobs
    with _lock:
        _jobs += 1
        _this_thread.jobs += 1
    try:
        hold_new_libraries()
        yield
    finally:
        with _lock:
            _jobs -= 1
            _this_thread.jobs -= 1
            if not _this_thread.jobs:
                _this_thread.modules_seen = 0
                _restore(_this_thread.originals)
            if not _jobs:
                _restore(_originals)


def hold_new_libraries() -> None:
    """An import in the middle of a job can load another BLAS, as SciPy's does. With no new module this is free."""
    if _loads_with_one_thread or not _jobs or _this_thread.modules_seen == len(sys.modules):
        return
    from threadpoolctl import ThreadpoolController

    _this_thread.modules_seen = len(sys.modules)
    libraries = ThreadpoolController().select(user_api="blas").lib_controllers
    with _lock:
        if not _jobs:
            return
        for library in libraries:
            originals = _this_thread.originals if _is_set_per_thread(library) else _originals
            originals.setdefault(library.filepath, (library, library.num_threads))
            _set_threads(library, 1)


def _is_set_per_thread(library: Any) -> bool:
    if library.internal_api == "openblas":
        return bool(library.threading_layer == "openmp")
    return bool(library.internal_api == "mkl")


def _restore(originals: Counts) -> None:
    for library, count in originals.values():
        _set_threads(library, count)
    originals.clear()


def _set_threads(library: Any, count: int) -> None:
    """threadpoolctl ignores all threads but the first that set OpenBLAS's count, unless that claim is cleared."""
    from threadpoolctl import OpenBLASController

    OpenBLASController.clear_controlling_thread(force=True)
    library.set_num_threads(count)
    OpenBLASController.clear_controlling_thread()
