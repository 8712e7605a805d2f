import pytest

import workbench

AB = {"a": [1, 3], "b": [2, 4]}
UNNAMED = {"att1": [1, 3], "att2": [2, 4]}
TITLE, NO_HEADER, INDEX, STRAYS = "title-rows", "no-header", "index-column", "read-as-text"

# The text, its columns, and the codes of the notices.
READINGS = {
    "tabs": ("a\tb\n1\t2\n3\t4\n", AB),
    "bars": ("a|b\n1|2\n3|4", AB),
    "aligned by blanks": ("  a   b\n  1   2\n  3   4\n", AB),
    "padding": ('a , b\n "1" , 2\n3 ,"4" \n', AB),
    "doubled line ends": ("a,b\r\r\n1,2\r\r\n3,4\r\r\n", AB),
    "end-of-file mark": ("a,b\r\n1,2\r\n3,4\r\n\x1a", AB),
    "commas in names": ("net, €;mass, kg\n1,5;2,5\n", {"net, €": [1.5], "mass, kg": [2.5]}),
    "semicolons in cells": ("x;y,1\nz;w,2\n", {"att1": ["x;y", "z;w"], "att2": [1, 2]}, NO_HEADER),
    "one column with blanks": ("full name\nAda Byron\nBo Li\n", {"full name": ["Ada Byron", "Bo Li"]}),
    "one column of times": ("at\n2020-01-01 10:00\n", {"at": ["2020-01-01T10:00:00"]}),
    # Titles
    "title": ("Harvest\na,b\n1,2\n3,4\n", AB, TITLE),
    "title with the separator": ("Harvest, May\n\na,b\n1,2\n3,4\n", AB, TITLE),
    "title wider than the table": ("Harvest, May, 2023\n\na,b\nx,y\nz,w\n", {"a": ["x", "z"], "b": ["y", "w"]}, TITLE),
    "title above one column": ("Harvest\n\na\n1\n3\n", {"a": [1, 3]}, TITLE),
    "title above text": ("Harvest,\na,b\nx,y\nz,w\n", {"a": ["x", "z"], "b": ["y", "w"]}, TITLE),
    "title and decimal commas": ("Bericht, Mai;\n;\na;b\n1,5;2\n3;4\n", {"a": [1.5, 3], "b": [2, 4]}, TITLE),
    "title and no header": ("Harvest\n\n1,2\n3,4\n", UNNAMED, TITLE, NO_HEADER),
    "notes in pairs": ("Source:,Lab\nYear:,2023\n\na,b\n1,2\n3,4\n", AB, TITLE),
    "comments": ("# made by x, y\n# on Monday\na,b\n1,2\n3,4\n", AB, TITLE),
    "gap below the header": ("a,b\n\n1,2\n3,4\n", AB),
    "gap below a narrower header": ("a,b\n\nx,y,\nz,w,\n", {"a": ["x", "z"], "b": ["y", "w"]}),
    "gap before a stray": ("a\n1\n\nlost\n3\n4\n", {"a": ["1", "lost", "3", "4"]}, STRAYS),
    "margins": (",,\n,a,b\n,1,2\n,3,4\n", AB, "empty-columns"),
    # Headers
    "no header": ("1;2\n3;4\n", UNNAMED, NO_HEADER),
    "no header, dates": (
        "2023-01-01,x\n2023-01-02,y\n",
        {"att1": ["2023-01-01T00:00:00", "2023-01-02T00:00:00"], "att2": ["x", "y"]},
        NO_HEADER,
    ),
    "no header, text": ("p,x\nq,x\np,y\n", {"att1": ["p", "q", "p"], "att2": ["x", "x", "y"]}, NO_HEADER),
    "no header, gap first": ("NA,x\n1,y\n2,x\n", {"att1": [None, 1, 2], "att2": ["x", "y", "x"]}, NO_HEADER),
    "no header, stray": ("5\n6\n7kg\n8\n", {"att1": ["5", "6", "7kg", "8"]}, NO_HEADER, STRAYS),
    "name that recurs": ("Ada,Rome\nBo,Rome\n", {"Ada": ["Bo"], "Rome": ["Rome"]}, "doubtful-header"),
    "header repeated": ("a\n1\n2\na\n3\n", {"a": [1, 2, 3]}, "not-data"),
    "years as names": ("id,2019\n7,1.5\n", {"id": [7], "2019": [1.5]}),
    "name with a line break": ('"a\nb",c\n1,2\n', {"a\nb": [1], "c": [2]}),
    # Other programs
    "pandas, numbered columns": (",0,1\n0,1.5,2\n1,3.5,4\n", {"0": [1.5, 3.5], "1": [2, 4]}, INDEX),
    "pandas, filtered index": (",a\n3,x\n7,y\n", {"att1": [3, 7], "a": ["x", "y"]}),
    "write.table": ('"a" "b"\n"1" 1.5 "x, y"\n"2" NA "z, w"\n', {"a": [1.5, None], "b": ["x, y", "z, w"]}, INDEX),
    "write.table, no quotes": ("a b\n1 1.5 x\n2 NA z\n", {"a": [1.5, None], "b": ["x", "z"]}, INDEX),
    "write.table, tabs": ("a\nr1\t1.5\nr2\t2\n", {"att1": ["r1", "r2"], "a": [1.5, 2]}),
    "write.table, escapes": ('"a" "b"\n"1" "a \\"b\\"" 1\n"2" NA 2\n', {"a": ['a "b"', None], "b": [1, 2]}, INDEX),
    "write.csv2": (
        '"";"a";"b"\n"1";1,5;"NA"\n"2";NA;NA\n"3";2;"EU"\n',
        {"a": [1.5, None, 2], "b": ["NA", None, "EU"]},
        INDEX,
    ),
    "write.csv, late NA": ('"a"\n' + '"x"\n' * 30 + 'NA\n"NA"\n', {"a": ["x"] * 30 + [None, "NA"]}),
    "only the names in quotes": ('"a","b"\nNA,1\nEU,2\n', {"a": ["NA", "EU"], "b": [1, 2]}),
    "WEKA": ("a,b\n'it\\'s\\n50\\%',1\n'?',?\n?,3\n", {"a": ["it's\n50%", "?", None], "b": [1, None, 3]}),
    "apostrophes": ("a,b\n'tis,1\n5',2\n", {"a": ["'tis", "5'"], "b": [1, 2]}),
    "backslash beside apostrophes": ("a,b\n'x',C:\\temp\n", {"a": ["'x'"], "b": ["C:\\temp"]}),
    # Cells
    "line break in CRLF": ('a,b\r\n"x\r\ny",1\r\nz,2\r\n', {"a": ["x\r\ny", "z"], "b": [1, 2]}),
    "blanks in quotes": ('a,b\n", ",1\n" ,x",2\n', {"a": [", ", " ,x"], "b": [1, 2]}),
    "long cell": (f'a,b\n"{"x" * 200_000}",1\n', {"a": ["x" * 200_000], "b": [1]}),
    "letter case": ("a\nyes\nYes\n", {"a": ["yes", "yes"]}, "merged-labels"),
    "total": ("a,b\nx,1\nTotal,1\n", {"a": ["x"], "b": [1]}, "not-data"),
    # Numbers
    "thousands": ('a,b\n"1,234",x\n', {"a": [1234], "b": ["x"]}),
    "thousands by a neighbour": ("a;b\n1.234;1,5\n", {"a": [1234], "b": [1.5]}),
    "decimals by a neighbour": ("a;b\n1,234;1,5\n", {"a": [1.234], "b": [1.5]}),
    "points between commas": ('a,b\n"1,5",1.234\n', {"a": [1.5], "b": [1.234]}),
    "grouped by blanks": ("a;b\n1\xa0234,5;−2\n", {"a": [1234.5], "b": [-2]}),
    "addresses": ("a,b\n192.168.100.200,1\n", {"a": ["192.168.100.200"], "b": [1]}),
    "percentages": ("a\n5%\n7.5%\n", {"a": [0.05, 0.075]}, "units"),
    "stray among codes": ("a\n0\n1\n-\n", {"a": ["0", "1", "-"]}, STRAYS),
    "long numbers": ("a\n12345678901234567891\n", {"a": [12345678901234567891.0]}, "long-numbers"),
    # Dates
    "day or month": ("a\n01/02/2023\n", {"a": ["01/02/2023"]}, "ambiguous-date"),
    "year among dates": ("a\n2023-01-05\n2023\n", {"a": ["2023-01-05", "2023"]}, STRAYS),
    "word before dates": ("a\nlost\n2023-01-05\n", {"a": ["lost", "2023-01-05"]}, STRAYS),
    "words and numbers": ("a\nRoom 1 22\nHall 2 23\n", {"a": ["Room 1 22", "Hall 2 23"]}),
}


