"""Rules, linear models and local regression."""

import os

import numpy as np
import pytest
from helpers import examples, run, sample
from scipy import optimize

import workbench
from workbench.classifiers import logistic
from workbench.classifiers.base import Classifier
from workbench.runtime.notices import collecting
from workbench.validation.metrics import Metric


def fitted(spelling, data):
    return Classifier.parse(spelling).fit(data)


def rows(model, data):
    return model.describe(data.attributes, data.target)[0].rows


def test_oner_on_the_weather():
    data = sample("weather.nominal")
    assert rows(fitted("oner", data), data)[:3] == [("sunny", "no"), ("overcast", "yes"), ("rainy", "yes")]


def test_naive_bayes_on_the_weather():
    data = sample("weather.nominal")
    yes, no = 10 / 16 * 3 / 12 * 3 / 12 * 4 / 11 * 7 / 11, 6 / 16 * 4 / 8 * 3 / 8 * 5 / 7 * 3 / 7
    assert fitted("nb", data).predict(data)[0] == pytest.approx(np.array([yes, no]) / (yes + no))


def test_zeror_and_knn_for_a_numeric_class():
    data = examples(x=[0, 1, 3, 10], y=[1, 2, 6, 11])
    assert fitted("zeror", data).predict(data)[:, 0].tolist() == [5] * 4
    assert fitted("knn:k=2", data).predict(data)[:, 0].tolist() == [1.5, 1.5, 4, 8.5]


def test_linear_effects_come_largest_first():
    data = examples(small=[0, 1, 0, 1], large=[0, 0, 100, 100], y=[1, 3, 11, 13])
    large, small, intercept = rows(fitted("linear", data), data)
    assert large == ("large", pytest.approx(10 / 3**0.5), pytest.approx(0.1))
    assert small == ("small", pytest.approx(2 / 3**0.5), pytest.approx(2))
    assert intercept == ("(intercept)", "", pytest.approx(1))


def test_logistic_coefficients_are_the_log_odds():
    data = examples(x=[0] * 4 + [2] * 5, y=list("abbb" + "aaaab"))
    coefficients = {row[0]: row[2] for row in rows(fitted("logistic", data), data)}  # of b against a
    assert coefficients == pytest.approx({"x": -np.log(12) / 2, "(intercept)": np.log(3)}, abs=1e-4)


def test_both_optimisers_reach_the_same_model(monkeypatch):
    data = sample("glass")
    newton = fitted("logistic:ridge=1", data).predict(data)
    monkeypatch.setattr(logistic, "_MOST_FOR_NEWTON", 0)
    assert fitted("logistic:ridge=1", data).predict(data) == pytest.approx(newton, abs=2e-3)


def test_logistic_on_more_columns_than_rows_meets_its_optimality_condition():
    x = np.random.default_rng(0).normal(size=(30, 8))
    data = examples(**{f"x{i}": each for i, each in enumerate(x)}, y=list("abababab"))
    model = fitted("logistic:ridge=0.5", data)
    assert model.encoding.apply(data) @ (1 - data.y - model.predict(data)[:, 0]) == pytest.approx(
        model.slopes[0], abs=1e-3
    )


def test_the_widest_margin_worked_by_hand():
    data = examples(x=[0, 6, 8, 10], y=list("aabb"))
    weights = {name: weight for name, _, weight in rows(fitted("svm:c=1000", data), data)}
    assert weights == pytest.approx({"x": 1, "(intercept)": -7}, abs=0.01)  # for b against a


@pytest.mark.parametrize("kernel", ["linear", "polynomial,degree=1,offset=0"])
def test_both_solvers_reach_the_optimum_with_a_free_bias(kernel):
    data = sample("diabetes").take(slice(60))
    model = fitted(f"svm:c=3,kernel={kernel}", data)
    points, signs = model.encoding.apply(data).T, 1 - 2 * data.y
    normal = model.machine.margins(np.eye(8))[:, 0]
    primal = normal @ normal / 2 + 3 * np.maximum(1 - signs * (points @ normal + model.biases[0]), 0).sum()
    pulls = points * signs[:, None]
    dual = optimize.minimize(
        lambda a: ((a @ pulls) @ (a @ pulls) / 2 - a.sum(), pulls @ (a @ pulls) - 1),
        np.zeros(60),
        jac=True,
        bounds=[(0, 3)] * 60,
        constraints={"type": "eq", "fun": lambda a: a @ signs},
    )
    assert primal == pytest.approx(-dual.fun, rel=1e-3)


