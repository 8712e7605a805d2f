from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.effects import log_odds_effects
from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.numerics.design import (
    Design,
    SparseDesign,
    dense,
    linear_scores,
    products,
    times_transposed,
    with_intercept,
)
from workbench.numerics.encoding import Encoding
from workbench.runtime.errors import counted
from workbench.runtime.notices import Notice, notify
from workbench.runtime.threads import blocks, checkpoint
from workbench.schemes.options import option

_MOST_FOR_NEWTON = 700  # coefficients; its Hessian grows with their square
_QUICK_PROGRESS = 0.6  # the most that a step may promise, as a share of what the last one did


@dataclass(frozen=True, kw_only=True)
class Logistic(Classifier):
    """Multinomial logistic regression with a ridge penalty, a lasso penalty or both.

    It minimises the negative log-likelihood plus ridge × the squared standardised coefficients, with the last class
    as the reference. Gaps take the training mean or mode, and labels become 0/1 columns.
    Up to 700 coefficients it uses Newton's method, and beyond that L-BFGS. Where L-BFGS meets classes that can be
    separated, figures vary with the processor from about the fourth digit, unless the ridge is raised.
    lasso adds its weight × the coefficients' sizes. No class is then the reference, and an attribute is kept or dropped
    as a whole, with all its labels and for all classes.
    le Cessie and van Houwelingen (1992), Ridge estimators in logistic regression.
    """

    has_importances = True

    ridge: float = option(1e-8, "The weight of the ridge penalty.", min=0)
    lasso: float = option(0, "The weight of the lasso penalty; the evaluator lasso chooses one.", min=0)
    iterations: int = option(500, "Most steps of the optimiser, without lasso.", min=1)

    def fit(self, data: Examples) -> "LogisticModel":
        present = np.flatnonzero(data.class_weights())
        if self.lasso:
            return self._with_lasso(data, ints(present))
        encoding, z = Encoding.fit_design(data, "standard")
        basis, has_few_rows = None, (len(data) + 1) * (len(present) - 1) <= _MOST_FOR_NEWTON
        if len(z) > len(data) and (has_few_rows or not encoding.is_sparse):
            # The solution lies in the span of the rows, and the penalty is the same there.
            basis, z = np.linalg.qr(dense(z))
        truth = (data.classes == present[:, None]).astype(float)
        likelihood = Likelihood(with_intercept(z), truth, data.weights, self.ridge)
        found = likelihood.start()
        if found.size:
            optimise = likelihood.newton if found.size <= _MOST_FOR_NEWTON else likelihood.lbfgs
            found, converged = optimise(found, self.iterations)
            if not converged:
                message = (
                    f"Logistic regression did not converge in {counted(self.iterations, 'step')}, so its coefficients "
                    "and probabilities are rough. Raise its ridge, as in logistic:ridge=1, or its iterations."
                )
                notify(Notice("not-converged", message))
        slopes = found[:, 1:] if basis is None else found[:, 1:] @ basis.T
        return LogisticModel(encoding, ints(present), slopes, found[:, 0])

    def _with_lasso(self, data: Examples, present: Ints) -> "LogisticModel":
        from workbench.numerics.lasso import Lasso

        solver = Lasso(data, self.ridge)
        solver.solve(self.lasso)
        slopes, intercepts = solver.coefficients(), solver.intercepts
        if len(present) != 2:
            slopes, intercepts = slopes[:-1] - slopes[-1], intercepts[:-1] - intercepts[-1]
        return LogisticModel(solver.encoding, present, slopes, intercepts)


def log_probabilities(scores: Floats) -> Floats:
    """`[class, row]`, from the scores of all classes but the reference."""
    scores = np.vstack([scores, np.zeros(scores.shape[1])])
    scores -= scores.max(axis=0)
    scores -= np.log(np.exp(scores).sum(axis=0))
    return scores


