"""Each job through the real executable, on one thread and on two."""

import csv
import io
import json
import os
import shlex
import sys
from pathlib import Path

import pytest
from helpers import ROOT, run, wb

JOBS = [
    "select sample:credit-g -e relieff --top 5 --write out.arff -c nb -o out.md --plot out.svg",
    "select sample:vote -e wrapper -s genetic -c nb --folds 3 --show-steps -o out.json",
    "classify sample:labor -c randomforest --save out.wb --predictions out.csv -o out.tex",
    "classify sample:glass -c knn -e infogain --tune classifier.k=1..5:2 --tune top=3,5 --min accuracy=0.5 "
    "--format json",
    "classify sample:cpu -c bagging:base=loess --format json",
    "classify sample:diabetes -c 'weka.classifiers.trees.J48 -C 0.1 -M 5' --graphviz out.dot --show-model",
    "compare sample:iris sample:labor -c logistic -c svm -e none -e pca --repeats 2 --cache cache --format csv",
    "forest sample:labor --proximity out.csv --format json",
    "outliers sample:credit-g --top 10 --format markdown",
    f"predict {ROOT}/tests/models/format-1/classifier-svm.wb sample:labor",
    "inspect sample:iris.csv --head 3",
    "convert sample:labor out.csv.gz",
]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job[:40])
def test_output_is_the_same_on_one_thread_and_on_two(job):
    results = []
    for jobs in "12":
        Path(jobs).mkdir()
        done = run(*shlex.split(job), "--jobs", jobs, cwd=jobs)
        assert done.status == 0, done.err
        results.append((done.out, {path.name: path.read_bytes() for path in Path(jobs).glob("out.*")}))
    assert results[0] == results[1]
    assert results[0][0]
    assert len(results[0][1]) == job.count("out.")


def test_a_small_run_loads_no_heavy_library():
    said = run(
        "classify",
        "sample:iris.csv",
        "-e",
        "cfs",
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
    ).err
    loaded = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"pandas", "scipy", "matplotlib", "rich.console", "distributed", "numpy.ma", "shutil"}
    assert not loaded & {"workbench.compose.tuning", "workbench.compose.predictor", "workbench.storage"}
    assert (
        len([name for name in loaded if name.startswith("workbench")]) <= 175
    )  # each costs a quarter of a millisecond


def test_standard_input():
    done = run("classify", "-", "--format", "json", input=(ROOT / "datasets/iris.csv").read_text())
    assert done.json["evaluation"]["accuracy"] == 0.96


def test_the_json_of_select():
    report = wb(
        "select", "sample:iris", "-e", "infogain", "--top", 1, "-c", "nb", "--ignore", "1", "--format", "json"
    ).json
    assert (report["schema"], report["warnings"], report["selected"]) == (1, [], [{"index": 3, "name": "petallength"}])
    assert [each["index"] for each in report["ranking"]] == [3, 4, 2]
    assert report["schemes"]["search"] == {"name": "ranker", "top": 1, "threshold": None}
    assert sum(each["share"] for each in report["stability"]) == pytest.approx(1)
    assert report["all_attributes"]["labels"] == report["evaluation"]["labels"]


def test_an_undefined_figure_is_null():
    assert (
        wb("classify", "sample:iris", "-c", "zeror", "--format", "json").json["evaluation"]["classes"][1]["precision"]
        is None
    )


