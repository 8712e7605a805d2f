"""The penalised likelihood of logistic regression, and two ways to its optimum."""

from collections import deque
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Ints
from workbench.kernels.logistic import lower_scores, to_residuals
from workbench.numerics.design import Design, SparseDesign, dense, products, times_transposed, with_intercept
from workbench.runtime.threads import blocks, checkpoint, parallel_map

_QUICK_PROGRESS = 0.6  # the most that a step may promise, as a share of what the last one did
_WIDEST_OWN_HESSIAN = 64  # columns
_STEPS_PER_HESSIAN = 5
_BLOCK = 2**17  # scores, which then stay in the cache


class Point(NamedTuple):
    coefficients: Floats
    loss: float
    gradient: Floats


def _scores(coefficients: Floats, z: Design) -> Floats:
    """`[class, row]`, with the reference."""
    scores = np.empty((len(coefficients) + 1, z.shape[1]))
    if isinstance(z, SparseDesign):
        scores[:-1] = coefficients @ z
    else:
        np.matmul(coefficients, z, out=scores[:-1])
    scores[-1] = 0
    return scores


def _probabilities(coefficients: Floats, z: Design) -> Floats:
    scores = _scores(coefficients, z)
    odds = np.exp(scores - scores.max(axis=0))
    odds /= odds.sum(axis=0)
    return np.asarray(odds)


def _hessian(coefficients: Floats, z: Design, weights: Floats) -> Floats:
    probabilities = _probabilities(coefficients, z)[:-1]
    classes, width = len(probabilities), len(z)
    if isinstance(z, SparseDesign) or width >= 5 * classes:  # each pair's block is symmetric, which halves the work
        pairs = {}
        for a, b in combinations_with_replacement(range(classes), 2):
            other, sign = (1 - probabilities[a], 1) if a == b else (probabilities[b], -1)
            pairs[a, b] = pairs[b, a] = sign * products(z, weights * probabilities[a] * other)
        return np.block([[pairs[a, b] for b in range(classes)] for a in range(classes)])
    hessian, own = np.zeros((classes * width,) * 2), np.zeros((classes * width, width))
    for rows in blocks(len(weights), 1, 512, 512):
        rooted = z[:, rows] * np.sqrt(weights[rows])
        scaled = (probabilities[:, None, rows] * rooted).reshape(classes * width, -1)
        hessian -= scaled @ scaled.T
        own += scaled @ rooted.T
    for start in range(0, classes * width, width):
        hessian[start : start + width, start : start + width] += own[start : start + width]
    return hessian


def _tolerance(iteration: int, step: Floats) -> float:
    """The share of the loss below which a step is the last.

    Where classes can be separated, long steps that hardly lower the loss still change the predictions, and rounding
    errors build up over many steps. Such a fit is the same on every processor only if it goes all the way.
    """
    return 1e-7 if iteration < 20 and np.abs(step).max() < 0.003 else 1e-13


def _correct(inverse: Floats, step: Floats, gradient_change: Floats) -> None:
    """The BFGS update of an inverse Hessian, in place."""
    curvature = step @ gradient_change
    if curvature > 0:
        pull = inverse @ gradient_change / curvature
        change = np.outer(step, step * (1 + gradient_change @ pull) / (2 * curvature) - pull)
        inverse += change + change.T