@pytest.mark.parametrize("name", READINGS)
def test_reading(name, read, columns):
    text, expected, *codes = READINGS[name]
    data = read(text)
    assert columns(data) == expected
    assert [notice.code for notice in data.notices] == codes


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("13/02/2023", "2023-02-13T00:00:00"),
        ("2/13/23 9:05 PM", "2023-02-13T21:05:00"),
        ("13.02.2023 09:05:07", "2023-02-13T09:05:07"),
        ("2023/02/01", "2023-02-01T00:00:00"),
        ("5-Jan-55", "1955-01-05T00:00:00"),
        ("Monday, September 4, 2023", "2023-09-04T00:00:00"),
        ("2023-01-01 10:00:00.5+01:00", "2023-01-01T09:00:00.500"),
        ("2023-01-01 10:00:00 UTC", "2023-01-01T10:00:00"),
    ],
)
def test_spellings_of_dates(text, time, read, columns):
    assert columns(read(f"a;b\n{text};1\nNA;2\n"))["a"] == [time, None]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,2\n3,4\n", {"header": True}, {"1": [3], "2": [4]}),
        ("x,y\nz,w\n", {"header": False}, {"att1": ["x", "z"], "att2": ["y", "w"]}),
        ("a:b\n1:2\n3:4\n", {"separator": ":"}, AB),
        ("a\n1,5\n", {"separator": ";"}, {"a": [1.5]}),
        ("a;b\n1,234;x\n", {"decimal": ","}, {"a": [1.234], "b": ["x"]}),
        ("a;b\n1,234;x\n", {"decimal": "."}, {"a": [1234], "b": ["x"]}),
        ("a\n01/02/2023\n", {"types": {"a": "date:dmy"}}, {"a": ["2023-02-01T00:00:00"]}),
        ("a\n01/02/2023\n", {"types": {"a": "date:mdy"}}, {"a": ["2023-01-02T00:00:00"]}),
        ("a\n20230201\n", {"types": {"a": "date:yyyyMMdd"}}, {"a": ["2023-02-01T00:00:00"]}),
        ("a\n007\n", {"types": {"a": "numeric"}}, {"a": [7]}),
        ("a\n1.50\n", {"types": {"a": "nominal"}}, {"a": ["1.50"]}),
        ("a\nкот\n".encode("koi8-r"), {"encoding": "koi8-r"}, {"a": ["кот"]}),
    ],
)
def test_overrides(text, options, expected, read, columns):
    assert columns(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\nx;1,234\n", r"line 2: in 'b'.*'1,234'.*decimal=','"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: the row has 3 cells, but the table has 2"),
        ("a,b\nx,y,z\nu,v,w\n", "line 2: the row has 3 cells"),
        ("a\n1,5\n2,5\n", "line 2: the row has 2 cells"),
        ('a,b\r\n"x\r\ny",1\r\nz\r\n', "line 4: the row has 1 cell"),
        ("a,b\r1,2\r3\r4,5\r", "line 3: the row has 1 cell"),
        ('Title\n\na,b\n1,2\n3,"x\n5,6\n', "line 5: a quoted cell"),
        ('"a,b\n1,2\n', "line 1: a quoted cell"),
        ('a,"b\n1,2\n3,"x"\n4,5\n', "line 1: a quoted cell"),
        ("a,b\n1,\0\n", "line 2: there is a zero byte"),
        (" \n\n", "is empty"),
        (b"PK\x03\x04", "zip archive or a workbook"),
    ],
)
def test_refusals(text, message, read):
    with pytest.raises(workbench.DataError, match=message):
        read(text)


