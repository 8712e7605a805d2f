import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import table, wb

import workbench
from workbench.report.document import Report, Table
from workbench.report.render.latex import render


class Names(Report):
    def __init__(self, names):
        self.names = names

    def json(self):
        return {}

    def blocks(self):
        return [block for name in self.names for block in (name, Table(name, [name], [[name]]))]


@pytest.mark.parametrize(
    ("name", "spelt"),
    [
        ("Δt ≥ 5", r"$\Delta$t $\geq$ 5"),
        ("Größe", r"Gr\"{o}\ss{}e"),
        ("e\u0301", r"\'{e}"),
        ("a--b", "a-{}-b"),
        ("长度", r"{\ifdefined\Umathchar 长度\else[U+957F U+5EA6]\fi}"),
    ],
)
def test_spellings(name, spelt):
    assert spelt + r" \\" in render(Names([name])).splitlines()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_accepts_any_character():
    codes = [*range(0x500), *range(0x1E00, 0x2700), *range(0x2700, 0x20000, 97)]
    names = [chr(code) for code in range(128)] + [
        "".join(map(chr, codes[i : i + 16])) for i in range(0, len(codes), 16)
    ]
    Path("report.tex").write_text(render(Names(names)), "utf-8")
    Path("paper.tex").write_text(r"\documentclass{article}\begin{document}\input{report}\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "paper"], input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-1000:]
    assert b"Missing character" not in Path("paper.log").read_bytes()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_wide_and_long_tables_fit_the_page():
    random = np.random.default_rng(1)
    genes = {f"WWOX_{i}_ANTISENSE_TRANSCRIPT_{'M' * (i % 40)}": random.normal(size=30) for i in range(120)}
    workbench.write(table(**genes, y=["tumour", "normal"] * 15), "genes.arff")
    pipelines = "-e infogain -e correlation -e oner --top 1 --top 2 --top 3 -c nb -c knn:k=3 --folds 2 --repeats 1"
    commands = {
        "panel": "select genes.arff -e correlation --top 20 -c nb --folds 2",
        "ranking": "select genes.arff -e correlation --top 20 --all",
        "comparison": f"compare sample:iris sample:glass sample:vote sample:labor sample:diabetes {pipelines}",
        "confusion": "classify sample:soybean -c nb --folds 2",
        "list": "list",
    }
    for name, command in commands.items():
        assert wb(*command.split(), "-o", f"{name}.tex").status == 0
    panel, ranking = Path("panel.tex").read_text(), Path("ranking.tex").read_text()
    assert (panel.count("WWOX"), ranking.count("WWOX")) == (20, 120)
    assert r"\textbf{" in Path("comparison.tex").read_text()
    inputs = "".join(rf"\input{{{name}}}" for name in commands)
    Path("paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{inputs}\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "paper"], input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-1000:]
    assert b"Overfull" not in done.stdout
