"""The lasso selector, and the learners that share its solver."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, mixed, planted, sample, wb

import workbench
from workbench.classifiers.base import Classifier
from workbench.data.examples import Examples
from workbench.numerics.lasso import Lasso


def coefficients(spelling, data):
    """In the order of the attributes."""
    (listing,) = Classifier.parse(spelling).fit(data).describe(data.attributes, data.target)
    by_name = {name: coefficient for name, _, coefficient in listing.rows}
    return {name: by_name[name] for name in [*(each.name for each in data.attributes), "(intercept)"]}


def test_least_squares_is_wekas():
    expected = [0.0489, 0.0153, 0.0056, 0.6414, -0.2704, 1.4825, -55.8939]
    assert list(coefficients("LinearRegression", sample("cpu")).values()) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(("flags", "rmse"), [("-S 1 -C", 70.0825), ("-S 0 -R 1.0E-8", 69.556), ("", 69.556)])
def test_wekas_strings_give_wekas_scores(flags, rmse):
    found = workbench.classify(
        "sample:cpu", f"weka.classifiers.functions.LinearRegression {flags}", as_weka=False, plain_folds=True
    )
    assert found.evaluation.rmse == pytest.approx(rmse, abs=5e-5)


def test_with_orthogonal_columns_ridge_shrinks_and_the_lasso_subtracts():
    a, b = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    data = examples(a=a, b=b, y=4 * a + 3 * b + 7)
    # Standardised, the coefficients are 0.8 and 0.6, and each column's squares sum to 3.
    assert coefficients("linear:ridge=3", data) == pytest.approx({"a": 2, "b": 1.5, "(intercept)": 7})
    assert coefficients("linear:lasso=1.2", data) == pytest.approx({"a": 3, "b": 2, "(intercept)": 7})
    assert coefficients("linear:lasso=4.2", data) == pytest.approx({"a": 0.5, "b": 0, "(intercept)": 7})


def test_more_columns_than_rows_give_the_shortest_exact_fit():
    x = np.random.default_rng(1).normal(size=(9, 5))
    data = examples(**{f"x{j}": column for j, column in enumerate(x)}, y=x[0] * 2)
    z = (x.T - x.mean(axis=1)) / x.std(axis=1)
    expected = np.linalg.lstsq(z, data.y - data.y.mean())[0] / x.std(axis=1)
    assert list(coefficients("linear:ridge=0", data).values())[:-1] == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["numeric", "two classes", "three classes"])
def test_the_solution_meets_the_conditions_for_a_minimum(kind):
    data = Examples.of(mixed(1, rows=120, numeric_class=kind == "numeric"))
    y = np.minimum(data.y, 1) if kind == "two classes" else data.y
    data = replace(data, y=y, weights=np.resize([1, 0.5, 2], 120))
    lasso = Lasso(data, ridge=0.5)
    lasso.solve(penalty := lasso.highest_penalty / 4)
    z = lasso.dense_columns(np.arange(len(lasso.z)))
    scores = lasso.slopes @ z + lasso.intercepts[:, None]
    if kind == "numeric":
        residuals = 2 * (scores - lasso.truth)
    elif kind == "two classes":
        residuals = 1 / (1 + np.exp(-scores)) - (data.y == 0)
    else:
        residuals = np.exp(scores) / np.exp(scores).sum(axis=0) - (data.y == np.arange(3)[:, None])
    gradient = (residuals * data.weights) @ z.T + lasso.slopes
    assert residuals @ data.weights == pytest.approx(0, abs=1e-3)
    for predictor, arity in enumerate(data.arities):
        own = lasso.encoding.sources == predictor
        cost = penalty * np.sqrt(max(arity - 1, 1) * max(len(scores) - 1, 1))
        if length := np.linalg.norm(lasso.slopes[:, own]):
            assert gradient[:, own] == pytest.approx(-cost * lasso.slopes[:, own] / length, abs=2e-3)
        else:
            assert np.linalg.norm(gradient[:, own]) <= cost
    assert 0 < np.count_nonzero(lasso.lengths()) < 5  # both conditions were put to the test


@pytest.mark.parametrize("spelling", ["linear:ridge=2", "linear:lasso=5"])
def test_a_sparse_design_gives_the_same_model(spelling, monkeypatch):
    data = Examples.of(mixed(3, numeric_class=True)).take(np.arange(60), np.resize([1, 2.5], 60))
    expected = Classifier.parse(spelling).fit(data).predict(data)
    monkeypatch.setattr("workbench.numerics.encoding._is_mostly_empty", lambda data: True)
    model = Classifier.parse(spelling).fit(data)
    assert model.encoding.is_sparse
    assert model.predict(data) == pytest.approx(expected, abs=1e-6)


def test_logistic_with_a_lasso_is_scikit_learns():
    pytest.importorskip("sklearn", minversion="1.8")  # from which l1_ratio alone chooses the penalty
    from sklearn.linear_model import LogisticRegression

    data = sample("diabetes")
    z = (data.x.T - data.x.mean(axis=1)) / data.x.std(axis=1, ddof=1)
    theirs = LogisticRegression(C=1 / 20, solver="saga", l1_ratio=1, tol=1e-9, max_iter=1000, random_state=0)
    model = Classifier.parse("logistic:lasso=20").fit(data)
    assert model.predict(data) == pytest.approx(theirs.fit(z, data.y).predict_proba(z), abs=1e-5)
    assert model.uses(8).tolist() == (theirs.coef_[0] != 0).tolist() != [True] * 8


def test_a_tiny_lasso_changes_nothing_with_three_classes():
    data = Examples.of(mixed(2, rows=200))
    plain, penalised = (Classifier.parse(each).fit(data).predict(data) for each in ("logistic", "logistic:lasso=1e-4"))
    assert penalised == pytest.approx(plain, abs=2e-3)


@pytest.mark.parametrize("numeric_class", [False, True])
def test_it_finds_what_was_planted_and_its_penalty_gives_the_same_model(numeric_class):
    data = planted(1, rows=300, width=100, numeric_class=numeric_class)
    result = workbench.select(data, "lasso")
    names = {each.name for each in result.selected}
    assert {"x0", "x1", "x2"} <= names
    assert len(names) < 15
    learner = f"{'linear' if numeric_class else 'logistic'}:lasso={result.found.findings.figures['penalty']}"
    assert Classifier.parse(learner).fit(Examples.of(data)).uses(100).tolist() == result.found.uses(100).tolist()


def test_on_noise_it_selects_next_to_nothing():
    assert sum(len(workbench.select(planted(seed, useful=0), "lasso").selected) for seed in range(6)) <= 3


def test_top_lowers_the_penalty_and_the_report_gives_it():
    few, many = (wb("select", "sample:credit-g", "-e", "lasso", "--top", n, "--format", "json").json for n in (2, 9))
    assert {each["name"] for each in few["selected"]} == {"checking_status", "duration"}
    assert len(many["selected"]) == 9
    assert many["findings"]["penalty"] < few["findings"]["penalty"]
    assert "The penalty is" in wb("select", "sample:credit-g", "-e", "lasso").out
