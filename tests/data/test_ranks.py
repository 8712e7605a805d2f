import numpy as np
import pytest

from workbench.data.ranks import rank_columns

ROWS = 5000


def rarely(random, common, rare):
    values = np.array(common, float)
    values[random.integers(ROWS, size=3)] = rare
    return values


COLUMNS = {
    "whole": lambda random: random.integers(-40, 40, ROWS),
    "decimals": lambda random: random.normal(size=ROWS).round(3),
    "thirds": lambda random: random.integers(900, size=ROWS) / 3 + 1e6,
    "continuous": lambda random: random.normal(size=ROWS),
    "off the grid": lambda random: rarely(random, random.integers(9, size=ROWS), [2.1, 2.2, 3 + 1e-12]),
    "gaps": lambda random: np.where(random.random(ROWS) < 0.4, np.nan, random.integers(9, size=ROWS)),
    "nearly constant": lambda random: rarely(random, np.zeros(ROWS), [-0.0, 1, 2]),
    "infinite": lambda random: rarely(random, random.integers(9, size=ROWS), [np.inf, -np.inf, np.nan]),
    "huge": lambda random: random.choice([-1.7e308, 0, 1.7e308], ROWS),
    "tiny": lambda random: random.integers(4, size=ROWS) * 5e-324,
    "empty": lambda random: np.full(ROWS, np.nan),
}


@pytest.mark.parametrize("seed", range(3))
def test_ranks_are_those_of_a_sort_whether_or_not_the_values_lie_on_a_grid(seed):
    random = np.random.default_rng(seed)
    table = np.array([make(random) for make in COLUMNS.values()], float)
    found = rank_columns(table, np.zeros(len(table), np.int32))
    for name, values, codes, levels, count in zip(COLUMNS, table, *found[:3], strict=True):
        distinct = np.unique(values[~np.isnan(values)])
        assert np.array_equal(codes, np.where(np.isnan(values), 0, np.searchsorted(distinct, values) + 1)), name
        assert np.array_equal(levels[1 : count + 1], distinct), name
