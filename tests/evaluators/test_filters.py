"""anova, mrmr, jmi, cmim and fcbf, against their papers' formulas written out plainly."""

from collections import Counter
from dataclasses import replace
from math import log2

import numpy as np
import pytest
from helpers import examples, mixed, sample
from scipy import stats

from workbench.data.examples import Examples
from workbench.data.sparse import SparseColumns
from workbench.evaluators.base import Evaluator
from workbench.evaluators.information import equal_frequency

FILTERS = ["anova", "mrmr", "mrmr:measure=f", "jmi", "cmim", "fcbf"]


def ranking(spelling, data, top=None, threshold=None):
    return Evaluator.parse(spelling).fit(data).select(top, threshold).ranking


def scores(spelling, data):
    return Evaluator.parse(spelling).scores(data)


def entropy(*columns):
    rows = len(columns[0])
    return -sum(count / rows * log2(count / rows) for count in Counter(zip(*columns, strict=True)).values())


def mutual(first, second):
    return entropy(first) + entropy(second) - entropy(first, second)


def conditional(x, y, given):
    return entropy(x, given) + entropy(y, given) - entropy(x, y, given) - entropy(given)


def labelled(seed, width=9):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=200)
    x = np.where(random.random((width, 200)) < random.random((width, 1)) / 2, y, random.integers(4, size=(width, 200)))
    x[1] = np.where(random.random(200) < 0.9, x[0], 0)
    columns = {f"x{j}": [f"v{value}" for value in column] for j, column in enumerate(x)}
    return x, y, examples(**columns, y=[f"c{value}" for value in y])


def greedy(first, score, count):
    picked = [(int(np.argmax(first)), max(first))]
    while len(picked) < count:
        chosen = [j for j, _ in picked]
        picked.append(max(((j, score(j, chosen)) for j in range(len(first)) if j not in chosen), key=lambda e: e[1]))
    return picked


def assert_same(found, expected):
    assert [j for j, _ in found] == [j for j, _ in expected]
    assert [score for _, score in found] == pytest.approx([score for _, score in expected])


def test_anova_on_iris():
    assert scores("anova", sample("iris")) == pytest.approx([119.2645, 47.3645, 1179.0343, 959.3244], abs=1e-4)


def test_anova_for_each_kind_of_pair_leaves_out_the_gaps():
    numbers, labels = (Examples.of(mixed(5, rows=90, numeric_class=kind)) for kind in (True, False))
    a, colour = numbers.x[:2]
    has_a, has_colour = ~np.isnan(a), ~np.isnan(colour)
    line = stats.linregress(a[has_a], numbers.y[has_a])
    across = stats.f_oneway(*(numbers.y[colour == label] for label in range(3)))
    assert scores("anova", numbers)[:2] == pytest.approx([(line.slope / line.stderr) ** 2, across.statistic])
    across = stats.f_oneway(*(a[has_a & (labels.y == label)] for label in range(3)))
    counts = stats.contingency.crosstab(colour[has_colour], labels.y[has_colour]).count
    trace = stats.chi2_contingency(counts).statistic / counts.sum()
    pillai = (trace / 4) / ((2 - trace) / (2 * (counts.sum() - 3)))
    assert scores("anova", labels)[:2] == pytest.approx([across.statistic, pillai])


def test_anova_of_a_perfect_fit_is_finite_and_of_a_constant_0():
    perfect, constant = scores("anova", examples(x=[1, 1, 2, 2], z=[0.1] * 4, y=list("aabb")))
    assert 1e9 < perfect < np.inf
    assert constant == 0


@pytest.mark.parametrize("seed", range(3))
def test_the_information_methods_follow_their_formulas(seed):
    x, y, data = labelled(seed)
    relevance = [mutual(column, y) for column in x]
    formulas = {
        "mrmr": lambda j, chosen: relevance[j] - np.mean([mutual(x[j], x[s]) for s in chosen]),
        "jmi": lambda j, chosen: np.mean([mutual(4 * x[j] + x[s], y) for s in chosen]),
        "cmim": lambda j, chosen: min(conditional(x[j], y, x[s]) for s in chosen),
    }
    for name, formula in formulas.items():
        assert_same(ranking(name, data, 6), greedy(relevance, formula, 6))


def test_cmim_loses_nothing_by_putting_off_its_comparisons():
    x, y, data = labelled(7, width=150)
    expected = greedy([mutual(c, y) for c in x], lambda j, chosen: min(conditional(x[j], y, x[s]) for s in chosen), 5)
    assert_same(ranking("cmim", data, 5), expected)


