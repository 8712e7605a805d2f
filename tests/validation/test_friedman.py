import numpy as np
import pytest
from scipy.stats import friedmanchisquare, studentized_range

from workbench.validation.significance import friedman_test, ranks


@pytest.mark.parametrize("seed", range(5))
def test_it_is_scipys_with_ties(seed):
    scores = np.random.default_rng(seed).integers(1, 5, (8, 3 + seed)).astype(float)
    found = friedman_test(np.array([ranks(row) for row in scores]), 0.05)
    assert (found.statistic, found.p) == pytest.approx(tuple(friedmanchisquare(*scores.T)))


@pytest.mark.parametrize(("schemes", "alpha"), [(3, 0.05), (4, 0.1), (18, 0.05), (200, 0.01)])
def test_the_critical_difference_is_nemenyis(schemes, alpha):
    q = studentized_range.ppf(1 - alpha, schemes, np.inf) / np.sqrt(2)
    found = friedman_test(np.tile(np.arange(schemes) + 1.0, (14, 1)), alpha)
    assert found.critical_difference == pytest.approx(q * np.sqrt(schemes * (schemes + 1) / (6 * 14)))


def test_schemes_that_always_tie_do_not_differ():
    assert friedman_test(np.full((5, 3), 2.0), 0.05).p == 1
