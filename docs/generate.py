"""Write the reference pages from the declarations, and the output of each example from a real run: make docs"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from workbench.cli.main import COMMANDS, wb
from workbench.report.catalogue import describe
from workbench.report.render.markdown import render_blocks
from workbench.schemes.registry import SCHEMES

DOCS = Path(__file__).resolve().parent
GENERATED = "<!-- Written by `make docs`; edit the declarations in the source instead. -->"
GRAMMAR = """
A scheme is spelt `name`, or `name:key=value,key=value`. A value may be another scheme, in parentheses if it has
options, or a list joined by `+`. Quote a name that holds one of these signs. Names ignore case, hyphens and
underscores, and schemes nest 20 deep at most. Every scheme takes numeric and nominal attributes with missing values.

```text
-c knn:k=5,weighting=inverse
-e wrapper:classifier=nb -s bestfirst:direction=backward,start=duration+age
-c 'bagging:base=(j48:prune=false),size=50'
-c 'vote:members=j48+nb+(knn:k=3),rule=majority'
```
"""


def commands() -> str:
    root = click.Context(wb, info_name="wb", terminal_width=100, help_option_names=["-h", "--help"])
    pages = [f"# Commands\n\n{GENERATED}\n"]
    for name in COMMANDS:
        command = wb.get_command(root, name)
        pages.append(f"## wb {name}\n\n```text\n{command.get_help(click.Context(command, root, name))}\n```\n")
    return "\n".join(pages)


def schemes() -> str:
    pages = [f"# Schemes\n\n{GENERATED}\n{GRAMMAR}"]
    titles = {"step": "Steps", "evaluator": "Evaluators", "search": "Searches", "classifier": "Classifiers"}
    for role, title in titles.items():
        pages.append(f"## {title}\n")
        pages += [f"### {each.name}\n\n{render_blocks(describe(each))}" for each in SCHEMES if each.role == role]
    return "\n".join(pages)


def with_real_output(page: str) -> str:
    """Run a page's examples in one scratch folder. A `console` block shows what is printed; in `sh`, wb must
    succeed.
    """
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(command: str, check: bool) -> str:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.run(command, shell=True, cwd=folder, env=environment, check=check, **streams).stdout

    def block(found: re.Match[str]) -> str:
        if found[1] == "sh":
            for command in re.findall(r"^wb .*", found[2], re.MULTILINE):
                run(command, check=True)
            return found[0]
        shown = (f"$ {each}\n{run(each, check=False)}" for each in re.findall(r"^\$ (.*)", found[2], re.MULTILINE))
        return f"```console\n{''.join(shown)}```"

    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(DOCS / "examples", folder, dirs_exist_ok=True)
        return re.sub(r"```(console|sh)\n(.*?)```", block, page, flags=re.DOTALL)


def pages() -> list[Path]:
    return [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def current(path: Path) -> str:
    written = {"commands.md": commands, "schemes.md": schemes}.get(path.name)
    return written() if written else with_real_output(path.read_text())


if __name__ == "__main__":
    for path in pages():
        path.write_text(current(path))