class Likelihood:
    """The objective, over coefficients `[class, column]`. The first column is the intercept; the last class has none.

    Every class from 0 to the highest has a row.
    """

    def __init__(self, z: Design, classes: Ints, weights: Floats, ridge: float) -> None:
        """`z` has no column for the intercept yet."""
        self.classes, self.weights, self.width = classes, weights, len(z) + 1
        self.ridge, self.totals = np.append(0, np.full(len(z), ridge)), np.bincount(classes, weights).astype(float)
        self.is_sparse = isinstance(z, SparseDesign)
        if isinstance(z, SparseDesign):
            self.parts = [(slice(None), with_intercept(z))]
        else:
            cost = max(_BLOCK, 256 * len(self.totals))
            pieces = blocks(len(classes), len(self.totals), cost, cost)
            self.parts = [(rows, with_intercept(z[:, rows])) for rows in pieces]

    def start(self) -> Floats:
        return np.outer(np.log(self.totals[:-1] / self.totals[-1]), np.arange(self.width) == 0)

    def at(self, coefficients: Floats) -> Point:
        def of_part(rows: slice, z: Design) -> tuple[float, Floats]:
            scores, classes, weights = _scores(coefficients, z), self.classes[rows], self.weights[rows]
            own = lower_scores(scores, classes)
            sums = to_residuals(np.exp(scores, out=scores), classes, weights)
            return float((np.log(sums) - own) @ weights), times_transposed(scores[:-1], z)

        checkpoint()
        loss, gradient = float((self.ridge * coefficients**2).sum()), 2 * self.ridge * coefficients
        for part_loss, part_gradient in parallel_map(lambda part: of_part(*part), self.parts):
            loss += part_loss
            gradient += part_gradient
        return Point(coefficients, loss, gradient)

    def newton(self, start: Floats, iterations: int) -> tuple[Floats, bool]:
        """The coefficients, and whether they converged.

        Corrections by the BFGS formula stand in for a new Hessian, but only while they converge quickly. Once they
        slow down they magnify rounding errors, and the result would depend on the processor.
        """
        point = self.at(start)
        inverse, is_exact = self._inverse(self._first_hessian()), True
        last_promised = np.inf
        for iteration in range(iterations):
            gradient = point.gradient.ravel()
            step = inverse @ gradient
            if not is_exact and not 0 <= step @ gradient < _QUICK_PROGRESS * last_promised:
                inverse, is_exact = self._inverse(self._hessian(point.coefficients)), True
                step = inverse @ gradient
            promised = float(step @ gradient)
            is_last = promised < _tolerance(iteration, step) * point.loss + 1e-18 * self.weights.mean()
            reached = self._line_search(point, step.reshape(start.shape), promised)
            if reached is None:
                if is_exact or is_last:
                    return point.coefficients, is_last
                last_promised = 0  # try again with a new Hessian
                continue
            if is_last:
                return reached.coefficients, True
            _correct(
                inverse,
                (reached.coefficients - point.coefficients).ravel(),
                (reached.gradient - point.gradient).ravel(),
            )
            point, last_promised, is_exact = reached, promised, False
        return point.coefficients, False

    def lbfgs(self, start: Floats, iterations: int) -> tuple[Floats, bool]:
        """The coefficients, and whether they converged. Nocedal (1980)."""
        point = self.at(start)
        history: deque[tuple[Floats, Floats, float]] = deque(maxlen=10 if start.size < 2**18 else 4)
        inverses, has_own_hessians = None, self.width <= _WIDEST_OWN_HESSIAN and not self.is_sparse
        first_loss = point.loss
        for iteration in range(iterations):
            if point.loss < first_loss / 4:  # the classes are all but separated, and such curvatures mislead
                inverses = None
            elif has_own_hessians and iteration % _STEPS_PER_HESSIAN == 2:  # at the start the classes are alike
                inverses = self._own_inverses(point.coefficients)
            step, shares = point.gradient.copy(), []
            for move, change, curvature in reversed(history):
                shares.append(np.vdot(move, step) / curvature)
                step -= shares[-1] * change
            step = self._balanced(step, inverses)
            if history:
                _, change, curvature = history[-1]
                step *= curvature / np.vdot(change, self._balanced(change, inverses))
            for move, change, curvature in history:
                step += (shares.pop() - np.vdot(change, step) / curvature) * move
            promised, enough = float(np.vdot(step, point.gradient)), 1e-8 * max(point.loss, 100 * self.weights.mean())
            if (reached := self._line_search(point, step, promised)) is None:
                return point.coefficients, promised <= enough
            if promised <= enough:
                return reached.coefficients, True
            move, change = reached.coefficients - point.coefficients, reached.gradient - point.gradient
            if (curvature := float(np.vdot(move, change))) > 0:
                history.append((move, change, curvature))
            point = reached
        return point.coefficients, False

    def _balanced(self, gradient: Floats, inverses: Floats | None) -> Floats:
        """A first guess at the step. Each class moves by its own Hessian's inverse, or else by its weight.

        So does the reference, whose move the others then make in its place.
        """
        gradient = np.vstack([gradient, -gradient.sum(axis=0)])
        moves = gradient / self.totals[:, None] if inverses is None else np.einsum("kab,kb->ka", inverses, gradient)
        return np.asarray(moves[:-1] - moves[-1])

    def _own_inverses(self, coefficients: Floats) -> Floats:
        """`[class, column, column]`: of the blocks on the Hessian's diagonal."""
        width = self.width
        first, second = np.triu_indices(width)
        sums = np.zeros((len(self.totals), len(first)))
        for rows, part in self.parts:
            z, probabilities = dense(part), _probabilities(coefficients, part)
            sums += probabilities * (1 - probabilities) @ (z[first] * z[second] * self.weights[rows]).T
        own = np.empty((len(self.totals), width, width))
        own[:, first, second] = own[:, second, first] = sums
        floor = 1e-3 * np.trace(own, axis1=1, axis2=2) / width + 2 * self.ridge[-1] + 1e-12 * self.totals
        return np.linalg.inv(own + floor[:, None, None] * np.eye(width))

    def _line_search(self, point: Point, step: Floats, promised: float) -> Point | None:
        """Halve the step until it brings some of the fall in loss that it promised."""
        rounding = 1e-14 * self.weights.sum()
        for size in 0.5 ** np.arange(30):
            tried = self.at(point.coefficients - size * step)
            if tried.loss <= point.loss - 1e-4 * size * promised + rounding:
                return tried
        return None

    def _inverse(self, hessian: Floats) -> Floats:
        # With too little ridge, columns that repeat each other, as a label's do, would make it singular.
        penalty = np.maximum(2 * self.ridge, 1e-12 * self.weights.sum())
        return np.linalg.inv(hessian + np.diag(np.resize(penalty, len(hessian))))

    def _first_hessian(self) -> Floats:
        """At the `start` every row has the same probabilities, so it factorises."""
        probabilities = self.totals[:-1] / self.totals.sum()
        covariances = np.diag(probabilities) - np.outer(probabilities, probabilities)
        return np.asarray(np.kron(covariances, sum(products(z, self.weights[rows]) for rows, z in self.parts)))

    def _hessian(self, coefficients: Floats) -> Floats:
        return np.asarray(sum(_hessian(coefficients, z, self.weights[rows]) for rows, z in self.parts))
