from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, sample
from scipy import stats

from workbench.classifiers.base import Classifier
from workbench.validation.evaluate import evaluate
from workbench.validation.evaluation import Evaluation, FoldRecord
from workbench.validation.intervals import interval, intervals_of, student_quantile
from workbench.validation.metrics import NOMINAL, PER_CLASS, Metric
from workbench.validation.permutation import shuffled_classes
from workbench.validation.significance import holm
from workbench.validation.splitters import CrossValidation
from workbench.validation.stability import stability_index


def drawn(random, units, strength, rows_each=1, numeric=False):
    centres = np.repeat(random.normal(size=(4, units)), rows_each, axis=1)
    x = centres + random.normal(size=centres.shape) / 4
    y = strength * (centres[0] + centres[1]) + centres[3]
    data = examples(a=x[0], b=x[1], c=x[2], y=y if numeric else np.where(y > 0, "p", "q").tolist())
    if not numeric:  # the same order of labels in every draw
        data = replace(data, target=replace(data.target, labels=("p", "q")), y=(y <= 0).astype(float))
    return replace(data, groups=np.repeat(np.arange(units, dtype=np.int32), rows_each)) if rows_each > 1 else data


@pytest.mark.parametrize(
    ("classifier", "units", "strength", "rows_each"),
    [("nb", 60, 0, 1), ("j48", 60, 1, 1), ("nb", 60, 4, 1), ("knn", 30, 1, 5), ("reptree", 80, 1, 1)],
)
def test_an_interval_covers_the_final_models_true_score_and_is_not_much_wider(classifier, units, strength, rows_each):
    random, learner, numeric = np.random.default_rng(1), Classifier.parse(classifier), classifier == "reptree"
    future, trials = drawn(random, 3000, strength, numeric=numeric), []
    for _ in range(100):
        data = drawn(random, units, strength, rows_each, numeric)
        (found,) = evaluate([learner], data, CrossValidation())
        truth = Evaluation.of(learner.fit(data).predict(future), data, future)
        trials.append(
            [(*ends, getattr(found, name), getattr(truth, name)) for name, ends in intervals_of(found).items()]
        )
    low, high, score, true = np.array(trials).T
    assert (((low <= true) & (true <= high)).mean(axis=1) >= 0.9).all()
    assert ((high - low).mean(axis=1) < 1.6 * 2 * 1.96 * np.sqrt(((score - true) ** 2).mean(axis=1))).all()


def test_on_a_test_set_accuracy_has_wilsons_interval():
    data = examples(y=["a"] * 900 + ["b"] * 100)
    found = Evaluation.of(np.tile([1.0, 0], (1000, 1)), data, data)
    assert interval(found, Metric("accuracy")) == pytest.approx(
        stats.binomtest(900, 1000).proportion_ci(method="wilson"), abs=1e-4
    )


def test_the_influences_on_the_auc_are_what_leaving_a_row_out_shows():
    (found,) = evaluate([Classifier.parse("nb")], sample("diabetes"), CrossValidation())
    falls = [found.auc - found.take(np.arange(768) != row).auc for row in range(20)]
    assert found.auc_influences[:20] == pytest.approx(falls, rel=0.01)


@pytest.mark.parametrize("name", [*NOMINAL, *(f"{each}:bad" for each in PER_CLASS)])
def test_every_metric_has_an_interval_that_repeats_do_not_narrow(name):
    metric = Metric.named(name)
    once, often = (
        evaluate([Classifier.parse("nb")], sample("credit-g"), CrossValidation(repeats=n))[0] for n in (1, 3)
    )
    low, high = interval(once, metric)
    assert low < metric.of(once) < high < low + 0.25
    assert np.ptp(interval(often, metric)) == pytest.approx(high - low, rel=0.05)


def test_students_quantile():
    freedoms = [1, 2, 3, 5, 9, 29, 1000]
    assert [*map(student_quantile, freedoms)] == pytest.approx(stats.t.ppf(0.975, freedoms), rel=2e-3)


def test_holm():
    assert holm(np.array([0.04, np.nan, 0.01, 0.03, 0.5])) == pytest.approx(
        [0.09, np.nan, 0.04, 0.09, 0.5], nan_ok=True
    )


def test_the_stability_index():
    def index(*selections):
        return stability_index([FoldRecord(1, 1, np.ones(1), tuple(each), 4, None) for each in selections])

    assert [index("ab", "ab", "ab"), index("ab", "cd"), index("ab", "ac")] == [1, -1, 0]
    assert np.isnan([index("ab"), index("", ""), index("abcd", "abcd")]).all()


def test_shuffled_classes_stay_the_same_within_groups():
    data = replace(sample("iris"), groups=np.arange(150, dtype=np.int32) // 5)
    y = shuffled_classes(data, 1).y
    assert (np.ptp(y.reshape(30, 5), axis=1) == 0).all()
    assert np.bincount(y.astype(int)).tolist() == [50, 50, 50]
    assert (y != data.y).mean() > 0.4
