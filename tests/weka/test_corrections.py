"""Where WEKA is wrong, wb is right by default, and --as-weka goes back."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from helpers import examples, table

import workbench
from workbench.classifiers.bayes import NaiveBayes
from workbench.classifiers.knn import Knn


def test_iris_differs_by_one_row():
    right = [
        workbench.classify("sample:iris", "knn", as_weka=each).evaluation.true_positives.sum() for each in (False, True)
    ]
    assert right == [144, 143]


def test_a_knn_prediction_ignores_earlier_test_rows():
    data = examples(x=[0, 1, 100, 0.9], z=[0, 1, 0, 0.3], y=["a", "b", "a", "b"])
    train, test = data.take(slice(2)), data.take(slice(2, 4))
    assert Knn().fit(train).predict(test).argmax(axis=1)[1] == 1
    assert Knn().as_weka().fit(train).predict(test).argmax(axis=1)[1] == 0


def test_cfs_keeps_independent_attributes():
    rows = list(product("01", repeat=3)) * 5
    a, b, c = zip(*rows, strict=True)
    data = table(a=a, b=b, c=c, y=[str(row.count("1") > 1) for row in rows])
    assert [len(workbench.select(data, as_weka=each).selected) for each in (False, True)] == [3, 1]


@pytest.mark.parametrize("codes", [(-1, 1), (3, 5)])
def test_naive_bayes_keeps_evenly_spaced_values_apart(codes):
    data = examples(x=codes * 5, y=["a", "b"] * 5)
    assert NaiveBayes().fit(data).predict(data)[0, 0] > 0.99
    assert NaiveBayes().as_weka().fit(data).predict(data)[0, 0] == 0.5


def test_a_negative_correlation_ranks_by_its_size():
    data = table(weak=[1, 3, 0.5, 1], mirror=[4, 3, 2, 1.0], y=[1, 2, 3, 4.0])
    first = [
        workbench.select(data, "correlation", as_weka=each, keep_ids=True).ranking[0][0].name for each in (False, True)
    ]
    assert first == ["mirror", "weak"]


def test_tiny_units_work_like_any_other():
    iris = workbench.read("sample:iris")
    tiny = replace(iris, values=iris.values * np.array([2**-30] * 4 + [1])[:, None])
    assert workbench.classify(tiny).evaluation.accuracy == pytest.approx(0.96)
    assert workbench.select(tiny, "relieff").ranking == workbench.select(iris, "relieff").ranking


@pytest.mark.parametrize("evaluator", ["infogain", "gainratio", "symmetricaluncert", "correlation"])
def test_an_independent_attribute_scores_exactly_zero(evaluator):
    data = table(a=list("xxxyyyzzz") * 7, b=list("xxxyyyzzz") * 7, y=list("pqr") * 21)
    result = workbench.select(data, evaluator)
    assert [(column.name, score) for column, score in result.ranking] == [("a", 0), ("b", 0)]
    assert result.selected == []


@pytest.mark.parametrize("evaluator", ["infogain", "relieff", "cfs"])
def test_unlabelled_rows_change_no_score(evaluator):
    iris = workbench.read("sample:iris")
    padded = replace(iris, values=np.hstack([iris.values, [[99], [0], [0], [0], [np.nan]]]), weights=np.ones(151))
    plain, result = workbench.select(iris, evaluator), workbench.select(padded, evaluator)
    assert (result.ranking, result.merit) == (plain.ranking, plain.merit)
    assert "1 row with no value" in result.warnings[0].message
