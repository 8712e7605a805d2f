"""The class, identifiers, second files, and what cannot be written."""

from pathlib import Path

import numpy as np
import pytest
from helpers import table

import workbench

TRAIN = "size,code,kind\n" + "".join(f"{row % 7}.5,{'01' if row % 2 else 'x2'},{row % 2}\n" for row in range(20))


def messages(result, code):
    return [notice.message for notice in result.warnings if notice.code == code]


@pytest.mark.parametrize(
    ("values", "types", "labels"),
    [
        ([1, 0, 1.0], {}, ("0", "1")),
        (range(20), {}, tuple(map(str, range(20)))),
        (range(21), {}, ()),
        ([0, 0.5], {}, ()),
        ([1, 0], {"y": "numeric"}, ()),
    ],
)
def test_a_class_of_few_whole_numbers_is_nominal(values, types, labels, saved):
    found = workbench.inspect(saved("x,y\n" + "".join(f"0.5,{y}\n" for y in values)), types=types)
    assert found.problem.examples.target.labels == labels
    assert len(messages(found, "nominal-class")) == bool(labels)


def test_a_declared_numeric_class_stays_numeric():
    assert workbench.inspect(table(x=[1, 2], y=[0, 1])).balance == []


def test_rows_without_a_class_are_left_out_and_counted(saved):
    result = workbench.classify(saved(TRAIN + "1,01,\n2,01,?\n"), "zeror")
    assert len(result.evaluation.rows) == 20
    assert "2 rows" in messages(result, "unlabelled")[0]


DRAW = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("name", "values", "is_identifier"),
    [
        ("n", range(1, 41), True),
        ("n", range(140, 100, -1), True),
        ("n", DRAW.permutation(40), True),
        ("customer_id", DRAW.choice(10**6, 40, replace=False), True),
        ("name", [f"p{row}" for row in range(40)], True),
        ("income", DRAW.choice(10**6, 40, replace=False), False),
        ("income", np.sort(DRAW.choice(10**6, 40, replace=False)), False),
        ("mass", np.arange(40) + 0.5, False),
        ("shop_id", np.arange(40) % 5, False),
        ("town", [f"t{row % 20}" for row in range(40)], False),
    ],
)
def test_identifiers(name, values, is_identifier):
    data = table(**{name: list(values)}, x=np.sin(np.arange(40) ** 2), y=["a"] * 20 + ["b"] * 20)
    assert (workbench.inspect(data).columns[0].left_out is not None) == is_identifier
    assert workbench.inspect(data, keep_ids=True).columns[0].left_out is None
    assert workbench.inspect(data, ignore=["x"]).columns[0].left_out is None


def test_a_row_counter_does_not_flatter_the_score():
    frame = workbench.read("sample:iris").to_frame()
    result = workbench.classify(frame.reset_index(names="Id"), "j48")
    assert "Id" not in [each.name for each in result.model.attributes]
    assert "'Id' (a row counter)" in messages(result, "identifier")[0]


@pytest.mark.parametrize("y", [["a", "b"] * 10, [32.0, 33.8] * 10])
def test_a_copy_of_the_class_is_left_out_unless_it_is_alone(y):
    data = table(copy=[0, 1] * 10, other=[0, 0, 1, 1] * 5, y=y)
    assert workbench.inspect(data).problem.left_out == {0: "the class under another name"}
    assert workbench.inspect(data, ignore="other").problem.left_out == {1: "--ignore"}


def test_a_second_file_is_matched_by_name_and_label(saved):
    # Alone, its codes would be numbers and its labels would come in the other order.
    second = saved("kind;spare;code;size\n1.0;a;01;1,5\n1;b;01;2,5\n", "test.csv")
    result = workbench.classify(saved(TRAIN), "j48", keep="code", test=second)
    assert len(result.evaluation.rows) == 2
    assert result.model.predict(second).predicted == [1, 1]


def test_an_unseen_label_is_missing_and_named_once(saved):
    model = workbench.classify(saved(TRAIN), "j48", keep="code").model
    found = model.predict(saved("code,n\nnew,1\nnew,2\n?,3\n", "new.csv"))
    assert (found.outputs == found.outputs[2]).all()
    assert [message.count("'new'") for message in messages(found, "unseen-label")] == [1]


def test_a_second_file_must_have_what_the_model_needs(saved):
    with pytest.raises(workbench.DataError, match=r"lacks 1 column .*'code'.*Did you mean 'Code'"):
        workbench.classify(saved(TRAIN), "j48", keep="code", test=saved("Code,kind\n01,1\n", "test.csv"))
    with pytest.raises(workbench.DataError, match="line 3: 'big' is not a number"):
        workbench.classify(
            saved(TRAIN), "j48", keep="code", test=saved("size,code,kind\n1,01,1\nbig,01,1\n", "test.csv")
        )


def test_a_second_file_takes_the_order_of_day_and_month(saved):
    rows = "".join(f"{day}/0{month}/2023,m{month}\n" for month in (1, 2) for day in range(10, 20))
    model = workbench.classify(saved("day,month\n" + rows), "j48").model
    assert model.predict(saved("day\n01/02/2023\n02/01/2023\n", "new.csv")).predicted == ["m2", "m1"]
    assert model.predict(saved("day\n2023-02-15\n", "new.csv")).predicted == ["m2"]


def test_a_second_file_with_the_same_names_has_a_header(saved):
    model = workbench.classify(saved("2020,y\n" + "1,a\n2,b\n" * 10), "j48", header=True).model
    assert model.predict(saved("2020\n2\n1\n", "new.csv")).predicted == ["b", "a"]


def test_an_id_is_carried_as_typed(saved):
    model = workbench.classify(saved(TRAIN), "j48", keep="code").model
    assert model.predict(saved("key,code\n1.10,01\n007,x2\n", "new.csv"), id="key").ids == ["1.10", "007"]


def test_csv_refuses_weighted_rows():
    with pytest.raises(workbench.DataError, match="weights"):
        workbench.write(table([1, 2], x=[1, 2]), "t.csv")
    assert not Path("t.csv").exists()


@pytest.mark.parametrize(
    ("values", "weights"),
    [([[0, 1], [0, 2]], [1, 1]), ([[0, 1], [0, 1]], [1]), ([[0, 1]], [1, 1]), ([[0, 1], [0, 1]], [1, -1])],
)
def test_a_table_made_by_hand_is_checked(values, weights):
    attributes = (workbench.Attribute("x"), workbench.Attribute("y", "nominal", ("a", "b")))
    with pytest.raises(workbench.DataError, match="must be|needs values"):
        workbench.classify(workbench.Dataset("mine", attributes, values, weights))
