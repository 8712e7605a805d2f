"""Numbers stay numbers, rows that are not data go, and a second file is read as the first was."""

import csv
import math
import random
import subprocess
import sys

import pytest
from helpers import ROOT, run

import workbench
from workbench.data.dataset import find_columns

NUMBERS = [round(1.5 + 7.3 * row, 1) for row in range(60)]


def table(*cells, numbers=NUMBERS):
    """A column of these cells and then plain numbers, beside a class."""
    return "x;y\n" + "".join(f"{cell};{'ab'[row % 2]}\n" for row, cell in enumerate([*cells, *numbers]))


def codes(data):
    return [notice.code for notice in data.notices]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["11%", "4.7 %", "0", "-2%"], [0.11, 0.047, 0, -0.02]),
        (["$67,349.50", "($3)", "-$4", "$-5", "$ (6)", "$ -", "7"], [67349.5, -3, -4, -5, -6, 0, 7]),
        (["1.163,03 €", "-0,5 €"], [1163.03, -0.5]),
        (["CHF 1'200.50", "CHF 3"], [1200.5, 3]),
        (["₹1,23,456.5", "₹9"], [123456.5, 9]),
        (["(1.5)", "2.5-", "3"], [-1.5, -2.5, 3]),
        (["1 month", "36 months"], [1, 36]),
        (["21.5°C", "-3°C"], [21.5, -3]),
        (["22.1 kg/m2", "30 kg/m2"], [22.1, 30]),
        (["１２．５", "－３"], [12.5, -3]),
    ],
)
def test_numbers_with_signs_and_units(cells, values, read, columns):
    assert columns(read(table(*cells, numbers=[])))["x"] == values


@pytest.mark.parametrize(
    "cells",
    [["R12", "R13"], ["5 kg", "3 lb"], ["$5", "€3"], ["5%", "7"], ["1", "2", "3+"], ["01A", "02A"], ["1-5", "6-9"]],
)
def test_what_is_not_a_number_stays_as_typed(cells, read, columns):
    assert columns(read(table(*cells, numbers=[])))["x"] == cells


@pytest.mark.parametrize("stray", ["#DIV/0!", "-", ".", "None", "n.d.", "12.5.", "inf", "-Infinity", "\\N"])
def test_a_stray_cell_is_missing_and_named(stray, read, columns):
    data = read(table(1, stray))
    assert columns(data)["x"] == [1, None, *NUMBERS]
    assert codes(data) == ["stray-cells"]
    assert f"line 3: took 1 stray cell of 'x' as missing: {stray!r}" in data.notices[0].message
    assert columns(read(table(1, stray), types={"x": "nominal"}))["x"][1] == stray


@pytest.mark.parametrize("cells", [["<0.01"], ["300+"], ["refused"], ["-"] * 20])
def test_a_column_that_could_be_either_stops_learning(cells, saved):
    path = saved(table(*cells))
    with pytest.raises(workbench.DataError, match=r"line 2: 'x' has numbers, but also .*missing="):
        workbench.classify(path, "zeror")
    assert workbench.inspect(path).columns[0].attribute.kind == "nominal"
    assert workbench.inspect(path, missing=cells[:1]).columns[0].missing == len(cells)
    assert workbench.classify(path, "zeror", ignore=["x"]).model.attributes == ()


def test_bounds_count_as_their_numbers_only_on_request(read, columns):
    assert columns(read(table("<0.01", "300+"), types={"x": "numeric"}))["x"][:2] == [0.01, 300]


def test_chromosomes_are_labels(read):
    data = read(table(numbers=[*range(1, 23)] * 4 + ["X"]))
    assert (len(data.attributes[0].labels), codes(data)) == (23, [])


@pytest.mark.parametrize("header", ["x,y\n", "@relation r\n@attribute x real\n@attribute y {a,-999}\n@data\n"])
def test_the_users_missing_values(header, read, columns):
    data = read(header + "1,a\n-999.0,-999\n", missing=["-999"])
    assert columns(data) == {"x": [1, None], "y": ["a", None]}
    assert data.attributes[1].labels == ("a",)


