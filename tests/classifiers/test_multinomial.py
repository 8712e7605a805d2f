import numpy as np
import pytest
from helpers import examples, table

import workbench
from workbench.classifiers.multinomial import NaiveBayesMultinomial


def test_probabilities_by_hand():
    data = examples(weights=[1, 2, 1], cat=[2, 1, 0], dog=[0, None, 3], y=["p", "p", "q"])
    # p has 4 cats and no dog, and q 3 dogs. Every count starts at 1.
    p, q = 4 / 6 * (5 / 6) ** 2, 2 / 6 * (1 / 5) ** 2
    assert NaiveBayesMultinomial().fit(data).predict(data)[0] == pytest.approx([p / (p + q), q / (p + q)])


def test_wekas_figures():
    found = workbench.classify("sample:diabetes", "weka.classifiers.bayes.NaiveBayesMultinomial", as_weka=True)
    assert found.evaluation.accuracy == pytest.approx(460 / 768)
    assert (found.evaluation.mae, found.evaluation.rmse) == pytest.approx((0.4009, 0.6152), abs=5e-5)


def test_what_is_no_count_votes_as_in_nb():
    random = np.random.default_rng(0)
    data = table(change=random.normal(size=40), colour=list("rgbb") * 10, y=list("pq") * 20)
    ours, plain = (workbench.classify(data, name, folds=2) for name in ("nbmultinomial", "nb"))
    assert ours.evaluation.log_loss == pytest.approx(plain.evaluation.log_loss)
    assert any("'change'" in each.message for each in ours.warnings if each.code == "not-counts")
