"""Any kind of input as a `Dataset`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias, TypedDict, Unpack

import numpy as np

from workbench.data.arrays import ints
from workbench.data.dataset import Dataset
from workbench.data.texts import value_texts
from workbench.files.options import ReadOptions
from workbench.files.reading import read_file
from workbench.runtime import threads
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.files import PathLike

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "PathLike | Dataset | pd.DataFrame"


class FileOptions(TypedDict, total=False):
    types: Mapping[str, str]
    encoding: str | None
    separator: str | None
    decimal: str | None
    header: bool | None


def read(path: PathLike, **options: Unpack[FileOptions]) -> Dataset:
    """Read ARFF or CSV from a path (plain or gzip), from `-` for standard input, or from `sample:NAME`."""
    return read_file(path, ReadOptions(**options))


def open_table(data: Data, options: ReadOptions) -> Dataset:
    if isinstance(data, str | os.PathLike):
        return read_file(data, options)
    if not isinstance(data, Dataset) and not hasattr(data, "columns"):
        raise UsageError(f"Data must be a path, a Dataset or a DataFrame, not {type(data).__name__}.")
    from workbench.files.align import retyped

    table = data if isinstance(data, Dataset) else Dataset.from_frame(data)
    table.verify()
    return retyped(table, replace(options, like=()).wanted(table.names))


def row_names(data: Dataset, id: int | None) -> tuple[str, list[str | None]]:
    """A heading, and what each row is called: its value in the column `id`, or its number from 1."""
    if id is None:
        return "row", [str(row + 1) for row in range(len(data))]
    return data.attributes[id].name, value_texts(data.attributes[id], data.values[id])


def require_finite(data: Dataset, columns: Sequence[int], name: str) -> None:
    pieces = threads.blocks(len(data.values), len(data), least=1e6)
    has_infinity = np.concatenate(threads.parallel_map(lambda block: np.isinf(data.values[block]).any(axis=1), pieces))
    for column in ints(columns)[has_infinity[ints(columns)]]:
        row = np.isinf(data.values[column]).argmax() + 1
        raise DataError(
            f"{name}, row {row}: {data.attributes[column].name!r} is infinite, which no scheme can use. "
            "Write a number or ? there, or leave the column out with --ignore."
        )
