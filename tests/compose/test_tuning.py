import numpy as np
import pytest
from helpers import sample

import workbench
from workbench.classifiers.knn import Neighbours
from workbench.compose.pipeline import Pipeline
from workbench.compose.tuning import Tuned
from workbench.evaluators.entropy import InfoGain


def candidates(classifier, *grid):
    base = Pipeline(evaluator="relieff", classifier=classifier)
    return [scheme for _, scheme in Tuned(base=base, grid=grid).candidates()]


def count_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(1) or original(*arguments))
    return calls


def test_paths_reach_any_option():
    assert [
        each.classifier.base.min_leaf for each in candidates("bagging:base=j48", "classifier.base.min_leaf=1..7:3")
    ] == [1, 4, 7]
    assert [each.classifier.confidence for each in candidates("j48", "confidence=0.1..0.3:0.1")] == [0.1, 0.2, 0.3]
    assert [each.classifier.members[2].k for each in candidates("vote", "members.knn.k=2,4")] == [2, 4]
    assert [each.classifier.name for each in candidates("j48", "classifier=nb,(knn:k=3)")] == ["nb", "knn"]
    assert [(each.search.top, each.evaluator.k) for each in candidates("j48", "top=1,2", "k=5,6")] == [
        (1, 5),
        (1, 6),
        (2, 5),
        (2, 6),
    ]


@pytest.mark.parametrize(
    ("axis", "message"),
    [
        ("k=1,2", "classifier.k, evaluator.k"),
        ("depth=1", "no option 'depth'"),
        ("top=5..1", "must rise"),
        ("top=0,1", "from 1"),
        ("top", "PATH=VALUES"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(axis, message):
    with pytest.raises(workbench.UsageError, match=message):
        candidates("knn", axis)


def test_inner_scores_are_those_of_each_candidate_alone():
    tuning = workbench.classify("sample:glass", "knn", evaluator="infogain", tune=["top=2,5", "k=1,7"], folds=2).tuning
    for values, score in tuning.candidates:
        assert (
            score
            == workbench.classify(
                "sample:glass", f"knn:k={values['k']}", evaluator="infogain", top=values["top"]
            ).evaluation.accuracy
        )
    assert tuning.chosen == max(tuning.candidates, key=lambda each: each[1])[0]


def test_an_error_is_tuned_downwards():
    tuning = workbench.classify("sample:cpu", "knn", tune=["k=100,2,50"], folds=2).tuning
    assert (tuning.metric, tuning.chosen) == ("rmse", {"k": 2})


def test_candidates_share_the_ranking_and_the_neighbour_search(monkeypatch):
    rankings, searches = (
        count_calls(monkeypatch, InfoGain, "scores"),
        count_calls(monkeypatch, Neighbours, "predict_by"),
    )
    scheme = Tuned(base=Pipeline(evaluator="infogain", classifier="knn"), grid=("top=1..3", "k=1..9"), folds=5)
    scheme.search(workbench.inspect("sample:iris").problem.learnable)
    assert (len(rankings), len(searches)) == (5, 15)


def test_as_weka_reaches_the_schemes_in_a_grid():
    tuning = workbench.classify("sample:iris", tune=["classifier=knn,oner"], as_weka=True, folds=2).tuning
    assert tuning.candidates[0][1] == pytest.approx(143 / 150)


def test_select_compares_a_tuned_classifier_with_the_same_on_all_attributes():
    options = {"classifier": "zeror", "tune": ["classifier=nb,knn", "top=1,2"], "metric": "kappa", "folds": 3}
    result = workbench.select("sample:iris", "infogain", **options)
    alone = workbench.classify("sample:iris", **options | {"tune": ["classifier=nb,knn"]})
    assert result.assessment.all_attributes.rmse == alone.evaluation.rmse
    assert result.honest_command().endswith("--tune classifier=nb,knn --tune top=1,2 --metric kappa")


@pytest.mark.parametrize(
    ("base", "axis", "simplest"), [("knn", "k=1..61:6", max), ("reptree", "max_depth=9,4,2,1", min)]
)
def test_the_one_standard_error_rule_takes_the_simplest_that_is_as_good(base, axis, simplest):
    tuned = Tuned(base=base, grid=(axis,), one_se=True)
    runs = {
        value: workbench.classify("sample:diabetes", scheme, plain_folds=True).evaluation
        for values, scheme in tuned.candidates()
        for value in values.values()
    }
    best = max(runs.values(), key=lambda each: each.accuracy)
    error = np.std([fold.accuracy for fold in best.by_fold()], ddof=1) / np.sqrt(10)
    expected = simplest(value for value, each in runs.items() if each.accuracy >= best.accuracy - error)
    assert [*tuned.search(sample("diabetes")).chosen.values()] == [expected]
    assert runs[expected] is not best
