import numpy as np
import pytest
from helpers import examples, mixed, planted

import workbench
from workbench.classifiers.base import Classifier
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.schemes import registry

WITH_IMPORTANCES = [name for name in registry.names("classifier") if Classifier.parse(name).has_importances]


def kept(spelling, data, top):
    return sorted(Evaluator.parse(spelling).fit(data).select(top, None).transform.predictors.tolist())


@pytest.mark.parametrize("name", WITH_IMPORTANCES)
def test_importances_favour_the_attributes_that_decide(name):
    classifier = Classifier.parse(name)
    data = Examples.of(mixed(1, rows=400, numeric_class=not classifier.accepts.nominal_class, missing=0.02))
    importances = classifier.fit(data).importances(5)
    assert np.sort(importances[:2])[-1 if name == "stump" else 0] > importances[2:].max()  # a stump tests only one
    assert importances.min() >= 0


@pytest.mark.parametrize("step", [0.02, 7])
def test_with_an_svm_it_is_scikit_learns(step):
    selection, svm = (pytest.importorskip(f"sklearn.{name}") for name in ("feature_selection", "svm"))
    data = Examples.of(planted(1, rows=40, width=150))
    scaled = (data.x.T - data.x.min(axis=1)) / np.ptp(data.x, axis=1)
    theirs = selection.RFE(svm.SVC(kernel="linear", tol=1e-7), n_features_to_select=10, step=step).fit(scaled, data.y)
    assert (
        kept(f"rfe:classifier=(svm:tolerance=1e-7),step={step}", data, 10) == np.flatnonzero(theirs.support_).tolist()
    )


def test_the_svm_shortcut_equals_fitting_anew():
    svm = Classifier.parse("svm:tolerance=1e-7")
    data = Examples.of(mixed(2)).take(np.arange(7), np.resize([1, 2.0], 7))
    shortcut = svm.importances_among(data)
    for subset in ([0, 1, 2, 3, 4], [0, 1, 3, 4], [1, 2], [0, 1, 2, 3]):
        assert shortcut(subset) == pytest.approx(svm.fit(data.keep(subset)).importances(len(subset)), abs=1e-4)


def test_refitting_saves_an_attribute_that_its_copies_hide():
    a, b, noise = np.random.default_rng(1).normal(size=(3, 200))
    data = examples(a1=a, a2=a, a3=a, b=b, y=2 * a + b + noise / 10)
    assert kept("rfe:step=4", data, 1) == [3]
    assert kept("rfe:step=1", data, 1) != [3]


def test_what_a_tree_never_tests_goes_by_its_f_statistic():
    decides, hints, noise = np.random.default_rng(1).normal(size=(3, 200))
    data = examples(noise=noise, hints=hints + decides, decides=decides, y=["ab"[int(each > 0)] for each in decides])
    assert kept("rfe:classifier=j48", data, 2) == [1, 2]


def test_without_top_it_finds_the_size():
    result = workbench.select(planted(1, rows=300, width=30, numeric_class=True), "rfe")
    assert sorted(each.name for each in result.selected) == ["x0", "x1", "x2"]
    assert result.found.findings.figures["trials"]["sizes"] == [1, 2, 3, 5, 8, 13, 20, 30]


def test_it_takes_the_commands_classifier_only_if_that_has_importances():
    rfe = Evaluator.parse("rfe")
    assert str(rfe.serving(Classifier.parse("logistic"))) == "rfe:classifier=logistic"
    assert rfe.serving(Classifier.parse("knn")) == rfe
    with pytest.raises(workbench.UsageError, match="which svm:kernel=rbf does not"):
        Evaluator.parse("rfe:classifier=(svm:kernel=rbf)")
