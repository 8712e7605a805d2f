import json
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import wb

import workbench


@pytest.mark.parametrize(
    "gate",
    ["--max relative_absolute_error=50", "--min accuracy=70", "--max rmse=40", "--baseline last.json --max-drop 1"],
)
def test_a_bound_that_can_only_be_a_percentage_is_refused(gate):
    wb("classify", "sample:iris", "-o", "last.json")
    done = wb("classify", "sample:iris", *gate.split())
    assert (done.status, "is a fraction" in done.err) == (2, True)


def test_a_bound_with_a_unit_can_be_large():
    assert wb("classify", "sample:cpu", "--max", "rmse=500", "--max", "relative_absolute_error=1.2").status == 0


def test_a_failed_gate_keeps_the_saved_model_and_writes_the_reports():
    wb("classify", "sample:iris", "--save", "model.wb")
    good = Path("model.wb").read_bytes()
    done = wb("classify", "sample:iris", "-c", "zeror", "--min", "accuracy=0.9", "--save", "model.wb", "-o", "out.json")
    assert (done.status, Path("model.wb").read_bytes(), Path("out.json").exists()) == (1, good, True)
    assert "not saved" in done.err


@pytest.mark.parametrize(
    "damage",
    [
        {"data": {"rows": float("inf")}},
        {"evaluation": {"accuracy": float("-inf")}},
        {"setup": 3},
        {"evaluation": {"accuracy": 10**400}},
    ],
)
def test_a_damaged_baseline_is_a_bad_file(damage):
    Path("last.json").write_text(json.dumps(wb("classify", "sample:iris", "--format", "json").json | damage))
    assert wb("classify", "sample:iris", "--baseline", "last.json").status == 3


def test_a_baseline_tells_test_files_apart_by_their_values():
    def status(*options):
        return wb("classify", "sample:iris", "--baseline", "last.json", "--max-drop", 0.5, "--test", *options).status

    data = workbench.read("sample:iris")
    for name, rows in {"odd": slice(1, None, 2), "even": slice(0, None, 2), "turned": slice(None, None, -2)}.items():
        workbench.write(replace(data, values=data.values[:, rows], weights=data.weights[rows]), f"{name}.csv")
    report = wb("classify", "sample:iris", "--test", "odd.csv", "-o", "last.json", "--format", "json").json
    assert [status("even.csv"), status("turned.csv"), status("odd.csv", "--ignore", "1")] == [2, 0, 0]
    del report["setup"]["test_columns"]  # as in a report of 0.1.0
    Path("last.json").write_text(json.dumps(report))
    assert status("odd.csv") == 0
