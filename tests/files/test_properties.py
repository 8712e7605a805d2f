"""Seeded random tables and files, each taken by two routes that must agree."""

import csv
import math
import random
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

import workbench
from workbench import Attribute, Dataset
from workbench.files.arff.tokens import quote
from workbench.files.rows import Block, Table

SEEDS = range(60)
PIECES = [
    *"ab,;|'\"\\%{}?@# \t\n\r\x01\x1e\xa0é漢😀\u2028",
    "NA",
    "null",
    "007",
    "1.5",
    "\\n",
    "\\u0041",
    "sep=",
    "2020-01-01",
]


def awkward_texts(draw, count):
    texts = {}
    while len(texts) < count:
        texts["".join(draw.choices(PIECES, k=draw.choice([1, 1, 2, 3, 5])))] = None
    return tuple(texts)


def any_float(draw):
    number = struct.unpack("d", draw.randbytes(8))[0]
    return draw.choice([number, 0.0, draw.randint(-9, 9), round(draw.gauss(0, 50), 3), draw.random()])


def random_table(seed, texts=awkward_texts, kinds=("numeric", "nominal", "string", "date")):
    """Labels are in order of appearance, and each text column has one that is plainly text, as CSV needs."""
    draw = random.Random(seed)
    rows, attributes, values = draw.randint(4, 12), [], []
    for position, text in enumerate(texts(draw, draw.randint(1, 5))):
        name = text if text.strip() else f"{text}{position}c"  # in CSV a blank name is none
        kind, labels = draw.choice(kinds), ()
        if kind == "numeric":
            column = [any_float(draw) for _ in range(rows)]
        elif kind == "date":
            unit = draw.choice([1, 1000])
            column = [draw.randint(-(10**12), 4 * 10**12) // unit * unit for _ in range(rows)]
        else:
            labels = tuple(dict.fromkeys([*texts(draw, 2), draw.choice(["word", "a, word"])]))
            column = [*range(len(labels)), *(draw.randrange(len(labels)) for _ in range(rows))][:rows]
        attributes.append(Attribute(name, kind, labels))
        values.append([math.nan if row > 2 and draw.random() < 0.3 else cell for row, cell in enumerate(column)])
    return Dataset("table", tuple(attributes), np.array(values, float), np.ones(rows))


def plain_texts(draw, count):
    return tuple(f"w{number}" for number in draw.sample(range(1000), count))


def assert_same(found, expected):
    assert [replace(each, date_format=None) for each in found.attributes] == [
        replace(each, date_format=None) for each in expected.attributes
    ]
    np.testing.assert_array_equal(found.values, expected.values)
    np.testing.assert_array_equal(found.weights, expected.weights)


def written(data, name):
    workbench.write(data, name)
    return workbench.read(name)


def header_and_rows(data):
    workbench.write(data, "dense.arff")
    header, rows = Path("dense.arff").read_bytes().decode().split("\n@data\n")
    return header + "\n@data\n", rows.split("\n")[:-1]


@pytest.mark.parametrize("seed", SEEDS)
def test_written_arff_reads_back(seed):
    draw, data = random.Random(seed), random_table(seed)
    data = replace(
        data,
        name=awkward_texts(draw, 1)[0],
        attributes=tuple(replace(each, weight=draw.choice([1, 0.1])) for each in data.attributes),
        weights=np.array(draw.choices([1, 0, 1 / 3], k=len(data))),
        comments=("50% of it", "", "@data"),
    )
    found = written(data, draw.choice(["t.arff", "t.arff.gz"]))
    assert_same(found, data)
    assert (found.name, found.comments) == (data.name, data.comments)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
def test_written_csv_reads_back(seed, name):
    data = random_table(seed, kinds=("numeric", "nominal", "date"))
    assert_same(written(data, name), data)


@pytest.mark.parametrize("seed", SEEDS)
def test_written_csv_is_standard(seed, columns):
    data = random_table(seed, kinds=("nominal", "string"))
    workbench.write(data, "t.csv")
    with Path("t.csv").open(encoding="utf-8", newline="") as stream:
        found = {name: cells for name, *cells in zip(*csv.reader(stream, strict=True), strict=True)}
    gap = "?" if np.isnan(data.values).all(axis=0).any() else ""
    assert found == {name: [gap if cell is None else cell for cell in cells] for name, cells in columns(data).items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_sparse_equals_dense(seed, read, columns):
    data = random_table(seed, kinds=("numeric", "nominal", "date"))
    lines = [
        ",".join(
            f"{index} {'?' if cell is None else quote(str(cell))}"
            for index, cell in enumerate(row)
            if data.values[index, number] != 0
        )
        for number, row in enumerate(zip(*columns(data).values(), strict=True))
    ]
    assert_same(read(header_and_rows(data)[0] + "".join(f"{{{line}}}\n" for line in lines)), data)


@pytest.mark.parametrize("seed", SEEDS)
def test_arff_equals_csv_in_any_dialect(seed, columns):
    draw, data = random.Random(seed), random_table(seed, plain_texts, ("numeric", "nominal", "date"))
    frame = data.to_frame().dropna(how="all").reset_index(drop=True).assign(half=0.5)
    separator, decimal = draw.choice([",.", ";.", ";,", "\t.", "\t,", "|."])
    with Path("t.csv").open("w", encoding=draw.choice(["utf-8", "utf-8-sig", "utf-16"]), newline="") as stream:
        stream.write(draw.choice(["", "Harvest\n", "Harvest, May; north\nSecond draft\n\n"]))
        frame.to_csv(
            stream,
            sep=separator,
            decimal=decimal,
            index=draw.random() < 0.5,
            quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            lineterminator=draw.choice(["\n", "\r\n", "\r"]),
        )
    assert columns(workbench.read("t.csv")) == columns(written(Dataset.from_frame(frame), "t.arff"))


@pytest.mark.parametrize("seed", SEEDS)
def test_plain_arff_rows_equal_rewritten_ones(seed, read):
    header, rows = header_and_rows(random_table(seed, plain_texts if seed % 2 else awkward_texts))
    assert_same(read(header + "\n".join(rows)), read(header + " % a comment, which is not plain\n".join([*rows, ""])))


@pytest.mark.parametrize("seed", SEEDS)
def test_plain_csv_rows_equal_unquoted_ones(seed, read):
    draw = random.Random(seed)
    pools = [draw.sample(["1", "-2.5", "1e3", "", "07", "x", "y z", "null", "inf", ".5", "é"], 3) for _ in range(3)]
    rows = [[draw.choice(pool) for pool in pools] for _ in range(8)]
    plain, quoted = (
        "a,b,c\n" + "".join(",".join(q + cell + q for cell in row) + "\n" for row in rows) for q in ("", '"')
    )
    assert_same(read(plain, header=True), read(quoted, header=True))


def test_scanned_numbers_equal_pythons():
    draw = random.Random(1)

    def digits(most):
        return "".join(draw.choices("0123456789", k=draw.randint(1, most)))

    texts = ["9007199254740993", "1e23", "8.5e-323", "2.2250738585072011e-308", "1.7976931348623157e308", "-0", "5."]
    texts += [repr(number) for _ in range(5000) if math.isfinite(number := any_float(draw))]
    texts += [f"{draw.choice('+-')}{digits(12)}.{digits(14)}E{draw.randint(-40, 40)}" for _ in range(10_000)]
    text = "\n".join([*texts, ""]).encode()
    table = Table("numbers", Block(text, 0, len(text), b","), 1)
    table.scan(np.zeros(1, bool))
    assert table.values[0].tobytes() == np.array([float(each) for each in texts]).tobytes()


@pytest.mark.parametrize("seed", range(8))
def test_a_mangled_file_is_read_or_refused(seed, saved):
    draw, refused = random.Random(seed), 0
    paths = sorted((ROOT / "tests" / "files" / "inputs").glob("*/*"))
    for path in paths * 2:
        content = bytearray(path.read_bytes())
        for _ in range(draw.randint(1, 4)):
            start = draw.randrange(len(content) + 1)
            piece = draw.choice([b"", draw.randbytes(1), draw.choice(PIECES).encode(), content[: start // 2]])
            content[start : start + draw.choice([0, 0, 1, 8, 1000])] = piece
        try:
            data = workbench.inspect(saved(content, path.name), head=3).problem.data
        except workbench.WorkbenchError:
            refused += 1
        else:
            assert data.values.shape == (len(data.attributes), len(data))
    assert 0 < refused < 2 * len(paths)


@pytest.mark.parametrize("seed", range(20))
def test_a_frame_reads_back(seed, columns):
    data = random_table(seed, kinds=("numeric", "nominal", "date"))
    data = replace(data, weights=np.arange(len(data)) / 2)
    assert_same(Dataset.from_frame(data.to_frame()), data)
    assert Dataset.from_frame(data.to_frame().iloc[[3, 1]]).weights.tolist() == [1.5, 0.5]


def test_the_types_of_a_frame(columns):
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None], "Int64"),
            "flag": [True, False],
            "word": ["NA", None],
            "time": pd.to_datetime(["2020-01-01 01:00+01:00", None]),
            7: pd.Categorical([2.0, 1.0]),
        }
    )
    assert columns(Dataset.from_frame(frame)) == {
        "count": [1, None],
        "flag": ["True", "False"],
        "word": ["NA", None],
        "time": ["2020-01-01T00:00:00", None],
        "7": ["2", "1"],
    }
