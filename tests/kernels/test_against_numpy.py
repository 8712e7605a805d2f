"""Each kernel beside the obvious way to do the same."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, mixed
from scipy import stats

from workbench.classifiers.bayes import NaiveBayes
from workbench.classifiers.knn import Knn
from workbench.classifiers.trees.randomtree import RandomTree
from workbench.classifiers.trees.reptree import RepTree
from workbench.data.examples import Examples
from workbench.numerics.discretise import discretise
from workbench.numerics.distances import Ranges, RoughPoints, space, term_kinds

seeds = pytest.mark.parametrize("seed", range(8))


def cost(y, weights):
    return weights.sum() * stats.entropy(np.bincount(y, weights), base=2)


def best_cut(x, y, weights):
    values = np.unique(x)
    costs = [cost(y[x <= v], weights[x <= v]) + cost(y[x > v], weights[x > v]) for v in values[:-1]]
    best = int(np.argmin(np.round(costs, 9)))
    return values[best] / 2 + values[best + 1] / 2, costs[best], len(costs)


@seeds
def test_ranks(seed):
    data = mixed(seed)
    for column in (0, 2, 4):
        values, codes = data.values[column], data.ranks.codes[column]
        assert codes.tolist() == np.nan_to_num(stats.rankdata(values, "dense", nan_policy="omit")).tolist()
        assert np.array_equal(data.ranks.levels[column][codes[codes > 0]], values[codes > 0])


@seeds
@pytest.mark.parametrize("rows", [9, 50, 600])
@pytest.mark.parametrize("kind", ["coarse", "fine", "sparse", "weighted"])
def test_the_best_threshold_by_every_way_of_sorting(seed, rows, kind):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows).round(0 if kind == "coarse" else 3)
    x = np.maximum(x, 0.4) if kind == "sparse" else x
    y = (x + random.normal(size=rows) > 0.5) * random.integers(1, 3, rows)
    weights = random.uniform(0.1, 2, rows) if kind == "weighted" else random.integers(1, 3, rows) * 1.0
    known = np.arange(rows) % 9 != 4
    data = examples(weights, x=np.where(known, x, np.nan), y=[str(each) for each in y])
    root = RepTree(prune=False, max_depth=1, min_leaf=0.01).fit(data).nodes[0]
    if len(set(x[known])) > 1 and len(set(y[known])) > 1:
        threshold, left, _ = best_cut(x[known], y[known], weights[known])
        assert (root["threshold"], root["gain"]) == pytest.approx((threshold, cost(y[known], weights[known]) - left))
    else:
        assert root["branches"] == 0


@seeds
def test_discretisation(seed):
    def cuts(x, y):
        if len(set(x)) < 2:
            return []
        cut, left, candidates = best_cut(x, y, np.ones(len(x)))
        terms = [len(set(part)) * cost(part, np.ones(len(part))) / len(part) for part in (y, y[x <= cut], y[x > cut])]
        price = np.log2(candidates) + np.log2(3 ** len(set(y)) - 2) - terms[0] + terms[1] + terms[2]
        if cost(y, np.ones(len(y))) - left <= max(price, 1e-9):
            return []
        return [*cuts(x[x <= cut], y[x <= cut]), cut, *cuts(x[x > cut], y[x > cut])]

    random = np.random.default_rng(seed)
    x = random.uniform(0, 4, 200).round(1)
    y = np.abs(x + random.normal(size=200) / 3).astype(int)
    binned = discretise(examples(x=x, y=[str(each) for each in y]))
    assert binned.cuts[0] == cuts(x, y)
    assert binned.codes[0].tolist() == (np.searchsorted(binned.cuts[0], x) + 1).tolist()


def squared_distances(queries, points, is_nominal):
    a, b = queries[:, None], points[None]
    known = np.fmax(a, b)
    numeric = np.where(np.isnan(a - b), np.nan_to_num(np.maximum(known, 1 - known), nan=1), a - b)
    return np.cumsum(np.where(is_nominal, a != b, numeric * numeric), axis=2)[:, :, -1]


@seeds
def test_neighbours_and_their_votes(seed):
    data = Examples.of(mixed(seed, rows=330))
    train, test = data.take(slice(300)), data.take(slice(300, None))
    ranges = Ranges.of(train.x, train.arities)
    points, queries = ranges.points(train.x), ranges.points(test.x)
    expected = squared_distances(queries, points, ranges.is_nominal)
    assert np.array_equal(
        space(points, term_kinds(points, ranges.is_nominal), np.ones(5), True).distances(queries), expected
    )
    for k in (1, 3, 20, 999):
        votes = (expected <= np.sort(expected)[:, [min(k, 300) - 1]]) @ np.eye(3)[train.classes] + 1 / 300
        assert Knn(k=k).fit(train).predict(test) == pytest.approx(votes / votes.sum(axis=1, keepdims=True))


@seeds
@pytest.mark.parametrize("digits", [0, 3])
def test_normal_likelihoods(seed, digits):
    random = np.random.default_rng(seed)
    y = np.arange(200) % 2
    x = (random.normal(size=200) * 2 + y).round(digits)
    data = examples(x=x, y=[str(each) for each in y])
    step = np.diff(np.unique(x)).mean()
    rounded = np.rint(x / step) * step
    curves = [stats.norm(rounded[y == each].mean(), rounded[y == each].std()) for each in (0, 1)]
    masses = np.array([curve.cdf(rounded + step / 2) - curve.cdf(rounded - step / 2) for curve in curves]).T
    assert NaiveBayes().as_weka().fit(data).predict(data) == pytest.approx(
        masses / masses.sum(axis=1, keepdims=True), rel=1e-8
    )


def test_naive_bayes_does_not_underflow_on_thousands_of_attributes():
    columns = {f"x{i}": list("ppqq" if i < 1500 else "qqpp") for i in range(3001)}
    data = examples(**columns, y=list("aabb"))
    values = np.zeros_like(data.source.values)
    test = Examples.of(replace(data.source, values=np.where(np.arange(3002)[:, None] < 1500, values, 1 - values)))
    assert NaiveBayes().fit(data).predict(test)[0] == pytest.approx([0.25, 0.75])


def assert_two_nearest_are_found(x, y):
    data = examples(**{f"x{i}": column for i, column in enumerate(x)}, y=y)
    train, test = data.take(slice(400)), data.take(slice(400, None))
    ranges = Ranges.of(train.x, train.arities)
    distances = squared_distances(ranges.points(test.x), ranges.points(train.x), ranges.is_nominal)
    near = distances <= np.sort(distances)[:, [1]]
    assert Knn(k=2).fit(train).predict(test)[:, 0] == pytest.approx(near @ train.y / near.sum(axis=1))


@seeds
def test_rough_bounds_lose_no_tied_neighbour(seed):
    random = np.random.default_rng(seed)
    x = random.integers(7, size=(4, 500)) / 7
    x[0, -1] = 1e7  # a query far outside the range has the largest rounding error
    assert_two_nearest_are_found(x, random.normal(size=500))


@pytest.mark.parametrize("width", [1, 4, RoughPoints.WIDEST])
@pytest.mark.parametrize("spread", [1, 1e-4, 1e-25])
@pytest.mark.parametrize("farthest", [1e7, 1e14, 1e40])
def test_rough_bounds_lose_no_neighbour_in_a_tight_cluster(width, spread, farthest):
    random = np.random.default_rng(width)
    x = random.integers(7, size=(width, 500)) / 7 * spread + random.integers(2, size=500)  # two tight clusters
    x[0, -1] = farthest
    assert_two_nearest_are_found(x, random.normal(size=500))


@seeds
@pytest.mark.parametrize("rows", [12, 50, 600])
@pytest.mark.parametrize("kind", ["coarse", "fine", "sparse", "weighted"])
def test_the_best_side_for_missing_values(seed, rows, kind):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows).round(0 if kind == "coarse" else 3)
    y = np.digitize(x + random.normal(size=rows), [-0.5, 0.5])
    x = np.where(np.arange(rows) % 4 == 1, np.nan, np.maximum(x, 0.4) if kind == "sparse" else x)
    weights = random.uniform(0.1, 2, rows) if kind == "weighted" else random.integers(1, 3, rows) * 1.0
    root = RandomTree(max_depth=1).fit(examples(weights, x=x, y=[str(each) for each in y])).nodes[0]
    left = min(best_cut(np.nan_to_num(x, nan=end), y, weights)[1] for end in (-99, 99))
    assert root["gain"] == pytest.approx(cost(y, weights) - left)
