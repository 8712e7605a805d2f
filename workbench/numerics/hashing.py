"""Hashes of cells that are the same on every machine and in every run."""

import zlib

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Floats, Ints, label_codes
from workbench.data.dataset import Attribute
from workbench.data.sparse import SparseColumns
from workbench.data.stores import Store
from workbench.runtime.threads import blocks, parallel_map

Hashes = NDArray[np.uint64]


def scrambled(bits: Hashes) -> Hashes:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014): every bit of the input moves every bit."""
    bits = bits ^ (bits >> np.uint64(30))
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return bits


def number_hashes(values: Floats) -> Hashes:
    """Equal for equal numbers, for 0 and −0, and for all missing values."""
    return scrambled((np.fmin(values, np.inf) + 0.0).view(np.uint64))


def column_hashes(x: Floats, columns: Ints) -> Hashes:
    """Of `x[column, row]`, differently for each column. Their sum over the columns is a hash of the row."""
    return number_hashes(x) * column_factors(columns)[:, None]


def column_factors(columns: Ints) -> Hashes:
    return scrambled(columns.astype(np.uint64) + np.uint64(1)) | np.uint64(1)


def row_hashes(x: Store, columns: Ints) -> Hashes:
    """The sum of the `column_hashes`, to which a 0 adds nothing."""
    if not isinstance(x, SparseColumns):
        pieces = blocks(x.shape[1], len(x), 5e4, 5e4)  # each stays in the cache
        sums = parallel_map(lambda rows: column_hashes(x[:, rows], columns).sum(axis=0), pieces)
        return np.concatenate([np.empty(0, np.uint64), *sums])
    totals = np.zeros(x.length, np.uint64)
    np.add.at(totals, x.rows, number_hashes(x.numbers) * x.each_cell(column_factors(columns)))
    return totals


def cell_hashes(attribute: Attribute, values: Floats) -> Hashes:
    """A label goes by its text, so that the order of the labels does not count."""
    if not attribute.has_labels:
        return number_hashes(values)
    codes = [*(zlib.crc32(label.encode(errors="surrogatepass")) for label in attribute.labels), np.nan]
    return number_hashes(np.array(codes)[label_codes(values)])
