"""Tables that Python already holds: frames of pandas, polars and Arrow, arrays, sparse matrices, and pairs (X, y)."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data.dataset import Attribute, Dataset
from workbench.data.stores import stacked
from workbench.runtime.errors import DataError, UsageError


def is_pair(data: object) -> bool:
    """Whether it is `(X, y)`, and not two tables, paths or schemes."""
    if not isinstance(data, tuple) or len(data) != 2 or isinstance(data[0], str | os.PathLike):
        return False
    y = data[1]
    shape = getattr(y, "shape", None)
    if shape is None:
        return isinstance(y, list | range) or hasattr(y, "to_numpy") or (isinstance(y, tuple) and not is_pair(y))
    return len(shape) == 1 or shape[1:] == (1,)


def as_dataset(data: Any) -> Dataset:
    """Columns without names are called x0, x1 and so on, as in scikit-learn."""
    if isinstance(data, Dataset):
        data.verify()
        return data
    if is_pair(data):
        return _with_class(as_dataset(data[0]), data[1])
    if hasattr(data, "collect"):
        raise UsageError(f"A {type(data).__name__} has no rows yet. Call its collect() first.")
    if hasattr(data, "columns") or isinstance(data, dict) or _are_records(data):
        return Dataset.from_frame(_frame(data))
    if isinstance(data, list) or hasattr(data, "__array__") or hasattr(data, "tocsc"):
        return _from_array(data)
    raise UsageError(
        f"Data must be a path, a Dataset, a frame, an array or a pair (X, y) with one column in y, "
        f"not this {type(data).__name__}."
    )


def _are_records(data: object) -> bool:
    return isinstance(data, list) and bool(data) and all(isinstance(row, dict) for row in data)


def _frame(table: Any) -> Any:
    import pandas as pd

    if hasattr(table, "get_columns"):  # polars, whose own conversion needs pyarrow
        return pd.DataFrame({each.name: _from_polars(each) for each in table.get_columns()})
    if hasattr(table, "to_pandas"):
        return table.to_pandas()
    try:
        return table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)
    except ValueError as error:
        raise DataError(f"These columns make no table: {error}.") from None


def _from_polars(series: Any) -> Any:
    import pandas as pd

    if type(series.dtype).__name__ == "Enum":
        return pd.Categorical(series.to_numpy(), series.dtype.categories.to_list())
    return series.to_list() if series.dtype.is_nested() else series.to_numpy()


def _from_array(given: Any) -> Dataset:
    is_sparse = hasattr(given, "tocsc")
    array = given if is_sparse else np.asanyarray(given, object if isinstance(given, list) else None)
    if array.dtype.names:
        return Dataset.from_frame(_frame(array))
    if array.ndim != 2 or not array.shape[1]:
        raise DataError(f"An array needs the shape (rows, columns), with at least one column, not {array.shape}.")
    names = [f"x{position}" for position in range(array.shape[1])]
    if array.dtype.kind == "c":
        raise DataError("Complex numbers cannot be learnt from. Give their real and imaginary parts as columns.")
    if array.dtype.kind not in "biuf":
        return Dataset.from_frame(_frame(dict(zip(names, array.T, strict=True))), "array")
    values = array.T if is_sparse else array.T.astype(float, order="C")
    if hasattr(values, "filled"):  # a masked array
        values = values.filled(np.nan)
    return Dataset("array", tuple(map(Attribute, names)), values, np.ones(array.shape[0]), types_declared=False)


def _with_class(x: Dataset, y: Any) -> Dataset:
    """Rows are matched by position, whatever their index."""
    if hasattr(y, "columns"):
        column = as_dataset(y)
    elif hasattr(y, "to_frame"):
        column = as_dataset(y.to_frame(y.name or "y"))
    else:
        cells = np.array(y, object) if isinstance(y, list | tuple) else np.asanyarray(y)
        if cells.dtype == bool:  # so that they stay truth values
            cells = cells.astype(object)
        column = _from_array(cells.reshape(len(cells), -1) if len(cells) else cells.reshape(0, 1))
        column = replace(column, attributes=tuple(replace(each, name="y") for each in column.attributes))
    if len(column) != len(x) or len(column.attributes) != 1:
        raise DataError(f"X has {len(x):,} rows, so y needs as many values, not the shape {column.values.shape[::-1]}.")
    name, taken = column.names[0], set(x.names)
    while name in taken:
        name += "_"
    attributes = (*x.attributes, replace(column.attributes[0], name=name))
    return replace(
        x, attributes=attributes, values=stacked([x.values, column.values]), target=name, types_declared=False
    )
