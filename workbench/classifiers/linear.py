from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.effects import effects
from workbench.data.arrays import Floats, Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.numerics.design import SparseDesign, linear_scores
from workbench.numerics.encoding import Encoding
from workbench.numerics.lasso import Lasso, Scale
from workbench.runtime.notices import Notice, notify
from workbench.runtime.records import frozen
from workbench.runtime.threads import checkpoint
from workbench.schemes.options import Accepts, option

_MOST_STEPS = 5000
_LARGEST = np.finfo(float).max / 4  # the difference of two predictions stays finite


@dataclass(frozen=True, kw_only=True)
class Linear(Classifier):
    """Linear regression: least squares, ridge or lasso.

    It minimises the summed squared error plus ridge × the squared coefficients plus lasso × their sizes, with the
    attributes and the class standardised. Gaps take the training mean or mode, and labels become 0/1 columns, which
    the lasso keeps or drops together.
    Hoerl and Kennard (1970), Ridge regression; Tibshirani (1996), Regression shrinkage and selection via the lasso.
    """

    accepts: ClassVar[Accepts] = Accepts(nominal_class=False, numeric_class=True)
    has_importances = True

    ridge: float = option(1e-8, "The weight of the ridge penalty.", min=0)
    lasso: float = option(0, "The weight of the lasso penalty; the evaluator lasso chooses one.", min=0)
    eliminate: bool = option(
        False, "Without lasso: drop the weakest columns while Mallows' Cp falls, like WEKA's M5 method.", as_weka=True
    )

    def fit(self, data: Examples) -> "LinearModel":
        scale = Scale.of(data)
        if self.lasso:
            solver = Lasso(data, self.ridge)
            solver.solve(self.lasso)
            encoding, slopes = solver.encoding, solver.coefficients()[0]
        else:
            fit_encoding = Encoding.fit if self.eliminate else Encoding.fit_design  # elimination needs dense columns
            encoding, z = fit_encoding(data, "standard")
            roots = np.sqrt(data.weights)
            y = scale.standardised(data.y) * roots
            if isinstance(z, SparseDesign):
                slopes = _sparse_ridge(z, roots, y, self.ridge)
            else:
                z *= roots
                slopes = _eliminating(z, y, self.ridge) if self.eliminate else _ridge(z, y, self.ridge)
        return LinearModel(encoding, slopes * scale.deviation, scale.mean, scale.unit)


def _eliminating(z: Floats, y: Floats, ridge: float) -> Floats:
    slopes, kept = _ridge(z, y, ridge), np.arange(len(z))
    error = ((y - slopes @ z) ** 2).sum()
    if len(y) <= len(z) + 1:  # a perfect fit says nothing of the noise
        return slopes
    noise = error / (len(y) - len(z) - 1)
    while len(kept):
        checkpoint()
        kept = np.delete(kept, np.abs(slopes[kept]).argmin())
        fewer = np.zeros(len(z))
        fewer[kept] = _ridge(z[kept], y, ridge)
        new_error = ((y - fewer @ z) ** 2).sum()
        if new_error - error >= 2 * noise:
            break
        slopes, error = fewer, new_error
    return slopes


def _ridge(z: Floats, y: Floats, ridge: float) -> Floats:
    """By the smaller of the two Gram matrices. Directions in which the columns do not vary get no weight."""
    is_wide = len(z) > len(y)
    values, vectors = np.linalg.eigh(z.T @ z if is_wide else z @ z.T)
    varies = values > 1e-14 * len(values) * values.max(initial=0)
    inverse = (vectors[:, varies] / (values[varies] + ridge)) @ vectors[:, varies].T

    def solution(targets: Floats) -> Floats:
        return np.asarray(z @ (inverse @ targets) if is_wide else inverse @ (z @ targets))

    slopes = solution(y)
    if is_wide:
        return slopes
    # A second pass on the residuals wins back the digits that forming the Gram matrix lost.
    return np.asarray(slopes + solution(y - slopes @ z) - ridge * (inverse @ slopes))


def _sparse_ridge(z: SparseDesign, roots: Floats, y: Floats, ridge: float) -> Floats:
    """By LSQR (Paige and Saunders 1982), which needs only products with the matrix."""
    from scipy.sparse.linalg import LinearOperator, lsqr

    def scores(slopes: Floats) -> Floats:
        checkpoint()
        return np.asarray((slopes[None] @ z)[0] * roots)

    matrix = LinearOperator(z.shape[::-1], scores, lambda residuals: z @ (residuals * roots), dtype=float)
    slopes, _, steps, *_ = lsqr(matrix, y, np.sqrt(ridge), atol=1e-10, btol=1e-10, iter_lim=_MOST_STEPS)
    if steps >= _MOST_STEPS:
        message = "Linear regression did not converge, so its coefficients are rough."
        notify(Notice("not-converged", f"{message} Raise its ridge, as in linear:ridge=1."))
    return np.asarray(slopes)


@frozen
class LinearModel(Model):
    encoding: Encoding
    slopes: Floats
    intercept: float
    unit: float
    """What the slopes and the intercept are multiples of."""

    def predict(self, data: Examples) -> Floats:
        scores = linear_scores(self.encoding.design(data), self.slopes[None]) + self.intercept
        with np.errstate(over="ignore"):
            return np.clip(scores * self.unit, -_LARGEST, _LARGEST)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        with np.errstate(over="ignore"):
            slopes, intercept = self.slopes * self.unit, self.intercept * self.unit
        title = f"Effects on {target.name}, largest first"
        return [effects(title, self.encoding, attributes, slopes, intercept)]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(outputs == 1, self.slopes.shape == (self.encoding.verify(arities),))

    def uses(self, width: int) -> Mask:
        return np.isin(np.arange(width), self.encoding.sources[self.slopes != 0])

    def importances(self, width: int) -> Floats:
        return self.encoding.lengths(self.slopes[None])
