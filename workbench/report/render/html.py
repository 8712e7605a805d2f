"""A report as one HTML file that needs nothing else, and its tables for a notebook."""

import base64
import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.util import find_spec

from workbench import __version__
from workbench.report.document import (
    Bar,
    Block,
    Cell,
    Command,
    Figure,
    Origin,
    Plot,
    Report,
    Table,
    is_best,
    left_out_line,
    text_of,
)
from workbench.report.render.html_assets import NOTEBOOK_STYLE, PAGE_STYLE, SORTING
from workbench.runtime.errors import DataError, counted
from workbench.runtime.notices import Note, Notice

_MOST_ROWS, _ROWS_IN_VIEW = 10_000, 40
# In characters: what a printed line holds, what it holds in the smallest type, and where text in a cell folds.
_PRINTED_LINE, _LONGEST_LINE, _FOLDED_TEXT, _GAP = 100, 170, 24, 3


def render(report: Report, whole: bool = False, origin: Origin | None = None) -> str:
    """Unless `whole`, a table stops at 10,000 rows, since a browser would be slow to open more."""
    answer, title = report.answer(), _text(report.title)
    blocks = [each for each in report.blocks() if not (isinstance(each, str) and each in answer)]
    sections = {
        "About the data": _findings(report.warnings),
        "Figures": _figures(report.plots()),
        "In detail": [piece for block in blocks for piece in _block(block, whole)],
        "To reproduce": _origin(origin),
    }
    # Should a name ever get through as markup, the browser still runs no other script, and fetches nothing.
    script = base64.b64encode(hashlib.sha256(SORTING.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script}'"
    lines = [
        "<!doctype html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>",
        f"<style>{PAGE_STYLE}</style>",
        '<body class="wb">',
        f"<h1>{title}</h1>",
    ]
    if answer:
        lines += ['<section class="answer">', *map(_paragraph, answer), "</section>"]
    for heading, content in sections.items():
        if content:
            lines += ["<section>", f"<h2>{heading}</h2>", *content, "</section>"]
    return "\n".join([*lines, f"<script>{SORTING}</script>", "</body>", "</html>"]) + "\n"


def fragment(report: Report) -> str:
    """For a notebook: the sentences and tables, cut as in a terminal. Its classes keep MathJax from names with $."""
    lines = ['<div class="wb tex2jax_ignore mathjax_ignore">', f"<style>{NOTEBOOK_STYLE}</style>"]
    for block in report.blocks_with(report.warnings):
        if isinstance(block, str):
            lines.append(_paragraph(block))
            continue
        rows = block.rows[: block.most_rows]
        columns, *others = _panels(block, rows)
        hidden = [counted(len(block.rows) - len(rows), "more row")] if len(rows) < len(block.rows) else []
        if others:
            hidden.append(counted(len(block.header) - len(columns), "more column"))
        notes = [f"... {' and '.join(hidden)}." if hidden else "", block.note]
        lines += [*_heading(block), _table(block, rows, columns), *(_paragraph(each, "note") for each in notes if each)]
    return "\n".join([*lines, "</div>"])


def _text(cell: Cell) -> str:
    return escape(text_of(cell))


def _paragraph(text: str, kind: str = "") -> str:
    if isinstance(text, Command):
        return f'<pre class="command">{_text(text)}</pre>'
    return f'<p class="{kind}">{_text(text)}</p>' if kind else f"<p>{_text(text)}</p>"


def _findings(notices: Sequence[Notice]) -> list[str]:
    warnings = [each for each in notices if not isinstance(each, Note)]
    items = [f'<li class="warning"><b>Warning:</b> {_text(each.message)}</li>' for each in warnings]
    items += [f"<li>{_text(each.message)}</li>" for each in notices if isinstance(each, Note)]
    return ["<ul>", *items, "</ul>"] if items else []


def _figures(plots: Sequence[Plot]) -> list[str]:
    if not plots:
        return []
    if not find_spec("matplotlib"):
        return [_paragraph("Figures need matplotlib. Install it with: pip install 'wb-workbench[plots]'", "note")]
    from workbench.report.render.pictures import for_browser

    lines = ['<div class="figures">']
    for plot in plots:
        try:
            source = "data:image/svg+xml;base64," + base64.b64encode(for_browser(plot)).decode()
        except DataError as error:
            lines.append(_paragraph(f"{plot.title}: {error}", "note"))
            continue
        kind = "wide" if plot.is_wide else "half"
        lines.append(f'<img class="{kind}" alt="{_text(plot.title)}" src="{source}">')
    return [*lines, "</div>"]


def _origin(origin: Origin | None) -> list[str]:
    if origin is None:
        return []
    lines = [f'<pre class="command">{_text(origin.command)}</pre>', _paragraph(f"Made by wb {__version__}.")]
    for name, checksum in origin.checksums.items():
        lines.append(f'<p class="note">SHA-256 of {_text(name)}: <code>{checksum}</code></p>')
    return lines


def _block(block: Block, whole: bool) -> Iterator[str]:
    if isinstance(block, str):
        yield _paragraph(block)
        return
    rows = block.rows if whole else block.rows[:_MOST_ROWS]
    printed = len(rows) if whole or block.paper_rows is None else min(block.paper_rows, len(rows))
    yield f'<div class="table {"long" if printed > _ROWS_IN_VIEW else "short"}">'
    yield from _heading(block)
    widths = _widths(block, rows)
    for columns in _panels(block, rows):
        shrink = min(_PRINTED_LINE / sum(widths[i] + _GAP for i in columns), 1)
        yield f'<div class="view" style="--shrink:{shrink:.2f}">{_table(block, rows, columns, printed)}</div>'
    if len(rows) < len(block.rows):
        yield _paragraph(left_out_line(counted(len(block.rows) - len(rows), "more row")), "note")
    if printed < len(rows):
        yield _paragraph(f"... {counted(len(rows) - printed, 'more row')}, not printed.", "note paper")
    if block.note:
        yield _paragraph(block.note, "note")
    yield "</div>"


def _heading(table: Table) -> list[str]:
    return [f"<h3>{_text(table.title)}</h3>"] if table.title else []


def _widths(table: Table, rows: Sequence[Sequence[Cell]]) -> list[int]:
    """In characters, going by the first rows."""
    columns = zip(table.header or [""], *rows[:200], strict=True)
    return [min(max(len(text_of(cell)) for cell in column), _FOLDED_TEXT) for column in columns]


def _panels(table: Table, rows: Sequence[Sequence[Cell]]) -> list[list[int]]:
    return table.panels(_widths(table, rows), _GAP, _LONGEST_LINE)


def _table(table: Table, rows: Sequence[Sequence[Cell]], columns: Sequence[int], printed: int | None = None) -> str:
    if not table.header:
        return "<pre>" + "\n".join(_text(row[0]) for row in rows) + "</pre>"
    kinds = [' class="n"' if table.is_numeric(i) else "" for i in columns]
    header = "".join(f"<th{kind}>{_text(table.header[i])}</th>" for i, kind in zip(columns, kinds, strict=True))
    lines = ["<table>" if printed in (None, len(rows)) else f'<table data-printed="{printed}">']
    lines += [f"<thead><tr>{header}</tr></thead>", "<tbody>"]
    for number, row in enumerate(rows):
        start = "<tr>" if printed is None or number < printed else '<tr class="screen">'
        lines.append(start + _cells((row[i] for i in columns), kinds) + "</tr>")
    return "\n".join([*lines, "</tbody>", "</table>"])


def _cells(cells: Iterable[Cell], kinds: Sequence[str]) -> str:
    pieces = []
    for cell, kind in zip(cells, kinds, strict=True):
        if isinstance(cell, Bar):
            pieces.append(f'<td class="bar"><span style="width:{cell.share:.1%}"></span></td>')
            continue
        value = cell.value if isinstance(cell, Figure) else cell
        key = f' data-value="{value:.12g}"' if isinstance(value, int | float) and math.isfinite(value) else ""
        content = f"<b>{_text(cell)}</b>" if is_best(cell) else _text(cell)
        pieces.append(f"<td{kind}{key}>{content}</td>")
    return "".join(pieces)
