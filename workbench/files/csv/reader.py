"""Read CSV and TSV as people save them.

`layout` finds the table, `margins` drops the lines that are not data, `scanning` turns the cells into numbers and
texts, and `assembly` names the columns and has `types` read each one.
"""

import re
from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.files.csv import margins
from workbench.files.csv.assembly import Assembly
from workbench.files.csv.dialect import QuoteError, plain_rows
from workbench.files.csv.layout import Layout, find_layout
from workbench.files.csv.scanning import Scan
from workbench.files.csv.values import MOSTLY, value_shares
from workbench.files.options import ReadOptions
from workbench.files.rows import Block
from workbench.files.source import Source, line_start
from workbench.runtime.arguments import argument
from workbench.runtime.errors import some_of
from workbench.runtime.notices import Note, Notice

_FEW_COLUMNS = 20


def read_csv(source: Source, options: ReadOptions) -> Dataset:
    try:
        layout = find_layout(source, options)
        rows, skipped = _data_rows(source, layout, options)
    except QuoteError as error:
        fault = "a quoted cell does not end with a quote before the next separator."
        raise source.error(error.line, f'{fault} Close the quote, and write "" for a quote inside a cell.') from None
    source = replace(source, notices=(*source.notices, *layout.notices))
    if options.transpose:
        source = replace(source, notices=(*source.notices, *_skipped(source, skipped)))
        return _read_transposed(source, layout, rows, options)
    scan = Scan(source, layout, rows, options)
    if options.repair and margins.ends_with_sums(scan.table.values, np.flatnonzero(~scan.table.as_text).tolist()):
        rows, sums = margins.without_last_row(rows)
        skipped += sums
        del scan  # or two tables would be in memory at once
        scan = Scan(source, layout, rows, options)
    empty = _empty_rows(source, rows, len(layout.names)) if options.like else []
    data = Assembly(scan, [*source.notices, *_skipped(source, skipped), *empty]).dataset()
    if options.repair and source.line_is != "column" and margins.may_have_subtotals(scan.table):
        from workbench.files.csv.subtotals import without_subtotals

        rows, subtotals = without_subtotals(rows, data)
        if subtotals:  # read again, since they have left their mark on labels and types
            del scan, data
            notices = [*source.notices, *_skipped(source, skipped + subtotals), *empty]
            return Assembly(Scan(source, layout, rows, options), notices).dataset()
    return data


def _data_rows(source: Source, layout: Layout, options: ReadOptions) -> tuple[Block, margins.Skipped]:
    if not options.repair:
        return plain_rows(source.text, layout.dialect, layout.skipped_lines), []
    text, width = source.text, len(layout.names)
    shares = value_shares([row[:_FEW_COLUMNS] for row in layout.sample])
    numeric = [column for column, share in shares.items() if share > MOSTLY]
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


def _empty_rows(source: Source, rows: Block, width: int) -> list[Notice]:
    """In a second file, a row whose few columns are all empty may be an example that expects a prediction."""
    if width > _FEW_COLUMNS:
        return []
    separators = (re.escape(rows.separator) + b" *") * (width - 1)
    empty_row = re.compile(b"\n" + separators + b"(?=\n[^\n])")
    if not (found := empty_row.search(rows.text, max(rows.start - 1, 0), rows.stop)):
        return []
    message = "rows with no values, as here, are skipped. To keep such a row, write ? in its cells."
    return [Notice("empty-rows", source.at(rows.line_at(found.start() + 1), message))]
