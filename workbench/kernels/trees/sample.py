"""The training rows of a tree, and how a test divides them. Growing and pruning share this."""

import cython
import numpy as np
from cython.cimports.workbench.kernels.trees.sample import (
    LEAF,
    MISSING_ABOVE,
    MISSING_APART,
    MISSING_BELOW,
    MULTIWAY,
    THRESHOLD,
    Item,
    Node,
    Part,
)

ITEM = np.dtype([("row", "i4"), ("label", "i4"), ("weight", "f8")])
_FIELDS = [(name, "i4") for name in ("test", "attribute", "child", "branches", "start", "count")]
NODE = np.dtype([*_FIELDS, ("threshold", "f8"), ("weight", "f8"), ("gain", "f8")])
ENTRY = np.dtype([("label", "i8"), ("share", "f8")])
PART = np.dtype([("start", np.intp), ("stop", np.intp), ("weight", "f8")])
TESTS = {
    "leaf": LEAF,
    "threshold": THRESHOLD,
    "multiway": MULTIWAY,
    "missing apart": MISSING_APART,
    "missing below": MISSING_BELOW,
    "missing above": MISSING_ABOVE,
}


def make_items(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    items = np.empty(len(rows), ITEM)
    items["row"], items["label"], items["weight"] = rows, labels, weights
    return items


def enlarged(array: np.ndarray, size: int) -> np.ndarray:
    """The same entries, with room for at least `size`."""
    larger = np.empty(2 * size, array.dtype)
    larger[: len(array)] = array
    return larger


def trimmed(array: np.ndarray, size: int) -> np.ndarray:
    """A copy of the first entries. As bytes, because NumPy copies records one field at a time."""
    return array[:size].view(np.uint8).copy().view(array.dtype)


@cython.final
@cython.cclass
class Sample:
    """`items` is a stack: the rows of the root, and above them those of the nodes in hand.

    A row is in a node at most once, so no node has more than `size` items. `labels` has one place more than there are
    classes, because `tally` writes a label before it knows whether to keep it.
    """

    def __init__(self, ranks, columns, rows, y, weights, classes: int) -> None:
        """No classes means regression."""
        self.codes, self.levels, self.counts, self.arities = ranks
        self.columns, self.size = columns, len(rows)
        self.regression, self.classes = classes == 0, max(classes, 1)
        self.targets = y if self.regression else None
        self.root = make_items(rows, np.arange(len(rows)) if self.regression else y, weights)
        self.items = np.empty(4 * len(rows), ITEM)
        self.parts = np.empty(64, PART)
        self.routes = np.empty(len(rows), np.int32)
        self.labels, self.totals = np.zeros(self.classes + 1, np.int32), np.zeros(4 * self.classes)

    def reweigh(self, weights: cython.const[cython.double][::1], positions: cython.const[cython.int][::1]) -> None:
        """For the next tree, give each row the weight at its position. Rows that weigh nothing sit it out."""
        for i in range(self.size):
            self.root[i].weight = weights[positions[i]]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def restart(self) -> cython.Py_ssize_t:
        """Put the root's items at the bottom of the stack, and return their number."""
        root, items = cython.address(self.root[0]), cython.address(self.items[0])
        count: cython.Py_ssize_t = 0
        whole: cython.bint = True
        for i in range(self.size):
            item = root[i]
            items[count] = item
            count += item.weight > 0
            whole &= item.weight == cython.cast(cython.longlong, min(item.weight, 2.0**53))
        self.whole = whole
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tally(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.void:
        """Set `weight`, and `mean` and `variance` or else `majority` and the `totals` of the `labels` present."""
        items = cython.address(self.items[0])
        weight: cython.double = 0
        if self.regression:
            origin = self.targets[items[start].label] if start < stop else 0.0
            first: cython.double = 0
            second: cython.double = 0
            for i in range(start, stop):
                value = self.targets[items[i].label] - origin
                weight += items[i].weight
                first += items[i].weight * value
                second += items[i].weight * value * value
            self.mean, self.variance = origin + first / weight, second / weight - (first / weight) * (first / weight)
            self.weight, self.present = weight, 1
            return
        totals, labels = cython.address(self.totals[0]), cython.address(self.labels[0])
        for k in range(self.present):
            totals[labels[k]] = 0
        present: cython.int = 0
        classes = self.classes
        if stop - start >= 4 * classes:  # four tallies in turn, so that a run of one class need not wait on itself
            for i in range(start, stop):
                totals[(i - start & 3) * classes + items[i].label] += items[i].weight
            for label in range(classes):
                for turn in range(1, 4):
                    totals[label] += totals[turn * classes + label]
                    totals[turn * classes + label] = 0
                labels[present] = label
                present += totals[label] > 0
        else:
            for i in range(start, stop):
                item = items[i]
                total = totals[item.label]
                labels[present], totals[item.label] = item.label, total + item.weight
                present += total == 0
        self.majority = 0
        for k in range(present):
            weight += totals[labels[k]]
            self.majority = max(self.majority, totals[labels[k]])
        self.weight, self.present = weight, present

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def last_rank(self, attribute: cython.int, threshold: cython.double) -> cython.int:
        """The highest rank whose value is not above the threshold; 0 for a nominal attribute."""
        column = self.columns[attribute]
        if self.arities[column]:
            return 0
        low: cython.int = 0
        span = self.counts[column] + 1
        while span > 1:
            half = span >> 1
            low += half * (self.levels[column, low + half] <= threshold)
            span -= half
        return low

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def divide(
        self,
        node: cython.pointer[Node],
        last: cython.int,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        free: cython.Py_ssize_t,
        slot: cython.Py_ssize_t,
    ) -> cython.int:
        """Copy each branch's items to `items[free:]`, and describe them in `parts[slot:]`.

        Ranks up to `last` are below the node's threshold. Unless the test has a branch for it, an item without the
        tested value goes down every branch, its weight shared as the known weight is.
        """
        branches: cython.int = node.branches
        branch: cython.int
        if slot + branches >= self.parts.shape[0]:
            with cython.gil:
                self.parts = enlarged(self.parts.base, slot + branches + 1)
        parts, routes = cython.address(self.parts[slot]), cython.address(self.routes[0])
        column = self.columns[node.attribute]
        codes, items = cython.address(self.codes[column, 0]), cython.address(self.items[0])
        is_numeric: cython.bint = self.arities[column] == 0
        if is_numeric and self.halve(codes, node.test, last, start, stop, free, parts):
            return 0
        for_missing: cython.int = branches
        if node.test == MISSING_BELOW:
            for_missing = 0
        elif node.test == MISSING_ABOVE or node.test == MISSING_APART:
            for_missing = branches - 1
        # First each part's `stop` counts its items, with one more part for those to be shared.
        for branch in range(branches + 1):
            parts[branch] = Part(start=0, stop=0, weight=0)
        for i in range(start, stop):
            code = codes[items[i].row]
            if code == 0:
                branch = for_missing
            elif is_numeric:
                branch = code > last
            else:
                branch = code - 1
            routes[i - start] = branch
            parts[branch].stop += 1
            parts[branch].weight += items[i].weight
        missing = parts[branches].stop
        known: cython.double = 0
        for branch in range(branches):
            size: cython.Py_ssize_t = parts[branch].stop + missing if parts[branch].stop else 0
            parts[branch].start = parts[branch].stop = free
            free += size
            known += parts[branch].weight
        if free >= self.items.shape[0]:
            with cython.gil:
                self.items = enlarged(self.items.base, free + 1)
            items = cython.address(self.items[0])
        self.whole &= missing == 0
        for i in range(start, stop):
            branch = routes[i - start]
            if branch < branches:
                items[parts[branch].stop] = items[i]
                parts[branch].stop += 1
                continue
            for branch in range(branches):
                if parts[branch].weight > 0:
                    weight = max(items[i].weight * (parts[branch].weight / known), 1e-300)  # never 0
                    items[parts[branch].stop] = Item(row=items[i].row, label=items[i].label, weight=weight)
                    parts[branch].stop += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def halve(
        self,
        codes: cython.p_const_int,
        test: cython.int,
        last: cython.int,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        free: cython.Py_ssize_t,
        parts: cython.pointer[Part],
    ) -> cython.bint:
        """`divide` in one pass, for the usual case of two branches, no item to share and room to spare."""
        if free + stop - start >= self.items.shape[0]:
            return False
        items = cython.address(self.items[0])
        low: cython.Py_ssize_t = free
        high: cython.Py_ssize_t = free + stop - start - 1
        for first in range(start, stop, 64):
            end = min(first + 64, stop)
            above: cython.ulonglong = 0
            if test == THRESHOLD:
                for i in range(end - 1, first - 1, -1):
                    code = codes[items[i].row]
                    above = 2 * above + (code > last)
                    if code == 0:
                        return False
            else:
                missing_above: cython.int = test == MISSING_ABOVE
                for i in range(end - 1, first - 1, -1):
                    code = codes[items[i].row]
                    above = 2 * above + ((code > last) | ((code == 0) & missing_above))
            # Each item is written at both ends of the unfilled stretch, never empty here, and kept at one.
            for i in range(first, end):
                item = items[i]
                items[low] = items[high] = item
                low += ~above & 1
                high -= above & 1
                above >>= 1
        parts[0], parts[1] = Part(start=free, stop=low, weight=0), Part(start=low, stop=free + stop - start, weight=0)
        return True