def test_save_and_predict():
    rows = [f"00{i},{i % 7},{'red' if i % 2 else 'blue'},{'yes' if i % 7 > 3 else 'no'}" for i in range(40)]
    Path("train.csv").write_text("\n".join(["loan,size,colour,late", *rows]))
    Path("new.csv").write_text("note,size,loan\na,6,1.50\nb,0,=A1\nc,?,12345678901234567890\n")
    assert wb("classify", "train.csv", "--id", "loan", "--save", "m.wb", "--predictions", "held.csv").status == 0
    assert wb("predict", "m.wb", "new.csv", "--id", "loan").out.splitlines() == [
        "loan,predicted,p_no,p_yes",
        "1.50,yes,0,1",
        '"\'=A1",no,1,0',
        "12345678901234567890,no,0.6,0.4",
    ]
    held = list(csv.DictReader(io.StringIO(Path("held.csv").read_text())))
    assert [row["loan"] for row in held] == [f"00{i}" for i in range(40)]
    assert {row["fold"] for row in held} == set(map(str, range(1, 11)))
    assert all(row["actual"] == row["predicted"] for row in held)
    Path("lacking.csv").write_text("loan,colour\n1,red\n")
    refused = wb("predict", "m.wb", "lacking.csv")
    assert (refused.status, refused.out) == (3, "")
    assert "'size'" in refused.err


def test_a_reduced_file_says_so_and_gives_the_honest_command():
    command = (
        wb("select", "sample:glass", "-e", "infogain", "--top", 3, "--write", "few.arff").out.splitlines()[-1].strip()
    )
    again = wb("classify", "few.arff")
    assert "OPTIMISTIC" in again.out
    assert command in again.err
    honest = wb(*shlex.split(command)[1:], "--format", "json").json
    assert (honest["optimistic"], honest["schemes"]["search"]["top"]) == (False, 3)


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("--min accuracy=0.7", 0),
        ("--min accuracy=0.71", 1),
        ("--max rmse=0.1", 1),
        ("--min recall:good=1 --max recall:bad=0", 0),
        ("--min precision:bad=0", 1),
        ("--max precision:bad=1", 1),
    ],
)
def test_a_gate_sets_the_status_and_the_reports_are_written_anyway(gate, status):
    done = run("classify", "sample:credit-g", "-c", "zeror", *gate.split(), "-o", "report.json")
    assert (done.status, "Gate failed" in done.err) == (status, bool(status))
    assert all(each["passed"] for each in json.loads(Path("report.json").read_text())["gates"]) == (not status)


def test_a_baseline():
    def status(*options):
        return run("classify", "sample:vote", "--baseline", "last.json", *options).status

    wb("classify", "sample:vote", "-o", "last.json")
    assert [status(), status("-c", "nb", "--max-drop", 0.05), status("-c", "nb", "--max-drop", 0.07)] == [0, 1, 0]
    assert status("-c", "nb", "--max-drop", "rmse=0.05") == 1
    refused = wb("classify", "sample:vote", "--folds", 5, "--baseline", "last.json")
    assert refused.status == 2
    assert "folds was 10 and is now 5" in refused.err


def test_a_failing_cell_fails_the_command_and_keeps_the_table():
    done = run("compare", "sample:iris", "sample:cpu", "-c", "knn", "-c", "nb", "--repeats", 1, "--format", "json")
    assert done.status == 3
    assert [each["verdict"] for each in json.loads(done.out)["results"]] == ["baseline", "same", "baseline", None]


def test_exhaustive_says_what_it_faces():
    assert (
        wb("select", "sample:vote", "-s", "exhaustive").err == "Exhaustive search: 65,536 subsets of 16 attributes.\n"
    )


@pytest.mark.parametrize(
    ("words", "offered"),
    [("wb cl", "classify"), ("wb classify x -c rand", "randomforest"), ("wb select sample:ir", "sample:iris")],
)
def test_shell_completion(words, offered):
    asked = {"_WB_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert f"plain,{offered}" in run(env=os.environ | asked).out.splitlines()


@pytest.mark.parametrize(
    ("module", "option", "extra"),
    [("matplotlib.figure", ["--plot", "a.png"], "plots"), ("distributed", ["--scheduler", "x"], "cluster")],
)
def test_a_missing_extra_says_what_to_install(module, option, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    done = wb("compare", "sample:iris", *option)
    assert done.status == 2
    assert f"wb-workbench[{extra}]" in done.err
