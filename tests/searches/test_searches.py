"""Searches on toy merit functions, with no data."""

import numpy as np
import pytest

import workbench
from workbench.searches.base import Archive, Search
from workbench.steps.selection import Scores

SUBSET_SEARCHES = [
    "bestfirst",
    "bestfirst:direction=backward",
    "bestfirst:direction=bidirectional",
    "greedy",
    "greedy:direction=backward",
    "greedy:rank=true",
    "genetic:generations=40",
    "exhaustive",
]


class Toy:
    most_subsets = 1000

    def __init__(self, worth, width):
        self.worth, self.width = worth, width

    def of(self, subsets):
        masks = np.unpackbits(subsets, axis=1, count=self.width, bitorder="little")
        return np.array([self.worth(set(np.flatnonzero(mask))) for mask in masks], float)

    def flipped(self, parent, flips, leaders):
        return np.array([self.worth(set(np.flatnonzero(parent)) ^ {flip}) for flip in flips], float)


def search(spelling, worth, width=6, start=None):
    mask = None if start is None else np.isin(np.arange(width), start)
    return Search.parse(spelling).run(Archive(Toy(worth, width), width), mask)


def members(found):
    return np.flatnonzero(found.best.subset).tolist()


@pytest.mark.parametrize("spelling", SUBSET_SEARCHES)
def test_it_finds_a_plain_optimum(spelling):
    found = search(spelling, lambda subset: -len(subset ^ {1, 3}))
    assert (members(found), found.best.merit) == ([1, 3], 0)
    assert found.best.merit in [step.merit for step in found.steps]


@pytest.mark.parametrize("spelling", SUBSET_SEARCHES)
def test_it_can_be_held_to_a_size(spelling):
    assert members(
        search(spelling + ",:"[":" not in spelling] + "top=2", lambda subset: sum(2**each for each in subset))
    ) == [4, 5]


@pytest.mark.parametrize("spelling", SUBSET_SEARCHES)
@pytest.mark.parametrize("evaluator", ["cfs", "wrapper"])
def test_it_works_with_every_subset_evaluator(spelling, evaluator):
    assert sorted(each.index for each in workbench.select("sample:iris", evaluator, spelling).selected) == [3, 4]


def test_bestfirst_backs_out_of_a_dead_end_where_greedy_stops():
    def worth(subset):
        return 10 * ({2, 4} <= subset) - len(subset - {2, 4}) - 0.1 * len(subset)

    assert (members(search("greedy", worth)), members(search("bestfirst", worth))) == ([], [2, 4])


def test_a_start_set_stays_going_forward_but_not_going_both_ways():
    def worth(subset):
        return -len(subset ^ {1})

    assert members(search("bestfirst", worth, start=[5])) == [1, 5]
    assert members(search("bestfirst:direction=bidirectional", worth, start=[5])) == [1]


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_a_full_ranking_puts_the_best_first_in_either_direction(direction):
    found = search(
        f"greedy:rank=true,direction={direction}", lambda subset: sum([2, 9, 5][each] for each in subset), width=3
    )
    assert [attribute for attribute, _ in found.ranking] == [1, 2, 0]


def test_exhaustive_ties_go_to_the_smaller_then_the_earlier_subset():
    found = search("exhaustive", lambda subset: {1, 4} <= subset or {2, 3} <= subset)
    assert (members(found), found.evaluations) == ([2, 3], 64)


def test_exhaustive_refuses_what_it_cannot_finish_and_names_a_way_out():
    with pytest.raises(workbench.UsageError, match=r"1,048,576 subsets.*top=2"):
        search("exhaustive", len, width=20)
    assert search("exhaustive:top=2", len, width=20).evaluations == 211


@pytest.mark.parametrize(
    ("limits", "count"), [("", 2), ("top=4", 4), ("threshold=0.2", 1), ("top=1,threshold=-1", 1), ("top=9", 4)]
)
def test_how_much_of_a_ranking_is_kept(limits, count):
    found = Search.parse(f"ranker:{limits}").select(Scores(np.array([0, 0.2, 0.7, 0])), None)
    assert ([each for each, _ in found.ranking], found.transform.width) == ([2, 1, 0, 3], count)


def test_a_pair_that_makes_no_sense_names_those_that_do():
    with pytest.raises(workbench.UsageError, match="cfs goes with bestfirst, greedy.*ranker goes with infogain"):
        workbench.select("sample:iris", "cfs", "ranker")


@pytest.mark.parametrize("spelling", SUBSET_SEARCHES)
def test_a_limit_above_the_number_of_attributes_is_no_limit(spelling):
    assert members(search(spelling + ",:"[":" not in spelling] + "top=9", len, width=3)) == [0, 1, 2]
