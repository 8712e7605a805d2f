from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import wb

import workbench
from workbench.report.plots.comparison import _runs_within
from workbench.report.results import report_of
from workbench.validation.intervals import roc_band


def titles(result):
    return [plot.title for plot in report_of(result).plots()]


def test_two_classes_get_one_curve_for_the_rarer_or_the_one_named():
    assert titles(workbench.classify("sample:credit-g", "nb"))[:2] == ["ROC for bad", "Precision and recall for bad"]
    assert titles(workbench.classify("sample:credit-g", "nb", positive="good", repeats=2)) == [
        "ROC for good",
        "Precision and recall for good",
        "Confusion matrix, summed over 2 repeats",
    ]


@pytest.mark.parametrize("function", [workbench.select, workbench.classify])
def test_the_title_names_the_whole_pipeline(function):
    result = function("sample:iris", evaluator="relieff", top=2, classifier="knn:k=3", steps=["standardise"], folds=3)
    assert "standardise relieff ranker:top=2 knn:k=3, by 3-fold" in report_of(result).title


def test_the_band_is_about_binomial_and_widens_if_rows_come_in_groups():
    found = workbench.classify("sample:credit-g", "nb").evaluation
    rates, low, high = roc_band(found, 1)
    true, false = found.curve(1)
    curve = np.interp(rates, false / false[-1], true / true[-1])
    assert ((low <= curve + 1e-9) & (curve <= high + 1e-9))[1:].all()
    binomial = 2 * 1.96 * np.sqrt(1.8 * curve[40] * (1 - curve[40]) / 300)
    assert binomial * 0.95 < (high - low)[40] < binomial * 1.6
    alike = np.argsort(np.lexsort((found.predicted[:, 1], found.actual))) // 20
    _, wider_low, wider_high = roc_band(replace(found, units=alike), 1)
    assert (wider_high - wider_low)[40] > 2 * (high - low)[40]


def test_bars_join_the_longest_runs_within_the_critical_difference():
    assert _runs_within([1, 1.5, 2, 3, 6], 1.5) == [(1, 2), (1.5, 3)]


def test_one_figure_can_be_chosen_and_a_wrong_name_loses_no_result():
    command = ["compare", "sample:iris", "sample:vote", "-e", "infogain", "--top", 1, "--top", 2, "--top", 3]
    command += ["--repeats", 1, "--plot", "plot.svg", "--figure"]
    wb(*command, "ranks")
    drawn = Path("plot.svg").read_text()
    assert "critical difference: 2.34" in drawn
    assert "against size" not in drawn
    done = wb(*command, "roc")
    assert (done.status, done.err) == (2, "Error: This result has no figure 'roc'. It has scores, sizes, ranks.\n")
    assert "mean rank" in done.out


def test_tunings_error_bars_are_the_standard_errors_of_its_inner_folds():
    tuning = workbench.classify("sample:glass", "knn", tune=["k=1,5"], folds=2).tuning
    folds = workbench.classify("sample:glass", "knn:k=5").evaluation.by_fold()
    assert tuning.errors[1] == pytest.approx(np.std([each.accuracy for each in folds], ddof=1) / np.sqrt(10))
