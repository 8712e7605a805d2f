from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

import numpy as np

from workbench.classifiers.base import Classifier, Model, WrapperFold
from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import MAY_HAVE_GAPS, Listing, require
from workbench.kernels.neighbours import WEIGHTINGS
from workbench.numerics.distances import Ranges, RoughPoints, space, term_kinds, tile_blocks
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted
from workbench.runtime.records import frozen
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import Accepts, option
from workbench.validation.evaluation import Prediction, prior

_NO_FLIPS = (np.empty(0, np.int32), np.empty(0))
_MANY_ROWS = 20_000  # from here, sorting the queries costs next to nothing beside searching for them


@dataclass(frozen=True, kw_only=True)
class Knn(Classifier):
    """The k nearest training rows vote, or are averaged.

    Distance is Euclidean, on numbers scaled to their training range; rows tied with the k-th vote too.
    WEKA widens the ranges with each test row that it sees, so that a prediction depends on the rows before it.
    On iris that costs it one row: 143 right against 144 here. --as-weka reproduces it.
    Aha, Kibler and Albert (1991), Instance-based learning algorithms.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    k: int = option(1, "Neighbours.", min=1)
    weighting: Literal["uniform", "inverse", "similarity"] = option(
        "uniform", "A vote weighs 1, 1/distance or 1 − distance."
    )
    ranges_grow: bool = option(False, "Let test rows widen the ranges, as in WEKA. Cannot be saved.", as_weka=True)

    def obstacle_to_saving(self) -> str | None:
        if not self.ranges_grow:
            return None
        return (
            f"WEKA's kNN cannot be saved: its predictions depend on the rows before. Leave out {argument('as_weka')}."
        )

    def fit(self, data: Examples) -> "Neighbours":
        rows = (data.matrix(), data.arities, data.y, data.weights)
        return Neighbours(*rows, prior(data), self.k, self.weighting, self.ranges_grow, nearest_first=True)

    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Prediction]:
        """One search for neighbours serves every k and weighting."""
        if len({variant.ranges_grow for variant in variants}) > 1:
            return super().predict_each(variants, train, test)
        return [
            Prediction(each) for each in variants[0].fit(train).predict_by(_rules(variants, nearest_first=True), test)
        ]

    def wrapper_fold(self, train: Examples, test: Examples) -> WrapperFold:
        return WrapperFold(self, train, test) if self.ranges_grow else KnnFold(self, train, test)


@frozen
class Neighbours(Model):
    x: Floats = field(metadata=MAY_HAVE_GAPS)
    arities: Ints
    y: Floats
    weights: Floats
    prior: Floats
    k: int
    weighting: str
    ranges_grow: bool
    nearest_first: bool = False
    """Add weighted votes in order of distance, so that classes with equally far neighbours tie exactly, as in WEKA.

    Every fit sets it. Older model files lack it, and so keep the order of the rows, and the predictions that they made.
    """

    def predict(self, data: Examples) -> Floats:
        return np.asarray(self.predict_by(_rules([self], self.nearest_first), data)[0])

    def predict_by(self, rules: Ints, data: Examples) -> Floats:
        """`[rule, row, output]`."""
        x, ranges = data.matrix(), Ranges.of(self.x, self.arities)
        if not self.ranges_grow or not len(data):
            return Voters(self, ranges, data.is_regression).predict(x, rules)
        lows = np.fmin(np.fmin.accumulate(x, axis=1).T, ranges.low)
        highs = np.fmax(np.fmax.accumulate(x, axis=1).T, ranges.high)
        limits = np.nan_to_num(np.hstack([lows, highs])[:, np.tile(self.arities == 0, 2)])
        starts = [0, *(np.flatnonzero((limits[1:] != limits[:-1]).any(axis=1)) + 1).tolist()]
        parts = [
            Voters(self, replace(ranges, low=lows[start], high=highs[start]), data.is_regression).predict(
                x[:, start:stop], rules
            )
            for start, stop in zip(starts, [*starts[1:], len(data)], strict=True)
        ]
        return np.concatenate(parts, axis=1)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        text = f"The nearest {self.k} of {counted(len(self.y), 'stored row')}, with {self.weighting} weights."
        return [Listing("Nearest neighbours", (), [(text,)])]

    def verify(self, arities: Ints, outputs: int) -> None:
        require(np.array_equal(self.arities, arities), self.y.ndim == 1, self.weights.shape == self.y.shape)
        require(self.x.shape == (len(arities), len(self.y)), len(self.y) > 0, self.prior.shape == (outputs,))
        require(0 < self.k < 2**31, self.weighting in WEIGHTINGS, np.isfinite(self.y).all())
        require(outputs == 1 or ((self.y >= 0) & (self.y < outputs)).all())


class Voters:
    """A model's rows, ready to vote on queries."""

    def __init__(self, model: Neighbours, ranges: Ranges, is_regression: bool, rough: bool = True) -> None:
        self.model, self.ranges, self.is_regression = model, ranges, is_regression
        points = ranges.points(model.x)
        kinds = term_kinds(points, ranges.is_nominal)
        self.space = space(points, kinds, np.ones(len(model.x)), squared=True)
        self.rough = None
        if rough and not ranges.is_nominal.any() and RoughPoints.can_hold(points):
            self.rough = RoughPoints(points)
        self.ballots = np.column_stack([np.zeros_like(model.y), np.ones_like(model.y), model.weights])
        if is_regression:  # a ballot is (output, amount, weight)
            self.ballots[:, 1] = model.y
        elif len(model.prior) > 1:
            self.ballots[:, 0] = model.y

    def predict(self, x: Floats, rules: Ints) -> Floats:
        """`[rule, row, output]`."""
        queries = self.ranges.points(x)
        if len(self.ballots) < _MANY_ROWS or not queries.size:
            return self._predict(queries, rules)
        # Copies have thousands of tied neighbours, which no bound rules out. One search serves them all.
        as_bytes = queries.view(f"V{queries[0].nbytes}").ravel()
        _, firsts, copy_of = np.unique(as_bytes, return_index=True, return_inverse=True)
        return self._predict(queries[firsts], rules)[:, copy_of]

    def _predict(self, queries: Floats, rules: Ints) -> Floats:
        everything = np.arange(queries.shape[1], dtype=np.int32)

        def of_block(rows: slice) -> Floats:
            votes = self.blank(len(rules), len(queries[rows]))
            if self.rough and RoughPoints.can_hold(queries[rows]):
                bounds, slack = self.rough.bounds(queries[rows])
            else:
                bounds, slack = self.space.bounds(queries[rows], everything, *_NO_FLIPS)[0], self.slack(queries[rows])
            self.space.vote(queries[rows], everything, bounds, slack, self.ballots, rules, votes)
            return votes

        parts = parallel_map(of_block, tile_blocks(len(queries), len(self.ballots), len(everything)))
        return self.count(np.concatenate([self.blank(len(rules), 0), *parts], axis=1))

    def slack(self, queries: Floats) -> Floats:
        """Far more than the rounding error of any bound, which grows with the largest sum that a query can have."""
        sizes = np.where(self.ranges.is_nominal, 0, np.fmax(np.abs(queries), 0))
        return np.asarray(1e-12 * ((sizes + 1) ** 2).sum(axis=1))

    def blank(self, rules: int, queries: int) -> Floats:
        """Every class starts with 1/n of a vote. The last output is the total."""
        start = 0.0 if self.is_regression else 1 / len(self.ballots)
        votes = np.full((rules, queries, len(self.model.prior) + 1), start)
        votes[..., -1] *= len(self.model.prior)
        return votes

    def count(self, votes: Floats) -> Floats:
        shares = np.broadcast_to(self.model.prior, votes[..., :-1].shape).copy()
        return np.divide(votes[..., :-1], votes[..., -1:], out=shares, where=votes[..., -1:] > 0)


