"""A node's rows in the order of a column, picked out of an ancestor's sorted list and so not sorted again."""

import cython
import numpy as np
from cython.cimports.workbench.kernels.trees.orders import FEWEST, SPARSEST, Layer, Ranked
from cython.cimports.workbench.kernels.trees.sample import Item
from cython.cimports.workbench.kernels.trees.sorting import Observation, Sorter, lowest_bit

from workbench.kernels.trees.sample import ITEM

RANKED = np.dtype([("rank", "i4"), ("row", "i4")])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def all_of(count: cython.Py_ssize_t) -> cython.ulonglong:
    return ~cython.cast(cython.ulonglong, 0) >> (64 - min(count, 64))


@cython.final
@cython.cclass
class Orders:
    """For a search that comes to nodes depth first, and at each calls `set_rows`, then `fill` for the same attributes.

    A node gets lists of its own once it has at most half the rows of those in hand. So all the layers along a path fit
    in twice the `capacity`, plus the one place that a pick writes before it knows whether to keep it.
    """

    def __init__(self, listed: np.ndarray, capacity: int, rows: int) -> None:
        """Of the attributes marked as `listed`, for nodes of up to `capacity` items whose rows are below `rows`."""
        self.slots = np.where(listed, listed.cumsum() - 1, -1).astype(np.int32)
        self.lists = np.empty((listed.sum(), 2 * capacity + 1), RANKED)
        self.members, self.by_row = np.empty(capacity, ITEM), np.empty(rows, ITEM)
        self.is_member = np.zeros(rows, np.uint8)
        self.capacity, self.sorter = capacity, Sorter(capacity, 1, True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_rows(self, items: cython.pointer[Item], count: cython.Py_ssize_t, depth: cython.Py_ssize_t) -> cython.void:
        """Afterwards only the node's rows have a weight in `by_row`."""
        members, by_row = cython.address(self.members[0]), cython.address(self.by_row[0])
        for i in range(self.count):
            self.is_member[members[i].row] = False
        while self.layer_count and self.layers[self.layer_count - 1].depth >= depth:
            self.layer_count -= 1
        self.serves = FEWEST <= count <= self.capacity
        self.count = count if self.serves else 0
        for i in range(self.count):
            row = items[i].row
            self.serves &= not self.is_member[row]  # a resampled row may be here twice, but has only one place
            self.is_member[row] = True
            by_row[row], members[i] = items[i], Item(row=row, label=row, weight=1)
        if not self.serves:
            return
        start: cython.Py_ssize_t = 0
        self.is_new = self.sorts = True
        if self.layer_count:
            above = self.layers[self.layer_count - 1]
            start, length = above.stop, above.stop - above.start
            self.is_new, self.sorts = 2 * count <= length, SPARSEST * count <= length
        if self.is_new:
            self.layers[self.layer_count] = Layer(depth=depth, start=start, stop=start + count)
            self.layer_count += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fill(
        self,
        attribute: cython.Py_ssize_t,
        codes: cython.p_const_int,
        highest: cython.int,
        out: cython.pointer[Observation],
    ) -> cython.bint:
        """Write an observation for each row, by rank; `out` needs one place more. False if there is no list to use."""
        if not self.serves or self.slots[attribute] < 0:
            return False
        entries, by_row = cython.address(self.lists[self.slots[attribute], 0]), cython.address(self.by_row[0])
        if self.is_new:
            self.make_list(entries, codes, highest)
        layer = self.layers[self.layer_count - 1]
        for start in range(layer.start, layer.stop, 64):
            mask = self.members_among(entries + start, layer.stop - start) if not self.is_new else all_of(layer.stop - start)
            while mask:
                entry = entries[start + lowest_bit(mask)]
                out[0] = Observation(rank=entry.rank, label=by_row[entry.row].label, weight=by_row[entry.row].weight)
                out += 1
                mask &= mask - 1
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def make_list(self, entries: cython.pointer[Ranked], codes: cython.p_const_int, highest: cython.int) -> cython.void:
        out = entries + self.layers[self.layer_count - 1].start
        if self.sorts:  # each member's label is its row
            self.sorter.sort(codes, highest, cython.address(self.members[0]), self.count, 1, False)
            observations = cython.address(self.sorter.observations[self.sorter.front])
            for i in range(self.count):
                out[i] = Ranked(rank=observations[i].rank, row=observations[i].label)
            return
        above = self.layers[self.layer_count - 2]
        for start in range(above.start, above.stop, 64):
            mask = self.members_among(entries + start, above.stop - start)
            while mask:
                out[0] = entries[start + lowest_bit(mask)]
                out += 1
                mask &= mask - 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def members_among(self, entries: cython.pointer[Ranked], count: cython.Py_ssize_t) -> cython.ulonglong:
        """A bit for each of the first 64."""
        is_member = cython.address(self.is_member[0])
        mask: cython.ulonglong = 0
        for i in range(min(count, 64) - 1, -1, -1):
            mask = 2 * mask + is_member[entries[i].row]
        return mask
