from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, sample

import workbench
from workbench.classifiers.bagging import bootstrap
from workbench.classifiers.base import Classifier
from workbench.classifiers.vote import Committee
from workbench.classifiers.zeror import Constant

OPINIONS = [[0.5, 0.3, 0.2], [0.5, 0.4, 0.1], [0.05, 0.8, 0.15]]


def committee(opinions, rule, guarded=0, share=0.5):
    members = tuple(Constant(np.array(each)) for each in opinions)
    data = examples(y=list("abc") if len(opinions[0]) > 1 else [0.0])
    return Committee(members, rule, guarded, share, 1, np.array([0.2, 0.2, 0.6])).predict(data)[0]


@pytest.mark.parametrize(
    ("rule", "options", "scores"),
    [
        ("average", {}, [1.05, 1.5, 0.45]),
        ("majority", {}, [1, 0, 0]),
        ("product", {}, [0.0125, 0.096, 0.003]),
        ("minimum", {}, [0.05, 0.3, 0.1]),
        ("maximum", {}, [0.5, 0.8, 0.2]),
        ("median", {}, [0.5, 0.4, 0.15]),
        ("veto", {"share": 1}, [0, 1, 0]),
        ("threshold", {"share": 0.6}, [1, 0, 0]),
        ("threshold", {"share": 0.7}, [0, 1, 0]),
        ("threshold", {"guarded": 1, "share": 0.3}, [0, 1, 0]),
        ("bayesian", {}, [2.2, 1.2, 0.6]),
    ],
)
def test_each_rule(rule, options, scores):
    assert committee(OPINIONS, rule, **options) == pytest.approx(np.array(scores) / sum(scores), abs=1e-8)


def test_only_a_tied_class_can_win_a_majority_tie():
    assert committee([[0.55, 0, 0.45], [0, 0.52, 0.48]], "majority").tolist() == [1, 0, 0]


def test_the_median_of_numbers():
    assert committee([[4], [5.5], [9]], "median").tolist() == [5.5]


def test_a_veto_needs_every_member():
    data = sample("diabetes")
    alone = [Classifier.parse(each).fit(data).predict(data).argmax(axis=1) for each in ("j48", "nb")]
    together = Classifier.parse("vote:members=j48+nb,rule=veto,label=tested_positive").fit(data).predict(data)
    assert np.array_equal(together.argmax(axis=1), alone[0] & alone[1])


def test_a_bootstrap_follows_the_weights_and_keeps_groups_whole():
    data = examples([1, 3] * 2000, y=["a"] * 4000)
    assert bootstrap(data)(1).sum() == 4000
    assert bootstrap(data)(1)[1::2].sum() == pytest.approx(3000, abs=100)
    grouped = bootstrap(replace(data, weights=np.ones(4000), groups=np.arange(4000, dtype=np.int32) // 2))(1)
    assert np.array_equal(grouped[::2], grouped[1::2])


@pytest.mark.parametrize("base", ["j48", "svm", "logistic", "(pipeline:evaluator=relieff)"])
def test_the_out_of_bag_estimate_is_near_the_cross_validated_one(base):
    result = workbench.classify("sample:diabetes", f"bagging:base={base},size=15", folds=5)
    assert result.out_of_bag.accuracy == pytest.approx(result.evaluation.accuracy, abs=0.035)


def test_a_forest_has_the_out_of_bag_estimate_of_its_bag():
    forest = workbench.classify("sample:diabetes", "randomforest:size=20", folds=2).out_of_bag
    assert forest.accuracy == workbench.forest("sample:diabetes", "randomforest:size=20").oob.accuracy


def test_bagged_loess_is_smoother_than_one_fit():
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 100)
    data, grid = (
        examples(x=x, y=np.sin(x) + random.normal(size=100) / 2),
        examples(x=np.linspace(1, 9, 300), y=[0] * 300),
    )
    for base in ("loess", "(loess:span=0.2)"):
        one, bagged = (
            Classifier.parse(each).fit(data).predict(grid)[:, 0] for each in (base, f"bagging:base={base},size=100")
        )
        assert (np.diff(bagged, 2) ** 2).sum() < (np.diff(one, 2) ** 2).sum()


def test_a_forest_beats_one_of_its_trees():
    assert workbench.classify("sample:glass", "randomforest").evaluation.accuracy > 0.76
    assert workbench.classify("sample:glass", "randomtree").evaluation.accuracy < 0.73
    assert workbench.classify("sample:cpu", "randomforest").evaluation.correlation > 0.9


def test_a_random_tree_on_half_missing_cells_has_no_more_leaves_than_rows():
    random = np.random.default_rng(0)
    x = np.where(random.random((10, 400)) < 0.5, np.nan, random.normal(size=(10, 400)))
    columns = {f"x{j}": column for j, column in enumerate(x)}
    columns |= {f"label{j}": random.choice(["p", "q", None, None], 400).tolist() for j in range(10)}
    data = examples(**columns, y=random.choice(["a", "b"], 400).tolist())
    tree = Classifier.parse("randomtree").fit(data)
    leaves = tree.nodes["weight"][~tree.is_inner]
    assert leaves.sum() == 400 and (leaves == leaves.round()).all()
    assert tree.predict(data).argmax(axis=1).tolist() == data.classes.tolist()


@pytest.mark.parametrize(
    ("values", "outcomes"),
    [
        ([1, None, 3, 3], ["<= 2 or missing", "> 2"]),
        ([1, 1, 3, None], ["<= 2", "> 2 or missing"]),
        ([1, 3, None, None], ["is known", "is missing"]),
        ([0, 0, None, None], ["is known", "is missing"]),
        (["p", "p", None, None], ["= p", "is missing"]),
    ],
)
@pytest.mark.parametrize("y", [list("aabb"), [0, 0, 1, 1]])
def test_a_random_tree_learns_where_missing_values_belong(values, outcomes, y):
    data = examples(x=values * 3, y=y * 3)
    tree = Classifier.parse("randomtree").fit(data)
    tree.verify(data.arities, data.outputs)
    lines = tree.describe(data.attributes, data.target)[0].rows
    assert [line.partition(":")[0] for (line,) in lines] == [f"x {outcome}" for outcome in outcomes]
    assert tree.predict(data)[:, -1].tolist() == [0, 0, 1, 1] * 3


@pytest.mark.parametrize("name", ["labor", "cpu"])
def test_a_forest_predicts_as_bagged_random_trees_do(name):
    data = sample(name)
    forest, bag = (
        Classifier.parse(spec).fit(data) for spec in ("randomforest:size=9", "bagging:base=randomtree,size=9")
    )
    assert np.array_equal(forest.predict(data), bag.predict(data))