class KnnFold(WrapperFold):
    """The parent's distances, with one term more or less, rule out most rows for each child (Wang et al. 2015)."""

    def __init__(self, classifier: Knn, train: Examples, test: Examples) -> None:
        super().__init__(classifier, train, test)
        model = classifier.fit(train)
        self.voters = Voters(model, Ranges.of(model.x, model.arities), train.is_regression, rough=False)
        self.rule = _rules([model], model.nearest_first)
        self.queries = self.voters.ranges.points(test.matrix())
        self.slack = self.voters.slack(self.queries)

    @property
    def cost(self) -> float:
        return len(self.test) * (len(self.train) / 4 + 200)

    def predict(self, subsets: Mask, parent: Mask | None) -> Floats:
        space, kept = self.voters.space, [ints(np.flatnonzero(subset)) for subset in subsets]
        votes = self.voters.blank(len(subsets), len(self.queries))
        for start in range(0, len(self.queries), 512):
            rows = slice(start, start + 512)
            queries = self.queries[rows]
            if parent is None:
                bounds = [space.bounds(queries, attributes, *_NO_FLIPS)[0] for attributes in kept]
            else:
                flips = ints((subsets != parent).argmax(axis=1))
                signs = np.where(parent[flips], -1.0, 1.0)
                bounds = list(space.bounds(queries, ints(np.flatnonzero(parent)), flips, signs))
            for each, attributes in enumerate(kept):
                space.vote(
                    queries,
                    attributes,
                    bounds[each],
                    self.slack[rows],
                    self.voters.ballots,
                    self.rule,
                    votes[each : each + 1, rows],
                )
        return self.voters.count(votes)


def _rules(settings: Sequence[Knn | Neighbours], nearest_first: bool) -> Ints:
    """For the kernel. The order of adding does not matter to uniform votes."""
    return ints(
        [(each.k, WEIGHTINGS[each.weighting], nearest_first and each.weighting != "uniform") for each in settings]
    )
