"""Names for the kinds of array that pass between the layers."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]
Bits = NDArray[np.uint8]
Number = TypeVar("Number", bound=np.generic)


def ints(values: object) -> Ints:
    return np.ascontiguousarray(values, dtype=np.int32)


def label_codes(values: Floats) -> NDArray[np.intp]:
    """Of a column of labels, with -1 for a missing value. As an index, that picks a last entry kept for it."""
    return np.nan_to_num(values, nan=-1).astype(np.intp)


def distinct_values(values: NDArray[Number]) -> NDArray[Number]:
    """In order. A plain `np.unique` would import `numpy.ma`, which adds a twentieth to a small run."""
    return np.unique(values, return_counts=True)[0]


def count_distinct(values: NDArray[Number]) -> int:
    return len(distinct_values(values))


def ratio(numerator: Floats | float, denominator: Floats | float, otherwise: float = np.nan) -> Floats:
    """Division that gives `otherwise` where the denominator is 0."""
    result = np.full(np.broadcast(numerator, denominator).shape, otherwise, float)
    np.divide(numerator, denominator, out=result, where=np.not_equal(denominator, 0))
    return result


def magnitude(values: Floats) -> Floats:
    """A power of two near the largest size along the last axis.

    Dividing by it changes no digit, and keeps the squares of values near 1e300 or 1e-300 in range.
    """
    largest = np.fmax.reduce(np.abs(values), axis=-1, initial=0.0)
    return np.asarray(np.ldexp(1.0, np.frexp(largest)[1] - 1))


def by_row(rows: Floats, others: Floats) -> Floats:
    """`rows @ others.T`, a row at a time.

    In one matrix product, the rounding of a row depends on how many rows there are. A prediction must not.
    """
    return np.asarray((np.ascontiguousarray(rows)[:, None, :] @ np.ascontiguousarray(others).T)[:, 0, :])


def one_hot(classes: Ints, count: int) -> Floats:
    """`[row, class]`."""
    return np.asarray(classes[:, None] == np.arange(count), float)
