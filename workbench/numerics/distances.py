"""Rows as points: numbers scaled to their training range, and laid out for the distance kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.kernels import neighbours
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map


@frozen
class Ranges:
    low: Floats
    high: Floats
    is_nominal: Mask

    @staticmethod
    def of(x: Floats, arities: Ints) -> "Ranges":
        return Ranges(np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1), arities > 0)

    def points(self, x: Floats) -> Floats:
        """`x[predictor, row]` as `[row, predictor]`. A number without a range scales to 0; labels stay as they are."""
        is_flat = ~(self.high > self.low) & ~self.is_nominal
        low = np.where(self.is_nominal | is_flat, 0, self.low)
        high = np.where(self.is_nominal | is_flat, 1, self.high)
        points = np.empty(x.shape[::-1])
        with np.errstate(over="ignore"):
            half = np.where(np.isinf(high - low), 0.5, 1.0)
        factors, shifts, spans = np.where(is_flat, 0, half), low * half, high * half - low * half

        def scale(block: slice) -> None:
            part = points[block]
            with np.errstate(over="ignore"):
                np.multiply(x[:, block].T, factors, out=part)
                part -= shifts
                part /= spans
            np.clip(part, -1e100, 1e100, out=part)

        parallel_map(scale, blocks(len(points), len(x), least=5e5))
        return points


def term_kinds(points: Floats, is_nominal: Mask) -> Ints:
    numeric = np.where(np.isnan(points).any(axis=0), neighbours.KINDS["gappy"], neighbours.KINDS["complete"])
    return ints(np.where(is_nominal, neighbours.KINDS["nominal"], numeric))


def space(points: Floats, kinds: Ints, unknown: Floats, squared: bool) -> neighbours.Space:
    """`unknown` is each nominal predictor's difference from a missing value."""
    return neighbours.Space(_tiled(points), len(points), kinds, unknown, squared)


class RoughPoints:
    """Rows of complete numbers in single precision, for quick bounds on squared distances by |a|² − 2a·b + |b|²."""

    WIDEST = 128  # attributes: a tile stays in the fastest cache, and the error within the share that `vote` allows

    def __init__(self, points: Floats) -> None:
        self.centre = points.mean(axis=0)  # rounding errors grow with the distance from the origin
        rows = np.empty((len(points), 1 + len(self.centre)), np.float32)
        moved = np.subtract(points, self.centre, out=rows[:, 1:])
        rows[:, 0] = np.einsum("ij,ij->i", moved, moved)
        self.rows = rows

    @staticmethod
    def can_hold(points: Floats) -> bool:
        return points.shape[1] <= RoughPoints.WIDEST and bool(
            -1e15 < points.min(initial=0) <= points.max(initial=0) < 1e15
        )

    def bounds(self, queries: Floats) -> tuple[Floats, Floats]:
        """Each query's least distance in each tile, and its slack.

        A distance d is off by at most γ(|a| + |b|)² ≤ γ(8|a|² + 2d), where γ is two roundings for each term.
        """
        moved = queries - self.centre
        squares = np.einsum("ij,ij->i", moved, moved)
        least = neighbours.least_products(self.rows, _tiled((-2 * moved).astype(np.float32)))[: len(queries)]
        least += squares[:, None]
        gamma = 2 * (len(self.centre) + 2) * 2.0**-24
        return least, 24 * gamma * squares + 1e-30


def _tiled(points: NDArray[Any]) -> NDArray[Any]:
    """`[tile, attribute, lane]`. The last tile is padded with copies of the last row, as the kernel requires."""
    count, width = points.shape
    full, rest = divmod(count, neighbours.TILE_ROWS)
    tile_count = full + 1 if rest else full
    size = tile_count * width * neighbours.TILE_ROWS
    memory = np.empty(size + 16, points.dtype)
    start = -memory.ctypes.data % 64 // memory.itemsize  # a vector across two cache lines takes twice as long to load
    tiles = memory[start : start + size].reshape(tile_count, width, neighbours.TILE_ROWS)
    tiles[:full] = points[: count - rest].reshape(full, neighbours.TILE_ROWS, width).transpose(0, 2, 1)
    if rest:
        tiles[full, :, :rest], tiles[full, :, rest:] = points[-rest:].T, points[-1][:, None]
    return tiles


def query_blocks(queries: int, references: int, width: int) -> list[slice]:
    """Enough queries to pay for fetching each tile, and few enough to stay in cache."""
    cost = references * max(width, 1)
    return blocks(queries, cost, least=max(48 * cost, 2e6), most=max(128 * cost, 2e6))


def tile_blocks(queries: int, references: int, width: int) -> list[slice]:
    """The same in whole tiles of queries, which is how `RoughPoints` takes them."""
    size = neighbours.TILE_ROWS * max(2, int(2e6 / (neighbours.TILE_ROWS * references * max(width, 1))))
    return [slice(start, start + size) for start in range(0, queries, size)]
