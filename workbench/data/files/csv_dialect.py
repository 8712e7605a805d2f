"""A CSV file's separator and quotes, and undoing them with Python's `csv`."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from workbench.data.files.rows import LINE_BREAK, SEPARATOR, VERBATIM, Block
from workbench.data.files.source import unix_lines

if TYPE_CHECKING:
    from _csv import Reader


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    """WEKA writes single quotes, with backslashes for escapes."""
    quotes_text: bool = False
    """As R does, so that a bare NA is no text."""
    quotes_all: bool = False
    """Then quotes say nothing about a cell."""

    def reader(self, lines: Iterable[str], strict: bool) -> "Reader":
        escape = "\\" if self.quote == "'" else None
        if escape:
            signs = {"n": "\\\n", "r": "\\\r", "t": "\\\t"}
            lines = (re.sub(r"\\(.)", lambda match: signs.get(match[1], match[0]), line) for line in lines)
        if self.separator == " ":
            lines = (line.strip() + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=escape,
            skipinitialspace=True,
            strict=strict,
        )


class Record(NamedTuple):
    cells: list[str]
    first_line: int
    last_line: int


class QuoteError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def records(head: str, dialect: Dialect) -> Iterator[Record]:
    """The first rows, read leniently: faults are reported when the whole file is read."""
    reader, line = dialect.reader(io.StringIO(head, newline=""), strict=False), 0
    with suppress(csv.Error):
        for cells in itertools.islice(reader, 500):
            yield Record([cell if cell.strip() else "" for cell in cells], line + 1, reader.line_num)
            line = reader.line_num


def sniff(head: str, text: bytes, separator: str | None) -> Dialect:
    """The separator that gives most rows one width. Commas and blanks, common inside cells, lose a tie."""
    if separator:
        return Dialect(separator, _quote(text, separator))

    def regularity(dialect: Dialect) -> tuple[float, bool]:
        rows = [row.cells for row in records(head, dialect) if any(row.cells)]
        widths = [len(cells) for cells in rows[len(rows) // 4 :]]
        width, times = Counter(widths).most_common(1)[0] if widths else (1, 0)
        if dialect.separator == " " and (times < len(widths) or not re.search(r"\d +[-\d]|\" +\"", head)):
            return 0, False
        return (round(times / len(widths), 1), len(rows[0]) == width) if width > 1 else (0, False)

    candidates = [Dialect(sign, _quote(text, sign)) for sign in "\t;|," if sign in head]
    scores = {dialect: regularity(dialect) for dialect in candidates}
    best = max(scores, key=lambda dialect: scores[dialect], default=None)
    if best and scores[best][0]:
        return best
    return Dialect(" ") if " " in head and regularity(Dialect(" "))[0] else Dialect(",", _quote(text, ","))


def plain_rows(text: bytes, dialect: Dialect, skipped_lines: int) -> Block:
    """The rows below the header with their quotes undone, each on the line where it starts."""
    start = 0
    for line in itertools.islice(re.finditer(rb"\r\n?|\n", text), skipped_lines):
        start = line.end()
    if text.find(dialect.quote.encode(), start) < 0 and dialect.separator != " ":
        start, text = len(unix_lines(text[:start])), unix_lines(text)
        return Block(text, start, len(text), dialect.separator.encode())
    body = text[start:] if dialect.quotes_all else _mark_verbatim(text[start:], dialect)
    try:
        plain = _unquoted(body, dialect, skipped_lines)
    except QuoteError:
        # Python's strict reader refuses blanks after a closing quote, and its lenient one misses an unclosed quote.
        cell = (
            rf"((?<![^{re.escape(dialect.separator)}\r\n]) *(?:{dialect.quote}[^{dialect.quote}]*+{dialect.quote})++) *"
        )
        plain = _unquoted(re.sub(cell.encode(), rb"\1", body), dialect, skipped_lines)
    return Block(plain, 0, len(plain), SEPARATOR)


def cell_text(cell: bytes) -> tuple[str, bool]:
    """A plain cell's text, and whether it was quoted to be taken as it stands."""
    return cell.replace(VERBATIM, b"").replace(LINE_BREAK, b"\n").decode(), VERBATIM in cell


def _quote(text: bytes, separator: str) -> str:
    """Single only if every cell that opens with one closes with one, and none opens with a double quote."""
    if b"'" not in text:
        return '"'
    opening = rf"(?<![^{re.escape(separator)}\r\n].)"
    single = re.findall(rf"""'{opening}((?:[^'\\\r\n]|\\.)*+'(?=[{re.escape(separator)}\r\n]))?""".encode(), text)
    rest = re.sub(rb"'(?:[^'\\\r\n]|\\.)*+'", b"x", text) if single and all(single) else None
    return "'" if rest is not None and not re.search(f'"{opening}'.encode(), rest) else '"'


def _mark_verbatim(body: bytes, dialect: Dialect) -> bytes:
    """Mark what only its quotes tell apart: "?" and "NA" from missing values, and blanks at a cell's ends from padding."""
    quote, edge = dialect.quote, re.escape(dialect.separator) + r"\r\n"
    blank = rf"[^\S{re.escape(dialect.separator)}]"
    opening = rf"{quote}(?<![^{edge}].)(?=(?:NA|\?){quote}|{blank}(?!{blank}*(?:[{edge}]|$))|{blank}+{quote})"
    closing = rf"{quote}(?<=[^{edge}]{blank}.)(?=[{edge}])"
    body = re.sub(opening.encode(), quote.encode() + VERBATIM, body)
    return re.sub(closing.encode(), VERBATIM + quote.encode(), body)


def _unquoted(body: bytes, dialect: Dialect, skipped_lines: int) -> bytes:
    # Latin-1 passes every byte through unchanged, ours included.
    reader = dialect.reader(io.TextIOWrapper(io.BytesIO(body), "latin-1", newline=""), strict=True)
    join, line = SEPARATOR.decode("latin-1").join, 0
    plain = io.BytesIO(b"\n" * skipped_lines)
    plain.seek(skipped_lines)
    try:
        for cells in reader:
            plain.write(join(cells).encode("latin-1").replace(b"\n", LINE_BREAK) + b"\n" * (reader.line_num - line))
            line = reader.line_num
    except csv.Error:
        raise QuoteError(skipped_lines + line + 1) from None
    return plain.getvalue()
