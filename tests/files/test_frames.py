import datetime
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workbench
from workbench import Dataset


def test_dates_durations_and_bytes(columns):
    zoned = datetime.datetime(2020, 1, 1, 10, tzinfo=datetime.timezone(datetime.timedelta(hours=2)))
    frame = pd.DataFrame(
        {
            "day": [datetime.date(9999, 12, 31), None],
            "time": pd.Series([zoned, datetime.datetime(2020, 1, 1, 10)], dtype=object),
            "month": pd.PeriodIndex(["2020-02", None], freq="M"),
            "wait": pd.to_timedelta(["90s", None]),
            "word": [b"caf\xc3\xa9", b"?"],
        }
    )
    assert columns(Dataset.from_frame(frame)) == {
        "day": ["9999-12-31T00:00:00", None],
        "time": ["2020-01-01T08:00:00", "2020-01-01T10:00:00"],
        "month": ["2020-02-01T00:00:00", None],
        "wait": [90, None],
        "word": ["café", None],
    }


def test_a_missing_string_stays_missing(read):
    frame = read("@relation r\n@attribute a string\n@data\nx\n?\n").to_frame()
    assert frame["a"].isna().tolist() == [False, True]


def test_a_number_names_the_column_of_that_name():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 5)))
    assert [workbench.inspect(frame, target=each).problem.target for each in (0, 4)] == [0, 4]


def test_numbers_that_spell_dates():
    frame = pd.DataFrame({"day": [20200101, 20201231] * 5, "y": ["old", "new"] * 5})
    assert workbench.inspect(frame, types={"day": "date:yyyyMMdd"}, head=1).head == [["2020-01-01T00:00:00", "old"]]
    model = workbench.classify(frame, "knn", folds=2, keep_ids=True, types={"day": "date:yyyyMMdd"}).model
    assert model.predict(pd.DataFrame({"day": [20201230]})).predicted == ["new"]


@pytest.mark.parametrize("classes", [[3, 7], [False, True], pd.Categorical([3, 7]), ["3", "7"]])
def test_a_class_is_predicted_in_its_own_type(classes):
    frame = pd.DataFrame({"x": [0.5, 9.5], "y": classes})
    workbench.classify(pd.concat([frame] * 5), "knn", folds=2, keep_ids=True).model.save("m.wb")
    assert repr(workbench.predict("m.wb", frame).predicted) == repr(frame["y"].tolist())


def test_weights_follow_their_rows():
    data = workbench.read("sample:iris")
    frame = replace(data, weights=data.values[0]).to_frame().sort_values("petalwidth").reset_index(drop=True)
    frame.to_csv("t.csv", index=False)
    for table in (frame, frame[frame.columns[::-1]], "t.csv"):
        found = workbench.inspect(table).problem.data
        assert sorted(found.names) == sorted(data.names)
        assert found.weights.tolist() == frame["sepallength"].tolist()
    with pytest.raises(workbench.DataError, match="Keep one such column"):
        workbench.inspect(frame.merge(frame, on="class"))


def test_weights_in_attrs_are_refused():
    frame = pd.DataFrame({"x": [1, 2]})
    frame.attrs["weights"] = {0: 1, 1: 2}
    with pytest.raises(workbench.DataError, match="Move them to a column"):
        Dataset.from_frame(frame)
