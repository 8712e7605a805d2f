"""Read CSV and TSV as people save them."""

import itertools
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats, Mask
from workbench.data.dataset import Attribute, Dataset
from workbench.data.texts import quoted
from workbench.files.columns import BadCellError
from workbench.files.csv import margins
from workbench.files.csv.amounts import Punctuation, divisors
from workbench.files.csv.dialect import Dialect, QuoteError, cell_text, plain_rows
from workbench.files.csv.layout import Layout, find_layout
from workbench.files.csv.types import FEW_VALUES, Column, are_few
from workbench.files.csv.values import cell_at, value_shares
from workbench.files.labels import distinct_names
from workbench.files.numbers import evident_points, form_of, is_missing_word, is_stray, number_in, parse_number
from workbench.files.options import ReadOptions
from workbench.files.rows import MOST_COLUMNS_BY_SHAPE, NO_TEXTS, VERBATIM, Block, Distinct, Table
from workbench.files.shapes import by_shape
from workbench.files.source import Source, line_start, stem
from workbench.files.weights import WEIGHT_COLUMN
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted, some_of
from workbench.runtime.notices import Note, Notice

_MOST_OF_A_KIND = 10
_REPAIRS = ("stray-cells", "units", "merged-labels", "bounds")


def read_csv(source: Source, options: ReadOptions) -> Dataset:
    try:
        layout = find_layout(source, options)
        rows, skipped = _data_rows(source, layout, options)
    except QuoteError as error:
        fault = "a quoted cell does not end with a quote before the next separator."
        raise source.error(error.line, f'{fault} Close the quote, and write "" for a quote inside a cell.') from None
    source = replace(source, notices=(*source.notices, *layout.notices))
    if options.transpose:
        return _read_transposed(
            replace(source, notices=(*source.notices, *_skipped(source, skipped))), layout, rows, options
        )
    reader = _Reader(source, layout, rows, options)
    if options.repair and reader.ends_with_sums():
        rows, sums = margins.without_last_row(rows)
        skipped += sums
        del reader
        reader = _Reader(source, layout, rows, options)
    reader.notices += _skipped(source, skipped)
    if options.like:
        reader.notices += _empty_rows(source, rows, len(layout.names))
    return reader.dataset()


def _data_rows(source: Source, layout: Layout, options: ReadOptions) -> tuple[Block, margins.Skipped]:
    if not options.repair:
        return plain_rows(source.text, layout.dialect, layout.skipped_lines), []
    text, width = source.text, len(layout.names)
    numeric = [column for column, share in value_shares([row[:20] for row in layout.sample]).items() if share > 0.6]
    skipped: margins.Skipped = []
    if width > 1 or numeric:
        for header in layout.header_lines:
            text, repeats = margins.without_repeats(text, line_start(text, layout.skipped_lines), header.encode())
            skipped += repeats
    rows, comments = margins.without_comments(plain_rows(text, layout.dialect, layout.skipped_lines), width, numeric)
    rows, footer = margins.without_footer(rows, width, numeric)
    return rows, skipped + comments + footer


def _skipped(source: Source, lines: margins.Skipped) -> list[Notice]:
    if not lines:
        return []
    listed = some_of((f"{source.line_is} {line} ({what})" for line, what in sorted(lines)), 5)
    return [Note("not-data", f"In {source.name}, skipped {listed}. {argument('repair', False)} reads every row.")]


def _read_transposed(source: Source, layout: Layout, rows: Block, options: ReadOptions) -> Dataset:
    from workbench.files.csv.transposing import transposed

    separator = "\t" if layout.dialect.separator == " " else layout.dialect.separator
    names = layout.names if any(layout.names) else [str(column) for column in range(len(layout.names))]
    turned = replace(source, text=transposed(source, names, rows, separator), line_is="column")
    data = read_csv(turned, replace(options, transpose=False, separator=separator, header=True, skip=0))
    return replace(data, set_aside={data.names[0]: "names the samples"})


