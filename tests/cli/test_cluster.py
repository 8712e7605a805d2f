"""`wb compare` on a real Dask scheduler and two worker processes, all on loopback."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client
from helpers import WB, run

COMPARISON = [
    "compare",
    "sample:credit-g",
    "sample:glass",
    "-c",
    "randomforest:size=30",
    "-c",
    "logistic",
    "-e",
    "none",
    "-e",
    "cfs",
    "--repeats",
    "5",
    "--format",
    "json",
]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def cluster():
    def start(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        processes.append(subprocess.Popen(command, cwd="elsewhere", stderr=subprocess.DEVNULL))
        return processes[-1]

    processes, note = [], Path("elsewhere/scheduler.json")
    note.parent.mkdir()
    try:
        start("scheduler", "--port", "0", "--scheduler-file", note.name)
        wait_for(lambda: note.exists() and note.read_text().rstrip().endswith("}"))
        address = json.loads(note.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
            yield address, client, workers
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_results_even_if_a_worker_is_killed(cluster):
    address, client, workers = cluster
    expected = run(*COMPARISON).out
    assert run(*COMPARISON, "--scheduler", address).out == expected
    wait_for(lambda: not any(client.has_what().values()))
    with subprocess.Popen([WB, *COMPARISON, "--scheduler", address], stdout=subprocess.PIPE, text=True) as process:
        wait_for(lambda: all(client.has_what().values()) and all(client.processing().values()))
        workers[0].kill()
        assert (process.communicate(timeout=100)[0], process.returncode) == (expected, 0)
    assert len(client.nthreads()) == 1
