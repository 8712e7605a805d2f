"""Reports for a terminal or a log.

rich measures the text. Its tables are not used: they add a fifth to a small run, and far more to a long ranking.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from workbench.report.document import Bar, Cell, Command, Report, Table, is_best, left_out_line, text_of
from workbench.runtime.errors import counted
from workbench.runtime.notices import Note

_BAR_WIDTH, _GAP, _NARROWEST_TEXT, _MOST_PANELS = 16, 2, 14, 3
_BOLD, _DIM, _CYAN, _PLAIN = "\x1b[1m", "\x1b[2m", "\x1b[36m", "\x1b[0m"


def render(report: Report, width: int = 80, colour: bool = False, whole: bool = True) -> str:
    """Unless `whole`, long and wide tables are cut. Warnings are left out, since they go to standard error."""
    blocks = report.blocks_with([each for each in report.warnings if isinstance(each, Note)])
    lines = []
    for block, before in zip(blocks, [None, *blocks], strict=False):
        if before is not None and (isinstance(block, Table) or isinstance(before, Table)):
            lines.append("")
        if isinstance(block, Table):
            lines += _table_lines(block, width, whole)
        elif isinstance(block, Command):  # on one line, to be copied
            lines.append(f"  {text_of(block)}")
        else:
            lines += _wrapped(text_of(block), width)
    text = "".join(line.rstrip() + "\n" for line in lines)
    return text if colour else re.sub(r"\x1b\[\d+m", "", text)  # `text_of` lets no escape of the user's through


def _table_lines(table: Table, room: int, whole: bool) -> Iterator[str]:
    rows = table.rows if whole or len(table.rows) <= table.most_rows + 2 else table.rows[: table.most_rows]
    hidden = []
    if len(rows) < len(table.rows):
        hidden.append(counted(len(table.rows) - len(rows), "more row"))
    if table.title:
        yield from _wrapped(text_of(table.title), room, _BOLD)
    if not table.header:
        yield from (text_of(row[0]) for row in rows)
    else:
        cells, widths = _measured(table.header, rows, _BAR_WIDTH)
        if (excess := _span(widths) - room) > 0:  # bars give way before names do
            cells, widths = _measured(table.header, rows, max(_BAR_WIDTH - excess, 4))
        widths = _narrowed(table, widths, room)
        panels = table.panels(widths, _GAP, room)
        for columns in panels if whole else panels[:_MOST_PANELS]:
            if columns is not panels[0]:
                yield ""
            yield from _grid(table, cells, {i: max(widths[i], 1) for i in columns})
        if not whole and panels[_MOST_PANELS:]:
            hidden.append(counted(sum(len(columns) - 1 for columns in panels[_MOST_PANELS:]), "more column"))
    if hidden:
        yield from _wrapped(left_out_line(*hidden), room, _DIM)
    if table.note:
        yield from _wrapped(text_of(table.note), room, _DIM)


def _measured(header: Sequence[str], rows: Sequence[Sequence[Cell]], bar: int) -> tuple[list[list[str]], list[int]]:
    cells = [[_shown(cell, bar) for cell in row] for row in rows]
    return cells, [max(map(cell_len, column)) for column in zip(map(text_of, header), *cells, strict=True)]


def _shown(cell: Cell, bar: int) -> str:
    if not isinstance(cell, Bar):
        return text_of(cell)
    full, eighths = divmod(round(cell.share * bar * 8), 8)
    return "█" * full + " ▏▎▍▌▋▊▉"[eighths].strip()


def _span(widths: list[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _narrowed(table: Table, widths: list[int], room: int) -> list[int]:
    """Fold the widest text until the table fits. If it never would, leave room for any two columns side by side."""
    foldable = [i for i in range(len(widths)) if not table.is_numeric(i) and not table.is_bar(i)]
    if _span(widths) - room > sum(max(widths[i] - _NARROWEST_TEXT, 0) for i in foldable):
        return [min(width, room // 2 - _GAP) for width in widths]
    widths = [min(width, room) for width in widths]
    while _span(widths) > room:
        widths[max(foldable, key=lambda i: widths[i])] -= 1
    return widths


def _grid(table: Table, cells: list[list[str]], widths: dict[int, int]) -> Iterator[str]:
    """`widths` has the columns to show. Folded headings are aligned at the bottom, and folded cells at the top."""
    is_numeric = {i: table.is_numeric(i) for i in widths}

    def padded(text: str, column: int, style: str = "") -> list[str]:
        lines = []
        for line in _wrapped(text, widths[column]):
            blanks, line = " " * (widths[column] - cell_len(line)), _styled(line, style)
            lines.append(blanks + line if is_numeric[column] else line + blanks)
        return lines

    def side_by_side(columns: list[list[str]]) -> list[str]:
        return [
            (" " * _GAP).join(part or " " * width for part, width in zip(parts, widths.values(), strict=True))
            for parts in zip_longest(*columns)
        ]

    yield from side_by_side([padded(text_of(table.header[i]), i)[::-1] for i in widths])[::-1]
    yield _styled("─" * _span(list(widths.values())), _DIM)
    for texts, row in zip(cells, table.rows, strict=False):
        yield from side_by_side([padded(texts[i], i, _style_of(row[i])) for i in widths])


def _style_of(cell: Cell) -> str:
    if isinstance(cell, Bar):
        return _CYAN
    return _BOLD if is_best(cell) else ""


def _styled(text: str, style: str) -> str:
    return f"{style}{text}{_PLAIN}" if style and text else text


def _wrapped(text: str, width: int, style: str = "") -> list[str]:
    """Broken between words, and within a word that is too long. `textwrap` would count a wide letter as one."""
    if cell_len(text) <= width:
        return [_styled(text, style)]
    lines = [""]
    for word in re.findall(r"\s*\S+\s*", text):
        if cell_len(lines[-1] + word.rstrip()) <= width:
            lines[-1] += word
        else:
            lines += chop_cells(word.rstrip(), width)
            lines[-1] += word[len(word.rstrip()) :]
    return [_styled(line.rstrip(), style) for line in lines if line]
