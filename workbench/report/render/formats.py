"""A report in any of its formats."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workbench.report.document import Block, Cell, Figure, Report, Table, text_of
from workbench.runtime.errors import UsageError
from workbench.runtime.notices import Note

FORMATS = ("text", "json", "csv", "markdown", "latex")
EXTENSIONS = {".txt": "text", ".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
SCHEMA = 1


def format_of(path: str) -> str:
    if (extension := Path(path).suffix.lower()) not in EXTENSIONS:
        raise UsageError(f"Cannot tell the format of {path}. End its name with {', '.join(EXTENSIONS)}.")
    return EXTENSIONS[extension]


def render(report: Report, format: str, width: int = 80, colour: bool = False, whole: bool = True) -> str:
    if format == "json":
        return (
            "".join(_json({"schema": SCHEMA, **report.json(), "warnings": [*map(asdict, report.warnings)]}, "")) + "\n"
        )
    if format == "csv":
        return "".join(csv_lines(report.sheet().without_bars(), report.verbatim))
    blocks: list[Block] = report.blocks()
    first_table = next((i for i, block in enumerate(blocks) if isinstance(block, Table)), len(blocks))
    blocks[first_table:first_table] = [
        each.message if isinstance(each, Note) else f"Warning: {each.message}"
        for each in report.warnings
        if isinstance(each, Note) or format != "text"
    ]
    if format == "text":
        from workbench.report.render.text import render_text

        return render_text(blocks, width, colour, whole)
    from workbench.report.render.markup import render_latex, render_markdown

    return render_markdown(blocks) if format == "markdown" else render_latex(blocks)


def csv_lines(table: Table, verbatim: bool) -> Iterator[str]:
    """Unless `verbatim`, text that a spreadsheet would take for a formula gets an apostrophe in front."""
    from workbench.data.texts import number_text
    from workbench.files.writing import csv_cell

    known: dict[str, str] = {}

    def spelt(cell: Cell) -> str:
        value = cell.value if isinstance(cell, Figure) else cell
        if not isinstance(value, str):
            return "" if not isinstance(value, int | float) or value != value else number_text(value)
        if value not in known:
            text = value if verbatim else text_of(value)
            is_formula = (
                not verbatim and re.match(r"\s*[-=+@]", text) and not re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?", text)
            )
            known[value] = csv_cell("'" + text if is_formula else text) if text else ""
        return known[value]

    for row in (table.header, *table.rows):
        yield ",".join(map(spelt, row)) + "\n"


def _json(value: Any, indent: str) -> Iterator[str]:
    """A line for each key, and for each row of a short list. The rest is left to the fast encoder."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        for i, (key, each) in enumerate(value.items()):
            yield f"{',' if i else '{'}\n{inner}{json.dumps(key)}: "
            yield from _json(each, inner)
        yield f"\n{indent}}}"
    elif isinstance(value, list) and 0 < len(value) <= 1000 and isinstance(value[0], dict | list):
        yield f"[\n{inner}" + f",\n{inner}".join(map(_strict, value)) + f"\n{indent}]"
    else:
        yield _strict(value)


def _strict(value: Any) -> str:
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(_defined(value))


def _defined(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _defined(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_defined(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
