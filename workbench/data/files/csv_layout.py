"""Where a CSV file's table is and how it is punctuated, judged from its first lines."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace

from workbench.data.files.columns import is_missing_word
from workbench.data.files.csv_dialect import Dialect, Record, records, sniff
from workbench.data.files.csv_numbers import looks_numeric
from workbench.data.files.dates import spellings
from workbench.data.files.options import ReadOptions
from workbench.data.files.source import Source
from workbench.runtime.errors import DataError, counted
from workbench.runtime.notices import Notice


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
    announced = re.match(r'"?sep=(.)"?[^\w\r\n]*(\r\n?|\n)', head, re.IGNORECASE)
    head = announced[2] + head[announced.end() :] if announced else head
    dialect = sniff(head, source.text, options.separator or (announced and announced[1]) or None)
    rows = [row for row in records(head, dialect) if any(row.cells)]
    if not rows:
        line = next((number for number, text in enumerate(head.splitlines(), 1) if dialect.quote in text), None)
        raise unclosed_quote(source, line) if line else DataError(f"{source.name} is empty.")
    width = Counter(len(row.cells) for row in rows[len(rows) // 4 :]).most_common(1)[0][0]
    notices = []
    if titles := _count_titles(rows, width, options.header):
        skipped = counted(rows[titles].first_line - 1, "line")
        notices.append(Notice("title-rows", f"Skipped {skipped} above the table in {source.name}."))
    first, *body = rows[titles:]
    lines = io.StringIO(head, newline="").readlines()
    quoted = [_quoted_cells(lines[row.first_line - 1], dialect) for row in (first, *body[:20])]
    named_in_quotes = all(quoted[0]) and not all(map(all, quoted))
    has_header = options.header
    if has_header is None:
        has_header = named_in_quotes or not _is_data(first.cells, [row.cells for row in body])
        if not has_header:
            message = f"{source.name} seems to have no header, so its columns are att1, att2 and so on. If it has, pass --header."
            notices.append(Notice("no-header", message))
    text_is_quoted = all(mark or _is_value(cell) for mark, cell in zip(quoted[0], first.cells, strict=False))
    dialect = replace(dialect, quotes_text=text_is_quoted and any(quoted[0]), quotes_all=all(map(all, quoted)))
    if not has_header:
        return Layout(dialect, [""] * width, first.first_line - 1, [row.cells for row in (first, *body)], notices)
    names = first.cells if named_in_quotes else [cell.strip() for cell in first.cells]
    names = names[: max(width, _extent(names))]
    if len(names) == width - 1 and named_in_quotes and all(marks[0] for marks in quoted) and body[0].cells[-1]:
        names = ["", *names]  # R's write.table gives its row names no heading
    for name, times in Counter(filter(None, names)).most_common(1):
        if times > 1:
            advice = "Rename one, or pass --no-header if this line holds values."
            raise source.error(first.first_line, f"{times} columns are called {name!r}. {advice}")
    return Layout(dialect, names, first.last_line, [row.cells for row in body], notices)


def unclosed_quote(source: Source, line: int) -> DataError:
    return source.error(
        line,
        f"a quoted cell does not end with a quote before the next separator (or is longer than "
        f'{csv.field_size_limit():,} characters). Close the quote, and write "" for a quote inside a cell.',
    )


def _head(text: bytes) -> str:
    """Some 64 kB, but at least a dozen lines, however wide."""
    end = 0
    for _ in range(12):
        end = text.find(b"\n", end) + 1 or end
    return text[: text.find(b"\n", max(end - 1, 2**16)) + 1 or None].decode()


def _quoted_cells(line: str, dialect: Dialect) -> list[bool]:
    """For each cell of the line that is not empty, whether it is in quotes."""
    quote, separator = dialect.quote, re.escape(dialect.separator)
    cells = re.findall(rf"(?:{quote}[^{quote}]*(?:{quote}|$))+|[^{separator}\s][^{separator}]*", line)
    return [cell[0] == quote for cell in cells] or [False]


def _extent(cells: list[str]) -> int:
    """Up to the last cell that holds something."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def _count_titles(rows: list[Record], width: int, header: bool | None) -> int:
    """Titles and notes are short rows above a row that is plainly a header."""
    extents = Counter(_extent(row.cells) for row in rows[len(rows) // 4 :][:100])
    full = max(extents, key=lambda extent: (extents[extent] > len(rows[:100]) // 4, extent))
    count = next(
        (i for i, row in enumerate(rows) if _extent(row.cells) >= full and not row.cells[0].startswith("# ")), 0
    )
    lone = next((i for i, row in enumerate(rows) if _extent(row.cells) > 1), 0)
    for titles in (count, min(lone, count)):
        if not 0 < titles < len(rows) - 1 or titles > 50:
            continue
        first, body = rows[titles], [row.cells for row in rows[titles + 1 :]]
        is_header = not _is_data(first.cells, body)
        set_apart = first.first_line > rows[titles - 1].last_line + 1 or rows[0].cells[0].startswith("#")
        if is_header and (titles <= lone or set_apart or _value_columns(body, width)):
            return titles
        if titles <= lone and (set_apart or header is False or width > 2):
            return titles
    return 0


def _is_value(cell: str) -> bool:
    return is_missing_word(cell) or looks_numeric(cell) or any(spellings(cell))


def _value_columns(body: list[list[str]], width: int) -> list[int]:
    """The columns that hold numbers or dates, among the first few hundred."""
    columns = [
        [row[i] for row in body[:30] if i < len(row) and not is_missing_word(row[i])] for i in range(min(width, 300))
    ]
    return [i for i, cells in enumerate(columns) if cells and all(map(_is_value, cells))]


def _is_data(first: list[str], body: list[list[str]]) -> bool:
    """Whether a first row holds values rather than names."""
    if not body:
        return all(map(looks_numeric, first))
    if columns := _value_columns(body, len(first)):
        above = [first[i] for i in columns]
        return all(map(_is_value, above)) and any(cell and (cell == "?" or not is_missing_word(cell)) for cell in above)
    # Nothing but text: values come again further down, and names do not.
    recurring = [any(i < len(row) and row[i] == cell for row in body) for i, cell in enumerate(first[:300]) if cell]
    return sum(recurring) > 0.6 * len(recurring)
