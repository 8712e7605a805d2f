"""A report's main table as CSV, at full precision, and safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np

from workbench.data.texts import number_lines, number_text
from workbench.files.writing import csv_cell
from workbench.report.document import Cell, Figure, Report, text_of
from workbench.report.rows import ByColumn

_BLOCK_ROWS = 4096  # their cells stay in cache
_STARTS_A_FORMULA = re.compile(r"\s*[-=+@]")
_HAS_NOTHING_TO_RUN = re.compile(
    r"""
      [-=+@]+                               # signs alone, such as the grades + and --
    | [-+] [\d.,\ ]+ ([eE][-+]?\d+)? %?     # a number, or a telephone number
    | @ [\w.]+                              # a user's name
    """,
    re.VERBOSE,
)


def render(report: Report) -> str:
    @cache
    def spell_text(text: str) -> str:
        return text_cell(text if report.verbatim else text_of(text))

    def spell(cell: Cell) -> str:
        value = cell.value if isinstance(cell, Figure) else cell
        if isinstance(value, str):
            return spell_text(value)
        if isinstance(value, int | float) and value == value:
            return number_text(value)
        return ""

    def spell_block(rows: ByColumn, block: slice) -> Iterator[Iterable[str]]:
        """A piece of each row at a time: a cell, or the numbers that stand side by side."""
        for are_numbers, columns in groupby(rows.columns, lambda column: isinstance(column, np.ndarray)):
            if are_numbers:
                yield number_lines(np.array([column[block] for column in columns]).T, "")
            else:
                yield from (map(cache(spell), column[block]) for column in columns)

    def lines(rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
        if not isinstance(rows, ByColumn):
            yield from (",".join(map(spell, row)) + "\n" for row in rows)
            return
        for start in range(0, len(rows), _BLOCK_ROWS):
            pieces = spell_block(rows, slice(start, start + _BLOCK_ROWS))
            yield "\n".join(map(",".join, zip(*pieces, strict=True))) + "\n"

    table = report.sheet().without_bars()
    return "".join([*lines([table.header]), *lines(table.rows)])


def text_cell(text: str | None) -> str:
    """Text for any CSV report. If a spreadsheet could run it as a formula, it gets an apostrophe in front."""
    if not text:
        return ""
    if _STARTS_A_FORMULA.match(text) and not _HAS_NOTHING_TO_RUN.fullmatch(text.strip()):
        text = "'" + text
    return csv_cell(text)
