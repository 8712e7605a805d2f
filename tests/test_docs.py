"""The docs are current: their examples run, and print what they show."""

import doctest
import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, WB

GENERATE = runpy.run_path(str(ROOT / "docs/generate.py"))
every_page = pytest.mark.parametrize("page", GENERATE["pages"](), ids=lambda page: page.name)


@every_page
def test_a_page_is_what_make_docs_writes(page):
    assert page.read_text() == GENERATE["current"](page)


@every_page
def test_links_lead_somewhere(page):
    assert [
        link for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()) if not (page.parent / link).exists()
    ] == []


def test_the_python_examples():
    results = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert (results.failed, results.attempted > 0) == (0, True)


def test_the_batch_is_shown_as_it_is_and_runs():
    batch = ROOT / "docs/batch.mk"
    assert batch.read_text() in (ROOT / "docs/automation.md").read_text()
    command = ["make", "-j2", "-f", batch, f"WB={WB}", "DATA=iris vote", "CLASSIFIERS=j48 nb"]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"MAKEFLAGS": ""})
    assert len(list(Path("results").glob("[jn]*/*.json"))) == 4
    assert "| vote | **96.57 ± 2.56** |" in Path("results/comparison.md").read_text()