def test_no_repair_reads_cells_and_rows_as_typed(read, columns):
    text = "x,y\nkg,kind\n$1,yes\n$2,Yes\n$3,yes\nTotal,6\n"
    assert columns(read(text, repair=False, header=True))["x"] == ["kg", "$1", "$2", "$3", "Total"]
    assert columns(read(text)) == {"x": [1, 2, 3], "y": ["yes"] * 3}


@pytest.mark.parametrize(
    ("counts", "labels"),
    [
        ({"male": 20, "Male": 19, "MALE": 1}, ["male"]),
        ({"caf\xe9": 2, "cafe\u0301": 1}, ["caf\xe9"]),
        ({"AA": 90, "Aa": 30, "aa": 1}, ["AA", "Aa", "aa"]),
        ({"AaBb": 90, "aabb": 1}, ["AaBb", "aabb"]),
        ({"a": 10, "A": 10}, ["a", "A"]),
        ({"M": 30, "F": 30, "m": 1}, ["M", "F"]),
    ],
)
def test_labels_in_several_spellings(counts, labels, read):
    cells = [label for label, count in counts.items() for _ in range(count)]
    assert list(read(table(*cells, numbers=[]), header=True).attributes[0].labels) == labels


def test_declared_labels_are_never_merged(read):
    assert read("@relation r\n@attribute a {yes,Yes}\n@data\nyes\nyes\nYes\n").attributes[0].labels == ("yes", "Yes")


ROWS = "".join(f"{'pq'[row % 2]},{row + 1}.5,{row * row + 3},{'uv'[row % 2]}\n" for row in range(8))
HEADER = "a,b,c,d\n"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS[:20] + "\ufeff" + HEADER + ROWS[20:],
        HEADER + ",kg,1/s,\n" + ROWS,
        HEADER + "-,-,-,-\n" + ROWS,
        HEADER + 'Who?,"How much, in all?",When?,Why?\n{1},{2},{3},{4}\n' + ROWS,
        HEADER + ROWS[:20] + "# second batch, in May\n" + ROWS[20:],
        HEADER + ROWS + "Total,40,164,\nMean,5,20.5,\nSD,2,3,\n",
        HEADER + ROWS + "Total,40 kg,,\n",
        HEADER + ROWS + ",Provisional,,\n",
        "Who,,What,\n" + HEADER + ROWS,
        '"a","b","c","d"\n' + ROWS[:20] + HEADER + ROWS[20:],
        HEADER + ROWS + ",40,164,\n",
        HEADER + ROWS + "\nSource: the lab, 2023\n* estimated\n",
        HEADER + ROWS + ",,,\nExported by:,Ada,,\n",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_rows_that_are_not_data(text, end, read, columns):
    data = read(text.replace("\n", end))
    assert columns(data) == columns(read(HEADER + ROWS))
    assert codes(data) in (["not-data"], ["extra-header"], ["title-rows"])


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "p,-,n.d.,u\n" + ROWS,
        HEADER + "p,lost,lost,u\n" + ROWS,
        HEADER + "#ff0000,1,2,u\n" + ROWS,
        HEADER + "Total,1,2,u\n" + ROWS[:-11] + "Total,3,4,\n",
        HEADER + ROWS + "p,,,\n",
        HEADER + ROWS + "SD,1,2,\n",
        HEADER + ROWS + "Total Recall,1,2,\n",
    ],
)
def test_rows_that_are_data(text, read):
    assert len(read(text)) == text.count("\n") - 1


def test_an_error_below_a_skipped_line_has_its_own_line(read):
    with pytest.raises(workbench.DataError, match="line 12: the row has 2 cells"):
        read(HEADER + ROWS + HEADER + "# note\np,1\n" + ROWS)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("a,b,b,b_2", ["a", "b", "b_3", "b_2"]),
        ("b,c,d", ["att1", "b", "c", "d"]),
        ("id,400,402,class", ["id", "400", "402", "class"]),
        ("id,0,1,target", ["id", "0", "1", "target"]),
        ("country,2019,2020,region", ["country", "2019", "2020", "region"]),
    ],
)
def test_headers(header, names, read):
    assert read(f"{header}\n{ROWS}").names == names


def test_a_row_that_was_commented_out(read, columns):
    assert columns(read(table(1, 2, numbers=[*NUMBERS, "#3.5", "#N/A"])))["x"] == [1, 2, *NUMBERS, None]


