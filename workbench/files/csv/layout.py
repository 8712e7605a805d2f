"""Where a CSV file's table is and how it is punctuated, judged from its first lines."""

import io
import itertools
import re
from collections import Counter
from contextlib import suppress
from dataclasses import field, replace
from functools import cache, partial
from typing import NamedTuple

from workbench.files.csv import orange
from workbench.files.csv.dialect import Dialect, Record, plain_rows, records, sniff, usual_width
from workbench.files.csv.header import count_extra_headers, has_numbers_as_names, is_data
from workbench.files.csv.values import COLUMNS_JUDGED, Rows, cell_at, extent, is_value, recurring, value_columns
from workbench.files.options import ReadOptions
from workbench.files.source import Source, line_start
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, counted
from workbench.runtime.notices import Note, Notice
from workbench.runtime.records import record

_MOST_TITLES = 50
_LONGEST_UNIT = 14
_ANNOUNCED_SEPARATOR = re.compile(r'"?sep=(?P<sign>[,;:|\t ^~])"?[^\w\r\n]*(?P<line_end>\r\n?|\n)', re.IGNORECASE)


@record
class Layout:
    dialect: Dialect
    names: list[str]
    """Empty where a column has none."""
    skipped_lines: int
    """Above the first row of values."""
    sample: Rows
    notices: list[Notice]
    header_lines: list[str] = field(default_factory=list)
    """The header and the rows that describe it, as they are written."""
    declared: list[orange.Declared] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    """The row of them under the header, if there is one."""


def find_layout(source: Source, options: ReadOptions) -> Layout:
    if options.skip and options.like:  # the lines were counted in the first file, and this one may have none
        with suppress(DataError):
            layout = find_layout(source, replace(options, skip=None))
            if {each.name for each in options.like} <= set(layout.names):
                return layout
    head, announced = _head_without_preamble(source.text, options.skip or 0)
    rows_by = cache(partial(records, head))  # a wide head has a million cells
    dialect = sniff(head.lstrip("\n"), source.text, options.separator or announced, rows_by)
    rows = rows_by(dialect)
    if not rows:
        raise DataError(f"{source.name} is empty" + (f" below line {options.skip}." if options.skip else "."))
    width = usual_width(rows)[0]
    notices: list[Notice] = []
    if options.skip is None and (titles := _count_titles(rows, width, options.header)):
        rows = rows[titles:]
        skipped = counted(rows[0].first_line - 1, source.line_is)
        notices.append(
            Note("title-rows", f"Skipped {skipped} above the table in {source.name}. {argument('skip')} sets how many.")
        )
    first, body = rows[0], [row.cells for row in rows[1:]]
    lines = io.StringIO(head, newline="").readlines()
    if first.last_line > first.first_line:  # an open quote may have swallowed rows; if so, this raises QuoteError
        plain_rows("".join(lines[: first.last_line]).encode(), dialect, first.first_line - 1)
    quoting = _quoting(lines, rows[:20], dialect)
    dialect = replace(dialect, quotes_text=quoting.of_text)
    has_header = options.header
    if has_header is None:
        names_are_known = bool(options.like) and {each.name for each in options.like} <= set(first.cells)
        has_header = quoting.marks_header or names_are_known or options.transpose
        if not has_header:
            has_header = not is_data(first.cells, body)
            notices += _header_guess(source.name, has_header, first.cells, body)
    if not has_header:
        return Layout(dialect, [""] * width, first.first_line - 1, [first.cells, *body], notices)
    names = first.cells if quoting.of_first_row else [cell.strip() for cell in first.cells]
    names = names[: max(width, extent(names))]
    if len(names) == width - 1 and _lacks_first_name(body, dialect, quoting.of_first_row):
        names = ["", *names]
        if not _has_row_names(body):
            message = f"The header of {source.name} is one name short, so the first column is taken to have none."
            notices.append(Notice("short-header", f"{message} If it is another, add its name."))
    return _with_extra_headers(source, Layout(dialect, names, first.last_line, body, notices), rows, lines, options)


