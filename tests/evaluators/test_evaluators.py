from itertools import combinations

import numpy as np
import pytest
from helpers import examples, mixed, sample, table

import workbench
from workbench.classifiers import bayes
from workbench.classifiers.base import Classifier, WrapperFold
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.searches.base import pack


def scores(spelling, data):
    return Evaluator.parse(spelling).scores(data)


def test_entropy_scores_worked_by_hand():
    data = examples(u=list("ppqr"), y=list("aabb"))
    assert [scores(each, data)[0] for each in ("infogain", "gainratio", "symmetricaluncert")] == pytest.approx(
        [1, 1 / 1.5, 2 / 2.5]
    )


@pytest.mark.parametrize("name", ["infogain", "gainratio", "correlation"])
def test_a_weight_of_two_is_two_rows(name):
    data, times = Examples.of(mixed(1)), np.resize([1, 2, 3], 60)
    assert scores(name, data.take(slice(None), times * 1.0)) == pytest.approx(
        scores(name, data.take(np.repeat(np.arange(60), times)))
    )


def test_relieff_sees_an_interaction_that_infogain_misses():
    a, b, noise = np.random.default_rng(0).integers(2, size=(3, 200))
    data = examples(a=a, b=b, noise=noise, y=[str(each) for each in a ^ b])
    assert scores("relieff", data)[:2].min() > 0.3 > 0 >= scores("relieff", data)[2]
    assert scores("infogain", data).tolist() == [0, 0, 0]


def test_an_entropy_evaluator_names_those_that_take_a_numeric_class():
    with pytest.raises(workbench.UsageError, match="Choose from correlation, relieff, pca, cfs, wrapper"):
        workbench.select("sample:cpu", "infogain")


def test_cfs_with_a_numeric_class_is_halls_formula():
    data = sample("cpu")
    merit, r = Evaluator.parse("cfs").fit(data), np.abs(np.corrcoef(data.source.values))
    for subset in map(list, combinations(range(6), 3)):
        mask = np.isin(np.arange(6), subset)
        assert merit.of(pack(mask[None]))[0] == pytest.approx(
            r[subset, -1].sum() / np.sqrt(r[np.ix_(subset, subset)].sum())
        )


@pytest.mark.parametrize(
    "name",
    ["cfs", "wrapper:classifier=nb", "wrapper:classifier=knn,metric=auc", "wrapper:classifier=j48,metric=macro_f1"],
)
def test_a_step_has_the_merits_of_its_subsets(name):
    merit, random = Evaluator.parse(name).fit(Examples.of(mixed(2))), np.random.default_rng(0)
    for parent in random.random((4, 5)) < 0.5:
        assert np.array_equal(
            merit.flipped(parent, np.arange(5, dtype=np.int32), 5), merit.of(pack(parent ^ np.eye(5, dtype=bool)))
        )


@pytest.mark.parametrize("name", ["nb", "knn", "knn:k=4,weighting=inverse", "j48"])
@pytest.mark.parametrize(
    "data",
    [sample("vote"), sample("weather.nominal"), sample("labor"), sample("glass")],
    ids=lambda data: data.source.name,
)
@pytest.mark.parametrize("table_size", [2**24, 2**9])
def test_a_wrappers_shortcut_is_plain_refitting(name, data, table_size, monkeypatch):
    monkeypatch.setattr(bayes, "_LARGEST_TABLE", table_size)
    classifier, random = Classifier.parse(name), np.random.default_rng(1)
    train, test = data.take(np.arange(len(data)) % 3 > 0), data.take(np.arange(len(data)) % 3 == 0)
    quick, plain = classifier.wrapper_fold(train, test), WrapperFold(classifier, train, test)
    for parent in random.random((3, data.width)) < [[0], [0.3], [1]]:
        subsets = parent ^ np.eye(data.width, dtype=bool)
        for given in (parent, None):
            assert np.array_equal(quick.predict(subsets, given), plain.predict(subsets, given))
            assert np.array_equal(quick.decide(subsets, given), plain.decide(subsets, given))


def test_a_wrapper_uses_the_commands_classifier_or_a_quick_one():
    def inner(data, **options):
        return workbench.select(data, "wrapper", folds=2, **options).pipeline.served_evaluator.classifier.name

    assert [inner("sample:iris"), inner("sample:cpu"), inner("sample:iris", classifier="oner")] == [
        "nb",
        "reptree",
        "oner",
    ]


@pytest.mark.parametrize(("matrix", "measure"), [("correlation", np.corrcoef), ("covariance", np.cov)])
@pytest.mark.parametrize("shape", [(5, 40), (40, 6)])
def test_principal_components_are_numpys(matrix, measure, shape):
    x = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[0] + 1)[:, None]
    data = examples(**{f"x{i}": each for i, each in enumerate(x)}, y=[0] * shape[1])
    projection = Evaluator.parse(f"pca:matrix={matrix}").fit(data)
    assert projection.eigenvalues == pytest.approx(np.linalg.eigvalsh(measure(x))[::-1][:5])
    assert np.cov(projection.apply(data).x) == pytest.approx(np.diag(projection.eigenvalues), abs=1e-8)


def test_iris_needs_two_components():
    assert workbench.select("sample:iris", "pca").found.transform.eigenvalues == pytest.approx(
        [2.91082, 0.92122], abs=1e-5
    )


def test_transforming_back_removes_only_the_weakest_components():
    data = table(a=[1, 2, 3, 4.0], b=[10.1, 19.9, 29.9, 40.1], y=list("ppqq"))
    whole, smoothed = (
        workbench.select(data, f"pca:original=true,variance={each}", keep_ids=True).reduced() for each in (1, 0.9)
    )
    assert whole.names == ["a", "b", "y"]
    assert whole.values == pytest.approx(data.values)
    assert smoothed.values == pytest.approx(data.values, abs=0.06)
    assert np.corrcoef(smoothed.values[:2])[0, 1] == pytest.approx(1, abs=1e-12)
