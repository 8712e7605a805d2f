"""Completion and signals, in a real bash and a real process."""

import os
import select
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import WB

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a pseudo-terminal and a recent bash")


def read_until(screen, wanted):
    shown = b""
    while wanted not in shown:
        assert select.select([screen], [], [], 30)[0], shown
        shown += os.read(screen, 1000)
    return shown


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_tab_completes_in_bash_and_leaves_the_prompt():
    Path("bashrc").write_text('eval "$(_WB_COMPLETE=bash_source wb)"; PS1="ready> "')
    settings = {"PATH": f"{Path(WB).parent}:{os.environ['PATH']}", "HOME": str(Path.cwd()), "TERM": "xterm"}
    screen, terminal = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    shell = subprocess.Popen(["bash", "--rcfile", "bashrc", "-i"], env=settings, start_new_session=True, **streams)
    try:
        read_until(screen, b"ready> ")
        os.write(screen, b"wb sel\tsample:cre\t--classifier=randomf\t-e infog\t#")
        line = read_until(screen, b"#")
    finally:
        shell.kill()
        shell.wait()
    assert line == b"wb select sample:credit-g --classifier=randomforest -e infogain #"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_work(name):
    number = getattr(signal, name)
    screen, terminal = os.openpty()
    command = [WB, "classify", "sample:credit-g", "-c", "randomforest", "--repeats", "10000", "--jobs", "1"]
    with subprocess.Popen(
        command, stderr=terminal, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        read_until(screen, b" s")
        process.send_signal(number)
        assert process.wait(30) == 128 + number
