"""A scheme inside another sees the rows, the class shares and the decisions that it would see alone."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, sample, wb

import workbench
from workbench.classifiers.base import Classifier
from workbench.classifiers.oner import OneR
from workbench.compose.tuning import Tuned
from workbench.evaluators.base import Evaluator
from workbench.evaluators.trials import Trials
from workbench.sklearn.base import _with_weights_as_copies
from workbench.steps.base import Step


def rare(rows=400):
    """One row in ten is `yes`, and no attribute says which."""
    a, b = np.random.default_rng(1).normal(size=(2, rows))
    return examples(a=a, b=b, y=["no" if row % 10 else "yes" for row in range(rows)])


def balanced(data):
    return Step.parse("balance").run(data)[0]


def test_trials_judge_at_the_true_class_shares():
    trials = Trials.run([Evaluator.parse("anova")], [Classifier.parse("logistic")], [1], balanced(rare()), 5, 1)
    assert (trials.baseline, trials.scores().item()) == pytest.approx((0.18, 0.18), abs=0.01)


def test_tuning_judges_at_the_true_class_shares():
    tuning = Tuned(base="logistic", grid="ridge=1000", metric="log_loss").search(balanced(rare()))
    assert tuning.candidates[0][1] == pytest.approx(0.325, abs=0.01)  # the entropy of one in ten


def test_the_lasso_finds_its_penalty_at_the_shares_that_it_learns_at():
    data = sample("diabetes")
    kept = np.flatnonzero((data.y == 0) | (np.arange(len(data)) % 25 == 0))
    resampled = balanced(data.take(kept))
    found = [
        Evaluator.parse("lasso").fit(each).select(None, None) for each in (resampled, replace(resampled, origins=None))
    ]
    assert found[0].findings.figures == pytest.approx(found[1].findings.figures)


def test_rfe_draws_the_sizes_that_it_tried():
    assert wb("select", "sample:iris", "-e", "rfe", "-o", "report.html").status == 0


def test_auto_keeps_the_selection_that_it_tested():
    result = workbench.classify("sample:iris", "j48", evaluator="auto:methods=rfe", folds=2)
    assert result.selected.chosen[0] == result.final.served_evaluator


@pytest.mark.parametrize(
    ("classifier", "is_honest"),
    [
        ("filtered:steps=balance,classifier=(randomforest:size=5)", False),
        ("tuned:base=(randomforest:size=5),grid=min_leaf=1..2,folds=2", False),
        ("adaboost:base=(randomforest:size=5),size=1", False),
        ("pipeline:evaluator=none,classifier=(randomforest:size=5)", True),
        ("bagging:base=(filtered:steps=balance)", True),
    ],
)
def test_out_of_bag_rows_were_seen_by_nothing(classifier, is_honest):
    assert (workbench.classify("sample:iris", classifier, folds=2).out_of_bag is not None) == is_honest


def test_copies_of_a_row_are_one_group(monkeypatch):
    data, samples, fit = rare(40), [], OneR.fit
    monkeypatch.setattr(OneR, "accepts", replace(OneR.accepts, weights=False))
    monkeypatch.setattr(OneR, "fit", lambda self, rows: samples.append(rows) or fit(self, rows))
    Classifier.parse("bagging:base=oner,size=1").fit(data)
    samples.append(_with_weights_as_copies(replace(data, weights=np.full(40, 3.0))))
    for each in samples:
        assert len(set(zip(each.rows, each.groups, strict=True))) == len(set(each.rows)) == len(set(each.groups))


def test_boosting_groups_with_a_learner_that_takes_no_weights(monkeypatch):
    monkeypatch.setattr(OneR, "accepts", replace(OneR.accepts, weights=False))
    data = sample("diabetes")
    data = replace(data, groups=np.arange(len(data), dtype=np.int32) // 4)
    assert len(Classifier.parse("adaboost:base=oner,size=3").fit(data).members) > 1


def test_adaboost_counts_a_members_own_decisions():
    data = sample("diabetes")
    member = Classifier.parse("pipeline:evaluator=none,classifier=nb,cutoff=0.2")
    model = Classifier.parse("adaboost:size=2").with_option("base", member).fit(data)
    first = member.fit(data)
    error = (first.decision_rule.decide(first.predict(data)) != data.classes).mean()
    assert model.votes[0] == pytest.approx(np.log((1 - error) / error))


@pytest.mark.parametrize(("metric", "merit"), [("accuracy", 0.1), ("recall:yes", 1)])
def test_a_wrapper_counts_its_classifiers_own_decisions(metric, merit):
    always_yes = Classifier.parse("pipeline:evaluator=none,classifier=nb,cutoff=0")
    wrapper = Evaluator.parse("wrapper").with_options({"classifier": always_yes, "metric": metric})
    assert wrapper.fit(rare()).of(np.array([[3]], np.uint8)) == pytest.approx([merit])


def test_a_tuned_wrapper_speaks_of_the_positive_class():
    options = {"tune": ["evaluator=(wrapper:metric=recall)"], "positive": "Iris-virginica", "folds": 2}
    assert workbench.classify("sample:iris", "nb", **options).final.evaluator.metric == "recall:Iris-virginica"


@pytest.mark.parametrize(
    ("base", "grid", "simplest"),
    [
        ("pipeline:evaluator=lasso,classifier=zeror", "penalty=1,2", 2),
        ("pipeline:evaluator=(boruta:rounds=1),classifier=zeror", "alpha=0.2,0.1", 0.1),
        ("pipeline:evaluator=(python:class=sklearn.feature_selection.SelectKBest),classifier=zeror", "k=2,1", 1),
        ("python:class=sklearn.linear_model.RidgeClassifier", "alpha=1,2", 2),
        ("python:class=sklearn.neighbors.KNeighborsClassifier", "n_neighbors=21,31", 31),
        ("python:class=sklearn.tree.DecisionTreeClassifier", "min_samples_leaf=40,50", 50),
    ],
)
def test_one_se_knows_which_way_is_simpler(base, grid, simplest):
    tuning = Tuned(base=base, grid=(grid,), one_se=True, folds=2).search(rare(200))
    assert list(tuning.chosen.values()) == [simplest]
