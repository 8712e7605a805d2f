"""Excel and OpenDocument workbooks. A sheet is spelt as CSV and read as such, so that both give the same result."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any

import python_calamine as calamine

from workbench.data.dataset import Dataset
from workbench.files.containers import ZIP, check_size
from workbench.files.csv.reader import read_csv
from workbench.files.options import ReadOptions
from workbench.files.source import Source
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError, did_you_mean, some_of
from workbench.runtime.memory import require_memory
from workbench.runtime.notices import Note, Notice

_BYTES_A_CELL = 32
_BARE_FORMULA = rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*+><f[^>]*+>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>'


def read_workbook(name: str, content: bytes, options: ReadOptions) -> Dataset:
    try:
        notices = _check_parts(name, content) if content.startswith(ZIP) else []
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _chosen_sheet(name, book, options)
        text = _as_csv(sheet, options.decimal or ".")
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise DataError(f"Cannot open {name} as a workbook: {error}. Save it again, with no password.") from None
    if len(book.sheet_names) > 1 and not options.sheet:
        notices.append(Note("sheet", f"Read the sheet {sheet.name!r} of {name}. {argument('sheet')} names another."))
    # The sheet's numbers were spelt just now, so an earlier file's decimal sign says nothing about them.
    like = [replace(each, spelling=replace(each.spelling, decimal=None)) for each in options.like]
    return read_csv(Source(name, text, tuple(notices), "row"), replace(options, separator=",", like=like))


def _check_parts(name: str, content: bytes) -> list[Notice]:
    """A sheet is loaded as a full rectangle, so one far cell in a small file can ask for gigabytes."""
    notices: list[Notice] = []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(entry.file_size for entry in archive.infolist()), name)
        for entry in archive.infolist():
            with archive.open(entry) as stream:
                xml = stream.read(entry.file_size + 1)  # this fails if the size is understated
            if entry.filename.startswith("xl/worksheets/"):
                rows, columns = _extent(xml)
                advice = "Delete the cells that lie far from the table, or work on fewer rows."
                require_memory(_BYTES_A_CELL * rows * columns, f"{name}: {rows:,} rows of {columns:,} columns", advice)
                notices = notices or _uncalculated(name, xml)
    return notices


def _uncalculated(name: str, xml: bytes) -> list[Notice]:
    """A program that writes formulas seldom works them out, and then their cells read as empty."""
    if b"</f>" not in xml or not (cell := re.search(_BARE_FORMULA, xml)):
        return []
    message = f"{name} has formulas with no stored value, as in cell {cell[1].decode()}, which read as missing."
    return [Notice("formulas", f"{message} Open it in a spreadsheet program, and save it again.")]


def _extent(xml: bytes) -> tuple[int, int]:
    """At least the last row and the last column that hold a value. Formatted empty cells close their own tags."""
    last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0)
    last_cell = re.compile(rb' r="[A-Z]*(\d{1,9})"').match(xml, max(xml.rfind(b' r="', 0, last_value), 0))
    far_columns = set(re.findall(rb' r="([A-Z]{2,3})\d++"[^>/]*+>', xml))
    rows = int(last_cell[1]) if last_cell else 0
    return rows, max(map(_column_number, far_columns), default=_column_number(b"Z"))


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _chosen_sheet(name: str, book: calamine.CalamineWorkbook, options: ReadOptions) -> calamine.CalamineSheet:
    def load(title: str) -> calamine.CalamineSheet:
        try:
            return book.get_sheet_by_name(title, load_merged_cells=True)
        except calamine.MergedCellsNotSupported:
            return book.get_sheet_by_name(title, load_merged_cells=False)

    titles = book.sheet_names
    if options.sheet is not None:
        wanted = str(options.sheet)
        if alike := [title for title in titles if title.strip().casefold() == wanted.strip().casefold()]:
            return load(alike[0])
        if wanted.isdecimal() and 1 <= int(wanted) <= len(titles):
            return load(titles[int(wanted) - 1])
        if not options.like or len(titles) > 1:
            advice = did_you_mean(wanted, titles) or f" It has {some_of(map(repr, titles))}."
            raise UsageError(f"{name} has no sheet {wanted!r}.{advice}")
    shown = [
        load(each.name)
        for each in book.sheets_metadata
        if each.visible == calamine.SheetVisibleEnum.Visible and each.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    filled = [sheet for sheet in shown if sheet.height]
    tables = [sheet for sheet in filled if sheet.width > 1 and sheet.height > 1] or filled
    if not tables:
        raise DataError(f"{name} is empty.")
    if len(tables) > 1:
        listed = some_of(f"{sheet.name!r} ({sheet.height:,} × {sheet.width:,})" for sheet in tables)
        raise DataError(f"{name} has several sheets: {listed}. Name one, as in {argument('sheet', tables[0].name)}.")
    return tables[0]


def _as_csv(sheet: calamine.CalamineSheet, point: str) -> bytes:
    """Each row is on the line of its number, unless a cell holds a line break."""
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    try:
        merged = sheet.merged_cell_ranges
    except calamine.CalamineError:
        merged = []
    for (first, column), (last, last_column) in merged:
        if column == last_column and 0 <= column - left < sheet.width and first >= top:
            cells = rows[first - top : last - top + 1]  # a cell merged down a column speaks for each of its rows
            for row in cells:
                row[column - left] = cells[0][column - left]
    text = io.StringIO()
    text.write("\n" * top)
    csv.writer(text, lineterminator="\n").writerows([_cell_text(cell, point) for cell in row] for row in rows)
    return text.getvalue().replace("\0", "").encode() + b"\n"


def _cell_text(cell: object, point: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", point)
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime.timedelta):
        return _cell_text(cell.total_seconds(), point)
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
