"""Hashes of cells that are the same on every machine and in every run."""

import zlib

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Floats, Ints
from workbench.data.dataset import Attribute
from workbench.data.sparse import SparseColumns
from workbench.data.stores import Store

Hashes = NDArray[np.uint64]


def scrambled(bits: Hashes) -> Hashes:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014): every bit of the input moves every bit."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def number_hashes(values: Floats) -> Hashes:
    """Equal for equal numbers, for 0 and −0, and for all missing values."""
    return scrambled(np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64))


def column_hashes(x: Floats, columns: Ints) -> Hashes:
    """Of `x[column, row]`, differently for each column. Their sum over the columns is a hash of the row."""
    return number_hashes(x) * column_factors(columns)[:, None]


def column_factors(columns: Ints) -> Hashes:
    return scrambled(columns.astype(np.uint64) + np.uint64(1)) | np.uint64(1)


def row_hashes(x: Store, columns: Ints) -> Hashes:
    """The sum of the `column_hashes`, to which a 0 adds nothing."""
    if not isinstance(x, SparseColumns):
        return np.asarray(column_hashes(x, columns).sum(axis=0))
    sums = np.zeros(x.length, np.uint64)
    np.add.at(sums, x.rows, number_hashes(x.numbers) * x.each_cell(column_factors(columns)))
    return sums


def cell_hashes(attribute: Attribute, values: Floats) -> Hashes:
    """A label goes by its text, so that the order of the labels does not count."""
    if not attribute.has_labels:
        return number_hashes(values)
    codes = [*(zlib.crc32(label.encode(errors="surrogatepass")) for label in attribute.labels), np.nan]
    return number_hashes(np.array(codes)[np.nan_to_num(values, nan=-1).astype(np.intp)])
