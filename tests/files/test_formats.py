"""Workbooks, Parquet, archives, other programs' text formats, and tables with samples in columns."""

import bz2
import datetime
import gzip
import io
import lzma
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from helpers import run

import workbench
from workbench.files import containers

TEXT = b"a,b\n1,x\n2.5,y\n"
COLUMNS = {"a": [1, 2.5], "b": ["x", "y"]}


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(change=None, **sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if change:
        change(sheet)
    book.save(content := io.BytesIO())
    return content.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, lambda text: zipped({"d/t.csv": text, "README.txt": "Hello"})]


@pytest.mark.parametrize("pack", PACKERS)
def test_compressed_files(pack, read, columns, monkeypatch):
    assert columns(read(pack(TEXT))) == COLUMNS
    with pytest.raises(workbench.DataError, match="damaged|Cannot open"):
        read(pack(TEXT)[:-9])
    monkeypatch.setattr(containers, "usable_memory", lambda: 2**23)
    with pytest.raises(workbench.DataError, match="more than 2 MB of text"):
        read(pack(bytes(2**21 + 1)))


def test_an_archive_of_several_tables(read, columns):
    content = zipped({"train.csv": TEXT, "test.csv": "c\n1\n"})
    with pytest.raises(workbench.DataError, match="holds train.csv, test.csv.*sheet"):
        read(content)
    assert columns(read(content, sheet="train.csv")) == COLUMNS


def test_a_workbook_is_read_as_its_csv(read, columns):
    day = datetime.date(2023, 2, 1)
    rows = [["Harvest"], [], ["a", "b", "day", "ok"], *[[row + 0.125, "x, y", day, True] for row in range(8)]]
    rows += [["#DIV/0!", "z", day, False]]
    data = read(workbook(Notes=[["See the next sheet"]], Data=rows))
    assert {name: cells[-2:] for name, cells in columns(data).items()} == {
        "a": [7.125, None],
        "b": ["x, y", "z"],
        "day": ["2023-02-01T00:00:00"] * 2,
        "ok": ["TRUE", "FALSE"],
    }
    assert "row 12: took 1 stray cell" in data.notices[-1].message


def test_a_workbook_of_several_tables(read, columns):
    content = workbook(Old=[["c", "d"], [1, 2]], New=[["a", "b"], [1, "x"], [2.5, "y"]])
    with pytest.raises(workbench.DataError, match="several sheets: 'Old'.*'New'"):
        read(content)
    with pytest.raises(workbench.UsageError, match="Did you mean 'New'"):
        read(content, sheet="Neww")
    assert columns(read(content, sheet="new")) == COLUMNS


def test_the_decimal_sign_is_only_for_a_workbooks_texts(read, columns):
    assert columns(read(workbook(Data=[["a", "b"], [3.125, "1,250"]]), decimal=",")) == {"a": [3.125], "b": [1.25]}


def test_a_cell_merged_down_a_column_fills_it(read, columns):
    content = workbook(lambda sheet: sheet.merge_cells("A2:A3"), Data=[["a", "b"], ["x", 1], [None, 2]])
    assert columns(read(content))["a"] == ["x", "x"]


def test_a_far_cell_is_refused_before_the_sheet_is_loaded(read):
    with pytest.raises(workbench.DataError, match="1,048,576 rows of 16,384 columns"):
        read(workbook(lambda sheet: sheet.cell(2**20, 2**14, 1), Data=[["a", "b"], [1, 2]]))


def opendocument(rows):
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">{rows}'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def test_opendocument(read, columns):
    name = '<table:table-cell office:value-type="string"><text:p>a</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="2.5" table:number-columns-repeated="{}"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    empty = row.format(10**6, '<table:table-cell table:number-columns-repeated="16384"/>')
    assert columns(read(opendocument(row.format(1, name) + row.format(2, number.format(1)) + empty))) == {
        "a": [2.5, 2.5]
    }
    with pytest.raises(workbench.DataError):
        read(opendocument(row.format(10**6, number.format(16384))))


def test_parquet_reads_back(columns):
    pytest.importorskip("pyarrow")
    data = workbench.read("sample:labor")
    data = replace(data, weights=np.arange(len(data)) / 2, comments=("A remark",))
    workbench.write(data, "t.parquet")
    found = workbench.read("t.parquet")
    assert (found.attributes, found.comments, columns(found)) == (data.attributes, data.comments, columns(data))
    assert found.weights.tolist() == data.weights.tolist()


