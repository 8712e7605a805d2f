"""Subjects and times that no single plain column shows, and sorted files that only seem to have them."""

import numpy as np
import pandas as pd
import pytest

import workbench
from workbench.problem.problem import prepare

ROWS = 600
STEPS = np.arange(ROWS)
TIMES = pd.date_range("2024-05-03 20:00", periods=ROWS, freq="3min")


def visits():
    random = np.random.default_rng(0)
    x = np.repeat(random.normal(size=(60, 3)), 4, axis=0) + random.normal(size=(240, 3)) / 10
    frame = pd.DataFrame(x, columns=list("abc")).assign(y=np.repeat(random.choice(["p", "q"], 60), 4))
    return frame.set_axis(pd.Index(np.repeat([f"P{i:02}" for i in range(60)], 4), name="Patient"))


def sensor(**clock):
    random = np.random.default_rng(0)
    state = np.repeat(random.choice(["ok", "fault"], ROWS // 15), 15)
    return pd.DataFrame(clock | dict(zip("abc", random.normal(size=(3, ROWS)).cumsum(axis=1), strict=True), y=state))


def as_file(frame, name="table.csv"):
    frame.to_csv(name, index=False)
    return name


@pytest.mark.parametrize("name", ["Patient", "Tank"])
@pytest.mark.parametrize("as_numbers", [False, True])
@pytest.mark.parametrize("is_asked", [False, True])
def test_a_subject_named_once_stays_together(name, as_numbers, is_asked):
    frame = visits().reset_index(names=name)
    if as_numbers:
        frame[name] = 100 + np.arange(240) // 4
    frame[name] = frame[name].where(frame.index % 4 == 0)
    frame.loc[8, "y"] = None  # the row that bears the name is not learnt from
    problem = prepare(as_file(frame), group=name if is_asked else None)
    groups = problem.learnable.groups
    assert (np.unique(groups, return_inverse=True)[1] == np.delete(np.arange(240) // 4, 8)).all()
    assert problem.learnable.width == 3


def test_remarks_in_a_sorted_file_name_no_subjects():
    random = np.random.default_rng(0)
    remarks = [f"R{i}" if i == 0 or random.random() < 0.2 else None for i in STEPS]
    frame = pd.DataFrame(
        {"remark": remarks, "x": np.sort(random.normal(size=ROWS)), "y": np.where(STEPS < 300, "p", "q")}
    )
    assert prepare(as_file(frame)).examples.groups is None


def test_the_guards_see_an_index():
    frame = visits()
    for data in (frame, (frame[list("abc")], frame.y)):
        assert prepare(data).folds_follow["group"] == "Patient"
    assert prepare(sensor().set_axis(TIMES)).folds_follow["time"] == "index"
    assert prepare(sensor().set_axis(TIMES.rename("at")), time="at").examples.times is not None
    assert len(prepare(frame.reset_index(drop=True).iloc[::2]).data.attributes) == 4


def test_an_index_is_no_column():
    frame = visits()
    problem = prepare(frame, target="last", ignore=[1], group="Patient", keep_ids=True)
    assert [each.name for each in (*problem.examples.attributes, problem.examples.target)] == ["b", "c", "y"]
    workbench.classify(frame, "nb", id="Patient").model.save("model.wb")
    assert workbench.predict("model.wb", frame.iloc[[0, 4]]).ids == ["P00", "P01"]
    assert len(workbench.predict("model.wb", frame.reset_index(drop=True)).predicted) == 240
    assert workbench.select(frame, "infogain", top=3).reduced().names == ["a", "b", "c", "y"]
    assert prepare(frame.assign(Patient=1.5)[["Patient", "a", "y"]]).data.names == ["Patient", "a", "y"]


CLOCKS = {
    "text": {"at": TIMES.strftime("%Y-%m-%d %H:%M:%S")},
    "split": {"Date": TIMES.strftime("%Y-%m-%d"), "Time": TIMES.strftime("%H:%M:%S")},
    "split, swappable": {"Date": TIMES.strftime("%d/%m/%Y"), "Time": TIMES.strftime("%I:%M %p")},
    "time of day": {"Time": TIMES.strftime("%H:%M")},
    "serial": {"Logged": 45425 + STEPS / 2880},
    "uneven serial": {"Logged": 45425 + np.random.default_rng(0).integers(1, 900, ROWS).cumsum() / 86400},
    "daily serial": {"Logged": 45425 + STEPS},
    "elapsed": {"elapsed_s": STEPS / 2},
    "even steps": {"z": STEPS / 4},
}


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("form", [as_file, lambda frame: frame])
def test_a_clock_is_found(clock, form):
    data = form(sensor(**CLOCKS[clock]))
    problem = prepare(data)
    assert (np.diff(problem.examples.times) > 0).all()
    assert problem.examples.width == 3
    assert (prepare(data, time=problem.folds_follow["time"]).examples.times == problem.examples.times).all()


def test_test_rows_are_placed_by_date_and_time():
    frame = sensor(**CLOCKS["split"])
    early, late = as_file(frame[:400], "early.csv"), as_file(frame[400:], "late.csv")
    assert "earlier than" not in str(workbench.classify(early, "nb", test=late).warnings)
    assert "earlier than" in str(workbench.classify(late, "nb", test=early).warnings)


@pytest.mark.parametrize("name", ["salary", "elapsed_s"])
@pytest.mark.parametrize("classes", [2, 3, 5, 0])
@pytest.mark.parametrize("noise", [0.02, 0.5])
def test_a_file_sorted_by_a_measurement_is_left_alone(name, classes, noise):
    random = np.random.default_rng(1)
    x = np.sort(random.normal(size=ROWS))
    y = x + noise * random.normal(size=ROWS)
    columns = {name: (45_000 + 700 * x).round(2), "related": x + random.normal(size=ROWS) / 5, "number": 10 * STEPS}
    problem = prepare(pd.DataFrame(columns).assign(y=pd.qcut(y, classes, labels=False) if classes else y))
    assert "time-order" not in [each.code for each in problem.notices]


def test_shuffled_swappable_dates_give_no_time():
    days = [f"{day:02}/{month:02}/2024" for day, month in np.random.default_rng(0).integers(1, 13, (ROWS, 2))]
    with pytest.raises(workbench.DataError, match="date:dmy"):
        prepare(sensor(day=days), time="day")