def _with_extra_headers(
    source: Source, layout: Layout, rows: list[Record], lines: list[str], options: ReadOptions
) -> Layout:
    """Pass over the rows that declare or describe the columns."""
    header_end = layout.skipped_lines
    two_below = [next((row.cells for row in rows[1:3] if row.first_line == header_end + step), []) for step in (1, 2)]
    if layout.dialect.separator in "\t," and (declared := orange.declared_in_rows(layout.names, *two_below)):
        sample = [row.cells for row in rows if row.first_line > header_end + 2]
        return replace(layout, skipped_lines=header_end + 2, sample=sample, declared=declared)
    if declared := orange.declared_in_names(layout.names):
        layout = replace(layout, names=[each.name for each in declared], declared=declared)
    extra = count_extra_headers(layout.sample) if options.repair and not options.transpose else 0
    written = ["".join(lines[row.first_line - 1 : row.last_line]).rstrip("\r\n") for row in rows[: extra + 1]]
    bare = layout.dialect.separator.join(layout.names)
    if len(layout.names) > 1 and bare != written[0] and not any(map(is_value, layout.names[:COLUMNS_JUDGED])):
        written.append(bare)  # a file that was added below may not quote its names
    if not extra:
        return replace(layout, header_lines=written)
    lower = [cell_at(layout.sample[0], column) for column in range(len(layout.names))]
    described = layout.sample[:extra]
    if _only_groups(layout.names, lower):
        described = described[1:]
        names = [name or group for name, group in zip(lower, layout.names, strict=True)]
        layout = replace(layout, names=names)
    message = (
        f"Took {counted(extra, 'more row')} of {source.name}, from {source.line_is} {rows[1].first_line}, "
        f"as part of the header. {argument('repair', False)} reads every row."
    )
    return replace(
        layout,
        skipped_lines=rows[extra].last_line,
        sample=layout.sample[extra:],
        notices=[*layout.notices, Note("extra-header", message)],
        header_lines=written,
        units=next((row for row in described if _are_units(row, layout.sample[extra:])), []),
    )


def _are_units(row: list[str], below: Rows) -> bool:
    """Descriptions and questions are longer."""
    cells = [cell_at(row, column) for column in value_columns(below)]
    return sum(len(cell) <= _LONGEST_UNIT and cell.count(" ") <= 1 for cell in cells) > 0.8 * len(cells)


def _only_groups(upper: list[str], lower: list[str]) -> bool:
    """Whether the upper row has headings that span columns, and the lower one has their own distinct names."""
    names = [name for name in lower if name]
    return "" in upper[1 : extent(lower)] and len(set(names)) == len(names) > sum(map(bool, upper))


def _head_without_preamble(text: bytes, skip: int) -> tuple[str, str | None]:
    """The first lines, and the separator if Excel's `sep=;` gives it. That line and those skipped are left empty."""
    head = _head(text, line_start(text, skip))
    if skip < len(text):  # else nothing is left, and the number may be huge
        head = "\n" * skip + head
    if announced := _ANNOUNCED_SEPARATOR.match(head):
        return announced["line_end"] + head[announced.end() :], announced["sign"]
    return head, None


def _head(text: bytes, start: int) -> str:
    """Some 64 kB, but at least a dozen lines, however wide."""
    end = start
    for _ in range(12):
        end = text.find(b"\n", end) + 1 or end
    return text[start : text.find(b"\n", max(end - 1, start + 2**16)) + 1 or None].decode()


class _Quoting(NamedTuple):
    of_first_row: bool
    of_text: bool
    """Whatever is bare is a number, a date or one of R's constants."""
    marks_header: bool
    """The first row is all in quotes, and some cell below is not."""


def _quoting(lines: list[str], rows: list[Record], dialect: Dialect) -> _Quoting:
    quote, edge = dialect.quote, re.escape(dialect.separator) + r"\r\n"
    inside = rf'(?:\\"(?![{edge}"])|[^"]|"")*+' if quote == '"' else r"(?:[^'\\]|\\.)*+"
    cell = re.compile(rf"{quote}{inside}{quote}?|([^{edge}\s][^{edge}]*)")
    texts = ["".join(lines[row.first_line - 1 : row.last_line]) for row in rows]
    if quote not in texts[0]:
        return _Quoting(False, False, False)
    bare = [[found for found in cell.findall(text)[:COLUMNS_JUDGED] if found] for text in texts]
    of_text = all(found in ("TRUE", "FALSE") or is_value(found) for row in bare for found in row)
    return _Quoting(not bare[0], of_text, not bare[0] and any(bare))


