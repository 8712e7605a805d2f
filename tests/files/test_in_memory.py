"""Arrays, pairs, and the frames of other libraries."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import workbench
from workbench.data.sparse import SparseColumns
from workbench.files.in_memory import as_dataset

FRAME = workbench.read("sample:iris").to_frame()
X, LABELS = FRAME.iloc[:, :4].to_numpy(), FRAME["class"].astype(str)
Y = FRAME["class"].cat.codes.to_numpy()
AS_LISTS = {**FRAME.iloc[:, :4].to_dict("list"), "class": LABELS.tolist()}
FORMS = {
    "arrays": (X, Y),
    "lists": (X.tolist(), LABELS.tolist()),
    "a column of text": (X, LABELS.to_numpy(str)[:, None]),
    "one array": np.column_stack([X, Y]),
    "sparse": (sparse.coo_matrix(X), Y),
    "pandas, by position": (FRAME.iloc[:, :4], LABELS.set_axis(LABELS.index[::-1])),
    "two frames": (FRAME.iloc[:, :4], FRAME[["class"]]),
    "polars": pl.DataFrame(AS_LISTS),
    "a polars pair": (pl.DataFrame(X), pl.Series(LABELS.tolist())),
    "arrow": pa.table(AS_LISTS),
    "an arrow pair": (pa.table(AS_LISTS).drop(["class"]), pa.table(AS_LISTS)["class"]),
    "a dict": AS_LISTS,
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_frames_result(form):
    expected = workbench.classify(FRAME, "nb", folds=3).evaluation.predicted
    assert (workbench.classify(FORMS[form], "nb", folds=3).evaluation.predicted == expected).all()


def test_types_and_gaps(columns):
    cells = {"count": [1, None], "kind": [None, "b"], "on": [True, None], "day": [datetime.date(2024, 5, 1), None]}
    for table in (pl.DataFrame(cells), pa.table(cells)):
        data = as_dataset(table)
        assert [each.kind for each in data.attributes] == ["numeric", "nominal", "nominal", "date"]
        assert columns(data) == columns(as_dataset(pd.DataFrame(cells)))
    assert as_dataset(pl.DataFrame({"size": ["s"]}, {"size": pl.Enum(["l", "s"])})).attributes[0].labels == ("l", "s")
    assert columns(as_dataset(np.ma.masked_equal([[1, 9]], 9))) == {"x0": [1], "x1": [None]}


@pytest.mark.parametrize("y", [Y + 10, Y == 1, LABELS.to_numpy()], ids=["numbers", "truth", "text"])
def test_predictions_have_the_type_of_y(y):
    predicted = workbench.classify((X, y), "j48", folds=2).model.predict(X[[0, 60]]).predicted
    assert repr(predicted) == repr(y[[0, 60]].tolist())


def test_a_large_sparse_matrix_is_never_dense():
    x = sparse.eye_array(20_000, 100_000, format="csr")
    data = as_dataset((x, np.arange(20_000) % 2))
    assert isinstance(data.values, SparseColumns)
    assert (data.values.shape, data.target) == ((100_001, 20_000), "y")


def test_compare_tells_a_pair_from_two_tables():
    def count(data):
        return len(workbench.compare(data, ("nb", "zeror"), repeats=1, folds=2).table)

    assert [count((X, Y)), count((FRAME, FRAME)), count([(X, Y), (X, Y)]), count(((X, Y), (X, Y)))] == [1, 2, 2, 2]


def test_y_never_takes_the_name_of_a_column():
    assert as_dataset((pd.DataFrame({"x": [1], "y": [2]}), [3])).names == ["x", "y", "y_"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (((X, Y[1:]),), "X has 150 rows, so y needs as many"),
        ((X, Y), "one pair"),
        ((X, list(Y)), "one pair"),
        ((Y,), r"needs the shape \(rows, columns\)"),
        (([[1, 2], [3]],), r"needs the shape \(rows, columns\)"),
        (((X, X),), "one column in y"),
        ((pl.DataFrame(X).lazy(),), "collect"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(workbench.WorkbenchError, match=message):
        workbench.classify(*arguments)
