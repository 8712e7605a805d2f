"""wb inside scikit-learn."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import mixed
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks as checks

import workbench
from workbench.schemes import registry
from workbench.sklearn import Classifier, Regressor, Selector

X, Y = load_iris(return_X_y=True)
FRAME = mixed(1).to_frame()
COLUMNS, LABELS = FRAME.drop(columns="y"), FRAME["y"]


@pytest.mark.filterwarnings("ignore:X .* feature names")
@pytest.mark.parametrize("estimator", [Classifier(), Regressor(), Selector("relieff", top=2)], ids=repr)
def test_scikit_learns_checks(estimator):
    checks.check_estimator(estimator, on_skip=None)
    name = type(estimator).__name__
    checks.check_dataframe_column_names_consistency(name, estimator)
    if name == "Selector":
        checks.check_transformer_get_feature_names_out_pandas(name, estimator)
        checks.check_set_output_transform_pandas(name, estimator)


def test_a_frame_gives_the_model_that_wb_fits():
    own = workbench.classify(FRAME, "nb", folds=2).model.predict(COLUMNS)
    estimator = Classifier("nb").fit(COLUMNS, LABELS)
    order = [own.target.labels.index(label) for label in estimator.classes_]
    assert estimator.predict_proba(COLUMNS) == pytest.approx(own.outputs[:, order])
    # New rows have their own order of labels.
    as_text = COLUMNS.astype({"colour": object, "shape": object})[::-1]
    assert estimator.predict(as_text).tolist() == own.predicted[::-1]


def test_labels_survive_a_pipeline():
    frame = COLUMNS.assign(colour=COLUMNS["colour"].cat.rename_categories([30, 10, 20]))
    pipeline = make_pipeline(Selector("infogain", top=2), Classifier("j48")).fit(frame, LABELS)
    assert pipeline[0].get_feature_names_out().tolist() == ["a", "colour"]
    assert "colour = 30" in str(pipeline[1].describe())


def test_polars():
    frame = pl.DataFrame({"noise": [1, 1, 1, 1], "colour": ["red", "blue", "red", "blue"]})
    pipeline = make_pipeline(Selector("infogain", top=1), Classifier("nb")).fit(frame, [5, 7, 5, 7])
    assert (pipeline[0].transform(frame).columns, pipeline.predict(frame[1:3]).tolist()) == (["colour"], [7, 5])


def test_a_selection_is_wbs():
    selector = Selector("relieff", top=2, k=5).fit(X, Y)
    selection = workbench.select("sample:iris", "relieff:k=5", top=2, plain_folds=True)
    assert selector.selected_.tolist() == [column.index - 1 for column in selection.selected]
    assert np.sort(selector.scores_)[::-1] == pytest.approx([score for _, score in selection.ranking], abs=0.01)
    kept = selector.fit(sparse.csr_array(X), Y).transform(sparse.csr_array(X))
    assert (kept.toarray() == X[:, 2:]).all()


def test_components():
    selector = Selector("pca", top=2).set_output(transform="pandas")
    components = selector.fit_transform(X, Y)
    assert components.shape == (150, 2)
    assert components.corr().iloc[0, 1] == pytest.approx(0, abs=1e-9)


def test_types():
    codes, y = np.array([[0], [1], [2]] * 10), [0, 1, 0] * 10
    assert "x0 = 1" in str(Classifier(types={"x0": "nominal"}).fit(codes, y).describe())
    many = np.arange(150) // 5
    with pytest.warns(UserWarning, match="so this is regression"):
        Selector("anova").fit(X, many)
    assert len(Selector("infogain", top=1, types={"y": "nominal"}).fit(X, many).selected_) == 1


def test_options_are_parameters():
    bagging = clone(Classifier("bagging", base="j48", size=3).set_params(base__min_leaf=7))
    assert str(bagging.fit(X, Y).scheme_) == "bagging:base=(j48:min_leaf=7),size=3"
    assert len(Selector("rfe", top=2, classifier=LogisticRegression(), classifier__C=0.1).fit(X, Y).selected_) == 2
    with pytest.raises(ValueError, match="Did you mean 'min_leaf'"):
        Classifier("j48", min_lef=3).fit(X, Y)


def test_grid_search_on_two_processes():
    pipeline = make_pipeline(Selector("infogain"), Classifier("knn"))
    grid = {"selector__top": [1, 2], "classifier__k": [5, 75]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2).fit(X, Y)
    assert search.best_params_["classifier__k"] == 5
    assert search.cv_results_["mean_test_score"].min() == pytest.approx(1 / 3, abs=0.01)


def test_text():
    reviews = pd.DataFrame({"review": [f"a {word} little film {i}" for i, word in enumerate(["dull", "fine"] * 10)]})
    estimator = Classifier("filtered", steps="words", classifier="nbmultinomial").fit(reviews, [0, 1] * 10)
    assert estimator.predict(pd.DataFrame({"review": ["so fine", "so dull"]})).tolist() == [1, 0]


def test_outside_code_may_call_wb_and_so_more_outside_code():
    inner = Classifier("bagging", base=LogisticRegression(max_iter=500), size=2, n_jobs=2)
    assert workbench.classify((X, Y), inner, folds=2, jobs=2).evaluation.accuracy > 0.9


def test_costs_decide():
    y = pd.Series(Y == 2).map({True: "rare", False: "common"})
    plain, wary = Classifier("nb").fit(X, y), Classifier("pipeline", classifier="nb", cost="rare=100").fit(X, y)
    assert (wary.predict(X) == "rare").sum() > (plain.predict(X) == "rare").sum()


@pytest.mark.parametrize("name", registry.names("classifier"))
def test_every_classifier(name):
    scheme = registry.load(name, "classifier")
    x, y = X[::5], Y[::5]
    estimator = Classifier(name) if scheme.accepts.nominal_class else Regressor(name)
    assert estimator.fit(x, y).score(x, y) > 0.3


@pytest.mark.parametrize("name", registry.names("evaluator"))
def test_every_evaluator(name):
    assert Selector(name, top=1).fit_transform(X[::5], Y[::5]).shape == (30, 1)
