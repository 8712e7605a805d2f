"""The rows of a long table, made only when they are read. Most formats show just the first few."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from workbench.data.arrays import Floats
from workbench.report.document import Cell

Row = Sequence[Cell]


class Rows(Sequence[Row]):
    """A row for each item."""

    def __init__(self, items: Sequence[Any], row_of: Callable[[Any], Row]) -> None:
        self.items, self.row_of = items, row_of

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(map(self.row_of, self.items[index]))
        return self.row_of(self.items[index])


class ByColumn(Sequence[Row]):
    """Rows that are kept as columns, of which there is at least one."""

    def __init__(self, columns: Sequence[Sequence[Cell] | Floats]) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[Row]:
        yield from self[:]

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return tuple(each[index].item() if isinstance(each, np.ndarray) else each[index] for each in self.columns)
        parts = (each[index].tolist() if isinstance(each, np.ndarray) else each[index] for each in self.columns)
        return list(zip(*parts, strict=True))
