from dataclasses import replace

import numpy as np
import pytest
from helpers import table
from scipy import stats

import workbench


def planted(rows=400):
    random = np.random.default_rng(0)
    a, b, noise = random.uniform(size=(3, rows))
    y = np.where(a > 0.6, "high", np.where(b > 0.5, "mid", "low")).tolist()
    return table(a=a, b=b, noise=noise, tag=[f"t{each}" for each in random.integers(30, size=rows)], y=y)


def by_name(result):
    return {each.name: each for each in result.importance}


def test_permutation_importance_gives_noise_about_zero_where_impurity_does_not():
    result = workbench.forest(planted(), rebuild=True)
    found = by_name(result)
    assert [each.name for each in result.importance[:2]] == ["a", "b"]
    assert result.oob.accuracy > 0.95
    for useless in (found["noise"], found["tag"]):
        assert abs(useless.permutation) < 0.01
        assert abs(useless.rebuilt) < 0.03
    assert found["tag"].impurity > 0.02
    assert found["a"].rebuilt > 0.2


def test_the_impurity_removed_adds_up_to_the_entropy_of_the_class():
    assert sum(each.impurity for each in workbench.forest("sample:iris").importance) == pytest.approx(
        np.log2(3), abs=0.02
    )


def test_importance_for_one_class():
    high, low = (by_name(workbench.forest(planted(), label=label)) for label in ("high", "low"))
    assert high["b"].permutation < 0.05 < 0.25 < low["b"].permutation
    assert high["b"].impurity < low["b"].impurity


def test_importance_for_a_numeric_class_is_in_squared_units():
    a, noise = np.random.default_rng(0).normal(size=(2, 500))
    found = by_name(workbench.forest(table(a=a, noise=noise, y=100 * a), keep="a"))
    assert found["a"].permutation == pytest.approx(2 * np.var(100 * a), rel=0.1)


@pytest.mark.parametrize("out_of_bag", [False, True])
def test_proximity_is_the_share_of_trees_in_which_rows_meet(out_of_bag):
    result = workbench.forest(planted(60), size=30)
    data, meetings, trees = result.problem.learnable, 0, 0
    for member, tree in enumerate(result.model.members):
        tree.walker(data.x).leaves(leaves := np.empty(60, np.int32))
        counts = np.isin(np.arange(60), result.model.unseen(member, data)) | (not out_of_bag)
        meetings, trees = (
            meetings + (leaves == leaves[:, None]) * np.outer(counts, counts),
            trees + np.outer(counts, counts),
        )
    expected, proximity = meetings / np.maximum(trees, 1), result.proximity(out_of_bag)
    assert np.array_equal(proximity.matrix(), expected)
    neighbours, shares = proximity.nearest(3)
    np.fill_diagonal(expected, 0)
    assert np.array_equal(shares, np.sort(expected)[:, :-4:-1])
    assert np.array_equal(np.take_along_axis(expected, neighbours, axis=1)[shares > 0], shares[shares > 0])


@pytest.mark.parametrize(("name", "published"), [("ionosphere", 0.85), ("diabetes", 0.67)])
def test_the_minority_class_is_as_odd_as_in_the_paper(name, published):
    result = workbench.outliers(f"sample:{name}")
    classes = result.problem.examples.classes
    rare = classes == np.bincount(classes).argmin()
    area = stats.mannwhitneyu(result.all_scores[rare], result.all_scores[~rare]).statistic / rare.sum() / (~rare).sum()
    assert area == pytest.approx(published, abs=0.03)


def test_one_wild_cell_is_listed_though_the_forest_may_miss_it():
    data = workbench.read("sample:credit-g")
    values = data.values.copy()
    values[4, 122] = 1e7
    first = workbench.outliers(replace(data, values=values)).extreme_values[0]
    assert (first.row, first.name, first.value) == (123, "credit_amount", 1e7)


@pytest.mark.parametrize("odd", [{"x": 50}, {"x": None}, {"u": "rare"}, {"u": None}])
def test_a_row_is_isolated_by_its_odd_value_whatever_the_kind(odd):
    columns = {"x": [1, 2, 3, 4] * 50, "u": list("pq") * 100, "z": np.repeat([1, 2], 100).tolist()}
    for name, value in odd.items():
        columns[name][77] = value
    first = workbench.outliers(table(**columns), target=None).scores[0]
    assert (first.row, first.attributes[0]) == (78, *odd)
    assert 0.6 < first.score < 1
