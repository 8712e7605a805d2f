import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise
from typing import Literal

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.effects import effects, speaks_of
from workbench.data.arrays import Floats, Ints, Mask, by_row, ints, magnitude
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, Stored, require
from workbench.data.stores import Store
from workbench.kernels import svm
from workbench.numerics.design import Design, SparseDesign, dense, linear_scores, rows_of
from workbench.numerics.encoding import Encoding
from workbench.runtime.errors import counted
from workbench.runtime.memory import require_memory
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import option

_LARGEST_LOG_ODDS = 500  # keeps the odds finite


@dataclass(frozen=True, kw_only=True)
class Svm(Classifier):
    """A support vector machine for each pair of classes; the class with most of their votes is predicted.

    It minimises ½|w|² + c × the hinge loss, on numbers scaled to [0, 1] and labels as 0/1 columns. The kernels are
    x·y, (x·y + offset)^degree and exp(−gamma |x − y|²).
    A class's probability is proportional to 1 / (1 + Σ exp(−a × margin)) over its machines, with the one slope a fitted
    to training rows. It ranks rows well, but is too sure where the machines overfit.
    Cortes and Vapnik (1995), Support-vector networks; Platt (1999), Probabilistic outputs for support vector machines.
    """

    c: float = option(1, "The cost of a margin error.", above=0, max=1e9)
    kernel: Literal["linear", "polynomial", "rbf"] = option("linear", "The kernel.")
    degree: int = option(2, "Of the polynomial.", min=1, max=20)
    offset: float = option(1, "Of the polynomial.", min=0, max=1000)
    gamma: float | None = option(None, "Of rbf; by default 1 over the columns' summed variance.", above=0)
    tolerance: float = option(0.001, "How far from optimal a row may be left.", above=0)
    votes: bool = option(False, "Give the shares of the votes as probabilities, as WEKA does.", as_weka=True)

    @property
    def has_importances(self) -> bool:
        return self.kernel == "linear"

    def idle_options(self) -> dict[str, str]:
        kernels = {"degree": "polynomial", "offset": "polynomial", "gamma": "rbf"}
        return {name: f"kernel={self.kernel}" for name, kernel in kernels.items() if kernel != self.kernel}

    def fit(self, data: Examples) -> "SvmModel":
        encoding, z = Encoding.fit_design(data, "range") if self.kernel == "linear" else Encoding.fit(data, "range")
        order = ints(np.argsort(data.classes, kind="stable"))
        present, sizes = np.unique(data.classes, return_counts=True)
        count, starts = len(present), ints(np.append(0, np.cumsum(sizes)))
        z, gamma = rows_of(z, order), 0.0
        if self.kernel == "rbf":
            gamma = self.gamma or 1 / (dense(z).var(axis=1).sum() or 1)
        multipliers, biases = self._solve(z, starts, data.weights[order], gamma)
        machine: Planes | Supports
        if self.kernel == "linear":
            machine = Planes(_normals(z, starts, multipliers))
            if isinstance(z, SparseDesign):  # it was solved without its offsets, which move only the bias
                biases += machine.normals @ z.offsets
        else:
            used = np.flatnonzero(multipliers.any(axis=0))
            machine = Supports(
                dense(z).T[used],
                ints(np.searchsorted(used, starts)),
                multipliers[:, used],
                gamma,
                self.degree,
                self.offset,
            )
        if self.votes or count == 1:
            return SvmModel(encoding, ints(present), machine, biases)
        classes = ints(np.repeat(np.arange(count), sizes))
        slope = _fit_slope(machine, biases, z, classes, data.weights[order])
        return SvmModel(encoding, ints(present), machine, biases, slope)

    def importances_among(self, data: Examples) -> Callable[[Ints], Floats]:
        """A machine depends only on the rows' inner products. On a wide table those are updated as columns leave, and
        their Cholesky factor, with a column for each row, stands in for the table.
        """
        data = data.take(ints(np.argsort(data.classes, kind="stable")))
        encoding, z = Encoding.fit(data, "range")
        starts = ints(np.append(0, np.cumsum(np.unique(data.classes, return_counts=True)[1])))
        held, products = np.zeros(len(z), bool), np.zeros((0, 0))

        def importances(kept: Ints) -> Floats:
            nonlocal held, products
            wanted = np.isin(encoding.sources, kept)
            if wanted.sum() <= len(data):
                points = z[wanted].T
            else:
                if (wanted & ~held).any():
                    products = _inner_products(z if wanted.all() else z[wanted])
                else:
                    products -= _inner_products(z[held & ~wanted])
                held = wanted
                points = np.asarray(np.linalg.cholesky(products + 1e-10 * len(z) * np.eye(len(data))))
            multipliers, _ = self._solve(points.T, starts, data.weights, 0)
            return encoding.lengths(_normals(z, starts, multipliers))[kept]

        return importances

    def _solve(self, z: Design, starts: Ints, weights: Floats, gamma: float) -> tuple[Floats, Floats]:
        """`multipliers[opposing class, row]` and each pair's bias, for rows that are sorted by class."""
        count, (width, rows) = len(starts) - 1, z.shape
        require_memory(
            8 * count * (rows + count * width), f"An SVM for {count:,} classes", "Choose another classifier."
        )
        points: Store
        if isinstance(z, SparseDesign):
            points = z.cells.transposed
        else:
            points = np.zeros((rows, 8 * max(math.ceil(width / 8), 1)))  # the kernel works on eight columns at a time
            points[:, :width] = z.T
        multipliers, biases = np.zeros((count, rows)), np.zeros((count, count))
        problem = (points, starts, self.c * weights, self.tolerance)

        def solve(task: tuple[int, slice]) -> None:
            first, others = task
            pairs: svm.Pairs
            if self.kernel == "linear":
                pairs = svm.LinearPairs(*problem)
            else:
                pairs = svm.KernelPairs(*problem, gamma, self.degree, self.offset)
            pairs.solve(first, ints(range(first + 1, count)[others]), multipliers, biases)

        parallel_map(
            solve, [(a, others) for a in range(count) for others in blocks(count - a - 1, rows / count, 2e4, 2e4)]
        )
        return multipliers, biases[np.triu_indices(count, 1)]


