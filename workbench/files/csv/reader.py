"""Read CSV and TSV as people save them."""

import itertools
import re

import numpy as np

from workbench.data.arrays import Floats, Mask
from workbench.data.dataset import Attribute, Dataset
from workbench.files.columns import BadCellError, is_missing_word
from workbench.files.csv.dialect import Dialect, QuoteError, cell_text, plain_rows
from workbench.files.csv.layout import Layout, find_layout
from workbench.files.csv.numbers import evident_points, looks_numeric
from workbench.files.csv.types import ColumnTyper
from workbench.files.options import ReadOptions
from workbench.files.rows import Block, Table
from workbench.files.source import Source, stem
from workbench.runtime.errors import counted
from workbench.runtime.notices import Note, Notice

_MOST_DOUBTS = 10
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|average|mean|合计|总计):?")


def read_csv(source: Source, options: ReadOptions) -> Dataset:
    try:
        layout = find_layout(source, options)
        rows = plain_rows(source.text, layout.dialect, layout.skipped_lines)
    except QuoteError as error:
        fault = "a quoted cell does not end with a quote before the next separator."
        raise source.error(error.line, f'{fault} Close the quote, and write "" for a quote inside a cell.') from None
    typer = ColumnTyper(options.decimal or _decimal_sign(layout), options.decimal is not None)
    # Between commas 1.234 is no thousand, whatever a quoted "1,5" in another column suggests.
    point = options.decimal or (typer.point if layout.dialect.separator != "," else None) or "."
    table = Table(source.name, rows, len(layout.names), point, zeros_make_codes=True)
    texts = _scan(source, table, _seems_text(layout))
    kept, notices = _columns_with_data(layout.names, table, texts)
    names = _named(layout.names, kept)
    wanted = {kept[position]: attribute for position, attribute in options.wanted(names).items()}
    if forced := [column for column, each in wanted.items() if each.kind != "numeric" and not table.as_text[column]]:
        texts = _scan(source, table, table.as_text | np.isin(np.arange(len(layout.names)), forced))
    attributes, meanings = [], {}
    for column, name in zip(kept, names, strict=True):
        if not table.as_text[column]:
            attributes.append(Attribute(name))
            continue
        cells = texts.get(column, [])
        try:
            attribute, values = typer.read(name, wanted.get(column), [_said(cell, layout.dialect) for cell in cells])
        except BadCellError as error:
            raise source.error(table.line_of(column, cells[error.position]), error.message) from None
        for code, position, message in typer.doubts if len(notices) < _MOST_DOUBTS else ():
            notices.append(Notice(code, str(source.error(table.line_of(column, cells[position]), message))))
        attributes.append(attribute)
        meanings[column] = dict(zip(cells, values, strict=True))
    table.settle(meanings)
    matrix = table.values[kept[0] : kept[-1] + 1] if kept[-1] - kept[0] == len(kept) - 1 else table.values[kept]
    notices += _rounded_numbers(layout, dict(zip(kept, attributes, strict=True))) + _total_row(attributes[0], matrix[0])
    notices += _empty_rows(source, rows, len(layout.names)) if options.like else []
    said = (*source.notices, *layout.notices, *notices)
    return Dataset(
        stem(source.name), tuple(attributes), matrix, np.ones(matrix.shape[1]), (), said, types_declared=False
    )


def _decimal_sign(layout: Layout) -> str | None:
    cells = list(itertools.islice(itertools.chain.from_iterable(layout.sample), 2000))
    if layout.dialect.separator == "," and not any("," in cell for cell in cells):
        return "."
    evident = evident_points(cells)
    return evident.pop() if len(evident) == 1 else "." if layout.dialect.separator == "," else None


def _seems_text(layout: Layout) -> Mask:
    """A guess from the first row, which saves scanning most files twice."""
    first = [*layout.sample[0], *[""] * len(layout.names)] if layout.sample else [""] * len(layout.names)
    return np.array([
        not (cell[-1:].isdigit() and cell[:1] in "-123456789" and cell[1:].replace(".", "").isdigit())
        and not (is_missing_word(cell) or looks_numeric(cell))
        for cell in first[: len(layout.names)]
    ])  # fmt: skip


