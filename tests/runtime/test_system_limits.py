import math
import sys

import pytest
from helpers import run

from workbench.runtime import cgroups, memory, threads

NO_LIMIT = str(2**63 - 4096)
MACHINES = {
    "no cgroups": (None, {}, math.inf, math.inf),
    "version 2, unlimited": ("0::/", {"memory.max": "max", "cpu.max": "max 100000"}, math.inf, math.inf),
    "version 2, in a container": ("0::/", {"memory.max": "5000", "cpu.max": "150000 100000"}, 5000, 1.5),
    "version 2, nested": (
        "0::/jobs/job:7/step",
        {
            "jobs/memory.max": "9000",
            "jobs/cpu.max": "200000 100000",
            "jobs/job:7/memory.max": "4000",
            "jobs/job:7/step/memory.max": "max",
            "jobs/job:7/step/cpu.max": "400000 100000",
            "jobs/other/memory.max": "10",
        },
        4000,
        2,
    ),
    "version 1, nested": (
        "4:memory:/a/b\n2:cpu,cpuacct:/c\n1:cpuset:/d\n0::/",
        {
            "memory/a/memory.limit_in_bytes": "3000",
            "memory/a/b/memory.limit_in_bytes": NO_LIMIT,
            "cpu/cpu.cfs_quota_us": "-1",
            "cpu/cpu.cfs_period_us": "100000",
            "cpu/c/cpu.cfs_quota_us": "25000",
            "cpu/c/cpu.cfs_period_us": "50000",
        },
        3000,
        0.5,
    ),
    "version 1, with only its own group mounted": (
        "4:memory:/docker/abc",
        {"memory/memory.limit_in_bytes": "7000"},
        7000,
        math.inf,
    ),
}


@pytest.mark.parametrize(("groups", "files", "size", "cores"), MACHINES.values(), ids=MACHINES)
def test_cgroup_limits(groups, files, size, cores, tmp_path):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    if groups:
        files["proc/self/cgroup"] = groups
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert (cgroups.memory_limit(tmp_path), cgroups.cpu_limit(tmp_path)) == (size, cores)


def test_cgroup_limits_bind(monkeypatch):
    monkeypatch.setattr(cgroups, "memory_limit", lambda: 5000)
    monkeypatch.setattr(cgroups, "cpu_limit", lambda: 0.5)
    assert (memory.usable_memory(), threads.available()) == (5000, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize("jobs", [[], ["--jobs", 4]])
def test_any_ulimit_gives_the_result_or_says_that_memory_is_short(jobs):
    import resource

    command = ["compare", "sample:iris", "-c", "nb", "-c", "logistic", "--repeats", 1, "--format", "csv", *jobs]
    outcomes = set()
    for megabytes in (30, 90, 142, 170, 200, 225, 245, 270, 1000):
        limit = (megabytes * 2**20,) * 2
        done = run(*command, preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_AS, limit))
        outcomes.add((done.status, done.out, "memory" in done.err.lower()))
    assert outcomes == {(3, "", True), (0, run(*command).out, False)}