def test_skip_settles_the_header(read):
    assert read('w,x,"y\n1,2,3,z\n' + HEADER + ROWS, skip=2).names == list("abcd")


def test_two_digit_years_lie_close_together(read, columns):
    days = columns(read(table("16MAR39", "01JAN62", "01JAN85", "02FEB04", numbers=[])))["x"]
    assert [day[:10] for day in days] == ["1939-03-16", "1962-01-01", "1985-01-01", "2004-02-02"]


def test_warnings_are_capped_and_short(read):
    rows = [",".join(f"c{column}" for column in range(13)), *[",".join([f"{row}.5"] * 13) for row in range(40)]]
    notices = read("\n".join([*rows[:9], ",".join(["x" * 20_000] * 13), *rows[9:]])).notices
    assert len(notices) == 10
    assert "3 more columns" in notices[-1].message
    assert max(len(notice.message) for notice in notices) < 400


def test_tick_boxes_are_no_decimal_commas(read, columns):
    rows = ['"2,3","8,364",0.5', '1,"1,200",1.5'] * 6
    found = columns(read("\n".join(["picks,income,rate", *rows])))
    assert (found["picks"][0], found["income"][0]) == ("2,3", 8364)
    with pytest.raises(workbench.DataError, match="'8,364' could be decimal"):
        read('a,b\n"2,5","8,364"\n')


def fitted(saved, text, **options):
    """A one-nearest-neighbour model, after a trip through its file."""
    workbench.classify(saved(text, "train.csv"), "knn", folds=2, keep_ids=True, **options).model.save("m.wb")
    return workbench.load("m.wb")


@pytest.mark.parametrize(
    ("low", "high", "new", "options"),
    [
        ("3,5", "3.500,5", "3.500", {}),
        ("$3", "$900", "$850", {}),
        ("1%", "90%", "85%", {}),
        ("01JAN99", "01JAN40", "01JAN35", {}),
        ("False", "True", "TRUE", {}),
        ("<=50K", ">50K", ">50K.", {}),
        ("5", "-900", "-899", {"missing": ["-999"]}),
    ],
)
def test_a_saved_model_reads_as_its_training_file_was_read(low, high, new, options, saved):
    model = fitted(saved, "x;y\n" + f"{low};low\n" * 6 + f"{high};high\n" * 4, **options)
    assert model.predict(saved(f"x\n{new}\n")).predicted == ["high"]


def test_a_saved_model_knows_the_missing_values_and_the_unit(saved):
    model = fitted(saved, "x;y\n" + "5 kg;low\n" * 6 + "90 kg;high\n" * 4, missing=["99"])
    assert model.predict(saved("x\n99\n#REF!\n")).outputs.tolist() == model.predict(saved("x\n?\n?\n")).outputs.tolist()
    with pytest.raises(workbench.DataError, match="'x' is in lb, but in training it was in kg"):
        model.predict(saved("x\n80 lb\n"))


def test_a_model_of_format_1_repairs_nothing(saved):
    model = workbench.load(next((ROOT / "tests" / "models" / "format-1").glob("*.wb")))
    assert not any(each.spelling.repair for each in (*model.attributes, model.target))


def test_classes_that_do_not_match_are_both_shown(saved):
    with pytest.raises(workbench.DataError, match="It has 'p'; training has 'a', 'b'"):
        workbench.classify(saved(table()), "nb", test=saved("x;y\n1.5;p\n", "test.csv"))


def test_a_class_with_a_unit_keeps_its_values_as_typed(saved):
    text = "x,term\n" + "1.5,36 months\n2.5,60 months\n" * 6
    assert workbench.classify(saved(text), "nb", folds=2).model.target.labels == ("36 months", "60 months")


@pytest.mark.parametrize("last", [lambda row: f"name {row}", lambda row: "same", lambda row: "" if row else "note"])
def test_a_last_column_that_cannot_be_the_class(last, saved):
    path = saved("x,kind,z\n" + "".join(f"{row}.5,{'ab'[row % 2]},{last(row)}\n" for row in range(30)))
    with pytest.raises(workbench.DataError, match="cannot be the class.*likely ones are 'kind'"):
        workbench.classify(path, "nb")
    assert "no-class" in [each.code for each in workbench.inspect(path).warnings]


