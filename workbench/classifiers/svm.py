from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Literal

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.data.arrays import Floats, Ints, Mask, by_row, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, Stored, require
from workbench.kernels import svm
from workbench.numerics.encoding import Encoding
from workbench.runtime.errors import counted
from workbench.runtime.memory import require_memory
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import option


@dataclass(frozen=True, kw_only=True)
class Svm(Classifier):
    """A support vector machine for each pair of classes; the probabilities are their vote shares.

    It minimises ½|w|² + c × the hinge loss, on numbers scaled to [0, 1] and labels as 0/1 columns. The kernels are
    x·y, (x·y + offset)^degree and exp(−gamma |x − y|²).
    Cortes and Vapnik (1995), Support-vector networks.
    """

    c: float = option(1, "The cost of a margin error.", above=0, max=1e9)
    kernel: Literal["linear", "polynomial", "rbf"] = option("linear", "The kernel.")
    degree: int = option(2, "Of the polynomial.", min=1, max=20)
    offset: float = option(1, "Of the polynomial.", min=0, max=1000)
    gamma: float | None = option(None, "Of rbf; by default 1 over the columns' summed variance.", above=0)
    tolerance: float = option(0.001, "How far from optimal a row may be left.", above=0)

    def fit(self, data: Examples) -> "SvmModel":
        encoding, z = Encoding.fit(data, "range")
        order = np.argsort(data.classes, kind="stable")
        present, sizes = np.unique(data.classes, return_counts=True)
        count, starts = len(present), ints(np.append(0, np.cumsum(sizes)))
        require_memory(
            8 * count * (len(data) + count * len(z)), f"An SVM for {count:,} classes", "Choose another classifier."
        )
        points = np.zeros((len(data), len(z) // -8 * -8 or 8))  # the kernel works on eight columns at a time
        points[:, : len(z)] = z.T[order]
        gamma = (self.gamma or 1 / (z.var(axis=1).sum() or 1)) if self.kernel == "rbf" else 0.0
        multipliers, biases = np.zeros((count, len(data))), np.zeros((count, count))
        problem = (points, starts, self.c * data.weights[order], self.tolerance)

        def solve(task: tuple[int, slice]) -> None:
            pairs = (
                svm.LinearPairs(*problem)
                if self.kernel == "linear"
                else svm.KernelPairs(*problem, gamma, self.degree, self.offset)
            )
            pairs.solve(task[0], ints(range(task[0] + 1, count)[task[1]]), multipliers, biases)

        parallel_map(
            solve, [(a, others) for a in range(count) for others in blocks(count - a - 1, len(data) / count, 2e4, 2e4)]
        )
        points, pairs = points[:, : len(z)], np.triu_indices(count, 1)
        machine: Planes | Supports
        if self.kernel == "linear":
            pulls = np.array([multipliers[:, start:stop] @ points[start:stop] for start, stop in pairwise(starts)])
            machine = Planes(pulls[pairs] - pulls[pairs[::-1]])
        else:
            used = np.flatnonzero(multipliers.any(axis=0))
            machine = Supports(
                points[used], ints(np.searchsorted(used, starts)), multipliers[:, used], gamma, self.degree, self.offset
            )
        return SvmModel(encoding, ints(present), machine, biases[pairs])


@dataclass(frozen=True, eq=False)
class Planes(Stored):
    normals: Floats

    def margins(self, points: Floats) -> Floats:
        return by_row(points, self.normals)

    def verify(self, width: int, classes: int) -> None:
        require(self.normals.shape == (classes * (classes - 1) // 2, width))


@dataclass(frozen=True, eq=False)
class Supports(Stored):
    points: Floats
    starts: Ints
    multipliers: Floats
    gamma: float
    """0 for a polynomial kernel."""
    degree: int
    offset: float

    def margins(self, points: Floats) -> Floats:
        points = np.clip(points, -1e6, 1e6)
        products = by_row(points, self.points)
        if self.gamma:
            similarities = np.exp(
                self.gamma
                * np.minimum(2 * products - (points**2).sum(axis=1)[:, None] - (self.points**2).sum(axis=1), 0)
            )
        else:
            similarities = (products + self.offset) ** self.degree
        pulls = np.stack(
            [by_row(similarities[:, a:b], self.multipliers[:, a:b]) for a, b in pairwise(self.starts)], axis=1
        )
        first, second = np.triu_indices(len(self.multipliers), 1)
        return np.asarray(pulls[:, first, second] - pulls[:, second, first])

    def verify(self, width: int, classes: int) -> None:
        require(self.points.shape[1:] == (width,), self.multipliers.shape == (classes, len(self.points)))
        require(self.starts.shape == (classes + 1,), 0 < self.degree <= 20)


@dataclass(frozen=True, eq=False)
class SvmModel(Model):
    encoding: Encoding
    present: Ints
    machine: Planes | Supports
    biases: Floats
    """For each pair of the classes present. A margin from 0 up is a vote for the earlier."""

    def predict(self, data: Examples) -> Floats:
        count, out = len(self.present), np.zeros((len(data), data.outputs))
        first, second = np.triu_indices(count, 1)
        supports = len(self.machine.points) if isinstance(self.machine, Supports) else 0

        def vote(rows: slice) -> None:
            wins = self.machine.margins(self.encoding.apply(data.take(rows)).T) + self.biases >= 0
            ballots = np.where(wins, first, second) + count * np.arange(len(wins))[:, None]
            votes = np.bincount(ballots.ravel(), minlength=count * len(wins)).reshape(-1, count)
            out[rows, self.present] = votes / len(first) if count > 1 else 1

        parallel_map(vote, blocks(len(data), count**2 + supports, 2e5, 2e6))
        return out

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        if isinstance(self.machine, Supports):
            text = (
                f"{counted(len(self.machine.points), 'support vector')}, "
                f"in {counted(len(self.biases), 'pairwise machine')}."
            )
            return [Listing("Support vector machine", (), [(text,)])]
        pairs = [f"{a} / {b}" for a, b in combinations([target.labels[label] for label in self.present], 2)]
        rows = self.encoding.coefficients(attributes, self.machine.normals, self.biases)
        return [Listing("Weights; a positive sum votes for the first class of a pair", ("attribute", *pairs), rows)]

    def verify(self, arities: Ints, outputs: int) -> None:
        count = self.present.size
        require(self.present.shape == (count,), count, (self.present >= 0).all(), (self.present < outputs).all())
        require(self.biases.shape == (count * (count - 1) // 2,))
        self.machine.verify(self.encoding.verify(arities), count)

    def uses(self, width: int) -> Mask:
        return self.encoding.uses(width)
