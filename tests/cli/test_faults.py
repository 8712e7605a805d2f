"""Mistakes and mishaps end cleanly, and leave existing files as they were."""

import contextlib
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, WB, run, wb

from workbench.workflows import experiment

ENDLESS = ["classify", "sample:credit-g", "-c", "randomforest", "--repeats", "10000"]


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("clasify sample:iris", 2, "Did you mean 'classify'"),
        ("classify sample:irsi", 2, "Did you mean 'iris'"),
        ("classify iris.arff", 3, "sample:iris"),
        ("classify .", 3, "Is a directory"),
        ("classify sample:iris --class petalwith", 2, "Did you mean 'petalwidth'"),
        ("classify sample:iris --folds 1", 2, "at least 2"),
        ("classify sample:iris -c nb -c knn", 2, "wb compare"),
        ("classify sample:iris --split 0.66", 2, "such as 66"),
        ("classify sample:iris --max accuracy=90", 2, "Did you mean 0.9"),
        ("classify sample:iris --top 2", 2, "needs an evaluator"),
        ("classify sample:iris --min recal:x=1", 2, "Did you mean 'recall'"),
        ("classify sample:iris -o report.doc", 2, ".json"),
        ("classify sample:iris -c knn --as-weka --save m.wb", 2, "cannot be saved"),
        ("classify sample:cpu -c j48", 2, "reptree"),
        ("select sample:iris --threshold 0.1", 2, "finds a subset"),
        ("select sample:iris -s bestfirst:start=class", 2, "not a predictor"),
        ("select sample:iris --min accuracy=0.5", 2, "Add a classifier"),
        ("predict absent.wb sample:iris", 3, "--save"),
        ("list j84", 2, "Did you mean 'j48'"),
    ],
)
def test_a_mistake_gets_one_line_with_the_fix(command, status, said):
    done = wb(*command.split())
    assert (done.status, done.out, done.err.count("\n")) == (status, "", 1)
    assert said in done.err
    assert not list(Path().iterdir())


def test_a_bug_keeps_its_traceback(monkeypatch):
    monkeypatch.setattr(experiment, "prepare", lambda *_, **__: 1 / 0)
    done = wb("classify", "sample:iris")
    assert done.status == 70
    assert "ZeroDivisionError" in done.err


@pytest.mark.parametrize("option", ["-o", "--save", "--predictions"])
def test_an_unwritable_path_is_found_before_the_work(option):
    done = run(*ENDLESS, option, "absent/out.csv")
    assert (done.status, done.err.count("no folder")) == (3, 1)


@pytest.mark.parametrize(
    "command", ["select data.csv --write link.csv", "classify data.csv -o ./data.csv", "convert data.csv data.csv"]
)
def test_an_input_is_never_overwritten(command):
    Path("data.csv").write_bytes(content := (ROOT / "datasets/iris.csv").read_bytes())
    Path("link.csv").symlink_to("data.csv")
    assert wb(*command.split()).status == 2
    assert Path("data.csv").read_bytes() == content


def test_a_write_that_fails_midway_leaves_the_old_file():
    Path("out.arff").write_text("old")
    done = run(
        "convert",
        "sample:credit-g",
        "out.arff",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert done.status == 3
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.arff": "old"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([WB, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (3, "Error: Cannot write to standard output: No space left on device.\n")


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([WB, "classify", "sample:iris", "-o", "out.json"], stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr, Path("out.json").exists()) == (0, b"", True)


def test_long_work_shows_progress_on_a_terminal_and_stops_on_ctrl_c():
    Path("out.json").write_text("old")
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [WB, *ENDLESS, "-o", "out.json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    with contextlib.closing(process.stdout):
        while b"Testing (repeat" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stdout.read()) == (130, b"")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.json": "old"}
