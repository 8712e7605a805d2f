"""Turn a table whose samples are columns, as in gene expression, into the text of one whose samples are rows."""

import re

from workbench.files.csv.dialect import cell_text
from workbench.files.rows import SEPARATOR, Block
from workbench.files.source import Source
from workbench.runtime.errors import counted

_LINES_AT_ONCE = 500


def transposed(source: Source, names: list[str], rows: Block, separator: str) -> bytes:
    """The first column becomes the header, and the header a first column called `sample`."""
    sign, width = separator.encode(), len(names)
    needs_quotes = re.compile(rb'["\xfd\xfe%b]' % re.escape(sign))

    def spelt(cell: bytes) -> bytes:
        return b'"%b"' % cell_text(cell)[0].replace('"', '""').encode() if needs_quotes.search(cell) else cell

    pieces = [[spelt(name.encode().replace(b"\n", b" "))] for name in ["sample", *names[1:]]]
    lines = rows.text[rows.start : rows.stop].split(b"\n")
    for start in range(0, len(lines), _LINES_AT_ONCE):
        table = []
        for number, line in enumerate(lines[start : start + _LINES_AT_ONCE], start):
            if not line.strip(b" \t\x1a" + rows.separator):
                continue
            cells = line.split(rows.separator)
            if len(cells) < width or any(map(bytes.strip, cells[width:])):
                message = f"the row has {counted(len(cells), 'cell')}, but the table has {counted(width, 'column')}."
                raise source.error(rows.line_at(rows.start) + number, f"{message} Fill in or remove the row.")
            if rows.separator == SEPARATOR and needs_quotes.search(line):
                cells = list(map(spelt, cells))
            table.append(cells[:width])
        for piece, column in zip(pieces, zip(*table, strict=True), strict=False):
            piece.append(sign.join(column))
    return b"".join(sign.join(piece) + b"\n" for piece in pieces)
