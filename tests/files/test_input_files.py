"""The files in tests/files, against the readings and refusals in expected.json."""

import json
import re
from datetime import datetime

import pytest
from helpers import ROOT

import workbench

FOLDER = ROOT / "tests" / "files" / "inputs"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_is_read_or_refused_as_expected(name):
    case = CASES[name]
    try:
        found = workbench.inspect(FOLDER / name, head=1000)
    except workbench.DataError as error:
        message = str(error).replace(str(FOLDER / name), "").lower()
        assert "error" in case, message
        assert re.search(rf"line {case['error']['line']}\b", message)
        assert all(word.lower() in message for word in case["error"]["mentions"])
        return
    data = found.problem.data
    for attribute, expected in zip(data.attributes, case["attributes"], strict=True):
        assert (attribute.name, attribute.kind) == (expected["name"], expected["type"])
        assert list(attribute.labels) == expected.get("labels", list(attribute.labels))

    def with_times(row):
        cells = zip(row, data.attributes, strict=True)
        return [datetime.fromisoformat(cell) if cell and each.kind == "date" else cell for cell, each in cells]

    assert list(map(with_times, found.head)) == list(map(with_times, case["rows"]))
    assert data.weights.tolist() == case.get("weights", [1] * len(data))
