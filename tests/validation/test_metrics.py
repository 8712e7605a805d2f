import numpy as np
import pytest
from helpers import examples
from scipy import stats

from workbench import UsageError
from workbench.validation.evaluation import Evaluation
from workbench.validation.metrics import Metric
from workbench.validation.significance import corrected_t_test, ranks


def outcome(y, predicted, weights=None):
    data = examples(weights, y=y)
    return Evaluation.of(np.array(predicted, float), data, data)


def test_figures_worked_by_hand():
    found = outcome(list("aaabb"), [[0.9, 0.1], [0.6, 0.4], [0.4, 0.6], [0.4, 0.6], [0.2, 0.8]])
    assert found.confusion.tolist() == [[2, 1], [0, 2]]
    assert (found.accuracy, found.kappa, found.macro_f1) == pytest.approx((0.8, 8 / 13, 0.8))
    assert found.precision == pytest.approx([1, 2 / 3])
    assert found.mcc == pytest.approx([2 / 3, 2 / 3])
    assert found.roc_area == pytest.approx([5.5 / 6, 5.5 / 6])
    assert found.prc_area == pytest.approx([2 / 3 + 0.75 / 3, 0.5 + 1 / 3])
    assert (found.mae, found.rmse) == pytest.approx((0.34, (0.73 / 5) ** 0.5))
    assert found.log_loss == pytest.approx(-np.log(0.9 * 0.6 * 0.4 * 0.6 * 0.8) / 5)
    assert found.relative_absolute_error == pytest.approx(0.34 / (17 / 35))


def test_a_class_that_is_never_predicted_has_no_precision_but_counts_in_macro_f1():
    found = outcome(list("aab"), [[1, 0]] * 3)
    assert np.isnan(found.precision[1])
    assert np.isnan(Metric("precision").of(found))
    assert found.macro_f1 == pytest.approx(0.4)


def test_a_weight_of_two_is_two_rows():
    predicted = [[0.9, 0.1], [0.3, 0.7], [0.4, 0.6]]
    weighted, repeated = (
        outcome(list("aab"), predicted, [1, 2, 1]),
        outcome(list("aaab"), np.repeat(predicted, [1, 2, 1], axis=0)),
    )
    for name in ("accuracy", "kappa", "rmse", "auc", "prc_area", "root_relative_squared_error"):
        assert Metric(name).of(weighted) == pytest.approx(Metric(name).of(repeated))


def test_numeric_figures():
    found = outcome([1, 2, 3, 6], [[2], [2], [2], [4]])
    assert (found.mae, found.rmse) == pytest.approx((1, 1.5**0.5))
    assert found.correlation == pytest.approx(stats.pearsonr([1, 2, 3, 6], [2, 2, 2, 4])[0])
    assert outcome([1, 2], [[5], [5]]).correlation == 0


@pytest.mark.parametrize("text", ["acuracy", "recall:c", "kappa:a", "correlation"])
def test_a_metric_that_does_not_apply_is_refused(text):
    with pytest.raises(UsageError):
        Metric.parse(text, examples(y=["a", "b"]).target)


def test_the_corrected_t_test():
    differences = np.array([1.0, 2, 3, np.nan, 6])
    assert corrected_t_test(differences, 0) == pytest.approx(stats.ttest_1samp([1, 2, 3, 6], 0).pvalue)
    assert corrected_t_test(differences, 1 / 9) == pytest.approx(
        2 * stats.t.sf(3 / (14 / 3 * (1 / 4 + 1 / 9)) ** 0.5, 3)
    )
    assert [corrected_t_test(np.full(5, each), 1 / 9) for each in (0.0, 0.5)] == [1, 0]


def test_ties_share_their_ranks():
    assert ranks(np.array([0.5, 0.9, 0.5, 0.1])).tolist() == [2.5, 1, 2.5, 4]
