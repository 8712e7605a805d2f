"""Which columns of a CSV file are scanned as numbers, which as texts, and which by the shapes of their cells."""

import itertools
from contextlib import suppress

import numpy as np

from workbench.data.arrays import Mask
from workbench.data.dataset import Attribute
from workbench.files.columns import BadCellError
from workbench.files.csv.amounts import Punctuation, divisors
from workbench.files.csv.dialect import Dialect, cell_text
from workbench.files.csv.layout import Layout
from workbench.files.csv.types import FEW_VALUES, Column, are_few
from workbench.files.csv.values import cell_at
from workbench.files.numbers import evident_points, form_of, is_missing_word, is_stray, number_in, parse_number
from workbench.files.options import ReadOptions
from workbench.files.rows import MOST_COLUMNS_BY_SHAPE, NO_TEXTS, VERBATIM, Block, Distinct, Table
from workbench.files.shapes import by_shape
from workbench.files.source import Source
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted


class Scan:
    """Guesses from the first rows how to scan each column, and scans again wherever the guess proves wrong."""

    def __init__(self, source: Source, layout: Layout, rows: Block, options: ReadOptions) -> None:
        self.source, self.layout, self.options = source, layout, options
        self.punctuation = _punctuation(layout)
        self.point = self._scanned_point()
        self.table = Table(source.name, rows, len(layout.names), self.point, zeros_make_codes=True)
        self.table.by_shape[self._seem_amounts()] = True
        self._scan(self._seems_text() | self.table.by_shape)

    def adjust(self, names: dict[int, str], wanted: dict[int, Attribute]) -> None:
        """Scan again as far as needed, now that the columns have names, and some have types."""
        as_text = self.table.as_text.copy()
        if forced := [column for column, each in wanted.items() if not as_text[column] and self._needs_text(each)]:
            as_text[forced] = True
            self._scan(as_text)
        self._rescan_unlike_amounts(names, wanted)

    def reader_of(self, column: int, attribute: Attribute, is_typed: bool) -> Column:
        cells, counts = self.table.texts.get(column, NO_TEXTS)
        texts = _texts_of(cells, self.layout.dialect, attribute.spelling.missing)
        return Column(attribute, is_typed, texts, counts, self.punctuation, self.options)

    def _needs_text(self, wanted: Attribute) -> bool:
        """Whether a column of plain numbers must be looked at again, as 3.500 must if training had decimal commas."""
        return wanted.kind != "numeric" or (wanted.spelling.decimal == "," and self.point != ",")

    def _scanned_point(self) -> str:
        if self.options.decimal:
            return self.options.decimal
        if self.punctuation.is_comma_separated:  # there 1.234 is no thousand, whatever a quoted "1,5" suggests
            return "."
        return self.punctuation.evident or "."

    def _seems_text(self) -> Mask:
        """A guess from the first row, which saves scanning most files twice."""
        first = self.layout.sample[0] if self.layout.sample else []
        as_text = np.zeros(len(self.layout.names), bool)
        for column, cell in enumerate(first[: len(as_text)]):
            if not cell.lstrip("-").replace(self.point, "").isdecimal():
                as_text[column] = not (is_missing_word(cell) or is_stray(cell) or _is_plain(cell, self.point))
        return as_text

    def _seem_amounts(self) -> list[int]:
        """The columns of many different numbers with a unit. Reading them by shape is much faster than by text."""
        sample, options = self.layout.sample, self.options
        if len(sample) <= FEW_VALUES or len(self.layout.names) > MOST_COLUMNS_BY_SHAPE or options.missing:
            return []
        columns = []
        for column, cell in enumerate(sample[0][: len(self.layout.names)]):
            form = None if _is_plain(cell, self.point) else form_of(cell, ".") or form_of(cell, ",")
            if form and form.unit and len({number_in(cell_at(row, column)) for row in sample[:100]}) > FEW_VALUES + 1:
                columns.append(column)
        return columns

    def _rescan_unlike_amounts(self, names: dict[int, str], wanted: dict[int, Attribute]) -> None:
        """Read as text after all any column whose shapes do not settle its values."""
        unlike = []
        for column in np.flatnonzero(self.table.by_shape).tolist():
            if column not in names:
                continue
            attribute = wanted.get(column) or Attribute(names[column], spelling=self.options.spelling)
            reader = self.reader_of(column, attribute, column in wanted)
            with suppress(BadCellError):
                attribute, values = reader.read()
                is_amount = attribute.kind == "numeric" and not attribute.spelling.missing
                if is_amount and divisors(reader.texts, values, attribute.spelling.decimal or "."):
                    continue
            unlike.append(column)
        if unlike:
            self.table.by_shape[unlike] = False
            self._scan(self.table.as_text)

    def _scan(self, as_text: Mask) -> None:
        """Scan until every column with more than plain numbers, missing values and a few strays is read as text."""
        while True:
            self.table.scan(as_text)
            self._require_one_width()
            texts = self.table.texts
            mixed = [column for column, found in texts.items() if not as_text[column] and not self._are_gaps(found)]
            if self.options.lossless:
                mixed += self.table.rounded()
            if not mixed:
                return
            as_text[mixed] = True

    def _are_gaps(self, found: Distinct) -> bool:
        """Whether all that is no number in a column is missing, or a few strays that may be dropped."""
        strays = 0
        for cell, count in zip(found.cells, found.counts, strict=True):
            text = cell_text(cell)[0].strip()
            if not is_missing_word(text) and text not in self.options.missing:
                if not is_stray(text) or self.options.lossless or not self.options.repair:
                    return False
                strays += int(count)
        return are_few(strays, self.table.values.shape[1] - int(found.counts.sum()))

    def _require_one_width(self) -> None:
        width = len(self.layout.names)
        for block in self.table.blocks:
            if block.misfit >= 0:
                cells = block.text[block.misfit : block.text.index(b"\n", block.misfit)].count(block.separator) + 1
                advice = "Fill in or remove the row" if cells < width else "Quote a cell that holds the separator"
                raise self.source.error(
                    block.line_at(block.misfit),
                    f"the row has {counted(cells, 'cell')}, but the table has {counted(width, 'column')}. "
                    f"{advice}, or pass {argument('separator')} or {argument('skip')}.",
                )


def _punctuation(layout: Layout) -> Punctuation:
    is_comma_separated = layout.dialect.separator == "," and len(layout.names) > 1
    cells = list(itertools.islice(itertools.chain.from_iterable(layout.sample), 2000))
    evident = evident_points(by_shape(cells))
    if "." in evident and (is_comma_separated or len(evident) == 1):
        return Punctuation(".", is_comma_separated)
    return Punctuation("," if evident == {","} else None, is_comma_separated)


def _is_plain(cell: str, point: str) -> bool:
    return parse_number(cell.replace(point, ".")) is not None


def _texts_of(cells: list[bytes], dialect: Dialect, missing: tuple[str, ...]) -> list[str | None]:
    """What each cell says. Quotes keep a cell's blanks, and make a text of what would be missing."""
    gaps = {"", "?", *missing}
    if dialect.quotes_text:
        gaps.add("NA")
    joined = b"\0".join(cells)
    if VERBATIM not in joined:
        texts = map(str.strip, cell_text(joined)[0].split("\0")[: len(cells)])
        return [None if text in gaps else text for text in texts]
    said: list[str | None] = []
    for text, is_verbatim in map(cell_text, cells):
        if is_verbatim and text not in missing:
            said.append(text)
        else:
            said.append(None if text.strip() in gaps else text.strip())
    return said
