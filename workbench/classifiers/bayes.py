from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.classifiers.base import Classifier, Model, WrapperFold
from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.kernels import bayes
from workbench.kernels.sparse import Condenser
from workbench.numerics.softmax import softmax
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import option
from workbench.validation.evaluation import prior

_LARGEST_TABLE = 2**24  # bytes that one of a wrapper's folds may keep


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Classifier):
    """Attributes vote independently: counts for labels, a normal curve for numbers.

    P(class | row) is proportional to P(class) × the product of P(value | class). Counts start at 1, missing values
    are skipped, and numbers are rounded to the mean gap between training values.
    John and Langley (1995), Estimating continuous distributions in Bayesian classifiers.
    """

    always_round: bool = option(
        False, "Round even where that merges evenly spaced values, such as -1 and 1.", as_weka=True
    )

    def fit(self, data: Examples) -> "BayesModel":
        offsets, classes = _offsets(data.arities), data.classes
        tables, steps, rounded = np.zeros((offsets[-1], data.outputs)), np.zeros(data.width), np.zeros(data.width, bool)

        def fitter(block: slice) -> bayes.Fitter:
            out = (offsets[block], tables, steps[block], rounded.view(np.uint8)[block])
            return bayes.Fitter(len(data.source), self.always_round, *out)

        if data.is_sparse:
            table = Condenser(data.cells_by_value(), data.arities, classes, data.weights, data.outputs)
            fitter(slice(None)).sparse(table)
        else:
            ranks = data.ranks
            parallel_map(
                lambda block: fitter(block).dense(ranks, data.columns[block], data.rows, classes, data.weights),
                blocks(data.width, len(data), least=1e6),
            )
        return BayesModel(prior(data), offsets, tables, steps, rounded)

    def wrapper_fold(self, train: Examples, test: Examples) -> WrapperFold:
        return BayesFold(self, train, test)


@frozen
class BayesModel(Model):
    priors: Floats
    offsets: Ints
    tables: Floats
    """From each predictor's offset, with a column for each class: its labels' likelihoods, or mean and deviation."""
    steps: Floats
    """The unit of a numeric predictor's mean and deviation; 0 for a nominal one."""
    rounded: Mask

    def predict(self, data: Examples) -> Floats:
        if data.is_sparse:
            return softmax(self._likelihoods(len(data)).sparse_scores(data.cells()))
        everything = np.arange(data.width, dtype=np.int32)
        pieces = blocks(len(data), data.outputs, least=8192, most=max(8192, 64 * data.outputs))
        parts = parallel_map(lambda rows: self.posterior(data.take(rows).matrix(), everything), pieces)
        return np.concatenate([np.empty((0, data.outputs)), *parts])

    def posterior(self, x: Floats, attributes: Ints) -> Floats:
        out = np.empty((x.shape[1], len(self.priors)))
        self._likelihoods(x.shape[1]).posterior(x, attributes, out)
        return out

    def log_likelihoods(self, x: Floats) -> Floats:
        """`[predictor, class, row]`."""
        out = np.empty((len(x), len(self.priors), x.shape[1]))
        self._likelihoods(x.shape[1]).tabulate(x, out)
        return np.log(out, out=out)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        rows: list[tuple[str | float, ...]] = [("prior", "", *self.priors.tolist())]
        for attribute, start, step in zip(attributes, self.offsets, self.steps, strict=False):
            for line, name in enumerate(("mean", "std. dev.") if step else attribute.labels):
                rows.append(("" if line else attribute.name, name, *(self.tables[start + line] * (step or 1)).tolist()))
        return [Listing("Naive Bayes", ("attribute", "value", *target.labels), rows)]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(np.array_equal(self.offsets, _offsets(arities)), np.array_equal(self.steps == 0, arities > 0))
        require(self.tables.shape == (self.offsets[-1], outputs), self.priors.shape == (outputs,))
        require(self.rounded.shape == arities.shape, (self.priors > 0).all())

    def _likelihoods(self, rows: int) -> bayes.Likelihoods:
        return bayes.Likelihoods(rows, self.priors, self.offsets, self.tables, self.steps, self.rounded.view(np.uint8))


class BayesFold(WrapperFold):
    """One fit serves every subset, whose scores are sums of its attributes' log-likelihoods (Bermejo et al. 2014)."""

    def __init__(self, classifier: NaiveBayes, train: Examples, test: Examples) -> None:
        super().__init__(classifier, train, test)
        self.model, self.x = classifier.fit(train), test.matrix()
        self.pieces = blocks(len(test), 8 * train.width * train.outputs, _LARGEST_TABLE, _LARGEST_TABLE)
        self.logs = self.model.log_likelihoods(self.x) if len(self.pieces) == 1 else None

    @property
    def cost(self) -> float:
        return len(self.test) * self.test.outputs + 100

    def predict(self, subsets: Mask, parent: Mask | None) -> Floats:
        return np.array([self.model.posterior(self.x, ints(np.flatnonzero(subset))) for subset in subsets])

    def decide(self, subsets: Mask, parent: Mask | None) -> Ints:
        changes = subsets.view(np.int8) if parent is None else subsets.view(np.int8) - parent.view(np.int8)
        decisions = np.concatenate([self._decide(rows, changes, parent) for rows in self.pieces], axis=1)
        # Near-ties are settled as `predict` would settle them.
        for subset in np.flatnonzero(decisions.min(axis=1) < 0):
            rows, kept = decisions[subset] < 0, ints(np.flatnonzero(subsets[subset]))
            decisions[subset, rows] = self.model.posterior(np.ascontiguousarray(self.x[:, rows]), kept).argmax(axis=1)
        return decisions

    def _decide(self, rows: slice, changes: NDArray[np.int8], parent: Mask | None) -> Ints:
        logs = self.model.log_likelihoods(np.ascontiguousarray(self.x[:, rows])) if self.logs is None else self.logs
        inherited = logs[[] if parent is None else parent].sum(axis=0)
        decisions = np.empty((len(changes), logs.shape[2]), np.int32)
        bayes.decide(logs, np.log(self.model.priors)[:, None] + inherited, changes, decisions)
        return decisions


def _offsets(arities: Ints) -> Ints:
    return ints(np.append(0, np.cumsum(np.where(arities, arities, 2))))
