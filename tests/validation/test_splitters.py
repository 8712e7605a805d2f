from dataclasses import replace

import numpy as np
import pytest
from helpers import sample, table

import workbench
from workbench.validation.splitters import CrossValidation, ForwardInTime, hold_out, inner_splitter


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("groups", ["none", "one after another", "side by side"])
def test_forward_folds_test_only_on_later_rows_and_other_groups(groups, seed):
    random = np.random.default_rng(seed)
    times = random.integers(60, size=150).astype(float)
    members = {
        "none": None,
        "one after another": (times + random.integers(4, size=150)) // 3,
        "side by side": np.arange(150) % 9,
    }
    data = replace(sample("iris"), times=times, groups=None if groups == "none" else members[groups].astype(np.int32))
    folds = ForwardInTime(folds=5).splits(data)
    tested = np.concatenate([fold.test for fold in folds])
    assert len(folds) >= 4
    assert len(set(tested)) == len(tested)
    for fold in [*folds, *ForwardInTime(percent=66).splits(data), hold_out(data, 3, seed)]:
        train, test = fold.of(data)
        assert train.times.max() < test.times.min()
        assert groups == "none" or not set(train.groups) & set(test.groups)


def test_an_inner_search_goes_forward_unless_time_stands_still():
    data = sample("iris")
    assert inner_splitter(replace(data, times=np.arange(150.0)), 5, 1) == ForwardInTime(folds=5)
    assert inner_splitter(replace(data, times=np.zeros(150)), 5, 1) == CrossValidation(folds=5)


def test_time_as_an_option():
    data = table(t=[*range(109, 0, -1), None], x=np.sin(np.arange(110)), y=["a", "b"] * 55)
    result = workbench.classify(data, "zeror", time="t", repeats=3)
    assert [fold.trained for fold in result.evaluation.folds] == [10, 20, 30, 40, 50, 59, 69, 79, 89, 99]
    assert [each.name for each in result.model.attributes] == ["x"]
    assert "no-time" in [each.code for each in result.warnings]
    with pytest.raises(workbench.DataError, match="none can be tested"):
        workbench.classify(table(t=[1] * 4, x=[1, 2, 3, 5], y=list("abab")), time="t")
    with pytest.raises(workbench.DataError, match="read as text"):
        workbench.classify(table(t=list("pqrs"), x=[1, 2, 3, 5], y=list("abab")), time="t")


def test_leaving_one_out_gives_zeror_the_area_of_chance_and_no_deviation():
    fair, wekas = (workbench.classify("sample:labor", "zeror", folds=57, as_weka=each) for each in (False, True))
    assert (fair.evaluation.auc, wekas.evaluation.auc) == (pytest.approx(0.5), 0)
    assert fair.evaluation.accuracy == wekas.evaluation.accuracy
    assert np.isnan(workbench.compare("sample:labor", "zeror", folds=57, repeats=1).results[0].std)


def test_leaving_one_subject_out_is_as_fair():
    who = np.repeat(np.arange(10), 8)
    data = table(who=who, x=np.sin(np.arange(80)), y=["ab"[each % 2] for each in who])
    assert workbench.classify(data, "zeror", group="who").evaluation.auc == pytest.approx(0.5)
