from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from workbench.classifiers.base import Classifier, Model, used_by_any
from workbench.data.arrays import Floats, Ints, Mask, ints, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.kernels.draws import JavaRandom
from workbench.numerics.costs import real_rows
from workbench.numerics.decision import DecisionRule
from workbench.runtime.errors import counted
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import Accepts, option
from workbench.validation.evaluation import Evaluation

_MEMBERS_AT_ONCE = 16  # bounds the out-of-bag predictions held

Draw = Callable[[int], Floats]
"""From a seed to how many times each row is in that bootstrap sample."""


@dataclass(frozen=True, kw_only=True)
class Bagging(Classifier):
    """The average of one learner's models, each fitted on a bootstrap sample.

    Rows are drawn in proportion to their weights, and whole groups if there are groups. The rows that a model never
    saw give the out-of-bag estimate.
    Breiman (1996), Bagging predictors.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    base: Classifier = option("reptree", "The learner.")
    size: int = option(10, "Models.", min=1, max=100_000)
    seed: int = option(1, "Decides the samples.")

    @property
    def has_importances(self) -> bool:
        return self.base.has_importances

    def fit(self, data: Examples) -> "Bag":
        _ = data.ranks  # sort the columns once, on all threads, before the members ask
        seeds, draw = member_seeds(self.seed, self.size), bootstrap(data)
        members = parallel_map(lambda seed: fit_member(self.base, data, seed, draw), seeds, "Fitting the ensemble")
        return Bag(tuple(members), ints(seeds))


def member_seeds(seed: int, count: int) -> list[int]:
    random = JavaRandom(seed)
    return [random.integer(2**31 - 1) for _ in range(count)]


def fit_member(learner: Classifier, data: Examples, seed: int, draw: Draw) -> Model:
    """A model of one bootstrap sample. `draw` is `bootstrap(data)`."""
    counts = draw(seed)
    drawn = data.file_order.compress(counts.take(data.file_order) > 0)
    sample = data.take(drawn, counts[drawn])
    if not all(part.accepts.weights for part in learner.parts()):
        sample = as_copies(sample, _whole(sample.weights, len(data)))
    return reseeded(learner, seed // 2).fit(sample)


def as_copies(data: Examples, counts: Ints) -> Examples:
    """Each row so many times, unweighted. Its copies are a group, so that no inner fold tests a row that it saw."""
    positions = ints(np.repeat(np.arange(len(data)), counts))
    copies = data.take(positions, np.ones(len(positions)))
    return replace(copies, groups=positions) if data.groups is None else copies


def _whole(counts: Floats, total: int) -> Ints:
    """A drawn group brings its rows' weights, which may be fractions. Those are shared out as `total` copies."""
    if not (counts % 1).any():
        return ints(counts)
    return ints(np.diff(np.round(np.cumsum(counts) * (total / counts.sum())), prepend=0))


def reseeded(learner: Classifier, seed: int) -> Classifier:
    return learner.with_option("seed", seed) if "seed" in learner.options() else learner


def bootstrap(data: Examples) -> Draw:
    """What does not depend on the seed is worked out once."""
    if data.origins and len(real := data.origins.real()) < len(data):
        origins, given = data.origins, real_rows(data)
        draw_real = bootstrap(given)

        def with_offspring(seed: int) -> Floats:
            """Real rows bring what was made from them: else a row left out would be there in its offspring."""
            times = np.zeros(origins.parents.max() + 1)
            drawn = draw_real(seed) / given.weights
            times[origins.parents[real]] = drawn
            brought = origins.offspring(real[drawn > 0])
            counts = times[origins.parents[brought]] * data.weights[brought]
            return np.bincount(brought, counts, len(data)).astype(float)

        return with_offspring
    if data.groups is not None:
        groups, group_of = np.unique(data.groups, return_inverse=True)
        return lambda seed: JavaRandom(seed).bootstrap(len(groups)).take(group_of) * data.weights
    if data.weights.min() == data.weights.max():
        return lambda seed: JavaRandom(seed).bootstrap(len(data))
    ends = np.cumsum(data.weights)

    def by_weight(seed: int) -> Floats:
        drawn = np.searchsorted(ends[:-1], JavaRandom(seed).uniforms(len(data)) * ends[-1], "right")
        return np.bincount(drawn, minlength=len(data)).astype(float)

    return by_weight


@frozen
class Bag(Model):
    members: tuple[Model, ...]
    seeds: Ints

    @property
    def decision_rule(self) -> DecisionRule:
        """The members resample and decide alike, so one rule serves their average."""
        return self.members[0].decision_rule

    def predict(self, data: Examples) -> Floats:
        def of_block(rows: slice) -> Floats:
            part = data.take(rows)
            total = np.zeros((len(part), data.outputs))
            for member in self.members:
                member.add_prediction(part, total, 1 / len(self.members))
            return total

        pieces = blocks(len(data), least=4096, most=16384)
        return np.concatenate([np.empty((0, data.outputs)), *parallel_map(of_block, pieces)])

    def unseen(self, member: int, train: Examples, draw: Draw | None = None) -> Ints:
        """The positions of the real training rows that a member never saw."""
        rows = np.flatnonzero((draw or bootstrap(train))(int(self.seeds[member])) == 0)
        return ints(np.intersect1d(rows, train.origins.real()) if train.origins else rows)

    def out_of_bag(self, train: Examples, rule: DecisionRule | None = None) -> Evaluation | None:
        draw = bootstrap(train)

        def predicted(member: int) -> tuple[Ints, Floats]:
            rows = self.unseen(member, train, draw)
            return rows, self.members[member].predict(train.take(rows))

        total, times, size = np.zeros((len(train), train.outputs)), np.zeros(len(train)), len(self.members)
        for start in range(0, size, _MEMBERS_AT_ONCE):
            for rows, predictions in parallel_map(predicted, range(start, min(start + _MEMBERS_AT_ONCE, size))):
                total[rows] += predictions / size
                times[rows] += 1 / size
        is_tested = times > 0
        if not is_tested.any():
            return None
        averages = ratio(total, times[:, None])[is_tested]
        return Evaluation.of(averages, train, train.take(is_tested), rule or self.decision_rule)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        text = f"The average of {counted(len(self.members), 'model')}, of which the first follows."
        return [Listing("Ensemble", (), [(text,)]), *self.members[0].describe(attributes, target)]

    def graphviz(self, attributes: Sequence[Attribute], target: Attribute) -> str | None:
        return self.members[0].graphviz(attributes, target)

    def verify(self, arities: Ints, outputs: int) -> None:
        require(self.members, self.seeds.shape == (len(self.members),), (self.seeds >= 0).all())
        for member in self.members:
            member.verify(arities, outputs)

    def importances(self, width: int) -> Floats:
        return np.asarray(np.mean([member.importances(width) for member in self.members], axis=0))

    def uses(self, width: int) -> Mask:
        return used_by_any(self.members, width)