class _Reader:
    """Scans the rows, and then gives each column its name and type."""

    def __init__(self, source: Source, layout: Layout, rows: Block, options: ReadOptions) -> None:
        self.source, self.layout, self.options = source, layout, options
        self.notices = list(source.notices)
        self.remarks: Counter[str] = Counter()
        self.ambiguous: dict[str, str] = {}
        self.punctuation = _punctuation(layout)
        self.point = self._scanned_point()
        self.table = Table(source.name, rows, len(layout.names), self.point, zeros_make_codes=True)
        self.table.by_shape[self._seem_amounts()] = True
        self._scan(self._seems_text() | self.table.by_shape)

    def ends_with_sums(self) -> bool:
        return margins.ends_with_sums(self.table.values, np.flatnonzero(~self.table.as_text).tolist())

    def dataset(self) -> Dataset:
        table, kept = self.table, self._columns_with_data()
        names = self._names(kept)
        wanted = self._wanted(kept, names)
        if forced := [
            column for column, each in wanted.items() if not table.as_text[column] and self._needs_text(each)
        ]:
            self._scan(table.as_text | np.isin(np.arange(len(table.as_text)), forced))
        spelling = replace(self.options.spelling, decimal="," if self.point == "," else None)
        self._rescan_unlike_amounts(kept, names, wanted)
        rounded = table.rounded()
        attributes, meanings = [], {}
        for column, name in zip(kept, names, strict=True):
            attribute = wanted.get(column) or Attribute(name, spelling=spelling)
            if column in table.texts or column in rounded or table.as_text[column]:
                attribute, values = self._read_column(column, attribute, column in wanted, rounded.get(column))
                if table.as_text[column]:
                    meanings[column] = values
            attributes.append(attribute)
        table.settle(meanings)
        for code, count in self.remarks.items():
            if count > _MOST_OF_A_KIND:
                last = next(each for each in reversed(self.notices) if each.code == code)
                more = f"{last.message} So it is with {counted(count - _MOST_OF_A_KIND, 'more column')}."
                self.notices[self.notices.index(last)] = replace(last, message=more)
        is_one_run = kept[-1] - kept[0] == len(kept) - 1
        matrix = table.values[kept[0] : kept[-1] + 1] if is_one_run else table.values[kept]
        data = Dataset(
            stem(self.source.name),
            tuple(attributes),
            matrix,
            np.ones(matrix.shape[1]),
            notices=tuple(self.notices),
            types_declared=False,
            ambiguous=self.ambiguous,
        )
        return self._with_roles(data, kept) if self.layout.declared else data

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

    def _rescan_unlike_amounts(self, kept: list[int], names: list[str], wanted: dict[int, Attribute]) -> None:
        """Read as text after all any column whose shapes do not settle its values."""
        unlike = []
        for position in np.flatnonzero(self.table.by_shape[kept]).tolist():
            column = kept[position]
            attribute = wanted.get(column) or Attribute(names[position], spelling=self.options.spelling)
            reader = self._column(column, attribute, column in wanted)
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

    def _columns_with_data(self) -> list[int]:
        """All but an unnamed row counter in front, and columns with neither name nor values."""
        names, table = self.layout.names, self.table

        def is_empty(column: int) -> bool:
            has_only_gaps = not table.as_text[column] and table.texts.get(column, NO_TEXTS).cells == [b""]
            return has_only_gaps and bool(np.isnan(table.values[column]).all())

        kept = [column for column, name in enumerate(names) if name or not is_empty(column)] or [0]
        if len(kept) < len(names):
            dropped = counted(len(names) - len(kept), "column")
            self.notices.append(Note("empty-columns", f"Dropped {dropped} with no name and no values."))
        first = kept[0]
        if (
            any(names)
            and len(kept) > 1
            and not names[first]
            and not table.as_text[first]
            and _counts(table.values[first])
        ):
            message = "Dropped the first column, which has no name and only counts the rows."
            self.notices.append(Note("index-column", message))
            return kept[1:]
        return kept

    def _names(self, kept: list[int]) -> list[str]:
        given = [self.layout.names[column] for column in kept]
        names = distinct_names(given, [f"att{column + 1}" for column in kept])
        if renamed := [quoted(new) for old, new in zip(given, names, strict=True) if old and old != new]:
            message = f"Numbered the names that {self.source.name} repeats: {some_of(renamed, 5)}."
            self.notices.append(Note("repeated-names", message))
        return names

    def _wanted(self, kept: list[int], names: list[str]) -> dict[int, Attribute]:
        """The types that the file declares, and over them those that the user asks for."""
        wanted = {}
        if self.layout.declared:
            for column, name in zip(kept, names, strict=True):
                if kind := self.layout.declared[column].kind:
                    wanted[column] = Attribute(name, kind, spelling=self.options.spelling)
        return wanted | {kept[position]: each for position, each in self.options.wanted(names).items()}

    def _needs_text(self, wanted: Attribute) -> bool:
        """Whether a column of plain numbers must be looked at again, as 3.500 must if training had decimal commas."""
        return wanted.kind != "numeric" or (wanted.spelling.decimal == "," and self.point != ",")

    def _column(self, column: int, attribute: Attribute, is_typed: bool) -> Column:
        cells, counts = self.table.texts.get(column, NO_TEXTS)
        texts = _said(cells, self.layout.dialect, attribute.spelling.missing)
        return Column(attribute, is_typed, texts, counts, self.punctuation, self.options)

    def _read_column(
        self, column: int, attribute: Attribute, is_typed: bool, rounded: str | None
    ) -> tuple[Attribute, list[float]]:
        reader = self._column(column, attribute, is_typed)
        values: list[float] = []
        try:
            if self.table.as_text[column]:
                attribute, values = reader.read()
            else:
                reader.drop_strays(
                    [position for position, text in enumerate(reader.texts) if not is_missing_word(text)]
                )
                if rounded:
                    reader.note_rounding(rounded)
                attribute = reader.attribute
        except BadCellError as error:
            raise self.source.error(self.table.line_of(column, error.position), error.message) from None
        if self.table.by_shape[column]:
            values = divisors(reader.texts, values, attribute.spelling.decimal or ".") or []
            attribute = replace(attribute, spelling=replace(attribute.spelling, typed=()))
        if is_typed and self.options.types:  # the user has chosen numbers, and knows what that costs
            attribute = replace(attribute, spelling=replace(attribute.spelling, unread=()))
        for code, position, message in reader.remarks:
            self.remarks[code] += 1
            is_shown = self.remarks[code] <= _MOST_OF_A_KIND
            if is_shown and position >= 0:
                message = self.source.at(self.table.line_of(column, position), message)
            if is_shown:
                self.notices.append(Note(code, message) if code in _REPAIRS else Notice(code, message))
            if code == "ambiguous-column":
                self.ambiguous[attribute.name] = message
        return attribute, values

    def _with_roles(self, data: Dataset, kept: list[int]) -> Dataset:
        roles = {name: self.layout.declared[column].role for column, name in zip(kept, data.names, strict=True)}
        classes = [name for name, role in roles.items() if role == "class"]
        set_aside = {name: f"declared as {role}" for name, role in roles.items() if role}
        attributes = [
            replace(each, name=WEIGHT_COLUMN) if roles[each.name] == "weight" else each for each in data.attributes
        ]
        target = classes[0] if classes else None
        return replace(data, attributes=tuple(attributes), types_declared=True, target=target, set_aside=set_aside)


