import pytest
from helpers import run

import workbench

HEADER = "@relation r\n@attribute a numeric\n@attribute b {x,y}\n@data\n"


@pytest.mark.parametrize(
    "row", ["1,y", " 1 , y ", "1\ty", "1,y,", ",1,,y", "'1',\"y\"", "1,y% note", "{0 1,1 y}", "{1 y, 0 1e0}", "1,y,{1}"]
)
def test_spellings_of_one_row(row, read, columns):
    assert columns(read(f"{HEADER}{row}\n")) == {"a": [1], "b": ["y"]}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,", "1 value, but the header declares 2"),
        ("1,5,x", "3 values, but the header declares 2"),
        ("N/A,x", "'N/A' is not a number, but 'a' is numeric"),
        ("1,X", "'X' is not a value of 'b'. Did you mean 'x'"),
        ("1,'?'", r"'\?' is not a value of 'b'"),
        ("1,x,{-1}", "the weight '-1'"),
        ("{0 1,0 2}", "index twice"),
        ("{2 1}", "index 2 is not from 0 to 1"),
        ("{0 1", "brace"),
        ("1,'x", "quote"),
    ],
)
def test_a_bad_row_is_refused_at_its_line(row, message, read):
    with pytest.raises(workbench.DataError, match=f"table.csv, line 8: .*{message}"):
        read(f"{HEADER}1,x\r\n\r\n% note\r\n{row}\r\n1,x\r\n")


def test_a_fault_in_a_later_block_has_its_physical_line(read):
    with pytest.raises(workbench.DataError, match="line 150006: 'z'"):
        read(HEADER + "1,x\n" * 150_000 + "{0 2}\n1,z\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@attribute bag relational\n@attribute a numeric\n@end bag\n@data\n", "line 2: 'bag' is relational"),
        ("@attribute a {x,x}\n@data\n", "line 2: 'a' lists the value 'x' twice"),
        ("@attribute a {x,\ny}\n@data\n", "line 2: the values of 'a' must stand on one line"),
        ("@attribute a numerc\n@data\n", "line 2: .*Did you mean 'numeric'"),
        ("@attribute a numeric\n", "without @data"),
    ],
)
def test_a_bad_header_is_refused(text, message, read):
    with pytest.raises(workbench.DataError, match=message):
        read("@relation r\n" + text)


@pytest.mark.parametrize(
    ("pattern", "text", "time"),
    [
        ("HH:mm", "10:30", "1970-01-01T10:30:00"),
        ("yyMMdd", "600102", "1960-01-02T00:00:00"),
        ("dd MMM yyyy", "05 January 2020", "2020-01-05T00:00:00"),
        ("MMMM yyyy", "Feb 2020", "2020-02-01T00:00:00"),
        ("yyyy-MM-dd", "2020-01-01 10:00", "2020-01-01T10:00:00"),
        ("yyyy-MM-dd hh:mm", "2020-01-01 15:00", "2020-01-01T15:00:00"),
        ("yyyy-MM-dd'T'HH:mm:ss'Z'", "2020-01-01T10:00:00Z", "2020-01-01T10:00:00"),
        ("EEE MMM dd HH:mm:ss zzz yyyy", "Mon Jan 06 10:00:00 PST 2020", "2020-01-06T18:00:00"),
    ],
)
def test_date_patterns(pattern, text, time, read, columns):
    assert columns(read(f'@relation r\n@attribute a date "{pattern}"\n@data\n"{text}"\n?\n')) == {"a": [time, None]}


def test_a_sparse_row_leaves_out_zeros(read, columns):
    data = read(HEADER.replace("@data", "@attribute c date\n@attribute d string\n@data") + "{}\n")
    assert columns(data) == {"a": [0], "b": ["x"], "c": ["1970-01-01T00:00:00"], "d": [""]}


def test_an_open_quote_in_the_title_is_harmless(read):
    assert read("@relation 'my data\n@attribute a real\n@data\n1\n").name == "my data"


def test_types_can_be_overridden(read, columns):
    data = read(
        "@relation r\n@attribute a real\n@attribute b {1,2}\n@data\n1.50,2\n", types={"a": "nominal", "b": "numeric"}
    )
    assert columns(data) == {"a": ["1.50"], "b": [2]}


def test_standard_input():
    assert run("inspect", "-", "--head", 1, "--format", "json", input=HEADER + "1,y\n").json["head"] == [[1, "y"]]