def _header_guess(name: str, has_header: bool, first: list[str], body: Rows) -> list[Notice]:
    if not has_header:
        message = f"{name} seems to have no header, so its columns are att1, att2 and so on."
        return [Note("no-header", f"{message} If it has, pass {argument('header', True)}.")]
    advice = f"If it holds values, pass {argument('header', False)}."
    if has_numbers_as_names(first, body):
        return [
            Note("numbers-as-names", f"The first row of {name} is taken for names, though it has numbers. {advice}")
        ]
    if any(recurring(first, body[:100]).values()) and not value_columns(body) and first not in body:
        message = f"The first row of {name} is taken for names, though part of it comes again below."
        return [Notice("doubtful-header", f"{message} {advice}")]
    return []


def _lacks_first_name(body: Rows, dialect: Dialect, is_quoted: bool) -> bool:
    """Whether rows that are one cell wider than the header are so at the front, as R writes its row names."""
    if not any(row[-1] for row in body):
        return False
    if _has_row_names(body) and (is_quoted or dialect.separator in "\t "):
        return True
    if len(body) < 3:
        return False
    # Between commas, two whole numbers side by side may be one number with a decimal comma.
    has_points = any(re.fullmatch(r"-?\d*\.\d+", cell) for row in body[:30] for cell in row[:COLUMNS_JUDGED])
    whole = [all(cell_at(row, i).lstrip("-").isdecimal() for row in body[:30]) for i in range(len(body[0]))]
    return dialect.separator != "," or has_points or not any(map(all, itertools.pairwise(whole)))


def _has_row_names(body: Rows) -> bool:
    return len({row[0] for row in body}) == len(body)


def _count_titles(rows: list[Record], width: int, header: bool | None) -> int:
    """How many rows are titles and notes. In doubt none: a refusal is better than a lost row."""
    extents = [extent(row.cells) for row in rows[:100]]
    counts = Counter(extents[len(extents) // 4 :])
    full = max(counts, key=lambda cells: (counts[cells] > len(extents) // 4, cells))
    starts = range(min(len(rows) - 1, _MOST_TITLES + 1))
    first_full = next((i for i in starts if extents[i] >= full and not rows[i].cells[0].startswith("# ")), 0)
    lone_cells = min(first_full, next((i for i in starts if extents[i] > 1), first_full))
    after_gaps = [i for i in starts[1:] if _follows_gap(rows, i) and not _follows_gap(rows, i + 1)]

    def below(start: int) -> list[list[str]]:
        return [row.cells for row in rows[start + 1 :]]

    def is_header(start: int) -> bool:
        return not is_data(rows[start].cells, below(start))

    def is_set_apart(start: int) -> bool:
        return _follows_gap(rows, start) or rows[0].cells[0].startswith("#")

    # Notes as wide as the table: it starts after an empty line, with words above all its numbers.
    for start in after_gaps:
        if start > first_full and extents[start] >= full and is_header(start):
            columns = value_columns(below(start))
            heads_numbers = columns and not any(is_value(cell_at(rows[start].cells, i)) for i in columns)
            has_no_rows_above = not any(
                is_data(row.cells, below(start)) and not row.cells[0].endswith(":") for row in rows[1:start]
            )
            is_unlike_above = all(len(rows[i].cells) != width and extents[i] != full for i in range(start))
            if (heads_numbers and has_no_rows_above) or is_unlike_above:
                return start
    # Short rows above a header.
    if first_full and is_header(first_full) and (is_set_apart(first_full) or value_columns(below(first_full))):
        return first_full
    # Single cells above any table. One directly above pairs could be the name of a column with decimal commas.
    if lone_cells and (is_header(lone_cells) or is_set_apart(lone_cells) or header is False or width > 2):
        return lone_cells
    return 0


def _follows_gap(rows: list[Record], position: int) -> bool:
    return rows[position].first_line > rows[position - 1].last_line + 1
