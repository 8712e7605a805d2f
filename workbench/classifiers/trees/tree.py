"""The fitted form of every kind of tree."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.classifiers.base import Model
from workbench.data.arrays import Floats, Ints, Mask, magnitude, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.data.texts import short_text
from workbench.kernels.trees.grow import Grower
from workbench.kernels.trees.sample import ENTRY, NODE, TESTS, Sample
from workbench.kernels.trees.walk import Walker
from workbench.runtime.errors import counted
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map

_DEEPEST_INDENT = 40
_FITS_IN_CACHE = 50_000  # rows
_UNDRAWABLE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def sample_of(data: Examples) -> Sample:
    """A numeric class is scaled by `unit_of`, so that its squares stay in range."""
    if len(data.source) > _FITS_IN_CACHE:  # then a fold's shuffled order would miss the cache at every row
        data = data.take(data.file_order)
    y = data.y / unit_of(data) if data.is_regression else data.y
    return Sample(data.ranks, data.columns, data.rows, y, data.weights, 0 if data.is_regression else data.outputs)


def unit_of(data: Examples) -> float:
    return float(magnitude(data.y)) if data.is_regression else 1.0


@frozen
class Tree(Model):
    nodes: NDArray[np.void]
    entries: NDArray[np.void]
    """The leaves' predictions, as (label, share); for a numeric class (0, mean)."""
    unit: float
    """What the entries and the square roots of the gains are multiples of."""

    @staticmethod
    def grown(grower: Grower, data: Examples, sample: Sample | None = None) -> "Tree":
        """`sample` is that of `data`, if there is one already."""
        nodes, entries = grower.grow(sample or sample_of(data))
        return Tree(nodes, entries, unit_of(data))

    @property
    def is_inner(self) -> Mask:
        return np.asarray(self.nodes["test"] != TESTS["leaf"])

    def walker(self, x: Floats) -> Walker:
        return Walker(self.nodes, self.entries, x)

    def predict(self, data: Examples) -> Floats:
        total = np.zeros((len(data), data.outputs))
        if len(data) <= _FITS_IN_CACHE:
            self.add_prediction(data, total, 1)
        else:  # only a block's values are copied at a time
            pieces = blocks(len(data), least=8192, most=8192)
            parallel_map(lambda rows: self.add_prediction(data.take(rows), total[rows], 1), pieces)
        return total

    def add_prediction(self, data: Examples, total: Floats, share: float) -> None:
        self.walker(data.x).predict(total, share * self.unit)

    def favourites(self) -> tuple[Ints, Floats]:
        """The likeliest label of each node, and its share. Inner nodes have them only in a tree grown for pruning."""
        labels, shares = np.zeros(len(self.nodes), np.int32), np.zeros(len(self.nodes))
        self.walker(np.empty((0, 0))).favourites(labels, shares)
        return labels, shares

    def uses(self, width: int) -> Mask:
        return np.isin(np.arange(width), self.nodes["attribute"][self.is_inner])

    def importances(self, width: int) -> Floats:
        """Each predictor's share of the entropy or variance that the tests removed in growing."""
        inner = self.nodes[self.is_inner]
        gains = np.bincount(inner["attribute"], inner["gain"], width).astype(float)
        return ratio(gains, gains.sum(), 0)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        verdicts, is_inner = self._verdicts(target), self.is_inner
        lines = [] if is_inner[0] else [verdicts[0]]
        for parent, child, depth, outcome in self._branches(attributes):
            indent = "|   " * depth if depth <= _DEEPEST_INDENT else "|   " * _DEEPEST_INDENT + f"[{depth}] "
            test = f"{indent}{attributes[self.nodes['attribute'][parent]].name} {outcome}"
            lines.append(test if is_inner[child] else f"{test}: {verdicts[child]}")
        leaves = int((~is_inner).sum())
        title = f"Tree of {counted(len(self.nodes), 'node')}, {leaves:,} of them leaves"
        return [Listing(title, (), [(line,) for line in lines])]

    def graphviz(self, attributes: Sequence[Attribute], target: Attribute) -> str:
        lines, is_inner = ["digraph tree {"], self.is_inner
        for node, verdict in enumerate(self._verdicts(target)):
            if is_inner[node]:
                lines.append(f"  n{node} [label={_quoted(attributes[self.nodes['attribute'][node]].name)}];")
            else:
                lines.append(f"  n{node} [label={_quoted(verdict)}, shape=box];")
        for parent, child, _, outcome in self._branches(attributes):
            lines.append(f"  n{parent} -> n{child} [label={_quoted(outcome)}];")
        return "\n".join([*lines, "}", ""])

    def verify(self, arities: Ints, outputs: int) -> None:
        nodes, entries = self.nodes, self.entries
        require(nodes.dtype == NODE, entries.dtype == ENTRY, nodes.ndim == entries.ndim == 1, nodes.size > 0)
        start, count = nodes["start"].astype(np.int64), nodes["count"]
        require((start >= 0).all(), (count >= 0).all(), (start + count <= len(entries)).all())
        require((entries["label"] >= 0).all(), (entries["label"] < outputs).all())
        require((nodes["attribute"] >= 0).all(), (nodes["attribute"] < max(len(arities), 1)).all())
        leaves = nodes[~self.is_inner]
        require(not leaves["child"].any(), not leaves["branches"].any())
        positions = np.flatnonzero(self.is_inner)
        inner = nodes[positions]
        require((inner["attribute"] < len(arities)).all(), (inner["child"] > positions).all())
        arity = arities[inner["attribute"]]
        of_labels = np.isin(inner["test"], [TESTS["multiway"], TESTS["missing apart"]])
        of_numbers = np.isin(inner["test"], [TESTS["threshold"], TESTS["missing below"], TESTS["missing above"]])
        require(np.where(arity, of_labels, of_numbers).all(), (inner["weight"] > 0).all())
        branches = np.where(inner["test"] == TESTS["missing apart"], arity + 1, arity)
        require((inner["branches"] == np.where(arity, branches, 2)).all())
        # The stretches of children must tile the nodes after the root, so that each has one parent.
        inner = inner[np.argsort(inner["child"])]
        starts = np.cumsum([1, *inner["branches"].tolist()])
        require(np.array_equal(inner["child"], starts[:-1]), starts[-1] == len(nodes))

    def _branches(self, attributes: Sequence[Attribute]) -> Iterator[tuple[int, int, int, str]]:
        """Depth first: the parent, the child, the parent's depth, and the outcome of the test that leads there."""
        nodes = self.nodes[["test", "attribute", "child", "branches", "threshold"]].tolist()
        is_inner = self.is_inner.tolist()
        waiting = [(0, 0, 0)] if is_inner[0] else []
        while waiting:
            parent, branch, depth = waiting.pop()
            test, position, first, branches, threshold = nodes[parent]
            yield parent, first + branch, depth, _outcome(attributes[position], test, threshold, branch)
            if branch + 1 < branches:
                waiting.append((parent, branch + 1, depth))
            if is_inner[first + branch]:
                waiting.append((first + branch, 0, depth + 1))

    def _verdicts(self, target: Attribute) -> list[str]:
        """As in "yes (12/2)": the prediction, the training weight, and how much of that it gets wrong."""
        verdicts = []
        for label, share, weight in zip(*self.favourites(), self.nodes["weight"], strict=True):
            wrong = round(weight * (1 - share), 2) if target.has_labels else 0
            name = target.labels[label] if target.has_labels else f"{share * self.unit:.6g}"
            verdicts.append(f"{name} ({round(weight, 2):.10g}" + (f"/{wrong:.10g})" if wrong else ")"))
        return verdicts


def _outcome(attribute: Attribute, test: int, threshold: float, branch: int) -> str:
    if attribute.labels:
        return f"= {attribute.labels[branch]}" if branch < len(attribute.labels) else "is missing"
    if threshold == np.finfo(float).max:
        return "is missing" if branch else "is known"
    outcome = f"{'>' if branch else '<='} {short_text(attribute, threshold)}"
    takes_missing = test == TESTS["missing above" if branch else "missing below"]
    return f"{outcome} or missing" if takes_missing else outcome


def _quoted(text: str) -> str:
    """A DOT string. A line break stays one; any other character that cannot be drawn is spelt out, as in \\x1b."""
    lines = (re.sub(_UNDRAWABLE, lambda found: ascii(found[0])[1:-1], line) for line in text.split("\n"))
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