def test_libsvm(read, saved, columns):
    text = "# made up\n+1 1:0.5 3:2\n-1 2:1e1 # a remark\n-1\n"
    assert columns(read(text)) == {"att1": [0.5, 0, 0], "att2": [0, 10, 0], "att3": [2, 0, 0], "class": [1, -1, -1]}
    model = workbench.classify(saved(text * 4), "knn", folds=2, keep_ids=True).model
    assert model.predict(saved("0 2:9\n", "new.txt")).predicted == [-1]
    with pytest.raises(workbench.DataError, match="line 2: a LIBSVM row"):
        read("1 1:2\n1 2:x\n")


@pytest.mark.parametrize(
    ("text", "target", "predictors"),
    [
        ("y\tn\tx\tc\nd\tstring\tc\td\nclass\tmeta\t\t\n1\tp\t1.5\t7\n2\tq\t2.5\t8\n", "y", ["x", "c"]),
        ("cD#y\tmS#n\tx\n1\tp\t1.5\n2\tq\t2.5\n", "y", ["x"]),
        (
            "@relation k\n@attribute y{1, 2}\n@attribute x real[0,9]\n@attribute n real\n@inputs x\n@outputs y\n@data\n"
            "1, <null>, 3\n2, 1.5, 4\n",
            "y",
            ["x"],
        ),
        (
            "@relation 'm: -C 2'\n@attribute y {0,1}\n@attribute z {0,1}\n@attribute x real\n@data\n0,1,5\n1,1,6\n",
            "y",
            ["x"],
        ),
    ],
    ids=["Orange", "Orange in one row", "KEEL", "MEKA"],
)
def test_a_file_that_declares_its_class(text, target, predictors, saved):
    examples = workbench.inspect(saved(text)).problem.examples
    assert (examples.target.name, examples.target.kind) == (target, "nominal")
    assert [each.name for each in examples.attributes] == predictors


GENES = "gene\ts1\ts2\ts3\ts4\nTP53\t1.5\t2\t3\t0.5\nMYC\t4\tNA\t6\t7.5\nMYC\t7\t8\t9\t1.5\n"


@pytest.mark.parametrize("text", [GENES, GENES.replace("gene\t", ""), GENES.replace("\t", ",").replace("MYC", '"MYC"')])
def test_genes_in_rows(text, read, saved, columns):
    data = read(text, transpose=True, join=saved("name,tumour\ns3,yes\ns1,no\ns9,no\ns4,no\n", "sheet.csv"))
    assert columns(data) == {
        "sample": ["s1", "s2", "s3", "s4"],
        "TP53": [1.5, 2, 3, 0.5],
        "MYC": [4, None, 6, 7.5],
        "MYC_2": [7, 8, 9, 1.5],
        "tumour": ["no", None, "yes", "no"],
    }
    assert [each.message[-5:] for each in data.notices if each.code == "unmatched-rows"] == ["'s2'.", "'s9'."]


def test_genes_in_rows_are_suggested(saved):
    path = saved(GENES.replace("MYC", "RB1", 1))
    assert "transposed" in [each.code for each in workbench.inspect(path).warnings]


def test_a_join_by_the_identifier(saved, columns):
    sheet = saved("y,key\nno,007\nyes,8\n", "sheet.csv")
    data = workbench.inspect(saved("x,key\n1.5,8\n2.5,007\n"), join=sheet, id="key").problem.data
    assert columns(data) == {"x": [1.5, 2.5], "key": ["8", "007"], "y": ["yes", "no"]}
    with pytest.raises(workbench.DataError, match="2 rows for '8'"):
        workbench.inspect("table.csv", join=saved("key,y\n8,a\n8,b\n", "twice.csv"), id="key")
    assert run("inspect", "table.csv", "--join", sheet, "-o", sheet).status == 2


def test_inspect_describes_a_model():
    workbench.classify("sample:iris", "oner").model.save("m.wb")
    report = run("inspect", "m.wb", "--format", "json").json
    assert (report["class"], [each["name"] for each in report["attributes"]]) == ("class", ["petalwidth"])