def test_mrmr_by_f_is_the_quotient():
    random = np.random.default_rng(1)
    y = random.integers(3, size=60)
    x = random.normal(size=(400, 60)) + random.random((400, 1)) * y + random.random((400, 1)) * random.normal(size=60)
    data = examples(**{f"x{j}": column for j, column in enumerate(x)}, y=[f"c{value}" for value in y])
    f, r = stats.f_oneway(*(x[:, y == label] for label in range(3)), axis=1).statistic, np.abs(np.corrcoef(x))
    assert_same(ranking("mrmr:measure=f", data, 25), greedy(f, lambda j, chosen: f[j] / r[j, chosen].mean(), 25))


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_mrmr_by_f_is_the_same_with_and_without_its_shortcut(scale):
    x = np.random.default_rng(1).normal(size=(8, 30))
    columns, y, weights = {f"x{j}": column * scale for j, column in enumerate(x)}, list("abc") * 10, [1, 2] * 15
    plain, with_labels = (examples(weights, **columns, same=[same] * 30, y=y) for same in (0.1, "p"))
    assert_same(ranking("mrmr:measure=f", plain), ranking("mrmr:measure=f", with_labels))


@pytest.mark.parametrize("seed", range(3))
def test_fcbf_keeps_the_predominant_attributes(seed):
    x, y, data = labelled(seed)

    def uncertainty(first, second):
        return 2 * mutual(first, second) / (entropy(first) + entropy(second))

    kept = []
    for j in sorted(range(len(x)), key=lambda j: -uncertainty(x[j], y)):
        if all(uncertainty(x[j], x[s]) < uncertainty(x[j], y) for s, _ in kept):
            kept.append((j, uncertainty(x[j], y)))
    assert len(kept) < len(x)
    assert_same(ranking("fcbf", data), kept)
    assert_same(ranking("fcbf", data, len(x)), kept)


@pytest.mark.parametrize("name", ["jmi", "cmim"])
def test_a_number_that_helps_only_beside_another_comes_second(name):
    first, partner, weak, noise = np.random.default_rng(2).normal(size=(4, 1000))
    y = np.where(first > 0.67, True, (first > 0) != (partner > 0))
    data = examples(noise=noise, weak=weak + y / 3, partner=partner, first=first, y=["ny"[int(each)] for each in y])
    assert [j for j, _ in ranking(name, data, 2)] == [3, 2]


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("numeric_class", [False, True])
def test_a_weight_of_two_is_a_row_twice(name, numeric_class):
    data = Examples.of(mixed(6, rows=80, numeric_class=numeric_class))
    twice = data.take(np.concatenate([np.arange(80), np.arange(30)]))
    weighted = data.take(np.arange(80), np.where(np.arange(80) < 30, 2.0, 1.0))
    assert_same(ranking(name, weighted, 3), ranking(name, twice, 3))


@pytest.mark.parametrize("name", FILTERS)
def test_a_sparse_store_changes_nothing(name):
    data = mixed(8, rows=200)
    values = np.where(np.random.default_rng(1).random(data.values.shape) < 0.4, 0, data.values.round(1))
    dense = replace(data, values=values, weights=np.resize([1, 2.5], 200))
    sparse = Examples.of(replace(dense, values=SparseColumns.of(values)))
    assert sparse.is_sparse
    assert_same(ranking(name, sparse, 5), ranking(name, Examples.of(dense), 5))


def test_picking_goes_only_as_far_as_asked_and_can_go_on():
    _, _, data = labelled(1, width=70)
    fitted = Evaluator.parse("jmi").fit(data)
    three = fitted.select(3, None).ranking
    assert len(fitted.so_far) == 3
    usual = fitted.select(None, None)
    assert (usual.ranking[:3], len(usual.ranking)) == (three, 50)
    assert "stopped at 50" in usual.findings.summary
    assert ranking("cmim", data, threshold=0.05) == [each for each in ranking("cmim", data, 70) if each[1] > 0.05]


def test_top_fills_up_with_useless_attributes_and_the_default_does_not():
    data = examples(same=["p"] * 8, x=list("ppppqqqq"), y=list("aaaabbbb"))
    assert ranking("mrmr", data) == [(1, 1)]
    assert ranking("mrmr", data, 5) == [(1, 1), (0, 0)]


def test_equal_values_share_a_bin_and_rare_ones_keep_theirs():
    data = examples(even=[8, 7, 6, 5, 4, 3, 2, 1], rare=[0] * 6 + [None, 9], y=list("abababab"))
    even, rare = equal_frequency(data, 4).codes.tolist()
    assert even == [4, 4, 3, 3, 2, 2, 1, 1]
    assert rare == [2] * 6 + [0, 4]
