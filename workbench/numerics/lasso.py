"""Linear and logistic models under a lasso penalty that treats each predictor as one group.

A group is all the columns of a nominal predictor, for all classes. It costs the length of its coefficients times the
square root of their degrees of freedom (Yuan and Lin 2006), so for a number and two classes this is the plain lasso.
"""

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, magnitude
from workbench.data.examples import Examples
from workbench.kernels.lasso import descend
from workbench.numerics.design import SparseDesign, dense
from workbench.numerics.encoding import Encoding, degrees_of_freedom
from workbench.runtime.memory import require_memory
from workbench.runtime.records import record
from workbench.runtime.threads import checkpoint

_FLATTEST = 1e-5  # of a row's logistic loss; keeps Newton's steps finite
_MOST_STEPS = 200
_STEPS_PER_HESSIAN = 5
_STRIDE = 0.7  # the most that `solve` lowers the penalty by at once
_ON_THE_WAY = 1e-4  # the tolerance at those penalties, whose solutions are only starting points
_FEWEST_JOINERS = 30


@record
class Scale:
    """Turns a numeric class to mean 0 and deviation 1, and back, without overflow."""

    unit: float
    mean: float
    deviation: float

    @staticmethod
    def of(data: Examples) -> "Scale":
        unit = float(magnitude(data.y))
        y = data.y / unit
        mean = float(np.clip(np.average(y, weights=data.weights), y.min(), y.max()))
        deviation = np.sqrt(data.weights @ (y - mean) ** 2 / degrees_of_freedom(data.weights))
        return Scale(unit, mean, float(deviation) or 1.0)

    def standardised(self, y: Floats) -> Floats:
        return (y / self.unit - self.mean) / self.deviation


class SquaredLoss:
    """Of a standardised numeric class. Here and below, scores are `[output, row]`."""

    def __init__(self, train: Examples) -> None:
        self.scale, self.start = Scale.of(train), np.zeros(1)

    def truth(self, data: Examples) -> Floats:
        return self.scale.standardised(data.y)[None]

    def by_row(self, scores: Floats, truth: Floats) -> Floats:
        return np.asarray((scores[0] - truth[0]) ** 2)

    def derivatives(self, scores: Floats, truth: Floats) -> tuple[Floats, Floats]:
        return 2 * (scores - truth), np.full_like(scores, 2)


class LogisticLoss:
    """Two classes need one score: the log-odds of the first. More have one each, so that none is special."""

    def __init__(self, train: Examples) -> None:
        totals = train.class_weights()
        self.present = np.flatnonzero(totals)
        logs = np.log(totals[self.present])
        self.start = logs[:1] - logs[1] if len(logs) == 2 else logs

    def truth(self, data: Examples) -> Floats:
        return np.asarray(data.classes == self.present[:, None], float)

    def by_row(self, scores: Floats, truth: Floats) -> Floats:
        return np.asarray(-np.einsum("kr,kr->r", self._log_probabilities(scores), truth))

    def derivatives(self, scores: Floats, truth: Floats) -> tuple[Floats, Floats]:
        """The second leaves out the terms between classes."""
        probabilities = np.exp(self._log_probabilities(scores)[: len(scores)])
        return probabilities - truth[: len(scores)], np.maximum(probabilities * (1 - probabilities), _FLATTEST)

    def _log_probabilities(self, scores: Floats) -> Floats:
        if len(self.present) == 2:
            scores = np.vstack([scores, np.zeros_like(scores)])
        scores = scores - scores.max(axis=0)
        return np.asarray(scores - np.log(np.exp(scores).sum(axis=0)))


