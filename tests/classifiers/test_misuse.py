"""Whatever `Examples` a scheme is handed, it works or raises an error: kernels never see what they cannot take."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import mixed

from workbench import DataError, UsageError
from workbench.classifiers.base import Classifier
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.schemes import registry

classifiers = pytest.mark.parametrize("name", registry.names("classifier"))
evaluators = pytest.mark.parametrize("name", registry.names("evaluator"))
QUICK = ["j48", "nb", "knn", "oner", "id3", "svm", "logistic", "reptree", "randomforest:size=3", "bagging", "vote"]


def data_for(scheme):
    return Examples.of(mixed(0, numeric_class=not scheme.accepts.nominal_class))


def changed(array, value):
    array = array.copy()
    array[7] = value
    return array


def misuses(data):
    yield data.take(slice(0))
    yield replace(data, y=np.full(len(data), np.nan))
    yield replace(data, y=changed(data.y, np.inf))
    yield replace(data, y=data.y[:5])
    yield replace(data, weights=data.weights[:5])
    yield replace(data, weights=np.zeros(len(data)))
    for weight in (-1, np.nan, np.inf):
        yield replace(data, weights=changed(data.weights, weight))
    for position in (-1, 10**6):
        yield replace(data, rows=changed(data.rows, position))
        yield replace(data, columns=np.array([position], np.int32))
    if not data.is_regression:
        for label in (-1, 0.5, 3):
            yield replace(data, y=changed(data.y, label))


def assert_refuses_misuse(scheme):
    for data in misuses(data_for(scheme)):
        with pytest.raises(DataError):
            scheme.fit(data)
    if not (scheme.accepts.numeric_class and scheme.accepts.nominal_class):
        with pytest.raises(UsageError, match="cannot take"):
            scheme.fit(Examples.of(mixed(0, numeric_class=scheme.accepts.nominal_class)))


@classifiers
def test_a_classifier_refuses_impossible_examples(name):
    assert_refuses_misuse(Classifier.parse(name))


@evaluators
def test_an_evaluator_refuses_impossible_examples(name):
    assert_refuses_misuse(Evaluator.parse(name))


@pytest.mark.parametrize("spelling", QUICK)
def test_rows_without_a_class_or_a_weight_are_left_out(spelling):
    classifier, data = Classifier.parse(spelling), Examples.of(mixed(0))
    expected = classifier.fit(data.take(np.arange(len(data)) != 7)).predict(data)
    for gappy in (replace(data, y=changed(data.y, np.nan)), replace(data, weights=changed(data.weights, 0))):
        assert np.array_equal(classifier.fit(gappy).predict(gappy), expected)


@pytest.mark.parametrize("name", ["infogain", "oner", "relieff", "correlation"])
def test_rows_without_a_class_are_not_scored(name):
    evaluator, data = Evaluator.parse(name), Examples.of(mixed(0))
    expected = evaluator.scores(data.take(np.arange(len(data)) != 7))
    assert np.array_equal(evaluator.scores(replace(data, y=changed(data.y, np.nan))), expected)


@pytest.mark.parametrize("spelling", QUICK)
def test_a_model_refuses_other_columns_than_its_own(spelling):
    data = Examples.of(mixed(0))
    model = Classifier.parse(spelling).fit(data.take(slice(None, None, 2)))
    two_labels = replace(data.target, labels=("a", "b"))
    for other in (
        data.keep([0]),
        data.keep([1, 0, 2, 3, 4]),
        replace(data, target=two_labels),
        replace(data, rows=changed(data.rows, 10**6)),
    ):
        with pytest.raises(DataError):
            model.predict(other)


def test_a_table_with_impossible_labels_gives_no_examples():
    table = mixed(0)
    with pytest.raises(DataError, match="'colour' must be positions in its labels"):
        Examples.of(replace(table, values=table.values + 3))
