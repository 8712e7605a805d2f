"""Options and data that must not give a wrong result in silence."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import table, wb

import workbench


def codes(result):
    return [each.code for each in result.warnings]


def test_the_default_class_is_the_last_column_whatever_the_others_are_called():
    Path("people.csv").write_text("first,last,age,bought\n" + "ann,lee,30,yes\nbob,kim,40,no\n" * 3)
    assert wb("inspect", "people.csv", "--format", "json").json["class"] == "bought"
    assert wb("inspect", "people.csv", "--class", "last", "--format", "json").json["class"] == "last"
    assert workbench.inspect("people.csv").problem.target == 3


def test_a_class_that_is_never_predicted_has_an_f1_of_zero():
    (result,) = workbench.compare("sample:glass", "knn:k=3", metric="f1:vehic wind float").results
    assert result.mean == pytest.approx(0.19733, abs=1e-5)  # scikit-learn's f1_score on the same folds
    assert workbench.classify("sample:glass", "knn", tune="k=150,1", metric="f1", folds=2).tuning.chosen == {"k": 1}


def test_tuning_says_so_if_no_candidate_has_a_score():
    assert "undefined-score" in codes(workbench.classify("sample:glass", "knn", tune="k=150,140", metric="precision"))


def test_classify_shows_the_baseline_and_names_a_class_that_is_never_predicted():
    done = wb("classify", "sample:credit-g", "-c", "knn:k=900")
    assert "majority class" in done.out
    assert "'bad'" in done.err


@pytest.mark.parametrize("search", ["bestfirst", "bestfirst:direction=backward", "greedy", "genetic", "exhaustive"])
def test_with_no_signal_cfs_selects_nothing(search):
    x = np.random.default_rng(0).normal(size=(3, 200))
    data = table(a=x[0], b=x[1], c=x[2], y=["p", "q"] * 100)
    result = workbench.select(data, "cfs", search, classifier="nb")
    assert (result.selected, result.stability[0][1], codes(result)[-1]) == ([], 0, "nothing-selected")
    assert workbench.select(data, "cfs", search, as_weka=True).selected


def test_select_shows_the_outer_score_by_the_metric_asked_for():
    words = [
        "select",
        "sample:diabetes",
        "-e",
        "infogain",
        "-c",
        "nb",
        "--tune",
        "top=1,2",
        "--metric",
        "auc",
        "--folds",
        2,
    ]
    outer = wb(*words, "--format", "json").json["evaluation"]["auc"]
    assert f"nb, with selection    {outer:.4f}" in wb(*words).out


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--metric nonsense", "no metric"),
        ("-e infogain --top 2 --top 3", "give it once"),
        ("-c nb --metric auc --metric kappa", "give it once"),
        ("-c nb --split 50 --split 60", "give it once"),
        ("-c nb --folds 3 --folds=4", "give it once"),
        ("-e infogain -s ranker:top=2 --top 3", "disagree"),
        ("-e infogain -c nb --top 3 --tune top=1,2", "also tuned"),
    ],
)
def test_no_option_is_dropped_in_silence(options, said):
    done = wb("select", "sample:iris", *options.split())
    assert (done.status, said in done.err) == (2, True)


@pytest.mark.parametrize("options", [{}, {"top": 2}, {"evaluator": None}, {"tune": ["top=1,2"], "evaluator": None}])
def test_the_evaluator_can_be_tuned(options):
    tune = [*options.get("tune", []), "evaluator=cfs,infogain"]
    tuning = workbench.classify(
        "sample:iris", "nb", **{"evaluator": "cfs", "folds": 2} | options | {"tune": tune}
    ).tuning
    searches = [scheme.search for _, scheme in tuning.scheme.candidates()]
    assert [each.name for each in searches[:2]] == ["bestfirst", "ranker"]
    assert "top" not in options or {each.top for each in searches} == {2}


def test_weights_that_sum_to_one_are_rescaled():
    data = workbench.read("sample:iris")
    result = workbench.classify(replace(data, weights=data.weights / 150), "j48")
    assert (result.evaluation.accuracy, codes(result)) == (pytest.approx(0.96), ["weights-rescaled"])


def test_a_column_of_weights_follows_its_rows():
    frame = workbench.read("sample:iris").to_frame()
    frame.insert(0, "w", np.where(frame["class"] == "Iris-setosa", 3, 1))
    result = workbench.classify(frame.sort_values("sepalwidth").reset_index(drop=True), "nb", weight="w")
    assert result.evaluation.support.tolist() == [150, 50, 50]
    assert len(result.model.attributes) == 4
    with pytest.raises(workbench.DataError, match="row 1: the weight"):
        workbench.classify(frame.assign(w=-1), weight="w")


@pytest.mark.parametrize(
    "damage",
    [
        {"by_fold": {"accuracy": [1.0]}},
        {"by_fold": {"accuracy": [float("inf")] * 3}},
        {"by_fold": [1.0] * 3},
        {"selections": {"times": []}},
        {"sizes": []},
        {"trained": 0},
        {"tested": float("inf")},
    ],
)
def test_a_damaged_cache_file_is_not_believed(damage):
    def mean():
        return workbench.compare("sample:iris", "nb", folds=3, repeats=1, cache="cache").results[0].mean

    expected = mean()
    (path,) = Path("cache").iterdir()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"by_fold": {"accuracy": [0.0] * 3}} | damage))
    assert mean() == expected


def test_advice_names_a_keyword_in_python_and_a_flag_in_a_shell():
    with pytest.raises(workbench.UsageError, match=r"pass types=\{'class': 'nominal'\}"):
        workbench.classify("sample:cpu", "j48")
    assert "pass --type class=nominal" in wb("classify", "sample:cpu", "-c", "j48").err


def test_a_numeric_class_is_scored_on_a_test_file():
    Path("train.csv").write_text("x,y\n" + "".join(f"{x + 0.5},{2 * x + 1.25}\n" for x in range(10)))
    Path("test.csv").write_text("x,y\n20.5,44.25\n30.5,57.25\n")  # 3 above the line, and 4 below it
    found = workbench.classify("train.csv", "linear", test="test.csv").evaluation
    assert (found.mae, found.rmse) == pytest.approx((3.5, 12.5**0.5))
