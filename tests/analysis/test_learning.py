from dataclasses import replace

import numpy as np
import pytest
from helpers import mixed, sample

import workbench
from workbench.analysis.learning import share_of


def test_shares_are_nested_and_keep_the_classes_even():
    iris = sample("iris")
    fifth, half = (share_of(iris, share, seed=1) for share in (0.2, 0.5))
    assert np.bincount(iris.classes[fifth]).tolist() == [10, 10, 10]
    assert set(fifth) < set(half)


def test_groups_stay_whole_and_time_keeps_the_latest_rows():
    iris, rows = sample("iris"), np.arange(150, dtype=np.int32)
    kept = share_of(replace(iris, groups=rows // 5), 0.2, seed=1)
    assert np.unique(kept // 5, return_counts=True)[1].tolist() == [5] * 6
    assert share_of(replace(iris, times=rows * 1.0), 0.2, seed=1).tolist() == list(range(120, 150))


@pytest.mark.parametrize("options", [{}, {"repeats": 2}, {"split": 80}, {"test": mixed(2)}, {"time": "c"}])
def test_the_curve_ends_at_the_score(options):
    result = workbench.classify(mixed(1, rows=300, missing=0), "nb", folds=3, learning_curve=True, **options)
    points = result.assessment.learning_curve
    assert [each.rows / points[-1].rows for each in points] == pytest.approx([0.1, 0.2, 0.35, 0.5, 0.75, 1], abs=0.02)
    assert points[0].score < points[-1].score == result.evaluation.accuracy


def test_the_curve_is_made_only_on_request():
    assert workbench.classify("sample:iris", "nb").assessment.learning_curve == []