def _inner_products(z: Floats) -> Floats:
    return z.T @ z


def _normals(z: Design, starts: Ints, multipliers: Floats) -> Floats:
    """`[pair, column]`, for the linear kernel."""
    count = len(multipliers)
    pair_of = np.zeros((count, count), np.intp)
    pair_of[np.triu_indices(count, 1)] = np.arange(count * (count - 1) // 2)
    normals = np.zeros((len(z), count * (count - 1) // 2))  # a column at a time, as sparse rows use them
    for own, (start, stop) in enumerate(pairwise(starts)):
        factors = multipliers[:, start:stop].T
        if isinstance(z, SparseDesign):
            pulls = z.cells.cut(ints(np.arange(len(z))), ints(np.arange(start, stop))).sum_columns(factors)
        else:
            pulls = z[:, start:stop] @ factors
        normals[:, pair_of[own, own + 1 :]] += pulls[:, own + 1 :]
        normals[:, pair_of[:own, own]] -= pulls[:, :own]
    return normals.T if isinstance(z, SparseDesign) else np.ascontiguousarray(normals.T)


def _fit_slope(machine: "Planes | Supports", biases: Floats, z: Design, classes: Ints, weights: Floats) -> float:
    """Platt's sigmoid for all pairs at once, with no intercept, so that it agrees with each margin's sign.

    The rows are sorted by class, and one number needs only an evenly spaced sample of them.
    """
    class_weights = np.bincount(classes, weights)
    first, second = np.triu_indices(len(class_weights), 1)
    wanted = min(len(classes), 1000, max(400_000 // len(first), 8))
    rows = ints(np.arange(wanted) * len(classes) // wanted)
    own, all_margins = classes[rows, None], machine.margins(rows_of(z, rows)) + biases
    row, pair = np.nonzero((first == own) | (second == own))
    margins = np.where(first[pair] == own[row, 0], all_margins[row, pair], -all_margins[row, pair])
    unit = float(magnitude(margins))
    margins, weights = margins / unit, weights[rows[row]]
    doubt = 1 / (class_weights[own[row, 0]] + 2)  # Platt's targets keep the slope finite where no row is wrong
    slope = 0.0
    for _ in range(50):  # Newton's steps rise to the solution from below, as the loss flattens away from 0
        wrong = (1 - np.tanh(slope * margins / 2)) / 2
        pull, curvature = (weights * margins) @ (wrong - doubt), (weights * margins**2) @ (wrong * (1 - wrong))
        if pull <= 1e-6 * slope * curvature or curvature == 0:
            break
        slope += pull / curvature
    return float(min(max(slope, 0.01) / unit, 1e100))


@frozen
class Planes(Stored):
    normals: Floats

    def margins(self, z: Design) -> Floats:
        return linear_scores(z, self.normals)

    def margins_in_turn(self, z: Design, spans: list[slice]) -> Iterator[tuple[slice, Floats]]:
        z = z if isinstance(z, SparseDesign) else np.asfortranarray(z)  # once, and not for each span
        return ((pairs, linear_scores(z, self.normals[pairs])) for pairs in spans)

    def verify(self, width: int, classes: int) -> None:
        require(self.normals.shape == (classes * (classes - 1) // 2, width))


@frozen
class Supports(Stored):
    points: Floats
    starts: Ints
    multipliers: Floats
    gamma: float
    """0 for a polynomial kernel."""
    degree: int
    offset: float

    def margins(self, z: Design) -> Floats:
        points = np.clip(dense(z).T, -1e6, 1e6)
        products = by_row(points, self.points)
        if self.gamma:
            closeness = 2 * products - (points**2).sum(axis=1)[:, None] - (self.points**2).sum(axis=1)
            similarities = np.exp(self.gamma * np.minimum(closeness, 0))
        else:
            similarities = (products + self.offset) ** self.degree
        pulls = np.stack(
            [by_row(similarities[:, a:b], self.multipliers[:, a:b]) for a, b in pairwise(self.starts)], axis=1
        )
        first, second = np.triu_indices(len(self.multipliers), 1)
        return np.asarray(pulls[:, first, second] - pulls[:, second, first])

    def margins_in_turn(self, z: Design, spans: list[slice]) -> Iterator[tuple[slice, Floats]]:
        margins = np.ascontiguousarray(self.margins(z))
        return ((pairs, margins[:, pairs]) for pairs in spans)

    def verify(self, width: int, classes: int) -> None:
        require(self.points.shape[1:] == (width,), self.multipliers.shape == (classes, len(self.points)))
        require(self.starts.shape == (classes + 1,), 0 < self.degree <= 20)
        require(self.starts[0] == 0, (np.diff(self.starts) >= 0).all(), self.starts[-1] == len(self.points))


@frozen
class SvmModel(Model):
    encoding: Encoding
    present: Ints
    machine: Planes | Supports
    biases: Floats
    """For each pair of the classes present. A margin from 0 up is a vote for the earlier."""
    slope: float = 0.0
    """The log-odds of a margin of 1. With 0, the probabilities are the shares of the votes."""

    def predict(self, data: Examples) -> Floats:
        count, out = len(self.present), np.zeros((len(data), data.outputs))
        if count == 1:
            out[:, self.present] = 1
            return out

        def of_block(rows: slice) -> None:
            z = self.encoding.design(data.take(rows))
            votes, against = np.zeros((2, z.shape[1], count))
            # Each class in turn meets those after it. Among many classes, all pairs at once would not fit the cache.
            for first, (pairs, margins) in enumerate(self.machine.margins_in_turn(z, _pairs_by_class(count))):
                margins = margins + self.biases[pairs]
                votes[:, first] += (margins >= 0).sum(axis=1)
                votes[:, first + 1 :] += margins < 0
                if self.slope:
                    limit = _LARGEST_LOG_ODDS / self.slope
                    odds = np.exp(self.slope * np.clip(margins, -limit, limit))
                    against[:, first] += (1 / odds).sum(axis=1)
                    against[:, first + 1 :] += odds
            if self.slope:
                out[rows, self.present] = _led_by(votes.argmax(axis=1), 1 / (1 + against))
            else:
                out[rows, self.present] = votes / len(self.biases)

        if isinstance(self.machine, Supports):
            parallel_map(of_block, blocks(len(data), count**2 + len(self.machine.points), 2e5, 2e6))
        else:
            parallel_map(of_block, blocks(len(data), count, 6e4, 6e4))
        return out

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        if isinstance(self.machine, Supports):
            text = (
                f"{counted(len(self.machine.points), 'support vector')}, "
                f"in {counted(len(self.biases), 'pairwise machine')}."
            )
            return [Listing("Support vector machine", (), [(text,)])]
        labels, listings = [target.labels[label] for label in self.present], []
        if len(labels) == 1:
            return [Listing("Support vector machine", (), [(f"Always {labels[0]}, the only class in training.",)])]
        pairs = combinations(range(len(labels)), 2)
        for (a, b), normal, bias in zip(pairs, self.machine.normals, self.biases, strict=True):
            if speaks_of(target, self.present[b], self.present[a]):
                a, b, normal, bias = b, a, -normal, -bias
            title = f"Weights for {labels[a]} against {labels[b]}, largest first"
            listings.append(effects(title, self.encoding, attributes, normal, bias, scaled="over its range"))
        return listings

    def verify(self, arities: Ints, outputs: int) -> None:
        count = self.present.size
        require(self.present.shape == (count,), count, (self.present >= 0).all(), (self.present < outputs).all())
        require(self.biases.shape == (count * (count - 1) // 2,), self.slope >= 0)
        self.machine.verify(self.encoding.verify(arities), count)

    def uses(self, width: int) -> Mask:
        return self.encoding.uses(width)

    def importances(self, width: int) -> Floats:
        assert isinstance(self.machine, Planes)
        return self.encoding.lengths(self.machine.normals)


def _pairs_by_class(count: int) -> list[slice]:
    """For each class but the last, its pairs with the later ones."""
    return [slice(*ends) for ends in pairwise(accumulate(range(count - 1, 0, -1), initial=0))]


def _led_by(winners: Ints, scores: Floats) -> Floats:
    """Probabilities in proportion to the scores. A row's winner that does not lead is raised to just above the rest."""
    rows = np.arange(len(scores))
    own = scores[rows, winners]
    scores[rows, winners] = 0
    scores[rows, winners] = np.maximum(own, scores.max(axis=1) * (1 + 1e-9))
    return np.asarray(scores / scores.sum(axis=1, keepdims=True))
