import numpy as np
import pytest
from helpers import examples, sample

import workbench
from workbench.classifiers.adaboost import AdaBoost
from workbench.classifiers.stump import Stump

ADABOOST = "weka.classifiers.meta.AdaBoostM1"


@pytest.mark.parametrize(
    ("data", "scheme", "mae", "rmse"),
    [
        ("iris", ADABOOST, 0.069, 0.1729),
        ("labor", f"{ADABOOST} -P 100 -S 1 -I 10 -W weka.classifiers.trees.DecisionStump", 0.1519, 0.3414),
        ("credit-g", ADABOOST, 0.3613, 0.4311),
        ("glass", ADABOOST, 0.1824, 0.3027),
        ("diabetes", f"{ADABOOST} -P 80 -I 20", 0.351, 0.4239),
        ("vote", f"{ADABOOST} -W weka.classifiers.bayes.NaiveBayes", 0.0543, 0.1896),
        ("cpu", "weka.classifiers.trees.DecisionStump", 79.0502, 129.9931),
    ],
)
def test_the_figures_of_weka(data, scheme, mae, rmse):
    found = workbench.classify(f"sample:{data}", scheme, as_weka=True).evaluation
    assert (found.mae, found.rmse) == pytest.approx((mae, rmse), abs=5e-5)


def test_a_stump_has_a_branch_for_gaps():
    data = examples(u=list("pqpqpq"), x=[1, 2, 4, 5, None, None], y=list("aabbcc"))
    fork = Stump().fit(data)
    assert (fork.attribute, fork.value, fork.predictions.tolist()) == (1, 3, np.eye(3).tolist())


def test_votes_are_the_log_odds_of_being_right():
    data = examples(x=range(10), y=list("aaaabbbbaa"))  # the first stump misses 2 of 10; the second 4 of weight 1/16
    assert AdaBoost(size=2).fit(data).votes == pytest.approx(np.log([4, 3]))


def test_samme_goes_on_where_m1_cannot():
    plain, samme = (workbench.classify("sample:soybean", each, folds=2) for each in ("adaboost", "adaboost:samme=true"))
    assert "not-boosted" in [each.code for each in plain.warnings]
    assert samme.evaluation.accuracy > plain.evaluation.accuracy + 0.05


def test_resampling_depends_on_the_seed():
    data = sample("diabetes")
    one, same, other = (AdaBoost(resample=True, seed=seed).fit(data).votes.tolist() for seed in (1, 1, 2))
    assert one == same != other
