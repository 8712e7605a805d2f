"""Schemes from outside the package."""

import os
from pathlib import Path

from helpers import run

MINE = '''
from __future__ import annotations

from dataclasses import dataclass

from workbench.evaluators.base import AttributeEvaluator
from workbench.schemes.options import option


@dataclass(frozen=True, kw_only=True)
class Spread(AttributeEvaluator):
    """Prefer attributes that vary."""

    sign: int = option(1, "-1 prefers those that do not.")

    def scores(self, data):
        return self.sign * data.x.std(axis=1)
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
