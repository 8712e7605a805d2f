from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.effects import log_odds_effects
from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.numerics.design import dense, linear_scores
from workbench.numerics.encoding import Encoding
from workbench.numerics.likelihood import Likelihood
from workbench.numerics.softmax import softmax
from workbench.runtime.errors import counted
from workbench.runtime.notices import Notice, notify
from workbench.runtime.records import frozen
from workbench.schemes.options import option

_MOST_FOR_NEWTON = 700  # coefficients; its Hessian grows with their square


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
        likelihood = Likelihood(z, ints(np.searchsorted(present, data.classes)), data.weights, self.ridge)
        del z  # the likelihood has its own copy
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


@frozen
class LogisticModel(Model):
    encoding: Encoding
    present: Ints
    """The classes seen in training; the others have probability 0."""
    slopes: Floats
    intercepts: Floats

    def predict(self, data: Examples) -> Floats:
        out = np.zeros((len(data), data.outputs))
        scores = linear_scores(self.encoding.design(data), self.slopes) + self.intercepts
        out[:, self.present] = softmax(np.column_stack([scores, np.zeros(len(data))]))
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
