"""Each test has a process of its own, in which SciPy is not yet loaded."""

import os
import subprocess
import sys

START = """
import threading, numpy
from threadpoolctl import threadpool_info, threadpool_limits
from workbench.runtime.threads import checkpoint, parallel_map, using

def counts():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

threadpool_limits(3)
"""


def printed(script):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", START + script], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_a_blas_that_a_worker_loads_is_held_too():
    script = """
def work(_):
    import scipy.linalg
    checkpoint()
    return counts()

with using(2):
    print(parallel_map(work, range(2)))
print(3 in counts())
"""
    assert printed(script) == ["[{1}, {1}]", "True"]


def test_overlapping_jobs_hold_it_until_the_last_ends():
    script = """
started, first_has_ended = threading.Event(), threading.Event()

def second():
    with using(1):
        started.set()
        first_has_ended.wait()
        print(counts())

thread = threading.Thread(target=second)
with using(1):
    thread.start()
    started.wait()
first_has_ended.set()
thread.join()
print(counts())

thread = threading.Thread(target=second)
thread.start()
thread.join()
print(counts())
"""
    assert printed(script) == ["{1}", "{3}", "{1}", "{3}"]
