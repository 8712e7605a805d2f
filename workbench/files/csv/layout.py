"""Where a CSV file's table is and how it is punctuated, judged from its first lines."""

import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.files.columns import is_missing_word
from workbench.files.csv.dialect import Dialect, Record, plain_rows, records, sniff, usual_width
from workbench.files.csv.numbers import looks_numeric
from workbench.files.dates import spellings
from workbench.files.options import ReadOptions
from workbench.files.source import Source
from workbench.runtime.errors import DataError, counted
from workbench.runtime.notices import Note, Notice

_MOST_TITLES = 50
_COLUMNS_JUDGED = 300


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    names: list[str]
    """Empty where a column has none."""
    skipped_lines: int
    """Above the first row of values."""
    sample: list[list[str]]
    notices: list[Notice]


def find_layout(source: Source, options: ReadOptions) -> Layout:
    head = _head(source.text)
    announced = re.match(r'"?sep=([,;:|\t ^~])"?[^\w\r\n]*(\r\n?|\n)', head, re.IGNORECASE)
    head = announced[2] + head[announced.end() :] if announced else head
    dialect = sniff(head, source.text, options.separator or (announced and announced[1]) or None)
    rows = records(head, dialect)
    if not rows:
        raise DataError(f"{source.name} is empty.")
    width, notices = usual_width(rows)[0], []
    if titles := _count_titles(rows, width, options.header):
        skipped = counted(rows[titles].first_line - 1, "line")
        notices.append(Note("title-rows", f"Skipped {skipped} above the table in {source.name}."))
    first, body = rows[titles], [row.cells for row in rows[titles + 1 :]]
    lines = io.StringIO(head, newline="").readlines()
    if first.last_line > first.first_line:  # an open quote may have swallowed rows; if so, this raises QuoteError
        plain_rows("".join(lines[: first.last_line]).encode(), dialect, first.first_line - 1)
    quoting = _quoting(lines, rows[titles : titles + 20], dialect)
    dialect = replace(dialect, quotes_text=quoting.of_text)
    has_header = options.header
    if has_header is None:
        names_are_known = bool(options.like) and {each.name for each in options.like} <= set(first.cells)
        has_header = quoting.marks_header or names_are_known or not _is_data(first.cells, body)
        notices += _header_guess(source.name, has_header, [] if quoting.marks_header else first.cells, body)
    if not has_header:
        return Layout(dialect, [""] * width, first.first_line - 1, [first.cells, *body], notices)
    names = first.cells if quoting.of_first_row else [cell.strip() for cell in first.cells]
    names = names[: max(width, _extent(names))]
    if len(names) == width - 1 and (quoting.of_first_row or dialect.separator in "\t ") and _has_row_names(body):
        names = ["", *names]  # R's write.table gives its row names no heading
    for name, times in Counter(filter(None, names)).most_common(1):
        if times > 1:
            advice = "Rename one, or pass --no-header if this line holds values."
            raise source.error(first.first_line, f"{times} columns are called {name!r}. {advice}")
    return Layout(dialect, names, first.last_line, body, notices)


def _head(text: bytes) -> str:
    """Some 64 kB, but at least a dozen lines, however wide."""
    end = 0
    for _ in range(12):
        end = text.find(b"\n", end) + 1 or end
    return text[: text.find(b"\n", max(end - 1, 2**16)) + 1 or None].decode()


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
    bare = [[found for found in cell.findall(text)[:_COLUMNS_JUDGED] if found] for text in texts]
    of_text = all(found in ("TRUE", "FALSE") or _is_value(found) for row in bare for found in row)
    return _Quoting(not bare[0], of_text, not bare[0] and any(bare))


def _header_guess(name: str, has_header: bool, first: list[str], body: list[list[str]]) -> list[Notice]:
    if not has_header:
        message = f"{name} seems to have no header, so its columns are att1, att2 and so on. If it has, pass --header."
        return [Note("no-header", message)]
    if first and not _value_columns(body) and any(_recurring(first, body)):
        message = f"The first row of {name} is taken for names, though part of it comes again below."
        return [Notice("doubtful-header", f"{message} If it holds values, pass --no-header.")]
    return []


