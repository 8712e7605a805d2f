"""Read ARFF. Plain rows go straight to the scanner; a block with any other kind is first rewritten as plain rows."""

import re
from dataclasses import replace

import numpy as np

from workbench.data.dataset import Attribute, Dataset
from workbench.files.arff.header import Header, meka_labels, parse_weight, read_header
from workbench.files.arff.tokens import VALUE, quote, tokens, unquote
from workbench.files.columns import BadCellError, Reading, read_as, read_declared, require_numbers
from workbench.files.options import ReadOptions
from workbench.files.rows import NO_TEXTS, SEPARATOR, Block, Table
from workbench.files.source import Source, unix_lines
from workbench.files.sparse_rows import CLOSER, SparseTable
from workbench.runtime.arguments import argument
from workbench.runtime.caching import cached
from workbench.runtime.errors import UsageError, counted, shortened

_SPARSE_START = re.compile(rb"(?:\s++|%[^\n]*+)*+\{")
_MOST_FAULTS = 20  # the earliest of them is reported; finding the line of each is slow
_EPOCH = "{0}"
"""Stands for a date that a sparse row leaves out. No value can be spelt so."""


def read_arff(source: Source, options: ReadOptions) -> Dataset:
    if options.transpose:
        raise UsageError(f"{argument('transpose')} is for CSV files and workbooks. Convert {source.name} to CSV first.")
    source = replace(source, text=unix_lines(source.text))
    header = read_header(source, options.spelling)
    missing = set(options.missing)
    if header.outputs:
        missing.add("<null>")  # KEEL's
    attributes = list(header.attributes)
    wanted = options.wanted([each.name for each in attributes])
    retyped = {
        column: new
        for column, new in wanted.items()
        if new.kind != attributes[column].kind or (new.date_format and not options.like)
    }
    rows = Block(source.text, header.end, len(source.text), b",", b"%")
    is_sparse = bool(_SPARSE_START.match(source.text, header.end))
    if is_sparse:
        table: Table = SparseTable(source.name, rows, len(attributes), lambda at: _omitted(header.attributes[at]))
    else:
        table = Table(source.name, rows, len(attributes))
    rewriter = _Rewriter(source, header.attributes, table.length, is_sparse)
    as_text = np.array([column in retyped or each.kind != "numeric" for column, each in enumerate(attributes)])
    table.scan(as_text, rewriter.repair)
    # Infinities and quoted numbers are rare enough to be read as text, in a second pass.
    unusual = [column for column, found in table.texts.items() if not as_text[column] and found.cells != [b"?"]]
    if unusual:
        as_text[unusual] = True
        table.scan(as_text, rewriter.repair)
    meanings, faults = {}, []
    for column in np.flatnonzero(as_text).tolist():
        cells = table.texts.get(column, NO_TEXTS).cells
        try:
            attributes[column], meanings[column] = _read_column(attributes[column], retyped.get(column), cells, missing)
        except BadCellError as error:
            faults.append((table.line_of(column, error.position), error.message))
            if len(faults) == _MOST_FAULTS:
                break
    if faults:
        raise source.error(*min(faults))
    values = table.settle(meanings)
    for column, cell in table.rounded().items():
        if column not in wanted:
            attributes[column] = replace(attributes[column], spelling=replace(options.spelling, unread=(cell,)))
    data = Dataset(
        header.relation,
        tuple(attributes),
        values,
        rewriter.weights,
        header.comments,
        source.notices,
        sparse_rows=is_sparse,
    )
    return _with_roles(data, header)


def _with_roles(data: Dataset, header: Header) -> Dataset:
    """Where a file declares several classes, the others are no predictors."""
    classes = header.outputs or meka_labels(header.relation, header.attributes)
    if not classes:
        return data
    set_aside = dict.fromkeys(classes, "declared as a class")
    if inputs := {*header.inputs}:
        set_aside = {name: "not among the inputs" for name in data.names if name not in inputs} | set_aside
    target = classes[-1] if classes[-1] == data.names[-1] else classes[0]
    return replace(data, target=target, set_aside=set_aside)


