"""The main jobs, with what Windows lacks hidden, and with a Windows code page for the standard streams."""

import json
import os
import subprocess
import sys
from pathlib import Path

from helpers import run

HIDDEN = """
import os, signal, sys
import psutil  # its Linux half needs what is hidden below

for module in "resource fcntl termios tty pty pwd grp".split():
    sys.modules[module] = None
for name in "sysconf sched_getaffinity register_at_fork fork set_blocking getuid fchmod mkfifo killpg".split():
    vars(os).pop(name, None)
for name in "SIGHUP SIGPIPE SIGKILL SIGALRM pthread_sigmask pthread_kill sigwait alarm setitimer".split():
    vars(signal).pop(name, None)
# Windows's own version takes a pipe that blocks.
signal.set_wakeup_fd = lambda _: None

from workbench.cli import run
run()
"""


def without_posix(command):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", HIDDEN, *command.split()], capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def test_the_main_jobs():
    Path("data.csv").write_text("长度,Δ\n" + "1,甲\n2,甲\n8,乙\n9,乙\n" * 5, "utf-8")
    for command in (
        "select data.csv -o report.json",
        "classify data.csv -c nb --jobs 2 --save model.wb",
        "predict model.wb data.csv",
        "compare sample:iris -c nb -c j48 --repeats 1",
        "inspect data.csv",
    ):
        assert without_posix(command) == run(*command.split()).out
    assert json.loads(Path("report.json").read_text())["selected"][0]["name"] == "长度"