@pytest.mark.parametrize(("kernel", "separates"), [("linear", False), ("polynomial", True), ("rbf", True)])
def test_a_ring_needs_a_curved_kernel(kernel, separates):
    x, z = np.random.default_rng(0).uniform(-1, 1, (2, 300))
    data = examples(x=x, z=z, y=["in" if each < 0.6 else "out" for each in x * x + z * z])
    assert (workbench.classify(data.source, f"svm:c=100,kernel={kernel}").evaluation.accuracy > 0.93) == separates


@pytest.mark.parametrize("degree", [1, 2])
def test_loess_is_a_weighted_polynomial_fit(degree):
    random = np.random.default_rng(1)
    x, y = random.uniform(size=(2, 40))
    data = examples(x=x, y=y)
    for query, found in zip(x, fitted(f"loess:degree={degree}", data).predict(data)[:, 0], strict=True):
        distances = np.abs(x - query)
        weights = (1 - np.minimum(distances / np.sort(distances)[29], 1) ** 3) ** 3
        assert found == pytest.approx(np.polyval(np.polyfit(x, y, degree, w=np.sqrt(weights)), query), abs=1e-6)


@pytest.mark.parametrize("options", ["degree=2", "span=0.1"])
def test_loess_stays_near_the_data_among_rare_labels(options):
    result = workbench.classify("sample:credit-g", f"loess:{options}", target="age", folds=3).evaluation
    assert 0 < result.predicted.min() < result.predicted.max() < 100
    assert result.root_relative_squared_error < 1.3


def test_logistic_regression_warns_when_it_runs_out_of_steps(monkeypatch):
    def warnings(spelling):
        with collecting() as notices:
            fitted(spelling, sample("diabetes"))
        return [notice.code for notice in notices]

    assert (warnings("logistic"), warnings("logistic:iterations=2")) == ([], ["not-converged"])
    monkeypatch.setattr(logistic, "_MOST_FOR_NEWTON", 0)
    assert (warnings("logistic"), warnings("logistic:iterations=2")) == ([], ["not-converged"])


def test_rounding_does_not_steer_logistic_regression_on_separable_classes():
    """Another order of the rows rounds the sums differently, as another BLAS does."""
    data = sample("glass")
    train, test = data.take(np.arange(214) % 4 > 0), data.take(np.arange(214) % 4 == 0)
    shuffled = train.take(np.random.default_rng(0).permutation(len(train)))
    assert fitted("logistic", shuffled).predict(test) == pytest.approx(
        fitted("logistic", train).predict(test), abs=1e-8
    )


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
@pytest.mark.parametrize("classes", [2, 3, 12])
def test_svm_probabilities_keep_the_class_with_most_votes(kernel, classes):
    random = np.random.default_rng(classes)
    a, b, c = random.integers(4, size=(3, 300)) * 1.0
    data = examples(a=a, b=b, c=c, y=[str(each) for each in random.integers(classes, size=300)])
    votes = fitted(f"svm:kernel={kernel},votes=true", data).predict(data)
    probabilities = fitted(f"svm:kernel={kernel}", data).predict(data)
    assert probabilities.argmax(axis=1).tolist() == votes.argmax(axis=1).tolist()
    assert probabilities.sum(axis=1) == pytest.approx(1)
    if classes == 12:
        assert (np.sort(votes)[:, -1] == np.sort(votes)[:, -2]).any()  # so ties were tried


def test_svm_probabilities_are_platts_sigmoid_without_an_intercept():
    data = sample("diabetes")
    model = fitted("svm", data)
    margins = (model.machine.margins(model.encoding.apply(data)) + model.biases)[:, 0]
    targets = np.where(data.y == 0, 501 / 502, 1 / 270)
    best = optimize.minimize_scalar(lambda a: np.sum(np.logaddexp(0, a * margins) - targets * a * margins))
    assert model.predict(data)[:, 0] == pytest.approx(1 / (1 + np.exp(-best.x * margins)), abs=1e-5)


def test_the_svm_ranks_by_its_margins_except_as_weka():
    margins, votes = (workbench.classify("sample:diabetes", "svm", as_weka=each).evaluation for each in (False, True))
    assert margins.confusion.tolist() == votes.confusion.tolist()
    assert Metric("auc").of(votes) == pytest.approx(0.72, abs=0.005)  # as WEKA prints
    assert Metric("auc").of(margins) > 0.82


def test_a_logistic_baseline_holds_under_another_blas_kernel():
    """OpenBLAS ignores the setting on other processors than x86."""

    def classify(kernel, *options):
        environment = os.environ | {"OPENBLAS_CORETYPE": kernel}
        return run("classify", "sample:glass", "-c", "logistic", *options, env=environment).status

    assert classify("Sandybridge", "-o", "sandybridge.json") == 0
    assert classify("Nehalem", "--baseline", "sandybridge.json", "--max-drop", "rmse=0") == 0
