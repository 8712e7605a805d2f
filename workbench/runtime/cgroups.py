"""The limits that a container or a batch system sets through Linux's control groups. Infinite where there are none."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path


@cache
def memory_limit(root: Path = Path("/")) -> float:
    """In bytes."""
    limits = [math.inf]
    for folder in _folders(root, "memory"):
        limits += _numbers(folder / "memory.max") or _numbers(folder / "memory.limit_in_bytes")
    return min(limits)


@cache
def cpu_limit(root: Path = Path("/")) -> float:
    """In cores: the processor time allowed in each period, over the period."""
    limits = [math.inf]
    for folder in _folders(root, "cpu"):
        match _numbers(folder / "cpu.max", folder / "cpu.cfs_quota_us", folder / "cpu.cfs_period_us"):
            case [quota, period]:
                limits.append(quota / period)
    return min(limits)


def _folders(root: Path, controller: str) -> Iterator[Path]:
    """This process's group and all above it, whose limits bind too. A container may see only the topmost."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers:  # version 2 has one tree for all
            tree = root / "sys/fs/cgroup"
        elif controller in controllers.split(","):
            tree = root / "sys/fs/cgroup" / controller
        else:
            continue
        group = Path(path.lstrip("/"))
        for each in (group, *group.parents):
            yield tree / each


def _numbers(*files: Path) -> list[int]:
    """Leaves out "max" and -1, which mean no limit."""
    return [int(word) for file in files for word in _text(file).split() if word.isdigit()]


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8", "surrogateescape")
    except OSError:
        return ""
