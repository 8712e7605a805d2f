"""Any kind of input as a `Dataset`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from workbench.data.arrays import ints
from workbench.data.dataset import Dataset
from workbench.data.stores import best_store, has_infinity, stacked
from workbench.data.texts import value_texts
from workbench.files.in_memory import as_dataset, is_pair
from workbench.files.options import Data as Data
from workbench.files.options import FileOptions as FileOptions
from workbench.files.options import ReadOptions
from workbench.files.reading import read_file
from workbench.files.retyping import retyped, without_missing
from workbench.files.weights import take_weights
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError
from workbench.runtime.files import PathLike


def read(path: PathLike, **options: Unpack[FileOptions]) -> Dataset:
    """Read a table from a path, from `-` for standard input, or from `sample:NAME`."""
    return open_table(path, ReadOptions(**options))


def open_table(data: Data, options: ReadOptions) -> Dataset:
    if options.join is not None:
        return _joined(data, options.join, options)
    table = read_file(data, options) if isinstance(data, str | os.PathLike) else retyped(as_dataset(data), options)
    table = take_weights(without_missing(table, options))
    values = best_store(table.values)
    return table if values is table.values else replace(table, values=values)


def open_with_index(data: Data, options: ReadOptions) -> tuple[Dataset, int]:
    """The table with a pandas frame's index after its own columns, and the number of those."""
    frame: Any = data[0] if isinstance(data, tuple) and is_pair(data) else data
    index = None
    if hasattr(frame, "index") and hasattr(frame, "columns"):
        from workbench.files.frames import index_of

        index = index_of(frame)
    if index is None:
        table = open_table(data, options)
        return table, len(table.attributes)

    def options_for(is_index: bool) -> ReadOptions:
        types = {name: kind for name, kind in options.types.items() if (name in index.names) == is_index}
        verbatim = [name for name in options.verbatim if (name in index.names) == is_index]
        return replace(options, types=types, verbatim=verbatim)

    table = open_table(data, options_for(False))
    levels = open_table(index, replace(options_for(True), join=None))
    levels = levels.keep([at for at, name in enumerate(levels.names) if name not in table.names])  # as y's may be
    values = stacked([table.values, levels.values])
    return replace(table, attributes=(*table.attributes, *levels.attributes), values=values), len(table.attributes)


def _joined(data: Data, sheet: Data, options: ReadOptions) -> Dataset:
    from workbench.files.joining import join

    side = replace(options, join=None, verbatim=(), key=options.verbatim)
    table = open_table(data, side)
    # How the first file is laid out says nothing about the second.
    other = open_table(sheet, replace(side, transpose=False, skip=None, sheet=None, header=None, separator=None))
    key, other_key = side.key_column(table.names), side.key_column(other.names)
    if other.names[other_key] in options.verbatim:
        attributes = list(table.attributes)
        attributes[key] = replace(attributes[key], name=other.names[other_key])
        table = replace(table, attributes=tuple(attributes))
    table = join(table, key, other, other_key, is_second=bool(options.like))
    return retyped(table, replace(options, like=(), transpose=False))


def row_names(data: Dataset, id: int | None) -> tuple[str, list[str | None]]:
    """A heading, and what each row is called: its value in the column `id`, or its number from 1."""
    if id is None:
        return "row", [str(row + 1) for row in range(len(data))]
    return data.attributes[id].name, value_texts(data.attributes[id], data.values[id])


def require_finite(data: Dataset, columns: Sequence[int], name: str) -> None:
    for column in ints(columns)[has_infinity(data.values)[ints(columns)]]:
        row = np.isinf(data.values[column]).argmax()
        as_missing = argument("missing", [str(data.values[column, row])])
        raise DataError(
            f"{name}, row {row + 1}: {data.attributes[column].name!r} is infinite, which no scheme can use. "
            f"Write a number there, pass {as_missing}, or leave the column out with {argument('ignore')}."
        )
