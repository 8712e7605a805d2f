"""Reports for a terminal or a log."""

import io
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from workbench.report.document import Bar, Cell, Report, Table, is_best, left_out_line, text_of
from workbench.runtime.errors import counted
from workbench.runtime.notices import Note

_BAR_WIDTH, _GAP, _NARROWEST_TEXT, _MOST_PANELS = 16, 2, 14, 3
_RULE_UNDER_HEADER = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")


def render(report: Report, width: int = 80, colour: bool = False, whole: bool = True) -> str:
    """Unless `whole`, long and wide tables are cut. Warnings are left out, since they go to standard error."""
    blocks = report.blocks_with([each for each in report.warnings if isinstance(each, Note)])
    out = io.StringIO()
    console = Console(
        file=out, width=width, force_terminal=colour, color_system="standard" if colour else None, legacy_windows=False
    )
    for block, before in zip(blocks, [None, *blocks], strict=False):
        if before is not None and (isinstance(block, Table) or isinstance(before, Table)):
            console.print()
        if isinstance(block, Table):
            _print_table(console, block, whole)
        else:  # a command is left on one line, to be copied
            console.print(Text(text_of(block)), soft_wrap=block.startswith("  wb "))
    return "".join(line.rstrip() + "\n" for line in out.getvalue().split("\n")[:-1])


def _print_table(console: Console, table: Table, whole: bool) -> None:
    rows = table.rows if whole or len(table.rows) <= table.most_rows + 2 else table.rows[: table.most_rows]
    hidden = []
    if len(rows) < len(table.rows):
        hidden.append(counted(len(table.rows) - len(rows), "more row"))
    if table.title:
        console.print(Text(text_of(table.title), "bold"))
    if not table.header:
        console.file.write("".join(text_of(row[0]) + "\n" for row in rows))
    else:
        cells, widths = _measured(table.header, rows, _BAR_WIDTH)
        if (excess := _span(widths) - console.width) > 0:  # bars give way before names do
            cells, widths = _measured(table.header, rows, max(_BAR_WIDTH - excess, 4))
        widths = _narrowed(table, widths, console.width)
        panels = table.panels(widths, _GAP, console.width)
        for columns in panels if whole else panels[:_MOST_PANELS]:
            if columns is not panels[0]:
                console.print()
            console.print(_grid(table, cells, columns, widths))
        if not whole and panels[_MOST_PANELS:]:
            hidden.append(counted(sum(len(columns) - 1 for columns in panels[_MOST_PANELS:]), "more column"))
    if hidden:
        console.print(Text(left_out_line(*hidden), "dim"))
    if table.note:
        console.print(Text(text_of(table.note), "dim"))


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


def _grid(table: Table, cells: list[list[str]], columns: list[int], widths: list[int]) -> RichTable:
    grid = RichTable(
        box=_RULE_UNDER_HEADER,
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        header_style="",
        border_style="dim",
    )
    for i in columns:
        style = "cyan" if table.is_bar(i) else None
        grid.add_column(
            Text(text_of(table.header[i])),
            justify="right" if table.is_numeric(i) else "left",
            max_width=max(widths[i], 1),
            overflow="fold",
            style=style,
        )
    for texts, row in zip(cells, table.rows, strict=False):
        grid.add_row(*(Text(texts[i], "bold" if is_best(row[i]) else "") for i in columns))
    return grid
