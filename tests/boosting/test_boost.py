import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, mixed, run

import workbench
from workbench.classifiers.boosting import lightgbm
from workbench.classifiers.boosting.boost import Boost, _Growth
from workbench.data.examples import Examples


def rounds(model):
    return len(model.members[0].roots)


def varied(seed, classes, rows=400):
    """Numbers and labels, 3 and 70 of them, with and without gaps."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, rows))
    few, many = random.integers(3, size=rows), random.integers(70, size=rows)
    a[random.random(rows) < 0.2] = np.nan
    is_gap = random.random(rows) < 0.2
    signal = np.nan_to_num(a, nan=2) + b + few + np.where(is_gap, 2, many % 3)
    y = [f"c{each}" for each in signal.argsort().argsort() * classes // rows] if classes else signal
    names = [None if gap else f"m{each}" for each, gap in zip(many, is_gap, strict=True)]
    return examples(a=a, b=b, few=[f"f{each}" for each in few], many=names, y=y)


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("member", [0, 1])
def test_the_stored_trees_give_the_loss_that_lightgbm_computes(classes, member):
    data = varied(classes, classes)
    train, test = data.take(slice(300)), data.take(slice(300, None))
    growth = _Growth(Boost(), data)
    grown = growth.start(member, train, test)
    grown.booster.grow(30)
    model = growth.model([grown.trees(30)])
    predicted = model.predict(test)
    if classes:
        loss = -np.log(predicted[np.arange(100), test.classes]).mean()
    else:
        loss = np.sqrt(np.mean((predicted[:, 0] - test.y) ** 2)) / model.spread
    assert loss == pytest.approx(grown.booster.loss(), rel=1e-6)
    assert model.uses(4).all()


def test_it_stops_early_on_noise_and_late_on_signal():
    x, coin = np.random.default_rng(1).normal(size=(2, 400))
    assert rounds(Boost().fit(examples(x=x, y=coin))) <= 6
    assert rounds(Boost().fit(examples(x=x, y=np.sin(3 * x)))) > 50


def test_early_stopping_keeps_groups_whole():
    random = np.random.default_rng(1)
    x, y = (np.repeat(each, 4, axis=-1) for each in (random.normal(size=(3, 200)), random.normal(size=200)))
    data = examples(a=x[0], b=x[1], c=x[2], y=y)
    grouped = replace(data, groups=np.arange(800, dtype=np.int32) // 4)
    assert rounds(Boost(size=100).fit(grouped)) < 20 < 90 < rounds(Boost(size=100).fit(data))


def test_in_time_order_it_stops_by_the_future_and_learns_from_the_latest_rows():
    random, times = np.random.default_rng(1), np.arange(600.0)
    drifting = examples(x=times, y=np.repeat(np.resize([1.0, -1.0], 30), 20))
    assert rounds(Boost(size=100).fit(replace(drifting, times=times))) < 20 < 90 < rounds(Boost(size=100).fit(drifting))
    x, is_late = random.normal(size=600), times >= 560
    data = replace(examples(x=x, late=is_late * 1.0, y=x + 5 * is_late), times=times)
    assert np.abs(Boost(size=100).fit(data).predict(data)[is_late, 0] - data.y[is_late]).mean() < 1


def test_weights_count():
    data = examples(np.resize([9, 1], 400), x=np.resize([0, 0, 1, 1], 400), y=list("abba") * 100)
    assert Boost().fit(data).predict(data)[[0, 2], 0] == pytest.approx([0.9, 0.1], abs=0.04)


def test_a_gap_that_training_never_had_goes_with_most_rows():
    x = np.arange(200.0)
    model = Boost(size=60).fit(examples(x=x, y=10.0 * (x > 20)))
    assert model.predict(examples(x=[None, 0], y=[0, 0]))[:, 0] == pytest.approx([10, 0], abs=2)


@pytest.mark.parametrize(("unit", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e12)])
def test_numbers_of_any_size(unit, offset):
    x = np.arange(100.0)
    data = examples(x=x * unit, y=x * unit + offset)
    assert np.abs((Boost(size=100).fit(data).predict(data)[:, 0] - offset) / unit - x).mean() < 2


def test_importances_find_what_matters():
    assert set(np.argsort(Boost().fit(Examples.of(mixed(1, 200))).importances(5))[-2:]) == {0, 1}


def test_a_saved_model_predicts_without_lightgbm(monkeypatch):
    model = workbench.classify("sample:labor", "boost:size=20", folds=2).model
    model.save("model.wb")
    assert run("predict", "model.wb", "sample:labor").status == 0
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    monkeypatch.setattr(lightgbm, "_library", lightgbm._library.__wrapped__)
    assert np.array_equal(*(each.predict("sample:labor").outputs for each in (model, workbench.load("model.wb"))))
    with pytest.raises(workbench.UsageError, match="pip install lightgbm"):
        Boost().fit(Examples.of(mixed(1)))


@pytest.mark.parametrize(
    ("name", "value"), [("children", 0), ("children", -(10**6)), ("roots", 10**6), ("attributes", 4), ("starts", 10**6)]
)
def test_damaged_trees_are_refused(name, value):
    data = varied(1, 2)
    trees = Boost(size=5).fit(data).members[0]
    trees.verify(data.arities, 1)
    getattr(trees, name)[0] = value
    with pytest.raises(workbench.DataError):
        trees.verify(data.arities, 1)


def test_lightgbm_prints_nothing_from_a_thread_that_is_new_to_it(capfd):
    data = examples(x=[0, 1] * 5, y=list("ab") * 5)  # too little for a full tree, which LightGBM warns of
    member = _Growth(Boost(), data).start(1, data, None)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(member.booster.grow, 3).result()
    assert capfd.readouterr().out == ""
