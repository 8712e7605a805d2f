"""The one model of a report that every format renders."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from workbench.runtime.arguments import argument
from workbench.runtime.notices import Note, Notice
from workbench.runtime.records import record

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase as Canvas

    from workbench.data.stored import Listing


@record
class Figure:
    """A number, and how people read it. CSV takes the number."""

    value: float
    text: str
    is_best: bool = False
    """Set in bold, where a format has that."""


@record
class Bar:
    """Drawn in text and HTML; the other formats leave it out."""

    share: float


Cell = str | int | float | Figure | Bar | None


@record
class Table:
    """With no header, each row is one line of text, to be shown as it is."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    most_rows: int = 25
    """Where text cuts it, unless everything is asked for."""
    paper_rows: int | None = None
    """Where a printed page cuts it, if the rows after those are of little interest."""

    @staticmethod
    def of(listing: "Listing") -> "Table":
        return Table(listing.title, listing.header, listing.rows, most_rows=200)

    def without_bars(self) -> "Table":
        kept = [i for i in range(len(self.header)) if not self.is_bar(i)]
        rows = [[row[i] for i in kept] for row in self.rows] if len(kept) < len(self.header) else self.rows
        return replace(self, header=[self.header[i] for i in kept], rows=rows)

    def is_bar(self, column: int) -> bool:
        return bool(self.rows) and isinstance(self.rows[0][column], Bar)

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], int | float | Figure) for row in self.rows[:50])

    def panels(self, widths: Sequence[float], gap: float, room: float) -> list[list[int]]:
        """The columns in groups that fit the room, each led by the first column."""
        panels = [[0]]
        for column in range(1, len(widths)):
            # A column with no heading belongs to the one before it.
            has_tail = column + 1 < len(widths) and not self.header[column + 1]
            needed = widths[column] + (widths[column + 1] + gap if has_tail else 0)
            used = sum(widths[i] + gap for i in panels[-1])
            if len(panels[-1]) > 1 and self.header[column] and used + needed > room:
                panels.append([0])
            panels[-1].append(column)
        return panels


class Command(str):
    """A line to paste into a shell."""


Block = str | Table


@record
class Plot:
    """A figure, which is drawn only if a format shows it."""

    name: str
    """As `--figure` spells it."""
    title: str
    draw: "Callable[[Canvas], None]"
    width: float = 5.0
    """In inches."""
    height: float = 4.6

    @property
    def is_wide(self) -> bool:
        """Whether it takes a page's whole width."""
        return self.width > 6


@record
class Origin:
    """What reproduces a report."""

    command: str
    checksums: dict[str, str]
    """Of each file that was read."""


class Report(ABC):
    title = "wb"
    """Names the data and the whole pipeline, above a page or a picture."""
    warnings: Sequence[Notice] = ()
    verbatim = False
    """Whether its CSV keeps line breaks and other control characters, so that its rows still join the data's."""

    @abstractmethod
    def json(self) -> dict[str, Any]: ...

    @abstractmethod
    def blocks(self) -> list[Block]:
        """Sentences and tables, for people."""

    def blocks_with(self, notices: Sequence[Notice]) -> list[Block]:
        """The blocks, with these notices above the first table."""
        blocks = self.blocks()
        first_table = next((i for i, block in enumerate(blocks) if isinstance(block, Table)), len(blocks))
        sentences = [each.message if isinstance(each, Note) else f"Warning: {each.message}" for each in notices]
        return [*blocks[:first_table], *sentences, *blocks[first_table:]]

    def sheet(self) -> Table:
        """The one table that CSV holds."""
        return next(block for block in self.blocks() if isinstance(block, Table))

    def answer(self) -> list[str]:
        """What was found, in the few sentences that open a page."""
        return [block for block in self.blocks()[:1] if isinstance(block, str)]

    def plots(self) -> list[Plot]:
        return []


def number(value: float, digits: int = 4) -> str:
    """Fixed decimals where they show the size, else significant digits. Undefined is a dash."""
    if not math.isfinite(value):
        return "-"
    if value and not 10**-digits <= abs(value) < 1e9:
        return f"{value:.3g}"
    decimals = digits if abs(value) < 100 else 2
    return f"{value:z.{decimals}f}"


def fixed(value: float, digits: int) -> Figure:
    return Figure(value, number(value, digits))


def percent(share: float, digits: int = 2) -> Figure:
    return Figure(share, f"{100 * share:.{digits}f}%" if abs(share) < 1e6 else number(share))


def amount(weight: float) -> Figure:
    """A count of rows, which weights can make fractional."""
    return Figure(weight, f"{round(weight, 2):.12g}")


def bars(values: Sequence[float]) -> list[Bar]:
    longest = max((value for value in values if 0 < value < math.inf), default=1)
    return [Bar(min(value / longest, 1) if value > 0 else 0) for value in values]


def is_best(cell: Cell) -> bool:
    return isinstance(cell, Figure) and cell.is_best


def left_out_line(*what: str) -> str:
    return f"... {' and '.join(what)}; {argument('all')} shows everything."


def text_of(cell: Cell) -> str:
    """On one line, with nothing that a terminal would act on."""
    if isinstance(cell, str):
        return cell if cell.isprintable() else "".join(map(_visible, cell))
    if isinstance(cell, Figure):
        return cell.text
    if isinstance(cell, float):
        return number(cell)
    return "" if cell is None else str(cell)


def _visible(sign: str) -> str:
    """A control character as Python spells it. The spaces and joiners of ordinary writing stay."""
    if sign.isprintable() or sign in "\xa0\u200c\u200d\u3000":
        return sign
    return repr(sign)[1:-1]
