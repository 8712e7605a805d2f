import csv
import io
from pathlib import Path

import numpy as np
import pytest
from helpers import table, wb

import workbench
from workbench.numerics.costs import cost_matrix
from workbench.numerics.decision import DecisionRule

CREDIT = ("sample:credit-g", "-c", "logistic", "--folds", "3")


def matrix(labels, *texts):
    return cost_matrix(texts, workbench.Attribute("y", "nominal", labels)).tolist()


def report(command, *words):
    return wb(command, *words, "--format", "json").json


def rare_defects(rows=400):
    random = np.random.default_rng(1)
    size = random.normal(size=rows)
    return table(size=size, y=["faulty" if each > 2 else "fine" for each in size + random.normal(size=rows)])


def test_how_costs_are_spelt():
    assert matrix(("a", "b", "c"), "b:c=0.5", "b=4") == [[0, 1, 1], [4, 0, 0.5], [1, 1, 0]]
    assert matrix(("<=50K", ">50K"), "<=50K=2") == [[0, 2], [1, 0]]
    assert matrix(("a", "b", "a:b"), "a:b=3", "a:b:a=7") == [[0, 1, 1], [1, 0, 1], [7, 3, 0]]


def test_a_rule_decides_at_the_true_shares():
    outputs, costs = np.array([[0.9, 0.1], [0.7, 0.3], [0.4, 0.6]]), np.array([[0, 1.0], [5, 0]])
    shift = np.array([1.6, 0.4])  # from even classes to one in five
    assert DecisionRule(costs=costs).decide(outputs).tolist() == [0, 1, 1]
    assert DecisionRule(shift).probabilities(outputs)[:, 1] == pytest.approx([1 / 37, 3 / 31, 3 / 11])
    assert DecisionRule(shift).decide(outputs).tolist() == [0, 0, 1]
    assert DecisionRule(shift, costs).decide(outputs).tolist() == [0, 0, 1]
    assert DecisionRule(None, costs, 1, 0.6).decide(outputs).tolist() == [0, 0, 1]


def test_costs_change_the_decisions_and_no_probability():
    plain, costed = (workbench.classify("sample:credit-g", "logistic", cost=each) for each in ({}, {"bad": 5}))
    found = costed.evaluation
    assert np.array_equal(found.predicted, plain.evaluation.predicted)
    assert np.array_equal(found.decisions, found.predicted[:, 1] > 1 / 6)
    assert found.cost == pytest.approx((found.confusion[0, 1] + 5 * found.confusion[1, 0]) / 1000)
    assert found.cost < 0.6
    assert costed.assessment.baseline.cost == pytest.approx(0.7)
    assert plain.evaluation.cost == pytest.approx(1 - plain.evaluation.accuracy)


@pytest.mark.parametrize(
    ("words", "cutoff"),
    [
        (["--cost", "bad=5"], 1 / 6),
        (["--cost", "bad=5", "--step", "smote"], 1 / 6),
        (["--cost", "bad=5", "--step", "balance", "--as-weka"], 1 / 6),
        (["--cost", "bad=5", "--cutoff", "0.7"], 0.7),
        (["--positive", "good", "--cutoff", "0.9", "-e", "cfs"], 0.1),
    ],
)
def test_held_out_and_saved_predictions_obey(words, cutoff):
    wb("classify", *CREDIT, *words, "--save", "model.wb", "--predictions", "held.csv")
    for text in (Path("held.csv").read_text(), wb("predict", "model.wb", "sample:credit-g").out):
        rows = list(csv.DictReader(io.StringIO(text)))
        assert [row["predicted"] == "bad" for row in rows] == [float(row["p_bad"]) > cutoff for row in rows]
        assert np.mean([float(row["p_bad"]) for row in rows]) == pytest.approx(0.3, abs=0.03)


def test_a_cutoff_is_tuned_for_the_metric_of_the_positive_class():
    found = workbench.classify(
        rare_defects(), "logistic", tune=["cutoff=0.25,0.5,0.75"], metric="f1", positive="faulty", folds=3
    )
    assert (found.tuning.metric, found.tuning.chosen) == ("f1:faulty", {"cutoff": 0.25})
    assert found.model.model.decision_rule.cutoff == 0.25


def test_every_command_counts_the_same_costs():
    alone = report("classify", *CREDIT, "--cost", "bad=5", "--max", "cost=2")["evaluation"]["cost"]
    assert report("select", *CREDIT, "--cost", "bad=5")["all_attributes"]["cost"] == alone
    (compared,) = report("compare", *CREDIT, "--cost", "bad=5", "--repeats", "1")["results"]
    assert (compared["metric"], compared["mean"]) == ("cost", pytest.approx(alone, abs=1e-3))


def test_a_wrapper_and_a_bag_judge_by_the_costs():
    found = workbench.select("sample:credit-g", "wrapper", "greedy", classifier="zeror", cost=["bad=5"], folds=2)
    assert found.merit == pytest.approx(-0.7)
    bagged = workbench.classify("sample:credit-g", "bagging:base=zeror,size=30", cost=["bad=5"], folds=2)
    assert bagged.out_of_bag.cost == pytest.approx(0.7)


def test_a_wrapper_judges_by_the_positive_class():
    def merit(**options):
        return workbench.select("sample:credit-g", "wrapper:classifier=zeror,metric=recall", "greedy", **options).merit

    assert merit() == pytest.approx(0.7)  # weighted over the classes
    assert merit(positive="good") == 1
    assert merit(positive="bad") == 0


def test_a_class_that_only_the_test_file_has_costs_1():
    train, test = table(x=[1, 2, 3, 4], y=list("aabb")), table(x=[1, 4, 4], y=list("bac"))
    found = workbench.classify(train, "knn", test=test, cost={"a": 2, "b": 3}, keep_ids=True)
    assert found.evaluation.cost == 2


def test_a_rare_class_that_is_missed_is_named_until_something_is_done():
    def codes(**options):
        return [each.code for each in workbench.classify(rare_defects(), "logistic", folds=3, **options).warnings]

    assert "rare-class" in codes()
    assert "rare-class" not in codes(cutoff=0.6) + codes(steps=["balance"]) + codes(cost={"faulty": 1.1})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sample:credit-g", "--cost", "bda=5"], "'bda' is not a value of the class"),
        (["sample:credit-g", "--cost", "bad:god=5"], "'god' is not a value of the class"),
        (["sample:credit-g", "--cost", "bad"], "takes LABEL=X"),
        (["sample:credit-g", "--cost", "bad=nan"], "a number from 0 up"),
        (["sample:credit-g", "--cost", "bad=2", "--cost", "bad=3"], "two costs"),
        (["sample:credit-g", "--positive", "Bad"], "Did you mean 'bad'"),
        (["sample:credit-g", "--cutoff", "0.2", "--tune", "cutoff=0.1,0.3"], "also tuned"),
        (["sample:iris", "--cutoff", "0.2"], "with --positive"),
        (["sample:cpu", "--cost", "a=2"], "needs a nominal class"),
    ],
)
def test_mistakes_are_named(words, message):
    done = wb("classify", *words)
    assert (done.status, message in done.err) == (2, True), done.err
