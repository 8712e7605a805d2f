"""A CSV file's separator and quotes, and undoing them with Python's `csv`."""

import csv
import io
import itertools
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from workbench.files.containers import LARGEST_TEXT
from workbench.files.numbers import looks_numeric
from workbench.files.rows import LINE_BREAK, SEPARATOR, VERBATIM, Block
from workbench.files.source import line_start, unix_lines
from workbench.runtime.records import record

if TYPE_CHECKING:
    from _csv import Reader

_MOST_RECORDS = 500

_field_limit_lock = threading.Lock()


@record
class Dialect:
    separator: str
    quote: str = '"'
    """WEKA writes single quotes, with backslashes for escapes."""
    quotes_text: bool = False
    """As R does, so that a bare NA is no text."""

    @contextmanager
    def reader(self, lines: Iterable[str], strict: bool) -> Iterator["Reader"]:
        escape = "\\" if self.quote == "'" else None
        if escape:
            signs = {"n": "\\\n", "r": "\\\r", "t": "\\\t"}
            lines = (re.sub(r"\\(.)", lambda match: signs.get(match[1], match[0]), line) for line in lines)
        if self.separator == " ":
            lines = (line.strip(" \t\r\n") + "\n" for line in lines)
        # By default a cell cannot hold a long document. The limit belongs to the whole process, so it is put back.
        with _field_limit_lock:
            limit = csv.field_size_limit(LARGEST_TEXT - 1)
            try:
                yield csv.reader(
                    lines,
                    delimiter=self.separator,
                    quotechar=self.quote,
                    escapechar=escape,
                    skipinitialspace=True,
                    strict=strict,
                )
            finally:
                csv.field_size_limit(limit)


class Record(NamedTuple):
    cells: list[str]
    first_line: int
    last_line: int


class QuoteError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def records(head: str, dialect: Dialect) -> list[Record]:
    """The first rows that hold something, read leniently: faults are reported when the whole file is read."""
    line = above = len(head) - len(head.lstrip("\n"))  # empty lines, which may be many
    found = []
    with dialect.reader(io.StringIO(head[above:], newline=""), strict=False) as reader, suppress(csv.Error):
        for cells in itertools.islice(reader, _MOST_RECORDS):
            if any(map(str.strip, cells)):
                if any(map(str.isspace, cells)):
                    cells = [cell if cell.strip() else "" for cell in cells]
                found.append(Record(cells, line + 1, above + reader.line_num))
            line = above + reader.line_num
    return found


def sniff(head: str, text: bytes, separator: str | None, rows_by: Callable[[Dialect], list[Record]]) -> Dialect:
    """The separator that gives most rows one width. Blanks part cells only where no sign does.

    `rows_by` gives the head's `records`.
    """
    if separator:
        return Dialect(separator, _quote(text, separator))
    if re.match(r'"[^"\r\n]*"( +"[^"\r\n]*")+ *[\r\n]', head):  # R's write.table, whose cells may hold any of the signs
        return Dialect(" ")
    candidates = [Dialect(sign, _quote(text, sign)) for sign in "\t;|," if sign in head]
    fits = {dialect: fit for dialect in candidates if (fit := _fit(rows_by(dialect)))}
    if fits:
        return max(fits, key=fits.__getitem__)  # the comma, common inside cells, loses a tie
    return Dialect(" ") if _is_parted_by_blanks(head) else Dialect(",", _quote(text, ","))


