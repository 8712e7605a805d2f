import base64
import hashlib
import html
import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from helpers import table, wb

import workbench
from workbench.report.results import report_of

MARKUP = ["<script>document.title=1</script>", "<img src=x>", '"><b>bold', "a &amp; b", "</td></table>", "<!--"]
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
OWN_TAGS = (
    "html meta title style body h1 h2 h3 section p ul li b div img pre code table thead tbody tr th td span script"
)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.pieces = [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.pieces.append(data)

    def each(self, wanted):
        return [attributes for tag, attributes in self.tags if tag == wanted]


@pytest.fixture
def markup():
    columns = {name: [*range(i, i + 6)] * 4 for i, name in enumerate(MARKUP)}
    workbench.write(table(**columns, y=MARKUP[:2] * 12), "<i>.arff")
    return "<i>.arff"


@pytest.fixture
def without_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)


@pytest.mark.usefixtures("without_matplotlib")
@pytest.mark.parametrize(
    "command",
    [
        "select DATA -e infogain -c nb --folds 2",
        "classify DATA --show-model --folds 2",
        "predict model.wb DATA",
        "compare DATA --repeats 1 -c nb -c j48",
        "forest DATA --size 5",
        "outliers DATA",
        "inspect DATA --head 2",
        "inspect model.wb",
        "convert DATA out.csv",
        "list j48",
    ],
)
def test_every_command_has_a_page_on_which_names_stay_text(markup, command):
    wb("classify", markup, "-c", "nb", "--folds", 2, "--save", "model.wb")
    assert wb(*command.replace("DATA", markup).split(), "-o", "report.html").status == 0
    page = Page(Path("report.html").read_text("utf-8"))
    assert {tag for tag, _ in page.tags} <= set(OWN_TAGS.split())
    assert (len(page.each("script")), page.each("img")) == (1, [])
    assert {"class": "answer"} in page.each("section")
    if command.startswith(("select", "forest", "inspect")):
        assert set(MARKUP) <= set(page.pieces)


def test_the_answer_comes_first_and_what_reproduces_it_last(saved):
    content = "id,x,y\n" + "".join(f"{i},{i % 7},{'yes' if i % 7 > 4 else 'no'}\n" for i in range(1, 71))
    data = saved(content, "my data.csv")
    source = wb("classify", data, "-c", "nb", "--format", "html").out
    assert re.findall("<h2>(.*)</h2>", source) == ["About the data", "Figures", "In detail", "To reproduce"]
    answer, *_, origin = html.unescape(source).split("<h2>")
    assert "That is better than always predicting the majority class (71.43%)" in answer
    assert "wb classify 'my data.csv' -c nb --format html" in origin
    assert f"wb {workbench.__version__}" in origin
    assert hashlib.sha256(content.encode()).hexdigest() in origin
    page = Page(source)
    assert [each["alt"] for each in page.each("img")] == [
        "ROC for yes",
        "Precision and recall for yes",
        "Confusion matrix",
    ]
    addresses = [value for _, each in page.tags for key, value in each.items() if key in ("src", "href")]
    assert all(each.startswith("data:") for each in addresses)
    assert source == wb("classify", data, "-c", "nb", "--format", "html").out


@pytest.mark.usefixtures("without_matplotlib")
def test_a_score_that_is_no_better_than_guessing_says_so_even_without_matplotlib():
    source = wb("classify", "sample:credit-g", "-c", "j48", "--min", "accuracy=0.9", "--format", "html").out
    assert "cannot be told from always predicting the majority class (70.00%)" in source
    assert "FAILED the gate on accuracy" in source
    assert "Figures need matplotlib" in source


PROBE = """<script>addEventListener("load", () => {
  const table = document.querySelector("table"), buttons = table.querySelectorAll("[role=button]");
  const column = i => [...table.tBodies[0].rows].map(row => row.cells[i].textContent);
  const seen = { title: document.title, drawn: [...document.images].map(each => each.naturalWidth > 0) };
  seen.names = column(1);
  seen.clicks = [1, 2, 3].map(() => (buttons[0].click(), column(0).map(Number)));
  document.body.textContent = JSON.stringify(seen);
})</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_in_a_browser_figures_show_and_tables_sort(tmp_path):
    names = [*MARKUP, *"abcdef"]
    columns = {name: [row % (i + 2) for row in range(24)] for i, name in enumerate(names)}
    workbench.write(table(**columns, y=list("ppq") * 8), "data.arff")
    source = wb("select", "data.arff", "-e", "infogain", "--keep-ids", "--format", "html", "-o", "report.json").out
    digest = base64.b64encode(hashlib.sha256(PROBE[8:-9].encode()).digest()).decode()
    Path("page.html").write_text(source.replace("script-src", f"script-src 'sha256-{digest}'") + PROBE, "utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " --no-sandbox"
    command = [CHROMIUM, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "page.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    seen = json.loads(html.unescape(re.search(r'<body class="wb">(.*)</body>', shown, re.DOTALL)[1]))
    ranked = [each["index"] for each in json.loads(Path("report.json").read_text())["ranking"]]
    assert seen["title"].startswith("data")
    assert (seen["drawn"], sorted(seen["names"])) == ([True], sorted(names))
    assert seen["clicks"] == [sorted(ranked), sorted(ranked, reverse=True), ranked]


def test_a_roc_area_is_held_against_chance_and_not_against_the_pooled_baseline():
    said = report_of(workbench.classify("sample:labor", "zeror", metric="auc")).answer()[0]
    assert said.endswith("That cannot be told from chance (0.5).")
