from collections.abc import Sequence
from itertools import compress

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.bayes import BayesModel, NaiveBayes
from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.sparse import SparseColumns
from workbench.data.stored import Listing, require
from workbench.kernels.sparse import sum_by_label
from workbench.numerics.softmax import softmax
from workbench.runtime.errors import some_of
from workbench.runtime.notices import Note, notify
from workbench.runtime.records import frozen

_LARGEST_COUNT = 1e100  # keeps sums finite


class NaiveBayesMultinomial(Classifier):
    """Naive Bayes for counts, such as those of the words in a text.

    P(class | row) is proportional to P(class) × the product of P(word | class) to the power of the word's count.
    Counts start at 1, and missing values are skipped. Labels, dates and attributes with negative values, which WEKA
    refuses, vote as in nb.
    McCallum and Nigam (1998), A comparison of event models for naive Bayes text classification.
    """

    def fit(self, data: Examples) -> "MultinomialModel":
        cells, is_count = data.cells(), data.has_kind("numeric")
        if (cells.numbers < 0).any() and (is_signed := is_count & (cells.extremes()[0] < 0)).any():
            names = some_of(repr(each.name) for each in data.keep(np.flatnonzero(is_signed)).attributes)
            notify(Note("not-counts", f"Negative numbers are no counts, so nbmultinomial treats {names} as nb would."))
            is_count &= ~is_signed
        counts = _counts(cells if is_count.all() else cells.pick(np.flatnonzero(is_count)))
        smoothed = sum_by_label(counts, data.classes, data.weights, data.outputs) + 1
        others = NaiveBayes().fit(data.keep(np.flatnonzero(~is_count)))
        return MultinomialModel(is_count, np.log(smoothed / smoothed.sum(axis=0)), others)


@frozen
class MultinomialModel(Model):
    is_count: Mask
    log_shares: Floats
    """`[count, class]`: the logarithm of P(word | class)."""
    others: BayesModel
    """Of the predictors that are no counts. It holds the priors."""

    def predict(self, data: Examples) -> Floats:
        counts, others = (data.keep(np.flatnonzero(each)) for each in (self.is_count, ~self.is_count))
        with np.errstate(divide="ignore"):
            return softmax(np.log(self.others.predict(others)) + _counts(counts.cells()).sum_rows(self.log_shares))

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        """The words that most favour a class come first."""
        words, others = (list(compress(attributes, each)) for each in (self.is_count, ~self.is_count))
        order, shares = np.argsort(-np.ptp(self.log_shares, axis=1), kind="stable"), np.exp(self.log_shares).tolist()
        rows = [(words[j].name, *shares[j]) for j in order.tolist()]
        title = "Each attribute's share of a class's counts, most telling first"
        return [*self.others.describe(others, target), Listing(title, ("attribute", *target.labels), rows)]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(self.is_count.shape == arities.shape, self.log_shares.shape == (self.is_count.sum(), outputs))
        self.others.verify(ints(arities[~self.is_count]), outputs)


def _counts(cells: SparseColumns) -> SparseColumns:
    """A missing or negative value counts as none."""
    if cells.numbers.min(initial=1) > 0 and cells.numbers.max(initial=1) <= _LARGEST_COUNT:
        return cells
    return cells.with_numbers(np.minimum(np.fmax(cells.numbers, 0), _LARGEST_COUNT))
