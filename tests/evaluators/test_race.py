import numpy as np
import pytest
from helpers import planted

from workbench.data.examples import Examples
from workbench.evaluators.wrapper import Wrapper
from workbench.searches.base import pack

DATA = Examples.of(planted(0, rows=300, width=6, useful=1))
NOTHING, FLIPS = np.zeros(6, bool), np.arange(6, dtype=np.int32)


@pytest.mark.parametrize("classifier", ["randomforest:size=50", "bagging:size=3"])
def test_a_race_gives_its_winner_the_exact_merit_and_spares_the_others(classifier):
    merit = Wrapper(classifier=classifier).fit(DATA)
    exact, raced = merit.of(pack(np.eye(6, dtype=bool))), merit.flipped(NOTHING, FLIPS, leaders=1)
    assert raced.argmax() == exact.argmax() == 0
    assert raced[0] == exact[0]
    assert (raced[1:] != exact[1:]).any()
    np.testing.assert_array_equal(merit.flipped(NOTHING, FLIPS, leaders=6), exact)


@pytest.mark.parametrize("classifier", ["j48", "knn", "nb"])
def test_learners_that_give_wekas_digits_never_race(classifier):
    merit = Wrapper(classifier=classifier).fit(DATA)
    np.testing.assert_allclose(merit.flipped(NOTHING, FLIPS, leaders=1), merit.of(pack(np.eye(6, dtype=bool))))
