"""How much memory this process may use, so that what cannot fit is refused at once."""

import os

from workbench.runtime import address_space, cgroups
from workbench.runtime.errors import DataError

_ALWAYS_FITS = 2**24  # bytes; below this, the limits are not even looked up


def usable_memory() -> int:
    """The least of the machine's memory, the container's limit and `ulimit -v`, in bytes."""
    return int(min(_installed_memory(), cgroups.memory_limit(), address_space.limit()))


def require_memory(size: float, what: str, advice: str) -> None:
    """Refuse an array that would take more than a quarter of the memory: working on it takes a few times as much."""
    if size > _ALWAYS_FITS and size > (limit := usable_memory() / 4):
        raise DataError(
            f"{what} would take {size / 2**20:,.0f} MB, and the limit here is {limit / 2**20:,.0f} MB "
            f"(a quarter of the memory). {advice}"
        )


def _installed_memory() -> int:
    if hasattr(os, "sysconf"):
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    import psutil  # a dependency on Windows only

    return int(psutil.virtual_memory().total)
