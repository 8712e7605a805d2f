"""Awkward tables that are mostly zeros, and a way to choose their store."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from workbench import Attribute, Dataset
from workbench.data import examples, stores
from workbench.data.sparse import SparseColumns


def awkward(seed, rows=90, numeric_class=False, weighted=False, gaps=0.03):
    """Counts, signed numbers, a date, labels, and columns that are empty, full or all missing."""
    random = np.random.default_rng(seed)
    y = random.integers(3, size=rows)

    def thinned(values):
        return values * (random.random(rows) < random.uniform(0, 0.7, 3)[y])

    columns = {Attribute(f"count{j}"): thinned(random.poisson(1 + 2 * y * (j % 2))) for j in range(8)}
    columns |= {Attribute(f"signed{j}"): thinned(random.normal(3 * y - 3).round(2)) for j in range(4)}
    for j, arity in enumerate([2, 2, 3, 5]):
        labels = tuple("abcde"[:arity])
        columns[Attribute(f"label{j}", "nominal", labels)] = thinned((y + random.integers(2, size=rows)) % arity)
    columns[Attribute("never_first", "nominal", ("a", "b", "c"))] = 1 + random.integers(2, size=rows)
    columns[Attribute("day", "date")] = 1.7e12 + 86_400_000 * random.integers(9, size=rows)
    columns[Attribute("negative")] = thinned(-1.0 - y)
    values = np.array(list(columns.values()), float) + 0.0
    values[random.random(values.shape) < gaps] = np.nan
    target = Attribute("y") if numeric_class else Attribute("y", "nominal", ("p", "q", "r"))
    attributes = (*columns, Attribute("empty"), Attribute("constant"), Attribute("unknown"), target)
    last = y + random.normal(size=rows) if numeric_class else y
    values = np.vstack([values, np.zeros(rows), np.full(rows, 7), np.full(rows, np.nan), last])
    return Dataset("awkward", attributes, values, random.uniform(0.5, 2, rows) if weighted else np.ones(rows))


@contextmanager
def everything_sparse():
    """Even small tables are stored and encoded sparsely, and a dense copy through `values` is an error."""

    def refuse(*_, **__):
        raise AssertionError("a sparse table was used as an array")

    with (
        patch.multiple(stores, FEWEST_CELLS=0, FEWEST_COLUMNS=0, MOST_FILLED=1),
        patch.object(examples, "_MOST_RANKED", 0),
        patch.object(SparseColumns, "__array__", refuse),
    ):
        yield