def usual_width(rows: list[Record]) -> tuple[int, float]:
    """The commonest number of cells below any titles, and the share of those rows that has it."""
    widths = [len(row.cells) for row in rows[len(rows) // 4 :]]
    counts = Counter(reversed(widths))  # in a tie the lower rows win
    width = max(counts, key=counts.__getitem__, default=0)
    return width, counts[width] / max(1, len(widths))


def plain_rows(text: bytes, dialect: Dialect, skipped_lines: int) -> Block:
    """The rows below the header with their quotes undone, each on the line where it starts."""
    start = line_start(text, skipped_lines)
    if text.find(dialect.quote.encode(), start) < 0 and dialect.separator != " ":
        start, text = len(unix_lines(text[:start])), unix_lines(text)
        return Block(text, start, len(text), dialect.separator.encode())
    try:
        plain = _unquoted(_mark_verbatim(text[start:], dialect), dialect, skipped_lines)
    except QuoteError:
        if not (dialect.quotes_text and b'\\"' in text):
            raise
        # R's write.table writes a quote inside a cell as \".
        plain = _unquoted(_mark_verbatim(text[start:].replace(b'\\"', b'""'), dialect), dialect, skipped_lines)
    return Block(plain, 0, len(plain), SEPARATOR)


def cell_text(cell: bytes) -> tuple[str, bool]:
    """A plain cell's text, and whether it was quoted to be taken as it stands."""
    return cell.replace(VERBATIM, b"").replace(LINE_BREAK, b"\n").decode(), VERBATIM in cell


def _fit(rows: list[Record]) -> tuple[float, int, int] | None:
    """How regular the lower rows are, how many rows in all are like them, and how many numbers come apart."""
    width, share = usual_width(rows)
    if width < 2:
        return None
    alike = sum(len(row.cells) == width for row in rows)
    return round(share, 1), alike, sum(map(looks_numeric, rows[-1].cells[:300]))


def _is_parted_by_blanks(head: str) -> bool:
    """Blanks are common inside cells, so every row must agree, and some numbers or quotes must stand side by side."""
    if not re.search(r'\d +[-\d"]|" +[-\d"]', head) or not (rows := records(head, Dialect(" "))):
        return False
    width, share = usual_width(rows[1:] or rows)
    lacks_one_name = width > 2 and len(rows[0].cells) == width - 1
    return share == 1 and width > 1 and (len(rows[0].cells) == width or lacks_one_name or width > 4)


def _quote(text: bytes, separator: str) -> str:
    """Single only if every cell that opens with one closes with one, and no other has a backslash or double quotes."""
    if b"'" not in text:
        return '"'
    edge = re.escape(separator) + r"\r\n"
    opens_cell = rf"(?<![^{edge}].)"
    rest, cells = re.subn(rf"""'{opens_cell}(?:[^'\\\r\n]|\\.)*+'(?=[{edge}])""".encode(), b"x", text)
    return "'" if cells and b"\\" not in rest and not re.search(f"""['"]{opens_cell}""".encode(), rest) else '"'


def _mark_verbatim(body: bytes, dialect: Dialect) -> bytes:
    """Mark what only its quotes tell apart: "?" and "NA" from missing values, and blanks at a cell's ends from padding.

    Padding after a closing quote, which Python's strict reader refuses, is dropped on the way.
    """
    quote, edge = dialect.quote, re.escape(dialect.separator) + r"\r\n"
    inside = '(?:[^"]++|"")*+' if quote == '"' else r"(?:[^'\\]++|\\.)*+"
    bare = rf"[^{quote}{edge} ][^{edge}]*+"
    ordinary = rf"{quote}(?!(?:NA|\?){quote})(?=[!-~]){inside}(?<=[!-~]){quote}(?=[{edge}])"
    padding = "" if dialect.separator == " " else " *"
    # One match passes over all cells up to the next unusual one, so few of them cost a call of `marked`.
    up_to_unusual = rf"(?s)((?:[{edge} ]++|{bare}|{ordinary})*+)(?:{quote}({inside}){quote}{padding}|.*)"

    def marked(match: re.Match[bytes]) -> bytes:
        if match[2] is None:
            return match[0]
        mark = VERBATIM if needs_quotes_to_survive(match[2].decode()) else b""
        return b"".join([match[1], quote.encode(), mark, match[2], mark, quote.encode()])

    return re.sub(up_to_unusual.encode(), marked, body)


def needs_quotes_to_survive(text: str) -> bool:
    """Whether the text, as a bare cell, could be trimmed or taken for missing."""
    return text in ("?", "NA") or any(end <= " " or end.isspace() for end in text[:1] + text[-1:])


def _unquoted(body: bytes, dialect: Dialect, skipped_lines: int) -> bytes:
    # Latin-1 passes every byte through unchanged, ours included.
    lines = io.TextIOWrapper(io.BytesIO(body), "latin-1", newline="")
    join, line = SEPARATOR.decode("latin-1").join, 0
    plain = io.BytesIO(b"\n" * skipped_lines)
    plain.seek(skipped_lines)
    try:
        with dialect.reader(lines, strict=True) as reader:
            for cells in reader:
                row = join(cells).encode("latin-1").replace(b"\n", LINE_BREAK)
                plain.write(row + b"\n" * (reader.line_num - line))
                line = reader.line_num
    except csv.Error:
        raise QuoteError(skipped_lines + line + 1) from None
    return plain.getvalue()
