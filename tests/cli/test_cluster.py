"""`wb compare` on a real Dask scheduler and two worker processes, all on loopback."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, Security
from helpers import WB, run, wb

from workbench.workflows.compare import cluster as scheduling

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
            yield address, client, workers, processes[0]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_results_even_if_a_worker_is_killed(cluster):
    address, client, workers, _ = cluster
    expected = run(*COMPARISON).out
    assert run(*COMPARISON, "--scheduler", address).out == expected
    wait_for(lambda: not any(client.has_what().values()))
    with subprocess.Popen([WB, *COMPARISON, "--scheduler", address], stdout=subprocess.PIPE, text=True) as process:
        wait_for(lambda: all(client.has_what().values()) and all(client.processing().values()))
        workers[0].kill()
        assert (process.communicate(timeout=100)[0], process.returncode) == (expected, 0)
    assert len(client.nthreads()) == 1


ENDLESS = ["compare", "sample:credit-g", "-c", "randomforest:size=2000", "--repeats", "50"]


def test_losing_every_worker_is_said_and_ends_the_run(cluster, monkeypatch):
    address, client, workers, _ = cluster
    monkeypatch.setattr(scheduling, "SECONDS_WITHOUT_WORKERS", 1)

    def kill_workers():
        wait_for(lambda: sum(map(len, client.processing().values())) > 1)
        time.sleep(0.3)
        for worker in workers:
            worker.kill()

    threading.Thread(target=kill_workers).start()
    done = wb(*ENDLESS, "--scheduler", address)
    assert done.status == 3
    assert f"Start one within 1 s: dask worker {address}" in done.err
    assert "Every Dask worker has gone" in done.out + done.err


def test_losing_the_scheduler_gives_no_traceback(cluster):
    address, client, _, scheduler = cluster
    with subprocess.Popen([WB, *ENDLESS, "--scheduler", address], stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: any(client.processing().values()))
        client.close()
        scheduler.kill()
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 3
    assert f"The Dask scheduler at {address} has gone" in said
    assert said.count("\n") == 1


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_tls_takes_its_certificates_from_dasks_configuration():
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    subprocess.run(request.split(), check=True, capture_output=True)
    files = {
        f"tls_{role}_{kind}": f"{kind}.pem" for role in ("client", "scheduler", "worker") for kind in ("cert", "key")
    }
    security = Security(require_encryption=True, tls_ca_file="cert.pem", **files)
    settings = {"CA_FILE": "cert.pem", "CLIENT__CERT": "cert.pem", "CLIENT__KEY": "key.pem"}
    configured = os.environ | {f"DASK_DISTRIBUTED__COMM__TLS__{name}": file for name, file in settings.items()}
    command = ["compare", "sample:iris", "-c", "nb", "--repeats", "1"]
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 1, "processes": False}
    with LocalCluster(protocol="tls://", security=security, **local) as secured:
        refused = wb(*command, "--scheduler", secured.scheduler_address)
        served = run(*command, "--scheduler", secured.scheduler_address, env=configured)
    assert (refused.status, "needs certificates" in refused.err) == (2, True)
    assert (served.status, served.out) == (0, wb(*command).out)
