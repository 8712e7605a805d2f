"""Schemes from outside the package."""

import os
from pathlib import Path

import pytest
from helpers import run

import workbench

MINE = '''
from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench import AttributeEvaluator, Classifier, Model, option


@dataclass(frozen=True, kw_only=True)
class Spread(AttributeEvaluator):
    """Prefer attributes that vary."""

    sign: int = option(1, "-1 prefers those that do not.")

    def scores(self, data):
        return self.sign * data.x.std(axis=1)


@dataclass(frozen=True, kw_only=True)
class Cut(Classifier):
    at: float = option(0, "The petal length from which the second class is predicted.")

    def fit(self, data):
        return CutModel(self.at)


@dataclass
class CutModel(Model):
    at: float

    def predict(self, data):
        return np.eye(data.outputs)[(data.x[2] > self.at).astype(int)]


class Transposed(AttributeEvaluator):
    def scores(self, data):
        return data.x.std(axis=0)


class Faulty(AttributeEvaluator):
    def scores(self, data):
        return 1 / 0


class Undeclared(AttributeEvaluator):
    power: int = option(1, "")

    def scores(self, data):
        return data.x[:, 0]
'''


def best(evaluator, **settings):
    return run("select", "sample:iris", "-e", evaluator, "--top", 1, "--format", "json", **settings).json["selected"][
        0
    ]["name"]


def test_a_class_in_the_working_folder():
    Path("mine.py").write_text(MINE)
    assert [best("python:class=mine.Spread"), best("python:class=mine.Spread,sign=-1")] == ["petallength", "sepalwidth"]
    refused = run("select", "sample:iris", "-e", "python:class=mine.Absent")
    assert (refused.status, "Cannot load mine.Absent" in refused.err) == (2, True)


def test_help_and_tuning_but_no_saving():
    Path("mine.py").write_text(MINE)
    assert "-1 prefers those that do not." in run("list", "python:class=mine.Spread").out
    command = ["classify", "sample:iris", "-c", "python:class=mine.Cut", "--tune", "at=0,2.5", "--show-model"]
    assert run(*command, "--format", "json").json["tuning"]["chosen"] == {"at": 2.5}
    refused = run("classify", "absent.csv", "-c", "python:class=mine.Cut", "--save", "model.wb")
    assert (refused.status, "cannot be saved" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "message"),
    [("Undeclared", "needs @dataclass"), ("Transposed", "each of 4 attributes"), ("Faulty", "mine.Faulty failed")],
)
def test_a_mistake_in_a_scheme_is_no_bug_in_wb(name, message):
    Path("mine.py").write_text(MINE)
    assert message in run("select", "sample:iris", "-e", f"python:class=mine.{name}").err.splitlines()[-1]


def test_an_undefined_score_comes_last():
    class Partial(workbench.AttributeEvaluator):
        def scores(self, data):
            return [1, float("nan"), 3, float("inf")]

    selection = workbench.select("sample:iris", Partial())
    assert [column.index for column in selection.selected] == [4, 3, 1]
    assert [notice.code for notice in selection.warnings] == ["undefined-score"]


def test_a_package_with_an_entry_point():
    Path("site/mine-1.dist-info").mkdir(parents=True)
    Path("site/mine.py").write_text(MINE)
    Path("site/mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("site/mine-1.dist-info/entry_points.txt").write_text(
        "[workbench.schemes]\nspread = mine:Spread\nbroken = absent:X\n"
    )
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, ["site", os.environ.get("PYTHONPATH")]))}
    assert best("spread:sign=-1", env=env) == "sepalwidth"
    listed = run("list", env=env)
    assert "Prefer attributes that vary." in listed.out
    assert "'broken' cannot be loaded" in listed.err


def test_the_cache_notices_a_change_of_code():
    def mean():
        options = ["-e", "python:class=mine.Spread", "--top", 1, "-c", "nb", "--repeats", 1, "--cache", "cache"]
        return run("compare", "sample:iris", *options, "--format", "json").json["results"][0]["mean"]

    Path("mine.py").write_text(MINE)
    before = mean()
    Path("mine.py").write_text(MINE.replace("self.sign *", "-self.sign *"))
    assert mean() < before - 0.2