def test_types_come_from_the_whole_file(read):
    data = read("a,b\n" + "".join(f"{row}.5,{row}\n" for row in range(60_000)) + "12kg,007\n")
    assert [each.kind for each in data.attributes] == ["nominal", "nominal"]
    assert "line 60002: 'a' has numbers, but also '12kg'" in data.notices[0].message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_an_accent_on_the_last_line(encoding, read):
    data = read(("town,size\r\n" + "Leeds,1\r\n" * 10_000 + "Besançon,2\r\n").encode(encoding))
    assert (data.names, data.attributes[0].labels) == (["town", "size"], ("Leeds", "Besançon"))


def test_a_control_character_at_the_edge_of_a_label_is_kept(tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n\x1b[1m,1\nb\x07,2\n")
    assert workbench.read(path).attributes[0].labels == ("\x1b[1m", "b\x07")


@pytest.mark.parametrize("text", ["petalwidth,petallength\n0.2,1.4\n,\n2,5\n", 'petalwidth\n0.2\n""\n2\n'])
def test_predict_says_when_it_skips_an_empty_row(text, tmp_path):
    (path := tmp_path / "a.csv").write_text(text)
    result = workbench.classify("sample:iris", "oner").model.predict(path)
    assert len(result.outputs) == 2
    assert ["line 3: rows with no values" in notice.message for notice in result.warnings] == [True]