def _punctuation(layout: Layout) -> Punctuation:
    is_comma_separated = layout.dialect.separator == "," and len(layout.names) > 1
    cells = list(itertools.islice(itertools.chain.from_iterable(layout.sample), 2000))
    evident = evident_points(by_shape(cells))
    if "." in evident and (is_comma_separated or len(evident) == 1):
        return Punctuation(".", is_comma_separated)
    return Punctuation("," if evident == {","} else None, is_comma_separated)


def _is_plain(cell: str, point: str) -> bool:
    return parse_number(cell.replace(point, ".")) is not None


def _said(cells: list[bytes], dialect: Dialect, missing: tuple[str, ...]) -> list[str | None]:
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


def _empty_rows(source: Source, rows: Block, width: int) -> list[Notice]:
    """In a second file, a row whose few columns are all empty may be an example that expects a prediction."""
    gap = re.compile(b"\n" + (re.escape(rows.separator) + b" *") * (min(width, 20) - 1) + b"(?=\n[^\n])")
    if width > 20 or not (found := gap.search(rows.text, max(rows.start - 1, 0), rows.stop)):
        return []
    message = "rows with no values, as here, are skipped. To keep such a row, write ? in its cells."
    return [Notice("empty-rows", source.at(rows.line_at(found.start() + 1), message))]


def _counts(values: Floats) -> bool:
    return len(values) > 0 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