def _read_column(declared: Attribute, retyped: Attribute | None, cells: list[bytes], missing: set[str]) -> Reading:
    said = unquote(cell.decode() for cell in cells)
    texts = [None if cell == b"?" or text in missing else text for cell, text in zip(cells, said, strict=True)]
    if declared.kind == "nominal" and (retyped is None or retyped.has_labels):
        return read_declared(replace(declared, kind=(retyped or declared).kind), texts)
    if retyped is None and declared.kind == "numeric":
        require_numbers(declared, texts)
    if _EPOCH.encode() not in cells:
        return read_as(retyped or declared, texts)
    omitted = cells.index(_EPOCH.encode())
    texts[omitted] = None
    attribute, values = read_as(retyped or declared, texts)
    if not attribute.has_labels:
        values[omitted] = 0.0
    return attribute, values


class _Rewriter:
    """Turns weights, comments, blanks and commas inside quotes into one plain line for each line, sparse or dense."""

    def __init__(self, source: Source, attributes: list[Attribute], rows: int, is_sparse: bool) -> None:
        self.source, self.attributes, self.is_sparse = source, attributes, is_sparse
        self.weights = np.ones(rows)

    @cached
    def zeros(self) -> list[str]:
        return [_omitted(each) for each in self.attributes]

    def repair(self, block: Block) -> Block | None:
        if block.origin or (block.misfit < 0 and all(map(VALUE.fullmatch, block.cells))):
            return None
        lines, row = [], block.rows.start
        for number, line in enumerate(block.text[block.start : block.stop].decode().split("\n")):
            try:
                plain = b""
                if words := tokens(line):
                    plain, self.weights[row] = self._row(words)
                    row += 1
            except ValueError as error:
                raise self.source.error(block.line_at(block.start) + number, str(error)) from None
            lines.append(plain)
        text = b"\n".join(lines).replace(b"\0", SEPARATOR)
        return Block(text, 0, len(text), SEPARATOR, origin=block, rows=block.rows)

    def _row(self, words: list[str]) -> tuple[bytes, float]:
        weight, width = 1.0, len(self.attributes)
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
            words, weight = words[:-3], parse_weight(words[-2])
        is_sparse = words[0] == "{" and words[-1] == "}"
        if is_sparse:
            words = words[1:-1]
        if "{" in words or "}" in words:
            raise ValueError(
                "a brace is out of place. Braces hold a sparse row or a weight; quote a value that has one."
            )
        if is_sparse:
            return self._plain(self._pairs(words)), weight
        if len(words) != width:
            advice = (
                "Write ? for a missing value." if len(words) < width else "Quote a value that has a comma or a blank."
            )
            raise ValueError(f"the row has {counted(len(words), 'value')}, but the header declares {width}. {advice}")
        if self.is_sparse:  # a dense row in a sparse file
            return self._plain(dict(enumerate(words))), weight
        return "\0".join(words).encode(), weight

    def _pairs(self, words: list[str]) -> dict[int, str]:
        if len(words) % 2:
            raise ValueError("a sparse row needs pairs of an index and a value, as in {0 2.5, 3 yes}.")
        pairs, width = {}, len(self.attributes)
        for index, value in zip(words[::2], words[1::2], strict=True):
            if not index.isdecimal() or (column := int(index)) >= width:
                raise ValueError(f"the sparse index {shortened(index)} is not from 0 to {width - 1}.")
            pairs[column] = value
        if 2 * len(pairs) < len(words):
            raise ValueError("a sparse row gives an index twice. Remove one.")
        return pairs

    def _plain(self, pairs: dict[int, str]) -> bytes:
        if self.is_sparse:
            return b"{" + "\0".join(f"{column} {pairs[column]}" for column in sorted(pairs)).encode() + CLOSER
        cells = self.zeros.copy()
        for column, value in pairs.items():
            cells[column] = value
        return "\0".join(cells).encode()


def _omitted(attribute: Attribute) -> str:
    """What a sparse row means by leaving an attribute out."""
    if attribute.kind == "nominal":
        return quote(attribute.labels[0]) if attribute.labels else "?"
    return {"numeric": "0", "string": "''", "date": _EPOCH}[attribute.kind]
