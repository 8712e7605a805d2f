from pathlib import Path

import numpy as np
import pytest
from helpers import wb

import workbench

VISITS = "id,sick,age,town\n" + "".join(
    f"00{i},{'' if i == 2 else int(i % 4 == 0)},{'' if i == 3 else 20 + i},{'ab'[i % 2]}\n" for i in range(12)
)


@pytest.mark.parametrize(
    ("step", "is_marked"),
    [("discretise", True), ("smote", True), ("balance", True), ("discretise:bins=3", False), ("standardise", False)],
)
def test_a_file_is_marked_if_a_step_saw_the_class(step, is_marked):
    assert wb("convert", "sample:diabetes", "out.arff", "--step", step).status == 0
    report = wb("classify", "out.arff", "-c", "nb", "--format", "json").json
    assert report["optimistic"] == is_marked
    if is_marked:
        command = workbench.read("out.arff").comments[-1].split()
        assert wb(*command[1:], "--format", "json").json["schemes"]["steps"][0]["name"] == step


def test_the_columns_keep_their_order_and_those_set_aside_their_cells(saved, columns):
    wb("convert", saved(VISITS), "out.arff", "--class", "sick", "--ignore", "id", "--step", "impute")
    found = columns(workbench.read("out.arff"))
    assert list(found) == ["id", "sick", "age", "town"]
    assert (found["id"][1], found["sick"][2]) == ("001", None)
    assert found["age"][3] == pytest.approx((sum(range(20, 32)) - 23) / 11)


def test_a_made_row_carries_its_parents_identifier(saved, columns):
    steps = ["--step", "undersample:ratio=2", "--step", "oversample"]
    done = wb("convert", saved(VISITS), "out.arff", "--class", "sick", "--ignore", "id", *steps)
    assert "Left out 1 row with no class" in done.err
    found = columns(workbench.read("out.arff"))
    assert np.bincount(np.array(found["sick"], int)).tolist() == [6, 6]
    assert [int(name) % 4 == 0 for name in found["id"]] == found["sick"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sample:cpu", "out.csv", "--step", "smote"], "smote cannot take the numeric class"),
        (["sample:iris", "out.csv", "--step", "smote", "--class", "none"], "smote needs a class"),
        (["sample:labor", "out.csv", "--step", "balance"], "Write an .arff"),
        (["sample:iris", "out.csv", "--step", "discretise:columns=petal"], "no column 'petal'"),
    ],
)
def test_what_cannot_be_done_writes_nothing(words, message):
    assert message in wb("convert", *words).err
    assert not Path("out.csv").exists()
