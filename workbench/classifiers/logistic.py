from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.data.arrays import Floats, Ints, Mask, by_row, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.numerics.encoding import Encoding
from workbench.runtime.threads import blocks, checkpoint
from workbench.schemes.options import option

_MOST_FOR_NEWTON = 700  # coefficients; its Hessian grows with their square


@dataclass(frozen=True, kw_only=True)
class Logistic(Classifier):
    """Multinomial logistic regression with a ridge penalty.

    It minimises the negative log-likelihood plus ridge × the squared standardised coefficients, with the last class
    as the reference. Gaps take the training mean or mode, and labels become 0/1 columns.
    le Cessie and van Houwelingen (1992), Ridge estimators in logistic regression.
    """

    ridge: float = option(1e-8, "The penalty's weight.", min=0)
    iterations: int = option(500, "Most steps of the optimiser.", min=1)

    def fit(self, data: Examples) -> "LogisticModel":
        encoding, z = Encoding.fit(data, "standard")
        present = np.flatnonzero(data.class_weights())
        basis = None
        if len(z) > len(data):  # the solution lies in the span of the rows, and the penalty is the same there
            basis, z = np.linalg.qr(z)
        truth = (data.classes == present[:, None]).astype(float)
        likelihood = Likelihood(np.vstack([np.ones(len(data)), z]), truth, data.weights, self.ridge)
        found = likelihood.start()
        if found.size:
            found = (likelihood.newton if found.size <= _MOST_FOR_NEWTON else likelihood.lbfgs)(found, self.iterations)
        slopes = found[:, 1:] if basis is None else found[:, 1:] @ basis.T
        return LogisticModel(encoding, ints(present), slopes, found[:, 0])


def log_probabilities(scores: Floats) -> Floats:
    """`[class, row]`, from the scores of all classes but the reference."""
    scores = np.vstack([scores, np.zeros(scores.shape[1])])
    scores -= scores.max(axis=0)
    scores -= np.log(np.exp(scores).sum(axis=0))
    return scores


class Likelihood:
    """The objective, over coefficients `[class, column]` whose first column is the intercept."""

    def __init__(self, z: Floats, truth: Floats, weights: Floats, ridge: float) -> None:
        self.z, self.truth, self.weights = z, truth * weights, weights
        self.ridge = np.append(0, np.full(len(z) - 1, ridge))

    def start(self) -> Floats:
        totals = self.truth.sum(axis=1)
        return np.outer(np.log(totals[:-1] / totals[-1]), np.arange(len(self.z)) == 0)

    def at(self, coefficients: Floats) -> tuple[float, Floats, Floats]:
        """The loss, its gradient, and the probabilities of all classes but the reference."""
        checkpoint()
        logs = log_probabilities(coefficients @ self.z)
        probabilities = np.exp(logs[:-1])
        loss = (self.ridge * coefficients**2).sum() - np.vdot(logs, self.truth)
        gradient = (probabilities * self.weights - self.truth[:-1]) @ self.z.T + 2 * self.ridge * coefficients
        return float(loss), gradient, probabilities

    def newton(self, coefficients: Floats, iterations: int) -> Floats:
        """Every fifth step takes the true Hessian; those between correct it by the BFGS formula."""
        loss, gradient, probabilities = self.at(coefficients)
        for iteration in range(iterations):
            if iteration % 5 == 0:
                hessian = self._hessian(probabilities) if iteration else self._first_hessian(probabilities[:, 0])
                # The last term keeps columns that repeat each other, as a label's do, from making it singular.
                penalty = np.tile(2 * self.ridge, len(probabilities)) + 1e-12 * self.weights.sum()
                inverse = np.linalg.inv(hessian + np.diag(penalty))
            step = (inverse @ gradient.ravel()).reshape(gradient.shape)
            promised = np.vdot(step, gradient)
            for size in 0.5 ** np.arange(30):
                tried = self.at(coefficients - size * step)
                if tried[0] <= loss - 1e-4 * size * promised:
                    break
            else:
                break
            moved, turned = -size * step.ravel(), (tried[1] - gradient).ravel()
            if (curvature := moved @ turned) > 0:
                pull = inverse @ turned / curvature
                change = np.outer(moved, moved * (1 + turned @ pull) / (2 * curvature) - pull)
                inverse += change + change.T
            coefficients, (loss, gradient, probabilities) = coefficients - size * step, tried
            if promised < 1e-7 * (loss + self.weights.mean()):
                break
        return coefficients

    def lbfgs(self, start: Floats, iterations: int) -> Floats:
        from scipy.optimize import minimize

        def objective(flat: Floats) -> tuple[float, Floats]:
            loss, gradient, _ = self.at(flat.reshape(start.shape))
            return loss, gradient.ravel()

        found = minimize(
            objective, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": iterations, "ftol": 1e-8}
        )
        return np.asarray(found.x.reshape(start.shape))

    def _first_hessian(self, probabilities: Floats) -> Floats:
        """At the `start` every row has the same probabilities, so it factorises."""
        rooted = self.z * np.sqrt(self.weights)
        return np.asarray(np.kron(np.diag(probabilities) - np.outer(probabilities, probabilities), rooted @ rooted.T))

    def _hessian(self, probabilities: Floats) -> Floats:
        classes, width = len(probabilities), len(self.z)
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
        scores = by_row(self.encoding.apply(data).T, self.slopes) + self.intercepts
        out[:, self.present] = np.exp(log_probabilities(scores.T)).T
        return out

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        *labels, reference = (target.labels[label] for label in self.present)
        rows = self.encoding.coefficients(attributes, self.slopes, self.intercepts)
        return [Listing(f"Coefficients of the log-odds against {reference}", ("attribute", *labels), rows)]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(self.present.ndim == 1, (self.present >= 0).all(), (self.present < outputs).all())
        require(self.slopes.shape == (len(self.present) - 1, self.encoding.verify(arities)))
        require(self.intercepts.shape == self.slopes.shape[:1])

    def uses(self, width: int) -> Mask:
        return self.encoding.uses(width)
