"""How alike a forest finds two rows: the share of its trees in which they meet in a leaf."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from workbench.classifiers.bagging import Bag
from workbench.classifiers.trees.tree import Tree
from workbench.data.arrays import Floats, Ints, ints
from workbench.data.examples import Examples
from workbench.kernels.trees.proximity import nearest
from workbench.runtime.memory import require_memory
from workbench.runtime.threads import blocks, parallel_map


class Proximity:
    """Among the rows that the forest learnt from. Out of bag, only the trees that saw neither row count."""

    def __init__(self, model: Bag, data: Examples, heading: str, names: Sequence[str | None], out_of_bag: bool) -> None:
        """`names` are those of the table's rows, under a `heading`."""
        self.heading = heading
        self.names = [names[row] for row in data.rows.tolist()]
        leaves, first = np.empty((len(model.members), len(data)), np.int32), 0
        for member, row in enumerate(leaves):
            tree = cast(Tree, model.members[member])
            tree.walker(data.x).leaves(row)
            row += first
            first += len(tree.nodes)
            if out_of_bag:
                row[~np.isin(np.arange(len(data)), model.unseen(member, data))] = -1
        order = np.argsort(leaves, axis=None, kind="stable")
        self._starts = np.searchsorted(leaves.ravel()[order], np.arange(first + 1))
        self._leaves, self._members = ints(leaves.T), ints(order % len(data))

    def matrix(self, rows: slice = slice(None)) -> Floats:
        """These rows' proximity to every row."""
        chosen = range(len(self.names))[rows]
        require_memory(8 * len(chosen) * len(self.names), "The full proximity matrix", "Ask for only the nearest few.")
        shares = np.zeros((len(chosen), len(self.names)))
        self._fill(chosen.start, None, shares)
        shares[np.arange(len(chosen)), chosen] = 1
        return shares

    def nearest(self, count: int) -> tuple[Ints, Floats]:
        """`[row, rank]` of other rows and of their proximities, nearest first; -1 where a row meets no more."""
        shape = (len(self.names), min(count, len(self.names)))
        require_memory(12 * shape[0] * shape[1], "So many neighbours", "Ask for fewer.")
        neighbours, shares = np.full(shape, -1, np.int32), np.zeros(shape)
        self._fill(0, neighbours, shares)
        return neighbours, shares

    def _fill(self, first: int, neighbours: Ints | None, shares: Floats) -> None:
        def fill(block: slice) -> None:
            found = None if neighbours is None else neighbours[block]
            nearest(self._leaves, self._starts, self._members, first + block.start, found, shares[block])

        parallel_map(fill, blocks(len(shares), 10 * len(self.names)), "Measuring proximity")
