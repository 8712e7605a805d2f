"""Plain sparse rows, `{index value, index value}`, to a table that holds only their cells."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask
from workbench.data.sparse import SparseColumns
from workbench.data.stores import with_columns
from workbench.files.rows import NO_TEXTS, Block, Distinct, Table
from workbench.kernels.scan import Scanner

CLOSER = b"\xfe"
"""Ends a rewritten row, whose values may hold braces. UTF-8 never uses this byte."""


class SparseTable(Table):
    """`omitted` spells what a row means by leaving a text column out. That spelling is one of the column's `texts`."""

    def __init__(self, name: str, whole: Block, width: int, omitted: Callable[[int], str]) -> None:
        super().__init__(name, whole, width)
        self.omitted = omitted
        self._pairs: dict[Block, tuple[Ints, Ints, Floats]] = {}
        self._omissions: dict[int, tuple[int, int]] = {}
        """By text column: the first row that leaves it out, and that spelling's position among its texts."""

    def scan(self, as_text: Mask, repair: Callable[[Block], Block | None] = lambda _: None) -> None:
        super().scan(as_text, repair)
        for block in self.blocks:  # a text's cell becomes its place among all the texts, from 1
            columns, _, numbers = self._pairs[block]
            is_text = np.flatnonzero(as_text.take(columns))
            numbers[is_text] = block.places[numbers[is_text].astype(np.intp)] + 1
        pairs = [self._pairs[block] for block in self.blocks]
        columns, rows, numbers = (np.concatenate(each) for each in zip(*pairs, strict=True))
        self.cells = SparseColumns.of_cells(columns, rows, numbers, (len(as_text), self.length))
        self._pairs, self._omissions = {}, {}
        for column in np.flatnonzero(as_text & (self.cells.sizes < self.length)).tolist():
            self._add_omission(column)

    def _add_omission(self, column: int) -> None:
        start, stop = self.cells.starts[column : column + 2]
        row = position = 0
        if start < stop and self.cells.rows[start] == 0:
            row = int(np.count_nonzero(self.cells.rows[start:stop] == np.arange(stop - start)))
            position = int(self.cells.numbers[start : start + row].max() - self._starts[column])
        cells, counts = self.texts.get(column, NO_TEXTS)
        self.texts[column] = Distinct([*cells[:position], self.omitted(column).encode(), *cells[position:]], counts)
        self._omissions[column] = row, position

    def line_of(self, column: int, position: int) -> int:
        row, omitted = self._omissions.get(column, (0, position + 1))
        if position < omitted:
            return super().line_of(column, position)
        if position > omitted:
            return super().line_of(column, position - 1)
        return next(block for block in self.blocks if row in block.rows).line_of_row(row)

    def settle(self, meanings: Mapping[int, Sequence[float]]) -> SparseColumns:
        table, fills = np.full(self._starts[-1], np.nan), {}
        for column, meant in meanings.items():
            meant = list(meant)
            if column in self._omissions and (fill := meant.pop(self._omissions[column][1])) != 0:
                fills[column] = fill
            table[self._starts[column] : self._starts[column + 1]] = meant
        numbers, is_text = self.cells.numbers.copy(), np.flatnonzero(self.cells.each_cell(self.as_text))
        numbers[is_text] = table[numbers[is_text].astype(np.intp) - 1]
        values = self.cells.with_numbers(numbers)
        filled = ((column, np.where(self.cells[column], values[column], fill)) for column, fill in fills.items())
        return SparseColumns.of(with_columns(values, filled))

    def _allocate(self, name: str, width: int) -> None:
        """Nothing: the cells take about as much room as their text."""

    def _block_size(self, width: int) -> int:
        return 0

    def _fill(self, block: Block, scanner: Scanner) -> int:
        capacity = block.text.count(block.separator, block.start, block.stop) + len(block.rows)
        closer = CLOSER if block.origin else b"}"
        misfit, *pairs = scanner.scan_pairs(self._modes(), ord(closer), block.rows.start, capacity)
        self._pairs[block] = tuple(pairs)
        return int(misfit)
