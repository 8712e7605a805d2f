"""Lines among and below the rows that are not data: a repeated header, comments, totals and footnotes.

They are emptied, not cut out, so that every other line keeps its number.
"""

import re
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats
from workbench.files.csv.dialect import cell_text
from workbench.files.csv.values import is_value
from workbench.files.numbers import is_missing_word, is_stray, looks_numeric, number_in
from workbench.files.rows import NO_TEXTS, Block, Table
from workbench.runtime.errors import quoted

Skipped = list[tuple[int, str]]
"""The number of each line, and what it was."""

LABEL_COLUMNS = 6
"""A subtotal's label stands in one of the first columns."""

_MOST_FOOTER_LINES = 30
_TOTAL_WORDS = (
    "total", "totaal", "sum", "somme", "gesamt", "ergebnis", "итог", "всего", "计", "計",
    "average", "mean", "mittelwert", "moyenne",
)  # fmt: skip
_TOTAL = re.compile(
    r"(?i)((grand |sub-?)?(totals?|totale|totaal)( g[eé]n[eé]ral)?|sum|summe|suma|somme|gesamt(summe|ergebnis)?"
    r"|insgesamt|average|avg|mean|median|mittelwert|moyenne|std\.? ?dev\.?|sd|min|max|итого|всего|合计|总计|合計)\s?:?"
)
_ALSO_NAMES = ("sd", "min", "max")  # South Dakota and Max are totals only below another total


def without_repeats(text: bytes, start: int, header: bytes) -> tuple[bytes, Skipped]:
    """Files that were joined end to end bring their headers along, each perhaps with a byte order mark."""
    if text.find(header, start) < 0:
        return text, []
    pattern = re.compile(rb"(?<=[\r\n])(?:\xef\xbb\xbf)?" + re.escape(header) + rb"(?=[\r\n])")
    spans = [match.span() for match in pattern.finditer(text, start)]
    return _emptied(text, spans, "a repeat of the header")


def without_comments(rows: Block, width: int, numeric: list[int]) -> tuple[Block, Skipped]:
    """A line that starts with # is a comment, unless it is a whole row, or other rows start so too (#ff0000, #N/A)."""
    if rows.text.find(b"#", rows.start, rows.stop) < 0:
        return rows, []
    short, comments, starts_a_row = [], [], False
    for line in re.compile(rb"#(?<![^\n]#).*").finditer(rows.text, rows.start, rows.stop):
        cells = line[0].split(rows.separator)
        is_whole_row = len(cells) == width and (width == 1 or any(map(bytes.strip, cells[1:])))
        is_remark = re.match(rb"#+ [^\d]", line[0]) and (width == 1 or not is_whole_row or _has_no_value(cells))
        is_commented_out = 0 in numeric and looks_numeric(cell_text(cells[0])[0].lstrip("#"))
        if is_remark or is_commented_out:
            comments.append(line.span())
        elif is_whole_row:
            starts_a_row = True
        else:
            short.append(line.span())
    text, skipped = _emptied(rows.text, comments if starts_a_row else sorted(comments + short), "a comment")
    return replace(rows, text=text, stop=rows.stop - len(rows.text) + len(text)), skipped


def without_footer(rows: Block, width: int, numeric: list[int]) -> tuple[Block, Skipped]:
    """Notes and labelled totals at the end. `numeric` are the columns of numbers or dates."""
    lines = _last_lines(rows)
    skipped, stop = [], rows.stop
    for position, (start, cells) in enumerate(lines):
        filled = [cell for cell in cells if cell]
        if not filled:
            continue
        is_set_apart = _follows_gap([above for _, above in lines[position + 1 :]], width)
        if _is_note(cells, width, numeric, is_set_apart):
            skipped.append((start, f"the note {quoted(filled[0])}"))
        elif _is_total(filled, lines[position + 1 :]) and rows.text.find(filled[0].encode(), rows.start, start) < 0:
            skipped.append((start, f"the row {quoted(filled[0])}"))
        else:
            break
        stop = start
    if not rows.text[rows.start : min(stop, rows.start + 2**16)].strip():
        return rows, []
    return replace(rows, stop=stop), [(rows.line_at(start), what) for start, what in reversed(skipped)]


def without_last_row(rows: Block) -> tuple[Block, Skipped]:
    start = next((start for start, cells in _last_lines(rows) if any(cells)), rows.stop)
    return replace(rows, stop=start), [(rows.line_at(start), "a row of sums")]


