import multiprocessing
import random
import threading
import time
from contextlib import contextmanager

import pytest

from workbench.runtime.threads import checkpoint, parallel_map, using


class Census:
    """The most that were ever inside at once."""

    def __init__(self):
        self.inside, self.most = [], 0

    @contextmanager
    def visit(self):
        self.inside.append(None)
        self.most = max(self.most, len(self.inside))
        yield
        self.inside.pop()


def test_two_folds_keep_eight_threads_busy():
    all_eight = threading.Barrier(8, timeout=20)
    with using(8):
        arrivals = parallel_map(lambda _: parallel_map(lambda _: all_eight.wait(), range(4)), range(2))
    assert sorted(arrivals[0] + arrivals[1]) == list(range(8))


def test_a_thread_that_waits_for_its_batch_helps_inside_it():
    helper_has_started, both = threading.Barrier(2, timeout=20), threading.Barrier(2, timeout=20)

    def fold(_):
        owner = threading.get_ident()

        def member(_):
            helper_has_started.wait()
            return [] if threading.get_ident() == owner else parallel_map(lambda _: both.wait(), range(2))

        return sorted(each for part in parallel_map(member, range(2)) for each in part)

    with using(2):
        assert parallel_map(lambda i: fold(i) if i else None, range(2)) == [None, [0, 1]]


@pytest.mark.parametrize("jobs", [1, 2, 3, 16])
def test_any_nesting_gives_the_serial_result_with_no_more_items_under_way_than_threads(jobs):
    depths = [Census() for _ in range(5)]

    def tree(path, mapper):
        with depths[len(path)].visit():
            if len(path) == 4:
                time.sleep(0)
                return path
            children = range(random.Random(str(path)).randrange(7) if path else 20)
            return list(mapper(lambda child: tree((*path, child), mapper), children))

    with using(jobs):
        assert tree((), parallel_map) == tree((), map)
    assert max(each.most for each in depths) <= jobs


def test_the_first_item_to_fail_is_reported_and_later_ones_are_stopped():
    all_started, later_has_stopped = threading.Barrier(3, timeout=20), threading.Event()

    def endless(_):
        while True:
            checkpoint()
            time.sleep(0.001)

    def work(item):
        all_started.wait()
        if item == 0:
            assert later_has_stopped.wait(20)
        if item < 2:
            raise ValueError(f"item {item}")
        try:
            parallel_map(endless, range(5))
        finally:
            later_has_stopped.set()

    with using(3):
        with pytest.raises(ValueError, match="item 0"):
            parallel_map(work, range(100))
        assert parallel_map(abs, [-1, -2]) == [1, 2]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_threads_of_its_own():
    with using(2):
        parallel_map(abs, range(4))
        child = multiprocessing.get_context("fork").Process(target=parallel_map, args=(abs, range(4)), daemon=True)
        child.start()
    child.join(20)
    assert child.exitcode == 0
