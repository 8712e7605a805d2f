from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, table, wb

import workbench
from workbench.analysis.direction import directions


def texts(positive=None, **columns):
    return [each.text for each in directions(examples(**columns), positive)]


def test_the_words():
    y = ["ill"] * 4 + ["well"] * 8
    one_wild = [9, 8, 7, -1e300, *range(-8, 0)]
    found = texts(0, x=range(12), wild=one_wild, flat=[1] * 12, gaps=[None] * 4 + [1] * 8, y=y)
    assert found == ["lower in ill", "higher in ill", "no clear direction", "if missing, ill: 100% against 33%"]
    assert texts(x=[5, 4, 1, 2, 3, 6], y="aabbcc") == ["lower in b"]
    assert texts(x=[4, 3, 2, 1], u="pqqq", y=[10, 20, 20, 30]) == ["y falls with it", "if p, mean 10 against 20"]


def test_a_class_at_both_ends_has_no_direction():
    x = np.linspace(-1, 1, 200)
    assert texts(0, x=x, y=["edge" if abs(each) > 0.8 else "middle" for each in x]) == ["no clear direction"]


@pytest.mark.parametrize("steps", [[], ["--step", "normalise", "--step", "balance"]])
def test_the_report_speaks_of_the_real_rows_and_the_rarer_class(steps):
    found = wb("select", "sample:credit-g", *steps, "--format", "json").json["directions"]
    assert found[:2] == [
        {"index": 1, "name": "checking_status", "text": "if <0, bad: 49% against 30%", "class": "bad", "sign": 1},
        {"index": 2, "name": "duration", "text": "higher in bad", "class": "bad", "sign": 1},
    ]
    assert "lower in good" in wb("select", "sample:credit-g", *steps, "--positive", "good").out


def effects(data, classifier="logistic", **options):
    (listing,) = workbench.classify(data, classifier, folds=2, **options).model.describe()
    return listing.title, {row[0]: row[1:] for row in listing.rows}


@pytest.mark.parametrize("classifier", ["logistic", "svm"])
def test_effects_come_by_size_for_the_rarer_class_in_any_order_of_the_rows(classifier):
    random = np.random.default_rng(1)
    weak, strong, noise = random.normal(size=(3, 200))
    y = np.where(weak / 1.5 - 2 * strong + noise > 1, "ill", "well")
    for order in (np.argsort(y), np.argsort(y)[::-1]):
        data = table(weak=weak[order] / 1000, strong=strong[order], y=y[order].tolist())
        title, rows = effects(data, classifier)
        assert "ill against well" in title
        assert list(rows) == ["strong", "weak", "(intercept)"]
        assert rows["strong"][0] < 0 < rows["weak"][0]
    assert effects(data, classifier, positive="well")[1]["strong"][0] == pytest.approx(-rows["strong"][0])


def test_odds_ratios_are_per_unit_and_for_a_date_per_year():
    x, year = np.array([0] * 4 + [2] * 5), 365.25 * 86_400_000
    slope, deviation = np.log(12) / 2, x.std(ddof=1)
    expected = pytest.approx([slope * deviation, slope, np.exp(slope), np.exp(slope * deviation)], rel=1e-4)
    options = {"positive": "a", "keep_ids": True, "plain_folds": True}
    assert effects(table(x=x, y="abbb" + "aaaab"), **options)[1]["x"] == expected
    dated = table(x=x * year, y="abbb" + "aaaab")
    dated = replace(dated, attributes=(workbench.Attribute("x", "date"), dated.attributes[1]))
    assert effects(dated, **options)[1]["x (per year)"] == expected
