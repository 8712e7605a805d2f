import pytest

from workbench.cli.streams import progress_line
from workbench.runtime import progress


@pytest.fixture
def line_at(monkeypatch):
    def line(seconds):
        monkeypatch.setattr(progress, "monotonic", lambda: seconds)
        return progress_line(progress.worth_showing()).replace("━", "").replace("─", "").replace("  ", " ")

    assert line(0) == "Working"
    return line


def test_a_task_of_one_item_gives_way_to_the_work_inside(line_at):
    with progress.task("Testing", 1), progress.task("Fitting", 100) as inner:
        inner.done = 7
        assert line_at(0) == "Fitting 7/100"


def test_the_inner_task_is_shown_while_the_outer_stands_still(line_at):
    with progress.task("Testing", 10) as outer, progress.task("Trying subsets") as inner:
        assert line_at(0.5) == "Testing 0/10"
        inner.done = 1200
        assert line_at(1.2) == "Testing 0/10 > Trying subsets 1,200"
        outer.done += 1
        assert line_at(1.3) == "Testing 1/10"
