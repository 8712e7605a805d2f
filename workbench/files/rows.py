"""Plain rows to a table of numbers, a block per thread. Both formats bring their rows to this form first."""

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Bits, Floats, Mask
from workbench.data.stores import Store
from workbench.files.numbers import loses_digits
from workbench.kernels.scan import TEXT, Scanner, gather, recode
from workbench.runtime.memory import require_memory
from workbench.runtime.threads import parallel_map

# Bytes that UTF-8 never uses, so they cannot be mistaken for part of a value.
SEPARATOR, LINE_BREAK, VERBATIM = b"\xff", b"\xfe", b"\xfd"

# Reading by shape packs a cell's digits and its position within a block into 64 bits.
MOST_DIGITS_BY_SHAPE = 12
MOST_COLUMNS_BY_SHAPE = 10_000


@dataclass(eq=False)
class Block:
    """Whole lines: `text[start:stop]`."""

    text: bytes
    start: int
    stop: int
    separator: bytes
    comment: bytes = b""
    origin: "Block | None" = None
    """What this block was rewritten from, line for line."""
    rows: range = range(0)
    misfit: int = -1
    """The offset of the first line of another width, or -1."""
    cells: list[bytes] = field(default_factory=list)
    """The texts that the scanner found. `records` has their columns, offsets and counts."""
    records: np.ndarray = field(default_factory=lambda: np.empty(0, TEXT))
    places: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    """Where each of them is among all the texts of the table, which lie column after column."""
    rounded: dict[int, int] = field(default_factory=dict)
    """By column, the offset of a whole number that may be too long for a float."""

    def line_at(self, offset: int) -> int:
        """The physical line. Counting is slow, so this is for errors."""
        before = self.origin.line_at(self.origin.start) - 1 if self.origin else 0
        return before + self.text.count(b"\n", 0, offset) + 1

    def line_of_row(self, row: int) -> int:
        lines = enumerate(self.text[self.start : self.stop].split(b"\n"), self.line_at(self.start))
        with_rows = [number for number, line in lines if line.strip(b", \t")[:1] not in (b"", self.comment)]
        return with_rows[row - self.rows.start]


class Distinct(NamedTuple):
    """A column's texts in order of appearance, and how often each occurs."""

    cells: list[bytes]
    counts: Floats


NO_TEXTS = Distinct([], np.empty(0))


class Table:
    """`values[column, row]`. After `scan`, the text columns hold placeholders until `settle` gives them meanings."""

    def __init__(self, name: str, whole: Block, width: int, point: str = ".", zeros_make_codes: bool = False) -> None:
        self._point, self._zeros_make_codes = point, zeros_make_codes
        self.blocks = _cut(whole, self._block_size(width))
        counts = parallel_map(lambda block: self._scanner(block).count_rows(), self.blocks)
        for block, stop, count in zip(self.blocks, itertools.accumulate(counts), counts, strict=True):
            block.rows = range(stop - count, stop)
        self.length = sum(counts)
        self._allocate(name, width)
        self.as_text = np.zeros(width, bool)
        self.by_shape = np.zeros(width, bool)
        """Text columns of which only one cell of each shape is kept. The meaning of a shape divides its digits."""
        self.texts: dict[int, Distinct] = {}
        """By column: all cells of a text column, or those that are no plain number."""
        self._starts = np.zeros(width + 1, np.intp)

    def scan(self, as_text: Mask, repair: Callable[[Block], Block | None] = lambda _: None) -> None:
        """`repair` may answer a scanned block with a rewritten one, to be scanned in its place."""
        self.as_text = as_text.copy()

        def scan_block(block: Block) -> Block:
            scanner = self._scanner(block)
            block.misfit = self._fill(block, scanner)
            block.cells, block.records = scanner.found()
            block.rounded = scanner.rounded()
            return scan_block(repaired) if (repaired := repair(block)) else block

        self.blocks = parallel_map(scan_block, self.blocks, "Reading")
        self._gather()

    def _allocate(self, name: str, width: int) -> None:
        advice = "Work on fewer rows or columns."
        require_memory(8 * width * self.length, f"{name}: {self.length:,} rows of {width:,} columns", advice)
        self.values = np.empty((width, self.length))

    def _block_size(self, width: int) -> int:
        """The least, in bytes."""
        return 500 * width

    def _fill(self, block: Block, scanner: Scanner) -> int:
        """Returns the block's `misfit`."""
        return scanner.scan(self._modes(), self.values, block.rows.start)

    def _gather(self) -> None:
        seen: dict[int, dict[bytes, int]] = {}
        numbers = [gather(block.cells, block.records, seen) for block in self.blocks]
        sizes = np.zeros(len(self._starts), np.intp)
        sizes[[column + 1 for column in seen]] = list(map(len, seen.values()))
        self._starts = np.cumsum(sizes)
        counts = np.zeros(self._starts[-1])
        for block, within_column in zip(self.blocks, numbers, strict=True):
            block.cells, block.places = [], self._starts[block.records["column"]] + within_column
            counts[block.places] += block.records["count"]
        starts = self._starts.tolist()
        self.texts = {
            column: Distinct(list(cells), counts[starts[column] : starts[column + 1]]) for column, cells in seen.items()
        }

    def rounded(self) -> dict[int, str]:
        """By column, a whole number that is too long for a float."""
        cells = {
            column: re.findall(rb"-?\d+", block.text[offset : offset + 102])[0].decode()
            for block in self.blocks
            for column, offset in block.rounded.items()
        }
        return {column: cell for column, cell in cells.items() if loses_digits(cell)}

    def line_of(self, column: int, position: int) -> int:
        """Where one of a column's `texts` first stands."""
        place = self._starts[column] + position
        block = next(block for block in self.blocks if place in block.places)
        return block.line_at(int(block.records["start"][block.places == place][0]))

    def settle(self, meanings: Mapping[int, Sequence[float]]) -> Store:
        """`meanings` has a number for each of the `texts` of each text column. Returns the values."""
        table = np.full(self._starts[-1], np.nan)
        for column, numbers in meanings.items():
            table[self._starts[column] : self._starts[column + 1]] = numbers

        def settle_block(block: Block) -> None:
            recode(self.values, self._modes(), block.rows.start, block.rows.stop, table[block.places])

        parallel_map(settle_block, self.blocks)
        return self.values

    def _modes(self) -> Bits:
        """For the kernels, by column: 0 for numbers, 1 for texts, 2 for texts by shape."""
        modes = self.as_text.astype(np.uint8)
        modes[self.as_text & self.by_shape] = 2
        return modes

    def _scanner(self, block: Block) -> Scanner:
        return Scanner(
            block.text, block.start, block.stop, block.separator, block.comment, self._point, self._zeros_make_codes
        )


def _cut(whole: Block, least: int) -> list[Block]:
    size = max(2**19, least, min((whole.stop - whole.start) // 16, 2**22))
    blocks, start = [], whole.start
    while start < whole.stop:
        stop = whole.text.find(b"\n", start + size, whole.stop) + 1 or whole.stop
        blocks.append(Block(whole.text, start, stop, whole.separator, whole.comment))
        start = stop
    return blocks
