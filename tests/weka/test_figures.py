"""wb against the figures that WEKA printed for the bundled data, to the digits that it prints."""

import json
from pathlib import Path

import pytest

import workbench
from workbench.validation.metrics import Metric

CASES = [json.loads(line) for line in Path(__file__).with_name("figures.jsonl").read_text().splitlines()]


def cases_with(key):
    chosen = [case for case in CASES if key in case]
    names = [" ".join(value for value in case.values() if isinstance(value, str)) for case in chosen]
    return pytest.mark.parametrize("case", chosen, ids=names)


@cases_with("figures")
def test_evaluation(case):
    outcome = workbench.classify(f"sample:{case['data']}", case["classifier"], as_weka=True).evaluation
    # A row that J48 shares among branches has rounding noise in its probabilities, which orders some ties.
    areas = 3e-3 if "J48" in case["classifier"] and case["data"] in ("labor", "soybean") else 5.1e-4
    for name, figure in case["figures"].items():
        if name == "confusion":
            assert outcome.confusion.tolist() == figure
        else:
            assert Metric(name).of(outcome) == pytest.approx(
                figure, abs=areas if name in ("auc", "prc_area") else 5.1e-5
            ), name


@cases_with("scores")
def test_scores(case):
    ranking = workbench.select(f"sample:{case['data']}", case["evaluator"], case["search"], as_weka=True).ranking
    digits = max(len(printed.partition(".")[2]) for printed in case["scores"])
    assert [score for _, score in sorted(ranking)] == pytest.approx(
        [*map(float, case["scores"])], abs=0.51 * 10 ** -max(digits, 3)
    )


@cases_with("selected")
def test_subsets(case):
    result = workbench.select(f"sample:{case['data']}", case["evaluator"], case["search"], as_weka=True)
    assert [each.index for each in result.selected] == case["selected"]


def test_the_experimenter():
    result = workbench.compare(["sample:diabetes", "sample:glass", "sample:vote"], ["j48", "nb"])
    assert [round(100 * each.mean, 2) for each in result.results] == [74.49, 75.75, 67.58, 49.45, 96.57, 90.02]
    assert [row[1].verdict for row in result.table] == ["same", "worse", "worse"]
    assert [(each.wins, each.ties, each.losses) for each in result.standings][1] == (0, 1, 2)
    assert [each.mean_rank for each in result.standings] == pytest.approx([4 / 3, 5 / 3])