def test_many_codes_run_as_regression_are_noted(saved):
    path = saved("x,code\n" + "".join(f"{row}.5,{row * 7 % 25}\n" for row in range(100)))
    assert "numeric-class" in [each.code for each in workbench.inspect(path).warnings]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [("2-4", [1, 2, 3]), ("q2-last", [2, 3, 4]), ("q?,1", [1, 2, 0]), ("a-b", [3]), ("*[kg]", [4]), ("q2-a-b", [2, 3])],
)
def test_ranges_and_patterns_of_columns(reference, expected):
    assert find_columns(["id", "q1", "q2", "a-b", "mass [kg]"], reference) == expected


@pytest.mark.parametrize("cell", ["#DIV/0!", "9007199254740993", "12345678901234567890123"])
def test_no_written_file_loses_a_cell(cell, saved):
    path = saved(table(numbers=[*range(100, 160), cell]))
    assert run("convert", path, "out.csv").status == 0
    assert workbench.read("out.csv", types={"x": "string"}).attributes[0].labels[-1] == cell
    with pytest.raises(workbench.DataError, match="would lose cells of 'x'"):
        workbench.write(workbench.read(path), "other.csv")


def test_convert_says_when_the_mark_of_selection_is_lost():
    assert run("select", "sample:iris", "--write", "few.arff").status == 0
    assert "changed with the class in view, which few.csv cannot record" in run("convert", "few.arff", "few.csv").err


@pytest.mark.parametrize("word", ["£", "price (£)", "°C", "Zoë", "café", "Größe"])
def test_a_small_windows_file(word, read):
    assert read(f"a,{word}\n1,2\n3,4\n".encode("windows-1252")).names == ["a", word]


@pytest.mark.parametrize("word", ["voilà", "你", "Å"])
def test_blanks_part_cells_but_no_letter(word, read, columns):
    assert columns(read(f"a b c\n1 2 {word}\n3 4 {word}\n"))["c"] == [word, word]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_a_closed_standard_input():
    done = subprocess.run(
        ["sh", "-c", '"$0" -c "from workbench.cli import run; run()" inspect - <&-', sys.executable],
        capture_output=True,
    )
    assert (done.returncode, b"standard input" in done.stderr) == (3, True)


def test_the_csv_modules_limit_is_left_alone(read):
    before = csv.field_size_limit()
    read(f'a,b\n"{"x" * 200_000}",1\n')
    assert csv.field_size_limit() == before


@pytest.mark.parametrize("seed", range(20))
def test_any_spelling_of_a_column_reads_back(seed, read, columns):
    draw = random.Random(seed)
    values = [round(draw.gauss(0, 10 ** draw.randint(0, 7)), 2) for _ in range(40)]
    form, negative = draw.choice(["${}", "{} €", "{}kg", "{}"]), draw.choice(["-{}", "({})"])
    signs = str.maketrans(",.", draw.choice([",.", ".,", " ,", "'."]))
    cells = [form.format(f"{abs(value):,.2f}".translate(signs)) for value in values]
    cells = [
        negative.format(cell) if math.copysign(1, value) < 0 else cell
        for cell, value in zip(cells, values, strict=True)
    ]
    assert columns(read(table(*cells, numbers=[])))["x"] == values


@pytest.mark.parametrize("seed", range(60))
def test_reading_by_shape_equals_reading_by_text(seed, read, columns):
    draw = random.Random(seed)
    form = draw.choice(["${:,.2f}", "{:.1f}%", "{:.3f} kg", "{:,.1f} m2", "({:.2f} €)"])
    cells = [form.format(draw.random() * 10 ** draw.randint(0, 6)) for _ in range(70)]
    odd = [
        "",
        "-",
        "0",
        "0.5",
        "#N/A",
        "inf",
        "lost",
        "<5",
        "1.2.",
        "3 lb",
        "1e3%",
        form.format(1e15 / 7),
        form.format(0),
    ]
    text = table(*cells, *draw.sample(odd, 2), numbers=[])
    by_shape, by_text = read(text), read(text, missing=["unused"])  # the user's missing values need every text
    assert (columns(by_shape), by_shape.notices) == (columns(by_text), by_text.notices)
