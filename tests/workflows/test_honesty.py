"""Nothing is learnt from the rows that a score is measured on."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import mixed, table

import workbench


def noise(seed, rows=60, width=2000):
    x = np.random.default_rng(seed).normal(size=(width, rows))
    return table(**{f"x{i}": each for i, each in enumerate(x)}, y=["a", "b"] * (rows // 2))


def test_selection_on_pure_noise_scores_a_half():
    honest, flattering = [], []
    for seed in range(12):
        result = workbench.select(noise(seed), "infogain", top=20, classifier="nb")
        honest.append(result.evaluation.accuracy)
        flattering.append(workbench.classify(result.reduced(), "nb").evaluation.accuracy)
    assert np.mean(honest) == pytest.approx(0.5, abs=0.06)
    assert np.mean(flattering) > 0.75


def test_tuning_on_pure_noise_scores_a_half_though_its_inner_scores_flatter():
    results = [
        workbench.classify(noise(seed, 40, 30), "knn", evaluator="correlation", tune=["top=1..8", "k=1,3,5"], folds=4)
        for seed in range(12)
    ]
    outer = np.mean([each.evaluation.accuracy for each in results])
    assert outer == pytest.approx(0.5, abs=0.07)
    assert np.mean([each.tuning.candidates[each.tuning.best][1] for each in results]) > outer + 0.05


@pytest.mark.parametrize("evaluator", ["infogain", "relieff", "pca", "cfs", "wrapper"])
@pytest.mark.parametrize("classifier", ["nb", "knn", "j48", "id3", "logistic"])
def test_a_rows_prediction_ignores_the_other_rows_of_its_fold(evaluator, classifier):
    data = mixed(1)
    first = workbench.classify(data, classifier, evaluator=evaluator, folds=3)
    values = data.values.copy()
    values[np.ix_([0, 2, 4], first.evaluation.rows[1:20])] *= -7.3
    second = workbench.classify(replace(data, values=values), classifier, evaluator=evaluator, folds=3)
    assert np.array_equal(first.evaluation.predicted[0], second.evaluation.predicted[0])


def test_groups_keep_near_copies_from_flattering_outer_and_inner_scores():
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(60), 4)
    x = random.normal(size=(3, 60))[:, patient] + random.normal(size=(3, 240)) / 1000
    data = table(patient=patient, a=x[0], b=x[1], c=x[2], y=["ab"[each % 2] for each in patient])
    assert workbench.classify(data, "knn", ignore=["patient"]).assessment.plain_folds.accuracy > 0.95
    grouped = workbench.classify(data, "knn", group="patient", tune=["k=1,9"])
    assert grouped.evaluation.accuracy < 0.7
    assert max(score for _, score in grouped.tuning.candidates) < 0.7
    assert workbench.select(data, "wrapper:classifier=knn", group="patient").merit < 0.8


def test_an_empty_selection_predicts_as_zeror():
    empty, zeror = (
        workbench.classify("sample:glass", evaluator="infogain", threshold=9),
        workbench.classify("sample:glass", "zeror"),
    )
    assert np.array_equal(empty.evaluation.predicted, zeror.evaluation.predicted)


def test_select_and_classify_agree():
    selection = workbench.select("sample:credit-g", classifier="j48")
    assert selection.evaluation.accuracy == workbench.classify("sample:credit-g", evaluator="cfs").evaluation.accuracy
    assert selection.assessment.all_attributes.accuracy == pytest.approx(0.705)
    assert selection.assessment.baseline.accuracy == pytest.approx(0.7)
    assert selection.stability[0] == ((1, "checking_status"), 1)


def test_repeat_r_uses_the_next_seed():
    repeated = workbench.classify("sample:glass", "nb", repeats=2, seed=5).evaluation.confusion
    assert np.array_equal(
        repeated, sum(workbench.classify("sample:glass", "nb", seed=seed).evaluation.confusion for seed in (5, 6))
    )


def rows_of(data, rows):
    return replace(data, values=data.values[:, rows], weights=data.weights[rows])


@pytest.mark.parametrize("classifier", ["j48", "nb", "knn", "logistic", "randomforest"])
def test_a_test_class_that_training_lacks_counts_as_wrong(classifier):
    frame = workbench.read("sample:iris").to_frame().astype({"class": str})
    result = workbench.classify(frame[:100:2], classifier, test=frame[1::2])
    assert 0.63 < result.evaluation.accuracy <= 2 / 3
    assert result.evaluation.support.tolist() == [25, 25, 25]
    assert "unseen-class" in [each.code for each in result.warnings]


def test_training_rows_or_groups_in_a_test_file_mark_its_score_as_optimistic():
    def is_optimistic(data, train, test, **options):
        return workbench.classify(
            rows_of(data, train), test=rows_of(data, test), **options
        ).assessment.experiment.is_optimistic

    diabetes, vote = workbench.read("sample:diabetes"), workbench.read("sample:vote")
    assert is_optimistic(diabetes, slice(500), slice(600, 400, -1))
    assert not is_optimistic(diabetes, slice(500), slice(500, None))
    assert is_optimistic(diabetes, slice(500), slice(500, None), group="age")
    assert not is_optimistic(vote, slice(300), slice(300, None))  # its rows repeat by nature
