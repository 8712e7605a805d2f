"""Reports as LaTeX for `\\input`. It needs no package, and each table fits a page of the class `article`."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from workbench.report.document import Cell, Figure, Report, Table, is_best, left_out_line, text_of
from workbench.report.render.latex_text import escaped, width_of
from workbench.runtime.errors import counted

# In points. The page is that of `article` at 10 points, with room left for a caption.
_PAGE_WIDTH, _PAGE_HEIGHT, _GAP, _NARROWEST_TEXT = 345, 470, 8, 75
_BOLD = 1.15
# Each type size, with its width against that of 10-point type, and its height of a line.
_SIZES = {"": (1, 12), r"\small": (0.93, 11), r"\footnotesize": (0.85, 9.5)}


def render(report: Report, whole: bool = False) -> str:
    """Unless `whole`, a long ranking keeps only its `paper_rows`."""
    blocks = report.blocks_with(report.warnings)
    parts = (_comment(each) if isinstance(each, str) else _table(each.without_bars(), whole) for each in blocks)
    return "\n\n".join(parts) + "\n"


def _comment(text: str) -> str:
    return "% " + text_of(text)


def _table(table: Table, whole: bool) -> str:
    remarks = [table.title, table.note]
    if not whole and table.paper_rows is not None and (hidden := len(table.rows) - table.paper_rows) > 0:
        table = replace(table, rows=table.rows[: table.paper_rows])
        remarks.append(left_out_line(counted(hidden, "more row")))
    return "\n".join([*(_comment(each) for each in remarks if each), "\n\n".join(_tabulars(table))])


def _tabulars(table: Table) -> Iterator[str]:
    """In the largest type that fits. Failing that, text is folded, and then columns and rows go to further tables."""
    natural = [max(map(_width, column)) for column in zip(table.header or [""], *table.rows, strict=True)]
    fitting = (
        name
        for name, (scale, line) in _SIZES.items()
        if _span([scale * each for each in natural]) <= _PAGE_WIDTH and len(table.rows) * line <= _PAGE_HEIGHT
    )
    size = next(fitting, r"\footnotesize")
    scale, line = _SIZES[size]
    natural = [scale * each for each in natural]
    widths = _folded(table, natural)
    for columns in table.panels(widths, _GAP, _PAGE_WIDTH - _GAP):
        layout = "".join(_column(table, i, widths[i] if widths[i] < natural[i] else None) for i in columns)
        folds = {i: widths[i] / scale for i in columns if widths[i] < natural[i]}
        for rows in _pages(table.rows, folds, int(_PAGE_HEIGHT / line)):
            lines = [rf"{{{size}\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}\noindent"]
            lines += [rf"\begin{{tabular}}{{{layout}}}", r"\hline"]
            if table.header:
                lines += [_row(table.header, columns, folds), r"\hline"]
            lines += [*(_row(row, columns, folds) for row in rows), r"\hline", r"\end{tabular}}\par\medskip"]
            yield "\n".join(lines)


def _width(cell: Cell) -> float:
    return width_of(text_of(cell)) * (_BOLD if is_best(cell) else 1)


def _span(widths: Sequence[float]) -> float:
    return sum(widths) + _GAP * len(widths)


def _folded(table: Table, widths: list[float]) -> list[float]:
    """Narrow the widest text until the table fits. If it never would, leave room for any two columns side by side."""
    is_text = [not table.is_numeric(i) for i in range(len(widths))]
    for most in range(_PAGE_WIDTH - _GAP, _NARROWEST_TEXT, -5):
        folded = [min(width, most) if text else width for width, text in zip(widths, is_text, strict=True)]
        if _span(folded) <= _PAGE_WIDTH:
            return folded
    return [min(width, _PAGE_WIDTH // 2 - 2 * _GAP) for width in widths]


def _column(table: Table, column: int, folded_at: float | None) -> str:
    if folded_at is not None:
        return rf"p{{{folded_at:.0f}pt}}"
    if table.is_numeric(column):
        return "r"
    return r"@{\,}l" if _is_mark(table, column) else "l"


def _is_mark(table: Table, column: int) -> bool:
    """A sign with no heading, which qualifies the number before it."""
    return column > 0 and not table.header[column] and all(len(text_of(row[column])) < 2 for row in table.rows)


def _pages(rows: Sequence[Sequence[Cell]], folds: dict[int, float], most_lines: int) -> list[list[Sequence[Cell]]]:
    """A `tabular` cannot break across pages. `folds` holds the width of each folded column."""
    pages: list[list[Sequence[Cell]]] = [[]]
    used = 0
    for row in rows:
        lines = max((1 + int(1.2 * _width(row[i]) / width) for i, width in folds.items()), default=1)
        if pages[-1] and used + lines > most_lines:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages


def _row(cells: Sequence[Cell], columns: Sequence[int], folded: Container[int]) -> str:
    return " & ".join(_folded_cell(cells[i]) if i in folded else _cell(cells[i]) for i in columns) + r" \\"


def _folded_cell(cell: Cell) -> str:
    """TeX cannot hyphenate a name, so it may break after punctuation, or in a long run without any."""
    pieces = re.findall(r".{1,12}?(?:[ _:,=/]|$)|.{1,8}", text_of(cell))
    return r"\rightskip=0pt plus 1fil\relax " + r"\allowbreak{}".join(map(escaped, pieces))


def _cell(cell: Cell) -> str:
    text = text_of(cell)
    if text == "-" or (isinstance(cell, int | float | Figure) and text.startswith("-")):
        text = "−" + text[1:]
    return rf"\textbf{{{escaped(text)}}}" if is_best(cell) else escaped(text)
