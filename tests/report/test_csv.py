import csv
import io
from pathlib import Path

import pytest
from helpers import wb

from workbench.report.render.csv import text_cell

FORMULAS = ["=1+1", " =A1", "\t=A1", "+A1", "-2+3", "-A1", "@SUM(A1)", "+1-555-0100", "-1+cmd|' /C x'!A0", "=1"]
HARMLESS = ["+", "-", "--", "=", "-1", "-1.5e-3", "-5%", "+4915112345678", "+49 151 1234", "@name", "a=b", "a@b.org"]


@pytest.mark.parametrize(
    ("text", "read"), [*((each, "'" + each) for each in FORMULAS), *((each, each) for each in HARMLESS)]
)
def test_only_what_could_run_is_escaped(text, read):
    assert list(csv.reader([text_cell(text)])) == [[read]]


def test_predictions_and_proximities_follow_the_rule_and_json_is_verbatim(saved):
    names, escaped = ["=1+1", "@name", "+4915", "-A1"], ["'=1+1", "@name", "+4915", "'-A1"]
    data = saved("who,x,y\n" + "".join(f"{name},{i % 2},{'ab'[i % 2]}\n" for i, name in enumerate(names)))

    def first_column(text):
        return [row[0] for row in csv.reader(io.StringIO(text))][1:]

    wb("classify", data, "--id", "who", "--folds", 2, "--save", "m.wb", "--predictions", "held.csv")
    wb("forest", data, "--id", "who", "--size", 3, "--proximity", "near.csv")
    assert first_column(Path("held.csv").read_text()) == escaped
    assert first_column(wb("predict", "m.wb", data, "--id", "who", "--format", "csv").out) == escaped
    assert [
        row["id"] for row in wb("predict", "m.wb", data, "--id", "who", "--format", "json").json["predictions"]
    ] == names
    assert first_column(Path("near.csv").read_text()) == escaped
    assert next(csv.reader(io.StringIO(Path("near.csv").read_text())))[1:] == escaped