class Lasso:
    """Minimises the summed loss + ridge × the squared coefficients + penalty × the groups' costs.

    Each solution starts from the last. Newton's method runs on the groups that are in use, and the others join when
    their gradient outweighs their cost.
    """

    def __init__(self, data: Examples, ridge: float = 0, tolerance: float = 1e-12) -> None:
        self.encoding, self.z = Encoding.fit_design(data, "standard")
        self.width, self.weights, self.ridge = data.width, data.weights, ridge
        self.loss = SquaredLoss(data) if data.is_regression else LogisticLoss(data)
        self.truth = self.loss.truth(data)
        self.predictors, starts, self.sizes = np.unique(self.encoding.sources, return_index=True, return_counts=True)
        self.starts = ints(starts)
        # Scaled so, a nominal predictor's columns are orthonormal, and its cost does not depend on its labels' shares.
        self.factors = np.sqrt(1 - np.where(np.repeat(self.sizes > 1, self.sizes), self.encoding.centres, 0).clip(0, 1))

        self.intercepts = self.loss.start.copy()
        self.slopes = np.zeros((len(self.intercepts), len(self.z)))
        self.scores = np.repeat(self.intercepts[:, None], len(data), axis=1)
        self.costs = np.sqrt(np.maximum(self.sizes - 1, 1) * max(len(self.intercepts) - 1, 1))
        self.null_loss = self.training_loss()
        self.tolerance = tolerance * self.null_loss
        self.pulls = self._pulls()
        self.penalty = self.highest_penalty = float(self.pulls.max(initial=0))

    def solve(self, penalty: float) -> None:
        while self.penalty > penalty:
            nearer = self.penalty * _STRIDE
            if nearer > max(penalty, 1e-6 * self.highest_penalty):
                self._step_to(nearer, max(self.tolerance, _ON_THE_WAY * self.null_loss))
            else:
                self._step_to(penalty, self.tolerance)

    def training_loss(self) -> float:
        return float(self.loss.by_row(self.scores, self.truth) @ self.weights)

    def coefficients(self) -> Floats:
        """`[output, column]`, for the columns as the encoding gives them."""
        return np.asarray(self.slopes * self.factors)

    def by_predictor(self, of_groups: Floats) -> Floats:
        """Constant predictors have no group, and get 0."""
        values = np.zeros(self.width)
        values[self.predictors] = of_groups
        return values

    def lengths(self) -> Floats:
        """Of each group's coefficients."""
        return _lengths(self.slopes, self.starts)

    def dense_columns(self, columns: Ints) -> Floats:
        """As the slopes see them."""
        z = self.z
        part = SparseDesign(z.cells.pick(columns), z.offsets[columns]) if isinstance(z, SparseDesign) else z[columns]
        return np.asarray(dense(part) * self.factors[columns, None])

    def _pulls(self) -> Floats:
        """For each group not in use, the penalty below which it would join."""
        first, _ = self.loss.derivatives(self.scores, self.truth)
        gradients = (self.z @ (first * self.weights).T).T * self.factors
        return np.asarray(_lengths(gradients, self.starts) / self.costs)

    def _step_to(self, penalty: float, tolerance: float) -> None:
        self.penalty = penalty
        working = self.lengths() > 0
        is_solved = False
        while True:
            waiting = np.flatnonzero(~working & (self.pulls > penalty))
            if is_solved and not len(waiting):
                return
            # Among correlated columns most candidates drop out once the strongest are in.
            strongest = np.argsort(-self.pulls[waiting], kind="stable")[: max(_FEWEST_JOINERS, int(working.sum()))]
            working[waiting[strongest]] = True
            self._newton(working, tolerance)
            self.pulls, is_solved = self._pulls(), True

    def _newton(self, working: Mask, tolerance: float) -> None:
        columns = ints(np.flatnonzero(np.repeat(working, self.sizes)))
        size = 8 * len(columns) * (len(self.slopes) * len(columns) + 2 * len(self.weights))
        require_memory(size, f"A lasso with {len(columns):,} columns in use", "Raise the penalty, or select first.")
        z, slopes = self.dense_columns(columns), self.slopes.take(columns, axis=1)
        bounds, penalties = ints(np.append(0, np.cumsum(self.sizes[working]))), self.penalty * self.costs[working]

        def objective(slopes: Floats, scores: Floats) -> float:
            loss = self.loss.by_row(scores, self.truth) @ self.weights
            return float(loss + self.ridge * (slopes**2).sum() + penalties @ _lengths(slopes, bounds[:-1]))

        value = objective(slopes, self.scores)
        for step in range(_MOST_STEPS):
            checkpoint()
            first, second = (each * self.weights for each in self.loss.derivatives(self.scores, self.truth))
            if step % _STEPS_PER_HESSIAN == 0:  # the costly part, and an old one still points downhill
                totals = second.sum(axis=1)
                centres = second @ z.T / totals[:, None]
                hessians = _hessians(z, second, centres, self.ridge)
            # The intercepts are solved for exactly, which amounts to centring the columns.
            gradients = first @ z.T - first.sum(axis=1)[:, None] * centres + 2 * self.ridge * slopes
            target = slopes.copy()
            descend(hessians, gradients, target, bounds, penalties, tolerance / 10, 1000)
            move = target - slopes
            shift = -first.sum(axis=1) / totals - (move * centres).sum(axis=1)
            change = move @ z + shift[:, None]
            for share in 0.5 ** np.arange(20):
                if (lower := objective(slopes + share * move, self.scores + share * change)) < value:
                    break
            else:
                break
            slopes += share * move
            self.intercepts += share * shift
            self.scores += share * change
            gain, value = value - lower, lower
            if gain <= tolerance:
                break
        self.slopes[:, columns] = slopes


def _hessians(z: Floats, curvatures: Floats, centres: Floats, ridge: float) -> Floats:
    hessians = np.empty((len(curvatures), len(z), len(z)))
    for hessian, curvature, centre in zip(hessians, curvatures, centres, strict=True):
        rooted = z - centre[:, None]
        rooted *= np.sqrt(curvature)
        np.matmul(rooted, rooted.T, out=hessian)
        hessian.flat[:: len(z) + 1] += 2 * ridge
    return hessians


def _lengths(values: Floats, starts: Ints) -> Floats:
    return np.sqrt(np.add.reduceat((values**2).sum(axis=0), starts))