def ends_with_sums(values: Floats, numeric: list[int]) -> bool:
    """Whether the last row adds up the rows above, in two columns at least and in most of those that it fills."""
    if values.shape[1] < 6:
        return False
    filled = [column for column in numeric[:20] if np.isfinite(values[column, -1]) and values[column, -1] != 0]
    sums = 0
    with np.errstate(over="ignore", invalid="ignore"):
        for column in filled:
            above, last = values[column, :-1], values[column, -1]
            if abs(last) > 2 * np.abs(np.nan_to_num(above[:100])).max() > 0:
                sums += int(np.isclose(np.nansum(above), last, rtol=1e-4, atol=0))
    return sums >= 2 and sums > len(filled) / 2


def has_total_word(text: str) -> bool:
    return any(map(text.lower().__contains__, _TOTAL_WORDS))


def may_have_subtotals(table: Table) -> bool:
    """A quick look at the first labels, which spares nearly every file the search."""
    cells = [cell for column in range(LABEL_COLUMNS) for cell in table.texts.get(column, NO_TEXTS).cells[:3000]]
    return has_total_word(b" ".join([cell for cell in cells if len(cell) < 80]).decode(errors="replace"))


def _last_lines(rows: Block) -> list[tuple[int, list[str]]]:
    """The offset and the cells of each of the last lines, from the end upwards."""
    lines: list[tuple[int, list[str]]] = []
    stop, filled = rows.stop, 0
    while stop > rows.start and filled < _MOST_FOOTER_LINES and len(lines) < 1000:
        start = max(rows.text.rfind(b"\n", rows.start, stop - 1) + 1, rows.start)
        cells = rows.text[start:stop].split(rows.separator, 1000)
        lines.append((start, [cell_text(cell.replace(rows.separator, b" "))[0].strip(" \t\r\n\x1a") for cell in cells]))
        stop = start
        if any(lines[-1][1]):
            filled += 1
            if _is_plainly_data(lines[-1][1]):
                break
    return lines


def _follows_gap(above: list[list[str]], width: int) -> bool:
    """Whether an empty line comes before the nearest row of the table. A row with line breaks is followed by some."""
    gaps = 0
    for cells in above:
        if len(cells) >= width and sum(map(bool, cells)) > min(2, width - 1):
            return gaps > "".join(cells).count("\n")
        if not any(cells):
            gaps += 1
    return gaps > 0


def _is_plainly_data(cells: list[str]) -> bool:
    first, *others = filter(None, cells)
    return is_value(first) or (bool(others) and not _TOTAL.fullmatch(first) and not _is_prose(first))


def _is_note(cells: list[str], width: int, numeric: list[int], is_set_apart: bool) -> bool:
    filled = [cell for cell in cells if cell]
    if len(cells) == 1 < width and re.fullmatch(r"(\W)\1\1+", filled[0]):  # a rule, such as ----
        return True
    if is_value(filled[0]) or is_stray(filled[0]) or (width == 1 and not (numeric and is_set_apart)):
        return False
    if len(filled) == 1 and filled[0] in cells[:2]:
        if cells.index(filled[0]) in numeric or (len(cells) < width and filled[0].startswith("!")):
            return True
        # In a narrow table, "Ada Byron," may be a row with a gap.
        return is_set_apart or (_is_prose(filled[0]) and (width > 3 or len(cells) < width or ":" in filled[0]))
    return is_set_apart and _is_prose(filled[0]) and (len(cells) != width or ":" in filled[0])


def _is_prose(cell: str) -> bool:
    return " " in cell or cell.endswith(":") or cell.startswith(("*", "©"))


def _is_total(filled: list[str], above: list[tuple[int, list[str]]]) -> bool:
    if filled[0].lower() in _ALSO_NAMES:
        labels = (cell for _, cells in above for cell in cells[:2] if cell.lower() not in _ALSO_NAMES)
        if not any(map(_TOTAL.fullmatch, labels)):
            return False
    return len(filled) > 1 and bool(_TOTAL.fullmatch(filled[0])) and all(map(_is_figure, filled[1:]))


def _is_figure(cell: str) -> bool:
    return is_value(cell) or is_stray(cell) or number_in(cell) is not None


def _has_no_value(cells: list[bytes]) -> bool:
    texts = [cell_text(cell)[0] for cell in cells]
    return not any(is_value(text) and not is_missing_word(text) for text in texts)


def _emptied(text: bytes, spans: list[tuple[int, int]], what: str) -> tuple[bytes, Skipped]:
    pieces, skipped, line, done = [], [], 1, 0
    newline = b"\n" if spans and text.find(b"\n", 0, spans[0][0]) >= 0 else b"\r"
    for start, stop in spans:
        line += text.count(newline, done, start)
        skipped.append((line, what))
        pieces += [text[done:start], newline * text.count(newline, start, stop)]
        line, done = line + text.count(newline, start, stop), stop
    return (b"".join([*pieces, text[done:]]), skipped) if spans else (text, [])
