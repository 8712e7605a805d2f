from dataclasses import replace

import numpy as np
import pytest
from helpers import sample

from workbench.kernels.draws import JavaRandom
from workbench.validation.folds import percentage_split
from workbench.validation.splitters import CrossValidation


def cross_validation(data, count, seed):
    return CrossValidation(folds=count, seed=seed).splits(data)


def test_the_generator_is_javas():
    assert JavaRandom(42).integer() == -1170105035
    assert JavaRandom(42).uniforms(1)[0] == 0.7275636800328681
    random = JavaRandom(42)
    assert [random.integer(10) for _ in range(5)] == [0, 3, 8, 4, 0]


def test_the_folds_are_wekas():
    folds = cross_validation(sample("weather.nominal"), 3, seed=1)
    assert [(fold.test + 1).tolist() for fold in folds] == [[6, 8, 7, 5, 4], [14, 1, 3, 9, 12], [2, 11, 10, 13]]
    assert (folds[0].train + 1).tolist() == [1, 13, 12, 9, 2, 11, 3, 10, 14]


def test_a_split_rounds_half_up():
    assert [len(part) for part in percentage_split(sample("weather.nominal"), 75, seed=1)] == [11, 3]


@pytest.mark.parametrize("seed", range(10))
def test_a_group_is_never_on_both_sides(seed):
    groups = np.random.default_rng(seed).integers(12, size=150).astype(np.int32)
    data = replace(sample("iris"), groups=groups)
    folds = cross_validation(data, 5, seed)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(150))
    for fold in [*folds, percentage_split(data, 66, seed)]:
        assert len(fold.train) + len(fold.test) == 150
        assert not set(groups[fold.train]) & set(groups[fold.test])


def test_grouped_folds_stay_stratified():
    data = replace(sample("iris"), groups=np.arange(150, dtype=np.int32) // 5)
    assert all(np.bincount(data.classes[fold.test]).tolist() == [5, 5, 5] for fold in cross_validation(data, 10, 1))