def _has_row_names(body: list[list[str]]) -> bool:
    """Whether rows that are one cell wider than the header are so at the front, rather than at the end."""
    return len({row[0] for row in body}) == len(body) and any(row[-1] for row in body)


def _extent(cells: list[str]) -> int:
    """Up to the last cell that holds something."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def _count_titles(rows: list[Record], width: int, header: bool | None) -> int:
    """How many rows are titles and notes. In doubt none: a refusal is better than a lost row."""
    extents = [_extent(row.cells) for row in rows[:100]]
    counts = Counter(extents[len(extents) // 4 :])
    full = max(counts, key=lambda extent: (counts[extent] > len(extents) // 4, extent))
    starts = range(min(len(rows) - 1, _MOST_TITLES + 1))
    first_full = next((i for i in starts if extents[i] >= full and not rows[i].cells[0].startswith("# ")), 0)
    lone_cells = min(first_full, next((i for i in starts if extents[i] > 1), first_full))
    after_gaps = [i for i in starts[1:] if _follows_gap(rows, i) and not _follows_gap(rows, i + 1)]

    def below(start: int) -> list[list[str]]:
        return [row.cells for row in rows[start + 1 :]]

    def is_header(start: int) -> bool:
        return not _is_data(rows[start].cells, below(start))

    def is_set_apart(start: int) -> bool:
        return _follows_gap(rows, start) or rows[0].cells[0].startswith("#")

    # Notes as wide as the table: it starts after an empty line, with words above all its numbers.
    for start in after_gaps:
        if start > first_full and extents[start] >= full and is_header(start):
            columns = _value_columns(below(start))
            heads_numbers = columns and not any(_is_value(_cell(rows[start].cells, i)) for i in columns)
            has_no_rows_above = not any(
                _is_data(row.cells, below(start)) and not row.cells[0].endswith(":") for row in rows[1:start]
            )
            is_unlike_above = all(len(rows[i].cells) != width and extents[i] != full for i in range(start))
            if (heads_numbers and has_no_rows_above) or is_unlike_above:
                return start
    # Short rows above a header.
    if first_full and is_header(first_full) and (is_set_apart(first_full) or _value_columns(below(first_full))):
        return first_full
    # Single cells above any table. One directly above pairs could be the name of a column with decimal commas.
    if lone_cells and (is_header(lone_cells) or is_set_apart(lone_cells) or header is False or width > 2):
        return lone_cells
    return 0


def _follows_gap(rows: list[Record], position: int) -> bool:
    return rows[position].first_line > rows[position - 1].last_line + 1


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _is_value(cell: str) -> bool:
    return is_missing_word(cell) or looks_numeric(cell) or any(spellings(cell))


def _value_columns(body: list[list[str]]) -> list[int]:
    """The columns that hold only numbers or dates; failing that, those that mostly do."""
    shares = {}
    for column in range(min(max(map(len, body[:30]), default=0), _COLUMNS_JUDGED)):
        if cells := [_cell(row, column) for row in body[:30] if not is_missing_word(_cell(row, column))]:
            shares[column] = sum(map(_is_value, cells)) / len(cells)
    least = 1 if 1 in shares.values() else 0.6
    return [column for column, share in shares.items() if share >= least]


def _recurring(first: list[str], body: list[list[str]]) -> list[bool]:
    """For each cell of the first row that holds something, whether it comes again in its column."""
    cells = enumerate(first[:_COLUMNS_JUDGED])
    return [any(_cell(row, i) == cell for row in body) for i, cell in cells if not is_missing_word(cell)]


def _is_data(first: list[str], body: list[list[str]]) -> bool:
    """Whether a first row holds values rather than names."""
    if not body:
        return all(map(looks_numeric, first))
    if not first[0] and len(body) > 1 and all(row[0] == str(count) for count, row in enumerate(body)):
        return False  # the corner above pandas' index, whose columns may be numbered too
    above = [_cell(first, column) for column in _value_columns(body)]
    if not all(map(_is_value, above)):
        return False
    if any(cell.strip() == "?" or not is_missing_word(cell) for cell in above):
        return True
    # Only text is left to judge by: values come again further down, and names do not.
    recurring = _recurring(first, body)
    return sum(recurring) > 0.6 * len(recurring)
