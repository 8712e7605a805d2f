"""Distances between rows, and the searches for near rows that kNN, ReliefF and LOESS make.

Reference rows lie in tiles `[tile, attribute, lane]` of `LANES`, so that one vector step serves many pairs while each
pair's terms are still added in attribute order. Numbers are already scaled to their range.

Loops run over whole tiles. That is safe because the last tile is padded with copies of the last row: they cannot change
its least distance, and `rows_in` leaves them out wherever rows are counted.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, fabs, sqrt
from cython.cimports.libc.stdlib import qsort
from cython.cimports.workbench.kernels.neighbours import (
    COMPLETE,
    GAPPY,
    INVERSE,
    LANES,
    NOMINAL,
    SIMILARITY,
    STRETCH,
    UNIFORM,
    Neighbour,
    lowest_bit,
    multiply_add,
)

BOUND_ERROR = cython.declare(cython.double, 1e-4)  # as a share of the distance
TILE_ROWS = LANES
KINDS = {"complete": COMPLETE, "gappy": GAPPY, "nominal": NOMINAL}
WEIGHTINGS = {"uniform": UNIFORM, "inverse": INVERSE, "similarity": SIMILARITY}


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def farthest(value: cython.double) -> cython.double:
    """The difference from a missing number: as large as it could be."""
    return max(value, 1 - value) if value == value else 1.0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def capped(value: cython.double, cap: cython.double) -> cython.double:
    """NaN gives the cap, in one instruction. Reference rows lie in [0, 1], so no known difference passes `farthest`."""
    return value if value < cap else cap


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def power(difference: cython.double, squared: cython.bint) -> cython.double:
    return difference * difference if squared else fabs(difference)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_term(
    sums: cython.p_double,
    lanes: cython.p_const_double,
    value: cython.double,
    kind: cython.int,
    unknown: cython.double,
    squared: cython.bint,
) -> cython.void:
    """Add one attribute's differences between a query's value and a tile's. `unknown` is that of a missing label."""
    if kind == NOMINAL:
        other = 1.0 if value == value else unknown
        for i in range(LANES):
            differing = capped(fabs(lanes[i] - value), other)  # labels are whole numbers
            sums[i] += differing if lanes[i] == lanes[i] else unknown
    elif value != value:
        for i in range(LANES):
            sums[i] += power(farthest(lanes[i]), squared)
    elif kind == GAPPY:
        other = power(farthest(value), squared)
        for i in range(LANES):
            sums[i] += capped(power(value - lanes[i], squared), other)
    else:
        for i in range(LANES):
            sums[i] += power(value - lanes[i], squared)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_multiple(sums: cython.p_float, lanes: cython.p_const_float, factor: cython.float) -> cython.void:
    for i in range(LANES):
        sums[i] = multiply_add(factor, lanes[i], sums[i])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def least(sums: cython.p_const_double) -> cython.double:
    """Of a tile's 64 sums, in a shape that vectorises."""
    low = cython.declare(cython.double[8])
    for i in range(8):
        low[i] = min(
            min(min(sums[i], sums[i + 8]), min(sums[i + 16], sums[i + 24])),
            min(min(sums[i + 32], sums[i + 40]), min(sums[i + 48], sums[i + 56])),
        )
    return min(min(min(low[0], low[4]), min(low[1], low[5])), min(min(low[2], low[6]), min(low[3], low[7])))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def kth_least(
    values: cython.p_const_double, count: cython.Py_ssize_t, k: cython.Py_ssize_t, heap: cython.p_double
) -> cython.double:
    """Infinite if there are fewer than k."""
    for i in range(k):
        heap[i] = INFINITY
    for i in range(count):
        value: cython.double = values[i]
        if value < heap[0]:
            at: cython.Py_ssize_t = 0
            while 2 * at + 1 < k:
                child: cython.Py_ssize_t = 2 * at + 1 + (2 * at + 2 < k and heap[2 * at + 2] > heap[2 * at + 1])
                if heap[child] <= value:
                    break
                heap[at], at = heap[child], child
            heap[at] = value
    return heap[0]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def by_distance(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    """For `qsort`. Equally far neighbours stay in the order of their rows."""
    a, b = cython.cast(cython.pointer[Neighbour], first), cython.cast(cython.pointer[Neighbour], second)
    if a.distance != b.distance:
        return -1 if a.distance < b.distance else 1
    return -1 if a.row < b.row else 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sort_by_distance(neighbours: cython.pointer[Neighbour], count: cython.Py_ssize_t) -> cython.void:
    """As WEKA has them: sorted, and with each distance rounded by taking its root and squaring that."""
    for i in range(count):
        root = sqrt(neighbours[i].distance)
        neighbours[i].distance = root * root
    qsort(neighbours, count, cython.sizeof(Neighbour), by_distance)


@cython.final
@cython.cclass
class Space:
    tiles: cython.const[cython.double][:, :, ::1]
    kinds: cython.const[cython.int][::1]
    unknown: cython.const[cython.double][::1]
    count: cython.Py_ssize_t
    squared: cython.bint

    def __init__(self, tiles, count, kinds, unknown, squared) -> None:
        self.tiles, self.count, self.kinds, self.unknown, self.squared = tiles, count, kinds, unknown, squared

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rows_in(self, tile: cython.Py_ssize_t) -> cython.Py_ssize_t:
        return min(self.count - tile * LANES, cython.cast(cython.Py_ssize_t, LANES))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_terms(
        self,
        sums: cython.p_double,
        tile: cython.Py_ssize_t,
        query: cython.p_const_double,
        attributes: cython.p_const_int,
        count: cython.Py_ssize_t,
        fresh: cython.bint,
    ) -> cython.void:
        """Add these attributes' terms to `sums`, or if `fresh` to zero."""
        held = cython.declare(cython.double[LANES])  # a local array can live in registers
        lanes = cython.address(self.tiles[tile, 0, 0]) if count else cython.NULL
        for i in range(LANES):
            held[i] = 0.0 if fresh else sums[i]
        if self.squared:
            for k in range(count):
                j = attributes[k]
                add_term(held, lanes + LANES * j, query[j], self.kinds[j], self.unknown[j], True)
        else:
            for k in range(count):
                j = attributes[k]
                add_term(held, lanes + LANES * j, query[j], self.kinds[j], self.unknown[j], False)
        for i in range(LANES):
            sums[i] = held[i]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(
        self,
        tile: cython.Py_ssize_t,
        queries: cython.const[cython.double][:, ::1],
        attributes: cython.const[cython.int][::1],
        sums: cython.double[:, ::1],
    ) -> cython.void:
        """`sums[query, lane]`, a stretch of attributes at a time so that it stays in the fastest cache."""
        count = attributes.shape[0]
        for stretch in range((max(count, 1) + STRETCH - 1) // STRETCH):
            start = stretch * STRETCH
            for q in range(queries.shape[0]):
                first = cython.address(attributes[start]) if count else cython.NULL
                self.add_terms(
                    cython.address(sums[q, 0]),
                    tile,
                    cython.address(queries[q, 0]) if count else cython.NULL,
                    first,
                    min(count - start, cython.cast(cython.Py_ssize_t, STRETCH)),
                    start == 0,
                )

    def distances(self, queries: cython.const[cython.double][:, ::1]) -> np.ndarray:
        """`[query, row]`."""
        result = np.empty((queries.shape[0], self.tiles.shape[0] * LANES))
        out: cython.double[:, ::1] = result
        sums: cython.double[:, ::1] = np.empty((queries.shape[0], LANES))
        attributes: cython.int[::1] = np.arange(self.kinds.shape[0], dtype=np.int32)
        with cython.nogil:
            for tile in range(self.tiles.shape[0]):
                self.measure(tile, queries, attributes, sums)
                for q in range(queries.shape[0]):
                    for i in range(LANES):
                        out[q, tile * LANES + i] = sums[q, i]
        return result[:, : self.count]

    def bounds(
        self,
        queries: cython.const[cython.double][:, ::1],
        parent: cython.const[cython.int][::1],
        flips: cython.const[cython.int][::1],
        signs: cython.const[cython.double][::1],
    ) -> np.ndarray:
        """`[flip, query, tile]`: the least distance in each tile.

        It is over the attributes of `parent`, with each of `flips` in turn added (sign 1) or removed (sign -1); with no
        flips, over `parent` itself.
        """
        result = np.empty((max(flips.shape[0], 1), queries.shape[0], self.tiles.shape[0]))
        out: cython.double[:, :, ::1] = result
        sums: cython.double[:, ::1] = np.empty((queries.shape[0], LANES))
        term = cython.declare(cython.double[LANES])
        with cython.nogil:
            for tile in range(self.tiles.shape[0]):
                self.measure(tile, queries, parent, sums)
                if flips.shape[0] == 0:
                    for q in range(queries.shape[0]):
                        out[0, q, tile] = least(cython.address(sums[q, 0]))
                for f in range(flips.shape[0]):
                    j, sign = flips[f], signs[f]
                    for q in range(queries.shape[0]):
                        for i in range(LANES):
                            term[i] = sign * sums[q, i]
                        add_term(
                            term,
                            cython.address(self.tiles[tile, j, 0]),
                            queries[q, j],
                            self.kinds[j],
                            self.unknown[j],
                            True,
                        )
                        for i in range(LANES):
                            term[i] *= sign
                        out[f, q, tile] = least(cython.address(term[0]))
        return result

    def vote(
        self,
        queries: cython.const[cython.double][:, ::1],
        attributes: cython.const[cython.int][::1],
        bounds: cython.const[cython.double][:, ::1],
        slack: cython.const[cython.double][::1],
        ballots: cython.const[cython.double][:, ::1],
        rules: cython.const[cython.int][:, ::1],
        out: cython.double[:, :, ::1],
    ) -> None:
        """Add to `out[rule, query]` the votes of the k nearest rows, and of all tied with the last.

        `bounds`, right to within BOUND_ERROR and each query's `slack`, rule most tiles out; the rest are measured in
        attribute order.

        A rule is (k, weighting, whether votes are added nearest first). A ballot is (output, amount, weight); the last
        output collects the weights.
        """
        most: cython.Py_ssize_t = min(np.asarray(rules)[:, 0].max(), self.count)
        heap: cython.double[::1] = np.empty(most)
        near: cython.double[::1] = np.empty(self.count + 1)
        rows: cython.int[::1] = np.empty(self.count + 1, np.int32)
        memory: cython.uchar[::1] = np.empty((self.count + 1) * cython.sizeof(Neighbour), np.uint8)
        voters = cython.cast(cython.pointer[Neighbour], cython.address(memory[0]))
        sums = cython.declare(cython.double[LANES])
        lane: cython.int
        width, tiles, last = attributes.shape[0], self.tiles.shape[0], out.shape[2] - 1
        first = cython.address(attributes[0]) if width else cython.NULL
        with cython.nogil:
            for q in range(queries.shape[0]):
                kth_bound = kth_least(cython.address(bounds[q, 0]), tiles, most, cython.address(heap[0]))
                reach = kth_bound * (1 + BOUND_ERROR) + slack[q]
                found: cython.Py_ssize_t = 0
                for tile in range(tiles):
                    if not bounds[q, tile] > reach:
                        query = cython.address(queries[q, 0]) if width else cython.NULL
                        self.add_terms(sums, tile, query, first, width, True)
                        within: cython.ulonglong = 0
                        for i in range(LANES):
                            within |= cython.cast(cython.ulonglong, not sums[i] > reach) << i
                        while within and (lane := lowest_bit(within)) < self.rows_in(tile):
                            near[found], rows[found] = sums[lane], tile * LANES + lane
                            found += 1
                            within &= within - 1
                for r in range(rules.shape[0]):
                    limit = kth_least(cython.address(near[0]), found, min(rules[r, 0], most), cython.address(heap[0]))
                    voting: cython.Py_ssize_t = 0
                    for i in range(found):
                        voters[voting] = Neighbour(distance=near[i], row=rows[i])
                        voting += near[i] <= limit
                    if rules[r, 2]:
                        sort_by_distance(voters, voting)
                    total: cython.double = out[r, q, last]
                    for i in range(voting):
                        row = voters[i].row
                        weight: cython.double = ballots[row, 2]
                        if rules[r, 1] != UNIFORM:
                            distance = sqrt(voters[i].distance / max(width, 1))
                            weight *= 1 / (distance + 0.001) if rules[r, 1] == INVERSE else max(1 - distance, 0.0)
                        out[r, q, cython.cast(cython.int, ballots[row, 0])] += weight * ballots[row, 1]
                        total += weight
                    out[r, q, last] = total

    def nearest(
        self, queries: cython.const[cython.double][:, ::1], selves: cython.const[cython.int][::1], k: cython.Py_ssize_t
    ) -> tuple:
        """ReliefF's neighbours of each query but `selves[query]`: `[query, slot]` of rows (-1: none) and of distances.

        Rows enter in order; once the slots are full, a nearer row takes the first slot among the farthest.
        """
        found, apart = np.full((queries.shape[0], k), -1, np.int32), np.full((queries.shape[0], k), np.inf)
        rows: cython.int[:, ::1] = found
        distances: cython.double[:, ::1] = apart
        worst: cython.int[::1] = np.zeros(queries.shape[0], np.int32)
        sums: cython.double[:, ::1] = np.empty((queries.shape[0], LANES))
        attributes: cython.int[::1] = np.arange(self.kinds.shape[0], dtype=np.int32)
        with cython.nogil:
            for tile in range(self.tiles.shape[0]):
                self.measure(tile, queries, attributes, sums)
                for q in range(queries.shape[0]):
                    held = cython.address(distances[q, 0])
                    slot: cython.Py_ssize_t = worst[q]
                    limit: cython.double = held[slot]
                    apart_by = cython.address(sums[q, 0])
                    nearer: cython.ulonglong = 0
                    for i in range(LANES):
                        nearer |= cython.cast(cython.ulonglong, apart_by[i] < limit) << i
                    while nearer:
                        lane = lowest_bit(nearer)
                        nearer &= nearer - 1
                        row = tile * LANES + lane
                        if apart_by[lane] < limit and row != selves[q] and row < self.count:
                            held[slot], rows[q, slot] = apart_by[lane], row
                            slot, limit = 0, held[0]
                            for other in range(1, k):
                                slot = other if held[other] > limit else slot
                                limit = max(limit, held[other])
                    worst[q] = slot
        return found, apart


def least_products(
    rows: cython.const[cython.float][:, ::1], queries: cython.const[cython.float][:, :, ::1]
) -> np.ndarray:
    """`[query, tile]`: the least, over each tile's worth of rows, of a row's first value plus the query times the rest.

    Here it is the queries that lie in tiles, so that each lane keeps a least value of its own.
    """
    result = np.empty((queries.shape[0] * LANES, (rows.shape[0] + LANES - 1) // LANES))
    out: cython.double[:, ::1] = result
    held = cython.declare(cython.float[LANES])
    lowest = cython.declare(cython.float[LANES])
    with cython.nogil:
        for batch in range(queries.shape[0]):
            lanes = cython.address(queries[batch, 0, 0]) if queries.shape[1] else cython.NULL
            for tile in range(out.shape[1]):
                for i in range(LANES):
                    lowest[i] = INFINITY
                for row in range(tile * LANES, min((tile + 1) * LANES, rows.shape[0])):
                    values = cython.address(rows[row, 0])
                    for i in range(LANES):
                        held[i] = values[0]
                    for j in range(queries.shape[1]):
                        add_multiple(held, lanes + LANES * j, values[j + 1])
                    for i in range(LANES):
                        lowest[i] = min(lowest[i], held[i])
                for i in range(LANES):
                    out[batch * LANES + i, tile] = lowest[i]
    return result


def add_differences(
    points: cython.const[cython.double][:, ::1],
    kinds: cython.const[cython.int][::1],
    unknown: cython.const[cython.double][::1],
    rows: cython.const[cython.int][::1],
    neighbours: cython.const[cython.int][:, ::1],
    weights: cython.const[cython.double][:, ::1],
    out: cython.double[::1],
) -> None:
    """Add to `out[attribute]` the weighted differences between the `points` of `rows` and of their `neighbours`."""
    width = out.shape[0]
    if width == 0:
        return
    kind_of, unknown_of, totals = cython.address(kinds[0]), cython.address(unknown[0]), cython.address(out[0])
    all_complete: cython.bint = (np.asarray(kinds) == COMPLETE).all()
    with cython.nogil:
        for q in range(rows.shape[0]):
            for slot in range(neighbours.shape[1]):
                weight = weights[q, slot]
                if weight == 0:
                    continue
                one, two = cython.address(points[rows[q], 0]), cython.address(points[neighbours[q, slot], 0])
                if all_complete:
                    for j in range(width):
                        totals[j] += weight * fabs(one[j] - two[j])
                    continue
                for j in range(width):
                    a, b, of_unknown = one[j], two[j], unknown_of[j]
                    known: cython.bint = (a == a) & (b == b)
                    label = (1.0 if a != b else 0.0) if known else of_unknown
                    number = fabs(a - b) if known else farthest(a if a == a else b)
                    totals[j] += weight * (label if kind_of[j] == NOMINAL else number)
