"""forest and boruta."""

import numpy as np
import pytest
from helpers import examples, planted, table, wb

import workbench
from workbench.evaluators.base import Evaluator


def test_shuffling_the_one_attribute_that_decides_costs_what_guessing_does():
    x, noise = np.random.default_rng(1).normal(size=(2, 600))
    forest = Evaluator.parse("forest:size=50")
    assert forest.scores(examples(noise=noise, x=x, y=["ab"[int(each > 0)] for each in x])) == pytest.approx(
        [0, 0.5], abs=0.02
    )
    # The difference of two independent draws has twice the variance.
    assert forest.scores(examples(noise=noise, x=x, y=x * 1e200)) == pytest.approx([0, 2], abs=0.06)


def test_many_labels_earn_nothing():
    random = np.random.default_rng(2)
    x = random.normal(size=400)
    labels = [f"v{each}" for each in random.integers(100, size=400)]
    data = examples(labels=labels, x=x, y=["ab"[int(each > 0)] for each in x + random.normal(size=400)])
    of_labels, of_x = Evaluator.parse("forest:size=100").scores(data)
    assert of_labels < 0.01 < of_x


@pytest.mark.parametrize("numeric_class", [False, True])
def test_boruta_confirms_what_was_planted(numeric_class):
    result = workbench.select(planted(1, rows=300, width=20, numeric_class=numeric_class), "boruta:size=40")
    assert sorted(each.name for each in result.selected) == ["x0", "x1", "x2"]


def test_boruta_on_noise_confirms_nothing():
    assert not [
        each for seed in range(3) for each in workbench.select(planted(seed, useful=0), "boruta:size=30").selected
    ]


def test_boruta_is_not_fooled_by_what_a_group_shares():
    random = np.random.default_rng(3)
    x = np.repeat(random.normal(size=(30, 24)), 10, axis=1) + random.normal(size=(30, 240)) / 10
    columns = {f"x{j}": column for j, column in enumerate(x)}
    data = table(g=[f"g{row // 10}" for row in range(240)], **columns, y=["ab"[row // 120] for row in range(240)])
    assert len(workbench.select(data, "boruta:size=30", group="g").selected) <= 1
    assert len(workbench.select(data, "boruta:size=30", ignore=["g"], plain_folds=True).selected) > 5


def test_the_report_gives_each_verdict():
    workbench.write(planted(1, rows=300, width=10), "planted.csv")
    report = wb("select", "planted.csv", "-e", "boruta:size=30", "--format", "json").json
    assert [each["verdict"] for each in report["ranking"]] == ["confirmed"] * 3 + ["rejected"] * 7
    assert [report["findings"][each] for each in ("confirmed", "tentative", "rejected")] == [3, 0, 7]
    hurried = wb("select", "planted.csv", "-e", "boruta:size=30,rounds=3").out
    assert "After 3 rounds: 0 confirmed, 10 tentative, 0 rejected." in hurried
    assert hurried.count("tentative") == 11
