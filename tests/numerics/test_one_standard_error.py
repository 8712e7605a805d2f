import numpy as np
import pytest

from workbench.numerics.one_standard_error import simplest_near_best, standard_error


def test_the_standard_error_is_that_of_the_mean_of_the_defined_scores():
    assert standard_error(np.array([1.0, 3.0, np.nan])) == pytest.approx(1)
    assert standard_error(np.array([1.0, np.nan])) == 0


def test_the_first_within_the_error_of_the_best_wins():
    by_fold = np.array([[0.0, 14.0], [8.0, 8.0], [8.0, 10.0], [8.5, 8.5]])  # the best is 9 ± 1
    assert simplest_near_best(by_fold.mean(axis=1), by_fold) == 1


def test_an_undefined_merit_loses_unless_all_are():
    by_fold = np.array([[np.nan, np.nan], [-5.0, -5.0]])
    assert simplest_near_best(by_fold.mean(axis=1), by_fold) == 1
    assert simplest_near_best(np.full(2, np.nan), np.full((2, 2), np.nan)) == 0
