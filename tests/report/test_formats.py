import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import mixed, table, wb
from markdown_it import MarkdownIt
from rich.cells import cell_len

import workbench
from workbench.report.render.formats import FORMATS

HOSTILE = ["[bold]", "a|b", "50%_x", "\x1b[31mred", "=1+1", "<b>$x$", "two\nlines"]
COMMANDS = [
    "select -e infogain -c nb --folds 2",
    "select -e pca",
    "classify --show-model --folds 2",
    "compare -c nb -c j48 --repeats 1",
    "forest --size 5",
    "outliers",
    "inspect --head 2",
]


@pytest.fixture
def hostile():
    columns = {name: [*range(i, i + 7)] * 4 for i, name in enumerate(HOSTILE)}
    workbench.write(table(**columns, y=HOSTILE * 4), "hostile.arff")
    return "hostile.arff"


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_every_format_and_no_control_character_gets_through(hostile, command, format):
    done = wb(*command.split(), hostile, "--format", format)
    assert done.status == 0
    assert done.out.replace("\n", "").isprintable()
    assert done.err.replace("\n", "").isprintable()


def test_names_stay_plain_text(hostile):
    def shown(format):
        return wb("select", hostile, "-e", "infogain", "--format", format).out

    plain = [name.encode("unicode_escape").decode() for name in HOSTILE]
    assert all(name in shown("text") for name in plain)
    tokens = MarkdownIt().enable("table").parse(shown("markdown"))
    cells = [token.children for token in tokens if token.type == "inline" and token.children]
    assert set(plain) <= {cell[0].content for cell in cells if len(cell) == 1 and cell[0].type == "text"}
    assert {row["attribute"] for row in csv.DictReader(io.StringIO(shown("csv")))} == {*plain, "'=1+1"} - {"=1+1"}
    assert all(
        each in shown("latex")
        for each in [r"{[}bold{]}", r"a\textbar{}b", r"50\%\_x", r"\textless{}b\textgreater{}\$x\$"]
    )


@pytest.mark.parametrize("command", [*COMMANDS, "classify -c logistic --show-model --folds 2"])
@pytest.mark.parametrize("data", ["sample:soybean", "sample:credit-g"])
def test_text_fits_in_80_columns(command, data):
    lines = wb(*command.split(), data).out.splitlines()
    assert max(cell_len(line) for line in lines if not line.startswith("|")) <= 80  # a tree's lines are never folded


def test_a_long_table_is_cut_and_says_how_to_see_the_rest():
    cut, whole = (wb("select", "sample:soybean", "-e", "infogain", *each).out for each in ([], ["--all"]))
    assert "... 10 more rows; --all shows everything." in cut
    assert (cut.count(" yes "), whole.count(" yes ")) == (25, 35)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (
            "select -e infogain -c nb --tune top=1..3 --folds 2",
            ["Ranking", "Stability", "number of attributes", "&lt;b&gt;$x$"],
        ),
        ("select -e pca", ["Components"]),
        ("select", ["Steps of the search"]),
        ("classify --folds 2", ["ROC", "Confusion matrix"]),
        ("classify --class 1 -c bagging:base=loess --folds 2", ["one loess", "bagging:base=loess"]),
        ("compare -c nb -c oner --repeats 1", ["nb", "oner"]),
        ("forest --size 5 --proximity near.csv", ["Importance", "Proximity"]),
        ("outliers", ["Outlier scores"]),
    ],
)
def test_plots(hostile, command, words):
    assert wb(*command.split(), hostile, "--plot", "plot.svg").status == 0
    drawn = Path("plot.svg").read_text()
    assert [word for word in words if word not in drawn] == []


@pytest.mark.parametrize(("extension", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_other_picture_formats(extension, start):
    wb("outliers", "sample:iris", "--plot", f"plot.{extension}")
    assert Path(f"plot.{extension}").read_bytes().startswith(start)


def odd_files():
    data = mixed(1, rows=12)
    numbers = data.arities[:, None] == 0
    return {
        "no rows": replace(data, values=data.values[:, :0], weights=data.weights[:0]),
        "one row": replace(data, values=data.values[:, :1], weights=data.weights[:1]),
        "only the class": data.keep([5]),
        "one class": table(x=[1, 5, 2, 7.5], y=["a"] * 4),
        "all missing": table(x=[None] * 4, u=["p", None, None, None], y=list("abab")),
        "huge": replace(data, values=data.values * (numbers * 1e300 + ~numbers)).keep([1, 2, 0]),
        "tiny": replace(data, values=data.values * (numbers * 1e-300 + ~numbers)).keep([1, 2, 0]),
        "infinite": table(x=[1, float("inf"), -float("inf"), 2], y=list("abab")),
        "no weight": replace(data, weights=data.weights * 0),
        "some weight": replace(data, weights=data.weights * ([0, 0.5, 3] * 4)),
    }


@pytest.mark.parametrize(
    "command", [*COMMANDS, "select -c knn -s greedy --show-steps", "forest --size 5 --rebuild --proximity near.csv"]
)
@pytest.mark.parametrize("name", odd_files())
def test_odd_data_give_a_result_or_a_clear_error(command, name):
    workbench.write(odd_files()[name], "odd.arff")
    done = wb(*command.split(), "odd.arff", "-o", "report.json", "-o", "report.csv", "-o", "report.md")
    assert done.status in (0, 2, 3), done.err
    assert ("Error: " in done.err) == bool(done.status)
    assert not {"nan", "inf", "nan%"} & set(done.out.lower().split())
