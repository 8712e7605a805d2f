"""Running under `ulimit -v`, which counts the memory that is reserved, whether or not it is used.

Libraries and threads reserve far more than they use. When OpenBLAS cannot, it raises no error: by its version, it
retries for ever or ends the process with status 1.
"""

import math
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ctypes import CDLL

_MB = 2**20
_TO_START = 140 * _MB  # Python, NumPy and its BLAS
_TO_LOAD_SCIPY = 100 * _MB
_PER_THREAD = 256 * _MB  # a stack, a heap and BLAS's buffers take half of this; the rest is for its data
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def limit() -> float:
    """In bytes; infinite if there is none."""
    try:
        import resource
    except ModuleNotFoundError:  # Windows
        return math.inf
    soft, _ = resource.getrlimit(resource.RLIMIT_AS)
    return math.inf if soft == resource.RLIM_INFINITY else soft


def most_threads() -> float:
    return max(1, limit() / _PER_THREAD - 2)


def guard(exit_status: int) -> None:
    """Make a lack of address space a `MemoryError`, or failing that an exit with this status.

    For a process that is all ours and ends by `os._exit`, before it starts a thread or imports NumPy.
    """
    if limit() == math.inf:
        return
    if limit() < _TO_START:
        raise MemoryError
    import ctypes

    sys.meta_path.insert(0, _RoomForScipy())
    if libc := _glibc():
        libc.mallopt(_M_ARENA_MAX, math.ceil(most_threads()))  # or even the idle threads reserve 64 MB each
        libc["__cxa_atexit"](libc._exit, ctypes.c_void_p(exit_status), None)  # runs if a library calls exit()


def keep_freed_memory() -> None:
    """glibc would hand each fold's arrays back to the system, and the next fold would fault the pages in again."""
    if limit() == math.inf and (libc := _glibc()):
        libc.mallopt(_M_MMAP_THRESHOLD, 16 * _MB)
        libc.mallopt(_M_TRIM_THRESHOLD, 64 * _MB)


def _glibc() -> "CDLL | None":
    from ctypes import CDLL

    return libc if sys.platform == "linux" and hasattr(libc := CDLL(None), "gnu_get_libc_version") else None


def is_nearly_full() -> bool:
    """If so, it explains any error: a library that cannot be loaded or cannot allocate fails in many ways."""
    return limit() < math.inf and not _has_room(_TO_LOAD_SCIPY)


def _has_room(size: int) -> bool:
    try:
        import mmap

        mmap.mmap(-1, size).close()
    except (ImportError, MemoryError, OSError):
        return False
    return True


class _RoomForScipy:
    """An import hook that finds nothing, but stops the modules that load SciPy's OpenBLAS if it would not fit."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in ("scipy.linalg", "scipy.special") and not _has_room(_TO_LOAD_SCIPY):
            raise MemoryError