def _scan(source: Source, table: Table, as_text: Mask) -> dict[int, list[bytes]]:
    """Scan until every column with more than plain numbers and missing values has been read as text."""
    while True:
        table.scan(as_text)
        for block in table.blocks:
            if block.misfit >= 0:
                cells = block.text[block.misfit : block.text.index(b"\n", block.misfit)].count(block.separator) + 1
                advice = (
                    "Fill in or remove the row" if cells < len(as_text) else "Quote a cell that holds the separator"
                )
                message = f"the row has {counted(cells, 'cell')}, but the table has {counted(len(as_text), 'column')}."
                raise source.error(block.line_at(block.misfit), f"{message} {advice}, or pass --separator.")
        texts = table.texts()
        mixed = [
            column
            for column, cells in texts.items()
            if not as_text[column] and not all(is_missing_word(cell_text(cell)[0]) for cell in cells)
        ]
        if not mixed:
            return texts
        as_text[mixed] = True


def _said(cell: bytes, dialect: Dialect) -> str | None:
    text, verbatim = cell_text(cell)
    if verbatim:
        return text
    text = text.strip()
    return None if text in ("", "?") or (text == "NA" and dialect.quotes_text) else text


def _columns_with_data(names: list[str], table: Table, texts: dict[int, list[bytes]]) -> tuple[list[int], list[Notice]]:
    """All but an unnamed row counter in front, and columns with neither name nor values."""
    kept = [
        column
        for column, name in enumerate(names)
        if name or table.as_text[column] or texts.get(column) != [b""] or not np.isnan(table.values[column]).all()
    ] or [0]
    notices = []
    if len(kept) < len(names):
        notices.append(
            Note("empty-columns", f"Dropped {counted(len(names) - len(kept), 'column')} with no name and no values.")
        )
    if (
        any(names)
        and len(kept) > 1
        and not names[kept[0]]
        and not table.as_text[kept[0]]
        and _counts(table.values[kept[0]])
    ):
        notices.append(Note("index-column", "Dropped the first column, which has no name and only counts the rows."))
        kept = kept[1:]
    return kept, notices


def _empty_rows(source: Source, rows: Block, width: int) -> list[Notice]:
    """In a second file, a row whose few columns are all empty may be an example that expects a prediction."""
    gap = re.compile(b"\n" + (re.escape(rows.separator) + b" *") * (width - 1) + b"(?=\n[^\n])")
    if width > 20 or not (found := gap.search(rows.text, max(rows.start - 1, 0))):
        return []
    message = "rows with no values, as here, are skipped. To keep such a row, write ? in its cells."
    return [Notice("empty-rows", str(source.error(rows.line_at(found.start() + 1), message)))]


def _rounded_numbers(layout: Layout, attributes: dict[int, Attribute]) -> list[Notice]:
    """Long serial numbers lose digits as floats. The first rows show whether a column has them."""
    for row in layout.sample[:5]:
        for column, cell in enumerate(row):
            if 15 < len(cell) < 100 and cell.isdecimal() and cell != f"{float(cell):.0f}":
                attribute = attributes.get(column)
                if attribute and attribute.kind == "numeric":
                    message = f"{attribute.name!r} has numbers too long to keep exactly, such as {cell}."
                    advice = f"If they are codes, pass --type '{attribute.name}=string'."
                    return [Notice("long-numbers", f"{message} {advice}")]
    return []


def _total_row(first_column: Attribute, values: Floats) -> list[Notice]:
    label = first_column.labels[-1] if first_column.labels else ""
    if _TOTAL.fullmatch(label) and np.flatnonzero(values == len(first_column.labels) - 1).tolist() == [len(values) - 1]:
        return [Notice("total-row", f"The last row, {label!r}, is read like any other. If it sums them up, remove it.")]
    return []


def _counts(values: Floats) -> bool:
    return len(values) > 0 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _named(names: list[str], kept: list[int]) -> list[str]:
    taken, named = set(names), []
    for column in kept:
        name = names[column] or f"att{column + 1}"
        while not names[column] and name in taken:
            name += "_"
        named.append(name)
    return named