class Point(NamedTuple):
    coefficients: Floats
    loss: float
    gradient: Floats
    probabilities: Floats
    """Of all classes but the reference."""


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
    """The objective, over coefficients `[class, column]` whose first column is the intercept."""

    def __init__(self, z: Design, truth: Floats, weights: Floats, ridge: float) -> None:
        self.z, self.truth, self.weights = z, truth * weights, weights
        self.ridge = np.append(0, np.full(len(z) - 1, ridge))
        self.own_cells = np.flatnonzero(truth[:-1])
        self.own_weights = self.truth.flat[self.own_cells]

    def start(self) -> Floats:
        totals = self.truth.sum(axis=1)
        return np.outer(np.log(totals[:-1] / totals[-1]), np.arange(len(self.z)) == 0)

    def at(self, coefficients: Floats) -> Point:
        checkpoint()
        logs = log_probabilities(coefficients @ self.z)
        probabilities = np.exp(logs[:-1])
        loss = (self.ridge * coefficients**2).sum() - np.vdot(logs, self.truth)
        # For a row's own class, p − 1 would lose the digits that decide the fit where classes can be separated.
        residuals = probabilities * self.weights
        residuals.flat[self.own_cells] = np.expm1(logs.flat[self.own_cells]) * self.own_weights
        gradient = times_transposed(residuals, self.z) + 2 * self.ridge * coefficients
        return Point(coefficients, float(loss), gradient, probabilities)

    def newton(self, start: Floats, iterations: int) -> tuple[Floats, bool]:
        """The coefficients, and whether they converged.

        Corrections by the BFGS formula stand in for a new Hessian, but only while they converge quickly. Once they
        slow down they magnify rounding errors, and the result would depend on the processor.
        """
        point = self.at(start)
        inverse, is_exact = self._inverse(self._first_hessian(point.probabilities[:, 0])), True
        last_promised = np.inf
        for iteration in range(iterations):
            gradient = point.gradient.ravel()
            step = inverse @ gradient
            if not is_exact and not 0 <= step @ gradient < _QUICK_PROGRESS * last_promised:
                inverse, is_exact = self._inverse(self._hessian(point.probabilities)), True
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
        """The coefficients, and whether they converged."""
        from scipy.optimize import minimize

        def objective(flat: Floats) -> tuple[float, Floats]:
            point = self.at(flat.reshape(start.shape))
            return point.loss, point.gradient.ravel()

        found = minimize(
            objective, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": iterations, "ftol": 1e-8}
        )
        return np.asarray(found.x.reshape(start.shape)), bool(found.success)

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

    def _first_hessian(self, probabilities: Floats) -> Floats:
        """At the `start` every row has the same probabilities, so it factorises."""
        covariances = np.diag(probabilities) - np.outer(probabilities, probabilities)
        return np.asarray(np.kron(covariances, products(self.z, self.weights)))

    def _hessian(self, probabilities: Floats) -> Floats:
        classes, width = len(probabilities), len(self.z)
        if isinstance(self.z, SparseDesign):
            pairs = {
                (a, b): self.z.products(self.weights * probabilities[a] * ((a == b) - probabilities[b]))
                for a, b in combinations_with_replacement(range(classes), 2)
            }
            return np.block([[pairs[min(a, b), max(a, b)] for b in range(classes)] for a in range(classes)])
        hessian, own = np.zeros((classes * width,) * 2), np.zeros((classes * width, width))
        for rows in blocks(len(self.weights), 1, 512, 512):
            rooted = self.z[:, rows] * np.sqrt(self.weights[rows])
            scaled = (probabilities[:, None, rows] * rooted).reshape(classes * width, -1)
            hessian -= scaled @ scaled.T
            own += scaled @ rooted.T
        for start in range(0, classes * width, width):
            hessian[start : start + width, start : start + width] += own[start : start + width]
        return hessian


@dataclass(frozen=True, eq=False)
class LogisticModel(Model):
    encoding: Encoding
    present: Ints
    """The classes seen in training; the others have probability 0."""
    slopes: Floats
    intercepts: Floats

    def predict(self, data: Examples) -> Floats:
        out = np.zeros((len(data), data.outputs))
        scores = linear_scores(self.encoding.design(data), self.slopes) + self.intercepts
        out[:, self.present] = np.exp(log_probabilities(scores.T)).T
        return out

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        return log_odds_effects(self.encoding, attributes, target, self.present.tolist(), self.slopes, self.intercepts)

    def verify(self, arities: Ints, outputs: int) -> None:
        require(self.present.ndim == 1, (self.present >= 0).all(), (self.present < outputs).all())
        require(self.slopes.shape == (len(self.present) - 1, self.encoding.verify(arities)))
        require(self.intercepts.shape == self.slopes.shape[:1])

    def uses(self, width: int) -> Mask:
        return np.isin(np.arange(width), self.encoding.sources[self.slopes.any(axis=0)])

    def importances(self, width: int) -> Floats:
        """Measured from the mean over the classes, so that the reference is not special."""
        slopes = np.vstack([self.slopes, np.zeros(self.slopes.shape[1])])
        return self.encoding.lengths(slopes - slopes.mean(axis=0))
