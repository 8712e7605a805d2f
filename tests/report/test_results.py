import io
import json

import pandas as pd
import pytest
from helpers import wb

import workbench

CALLS = {
    "select sample:iris -e infogain -c nb": lambda: workbench.select("sample:iris", "infogain", classifier="nb"),
    "classify sample:iris -c nb": lambda: workbench.classify("sample:iris", "nb"),
    "predict model sample:iris": lambda: workbench.predict("model", "sample:iris"),
    "compare sample:iris -c nb -c j48 --repeats 1": lambda: workbench.compare("sample:iris", ["nb", "j48"], repeats=1),
    "forest sample:iris --size 5": lambda: workbench.forest("sample:iris", size=5),
    "outliers sample:iris": lambda: workbench.outliers("sample:iris"),
    "inspect sample:iris": lambda: workbench.inspect("sample:iris"),
    "inspect model": lambda: workbench.load("model"),
}


@pytest.mark.parametrize("command", CALLS)
def test_a_result_converts_to_what_its_command_reports(command):
    workbench.classify("sample:iris", "j48").model.save("model")
    result = CALLS[command]()
    assert json.loads(result.to_json()) == wb(*command.split(), "--format", "json").json
    written = pd.read_csv(io.StringIO(wb(*command.split(), "--format", "csv").out))
    frame = result.to_frame()
    assert (list(frame.columns), len(frame)) == (list(written.columns), len(written))
    numbers = written.select_dtypes("number").dropna(axis=1, how="all")
    pd.testing.assert_frame_equal(frame[numbers.columns], numbers, check_dtype=False)
    assert "<table>" in result._repr_html_()


def test_a_notebook_gets_short_tables_of_plain_text():
    frame = pd.DataFrame({f"<u>{i}": range(20) for i in range(100)}).assign(y=list("ab") * 10)
    shown = workbench.select(frame, "infogain", keep_ids=True)._repr_html_()
    assert "&lt;u&gt;0" in shown
    assert "75 more rows" in shown
    assert "<u>" not in shown
    assert "<script" not in shown


def test_predicted_classes_keep_their_type():
    frame = pd.DataFrame({"x": [0.5, 1.5, 8.5, 9.5] * 5, "y": [False, False, True, True] * 5})
    assert workbench.classify(frame, "nb").model.predict(frame).to_frame()["predicted"].equals(frame["y"])
