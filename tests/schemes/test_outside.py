"""Other libraries' estimators as schemes."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import examples, mixed, run, sample, wb
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFE, SelectKBest, SequentialFeatureSelector, chi2
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import workbench
from workbench import Classifier, DataError, UsageError
from workbench.evaluators.base import Evaluator
from workbench.problem.problem import prepare

TREE = "python:class=sklearn.tree.DecisionTreeClassifier"


class Recorder(ClassifierMixin, BaseEstimator):
    def fit(self, x, y):
        self.x_, self.y_ = x, y
        return self

    def predict(self, x):
        return np.ones(len(x), int)


def names(selection):
    return [column.name for column in selection.selected]


def test_a_learner_predicts_as_it_does_on_its_own():
    data = sample("iris")
    forest = RandomForestClassifier(5, random_state=3)
    predicted = Classifier.parse(forest).fit(data).predict(data)
    assert not hasattr(forest, "estimators_")
    assert (predicted == forest.fit(data.x.T, data.classes).predict_proba(data.x.T)).all()


def test_labels_are_encoded_from_the_training_rows_alone():
    data = examples(size=[1, None, 3, 50], colour=["red", "green", "red", "blue"], y=["a", "c", "a", "b"])
    model = Classifier.parse(Recorder()).fit(data.take(np.array([1, 2, 0], np.int32)).keep([0, 1]))
    assert model.fitted.estimator.x_.tolist() == [[2, 0, 1], [3, 1, 0], [1, 1, 0]]
    model = Classifier.parse(Recorder()).fit(data.take(np.array([0, 3], np.int32)))
    assert model.fitted.estimator.y_.tolist() == [0, 1]
    assert model.predict(data)[0].tolist() == [0, 0, 1]


def test_a_date_counts_years():
    frame = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2024-01-01"]), "y": ["a", "b"]})
    model = Classifier.parse(Recorder()).fit(workbench.Examples.of(workbench.Dataset.from_frame(frame)))
    assert model.fitted.estimator.x_.tolist() == [[0], [4]]


def test_a_large_sparse_table_stays_sparse_for_a_learner_that_takes_it():
    x = sparse.random_array((1000, 3000), density=0.002, format="csr", random_state=1)
    y = np.arange(1000) % 2
    data = prepare((x, y), keep_ids=True).learnable
    model = Classifier.parse(MultinomialNB()).fit(data)
    assert model.fitted.encoding.is_sparse
    assert model.predict(data) == pytest.approx(MultinomialNB().fit(x, y).predict_proba(x))
    assert not Classifier.parse(Recorder()).fit(data).fitted.encoding.is_sparse


def test_gaps_are_left_to_a_learner_that_takes_them():
    data = examples(size=[1, None, 2, 9], y=["a", "b", "a", "b"])
    model = Classifier.parse(make_pipeline(SimpleImputer(strategy="median"), Recorder())).fit(data)
    assert model.fitted.estimator[-1].x_[1, 0] == 2


@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeClassifier(max_features=1.0, criterion="entropy"),
        DecisionTreeClassifier(max_features=1, class_weight="balanced"),
        SelectKBest(chi2, k=2),
        RFE(LinearSVC(C=1e-3)),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_a_spelling_parses_back(estimator):
    scheme = Evaluator.parse(estimator)
    again = Evaluator.parse(str(scheme))
    assert (again, repr(again.prototype)) == (scheme, repr(estimator))
    assert pickle.loads(pickle.dumps(scheme)) == scheme


def test_estimators_that_differ_are_never_taken_for_one():
    long = np.full(2000, 0.5)
    priors = [long, np.where(np.arange(2000) == 1000, 0.4, long), lambda: 1, lambda: 2, 1, 1.0, "1", None, "none"]
    assert len({Classifier.parse(GaussianNB(priors=each)) for each in priors}) == len(priors)


def test_neither_threads_nor_runs_change_a_result():
    def predicted(learner, jobs):
        return workbench.classify(mixed(1), learner, folds=4, jobs=jobs).evaluation.predicted.tolist()

    assert predicted(RandomForestClassifier(3), 1) == predicted(RandomForestClassifier(3), 4)


def test_tuning_reaches_parameters_and_their_parts():
    result = workbench.classify("sample:iris", f"{TREE},max_depth=1", tune=["max_depth=1..2"], folds=2)
    assert result.tuning.chosen == {"max_depth": 2}
    pipeline = make_pipeline(SimpleImputer(), DecisionTreeClassifier())
    result = workbench.classify("sample:iris", pipeline, tune=["decisiontreeclassifier__max_depth=1,2"], folds=2)
    assert list(result.tuning.chosen.values()) == [2]


def test_a_range_of_shares_ends_in_a_share():
    tuned = workbench.Tuned(base=TREE, grid=("max_features=0.5..1:0.5",))
    assert [repr(scheme.max_features) for _, scheme in tuned.candidates()] == ["0.5", "1.0"]


def test_in_a_wrapper_and_in_rfe():
    wrapped = workbench.select(
        "sample:iris", workbench.Wrapper(classifier=GaussianNB(), folds=2, agreement=-1), "greedy"
    )
    assert "petalwidth" in names(wrapped)
    eliminated = workbench.select("sample:iris", "rfe", classifier=LogisticRegression(), top=2, folds=2)
    assert eliminated.pipeline.served_evaluator.classifier.name == "LogisticRegression"
    assert set(names(eliminated)) == {"petallength", "petalwidth"}
    with pytest.raises(UsageError, match="how much each attribute matters"):
        workbench.Rfe(classifier=KNeighborsClassifier())


def test_a_selector_keeps_its_own_choice_unless_a_top_is_given():
    assert names(workbench.select("sample:iris", SelectKBest(chi2, k=2))) == ["petallength", "petalwidth"]
    assert names(workbench.select("sample:iris", SelectKBest(chi2, k=2), top=3))[2] == "sepallength"
    data = sample("iris")
    for selector in (RFE(GaussianNB(), importance_getter="var_"), SequentialFeatureSelector(GaussianNB(), cv=2)):
        own = selector.set_params(n_features_to_select=1).fit(data.x.T, data.classes).get_support(indices=True)
        selection = workbench.select("sample:iris", selector.set_params(n_features_to_select=3), top=1)
        assert [column.index - 1 for column in selection.selected] == own.tolist()


def test_a_selector_is_saved_as_its_columns():
    selector = "python:class=sklearn.feature_selection.SelectKBest,k=1"
    assert wb("classify", "sample:iris", "-e", selector, "-c", "nb", "--save", "model.wb").status == 0
    assert workbench.load("model.wb").model.uses(4).tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    "learner", [["-c", TREE], ["-c", f"bagging:base=({TREE})"], ["--tune", f"classifier=nb,{TREE}"]]
)
def test_saving_a_learner_is_refused_before_the_file_is_read(learner):
    refused = wb("classify", "absent.csv", *learner, "--save", "model.wb")
    assert (refused.status, "cannot be saved" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("learner", "error", "message"),
    [
        (f"{TREE},max_dept=2", UsageError, "Did you mean 'max_depth'"),
        (f"{TREE},max_depth=-2", DataError, "DecisionTreeClassifier failed with InvalidParameterError"),
        ("python:class=sklearn.ensemble.VotingClassifier", UsageError, "Cannot make.*estimators"),
        ("python:class=json.dumps", UsageError, "neither a scheme nor an estimator"),
        (Ridge(), UsageError, "Ridge cannot take the nominal class"),
        (SelectKBest(), UsageError, "SelectKBest is no classifier"),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_mistakes(learner, error, message):
    with pytest.raises(error, match=message):
        workbench.classify("sample:iris", learner)


def test_weights_reach_a_learner_or_are_refused():
    data = examples([1, 3], size=[0, 0], y=["a", "b"])
    assert Classifier.parse(TREE).fit(data).predict(data)[0].tolist() == [0.25, 0.75]
    with pytest.raises(DataError, match="cannot use row weights"):
        Classifier.parse(KNeighborsClassifier()).check(data)


def test_its_warnings_join_the_report():
    result = workbench.classify("sample:iris", LogisticRegression(max_iter=1), folds=2)
    (said,) = [notice.message for notice in result.warnings if notice.code == "outside"]
    assert said.startswith("LogisticRegression warns: lbfgs failed to converge")


def test_a_model_can_be_pickled():
    model = workbench.classify("sample:iris", TREE, folds=2).model
    assert pickle.loads(pickle.dumps(model)).predict("sample:iris").predicted[0] == "Iris-setosa"


def test_help_lists_its_parameters():
    listed = wb("list", TREE)
    assert "A decision tree classifier." in listed.out
    assert "min_samples_leaf" in listed.out
    options = wb("list", TREE, "--format", "json").json["schemes"][0]["options"]
    assert {each["name"]: each["default"] for each in options}["criterion"] == "gini"


PLAIN = """
class Always:
    def __init__(self, shift=0):
        self.shift = shift

    def fit(self, x, y):
        print("fitting")

    def predict(self, x):
        return (x[:, 2] > 2.5) + self.shift
"""


def test_the_cache_notices_a_change_of_options_or_code():
    def means():
        schemes = ["-c", "python:class=plain.Always", "-c", "python:class=plain.Always,shift=1"]
        compared = run("compare", "sample:iris", *schemes, "--repeats", 1, "--cache", "cache", "--format", "json")
        return [round(each["mean"], 2) for each in compared.json["results"]], "fitting" in compared.err

    Path("plain.py").write_text(PLAIN)
    assert [means(), means()] == [([0.67, 0.33], True), ([0.67, 0.33], False)]
    Path("plain.py").write_text(PLAIN.replace("2.5", "100"))
    assert means() == ([0.33, 0.33], True)
