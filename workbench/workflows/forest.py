"""What a random forest says about its data: its out-of-bag score, and each attribute's importance."""

from dataclasses import dataclass, field, replace
from typing import Unpack, cast

import numpy as np

from workbench.classifiers.bagging import Bag
from workbench.classifiers.base import Classifier
from workbench.classifiers.forest import RandomForest
from workbench.classifiers.trees.tree import Tree, unit_of
from workbench.data.arrays import Floats, ratio
from workbench.data.examples import Examples
from workbench.files.tables import Data
from workbench.kernels.draws import JavaRandom
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.notices import Notice
from workbench.validation.metrics import Evaluation, Metric
from workbench.workflows.protocol import optimism
from workbench.workflows.proximity import Proximity


@dataclass(frozen=True)
class Importance:
    index: int
    name: str
    permutation: float
    """How much a tree's out-of-bag error rate, or mean squared error, rises when the attribute is shuffled."""
    spread: float
    """The standard deviation of that rise over the trees."""
    impurity: float
    """The entropy in bits, or the variance, that its tests remove in a tree, per row."""
    nodes: int
    rebuilt: float | None
    """How much the out-of-bag error rises in a new forest, grown with the attribute shuffled."""


@dataclass(frozen=True, eq=False)
class ForestAnalysis:
    problem: Problem = field(repr=False)
    scheme: RandomForest
    model: Bag = field(repr=False)
    oob: Evaluation = field(repr=False)
    importance: list[Importance] = field(repr=False)
    label: str | None
    warnings: tuple[Notice, ...]

    def proximity(self, out_of_bag: bool = False) -> Proximity:
        return Proximity(self.problem, self.model, out_of_bag)


def forest(
    data: Data,
    classifier: str | Classifier = "randomforest",
    *,
    size: int | None = None,
    seed: int | None = None,
    label: str | None = None,
    rebuild: bool = False,
    jobs: int | None = None,
    **options: Unpack[DataOptions],
) -> ForestAnalysis:
    """Grow a random forest on all rows. With `label`, importance counts only the rows of that class."""
    scheme = Classifier.parse(classifier)
    if not isinstance(scheme, RandomForest):
        raise UsageError(
            f"forest analyses a randomforest, not {scheme.name}. Set its options as in -c randomforest:size=500."
        )
    scheme = replace(scheme, size=scheme.size if size is None else size, seed=scheme.seed if seed is None else seed)
    with threads.using(jobs):
        problem = prepare(data, **options)
        rows = problem.learnable
        counted = np.ones(len(rows), bool)
        if label is not None:
            Metric.parse(f"recall:{label}", rows.target)
            counted = rows.y == rows.target.labels.index(label)
        model = scheme.fit(rows)
        if (oob := model.out_of_bag(rows)) is None or not counted.any():
            raise DataError(
                f"{problem.name} has too few rows{' of that class' * bool(label)} for any to be out of bag."
            )
        measures = _measure(model, rows, counted * rows.weights, label is not None)
        rebuilt = _rebuilt(scheme, rows, oob, label) if rebuild else [None] * rows.width
    importance = [
        Importance(column + 1, attribute.name, rise, spread, impurity, int(nodes), again)
        for column, attribute, (rise, spread, impurity, nodes), again in zip(
            rows.columns.tolist(), rows.attributes, measures.T.tolist(), rebuilt, strict=True
        )
    ]
    importance.sort(key=lambda each: -each.permutation)
    return ForestAnalysis(problem, scheme, model, oob, importance, label, (*problem.notices, *optimism(problem)))


def _measure(model: Bag, data: Examples, weights: Floats, along_paths: bool) -> Floats:
    """`[figure, attribute]`: the mean and the deviation of the rise in error, the impurity removed, and the nodes."""
    x, unit = data.x, unit_of(data)

    def of_tree(member: int) -> Floats:
        tree, rows = cast(Tree, model.members[member]), model.unseen(member, data)
        inner = tree.is_inner
        tested, gains = tree.nodes["attribute"][inner], tree.nodes["gain"][inner]
        reached = np.ones(len(tested))
        if along_paths:  # a node counts by the share of its rows that are of the class
            reached = ratio(tree.walker(x).flow(weights), tree.walker(x).flow(data.weights), 0)[inner]
        impurity = np.bincount(tested, gains * reached, data.width) / tree.nodes["weight"][0]
        rises = np.full(data.width, 0.0 if weights[rows].any() else np.nan)
        if weights[rows].any():
            walker = tree.walker(np.ascontiguousarray(x[:, rows]))
            donors, shares = JavaRandom(member).permutation(len(rows)), weights[rows] / weights[rows].sum()
            walker.shuffle(data.y[rows] / tree.unit, shares, 0 if data.is_regression else data.outputs, donors, rises)
        return np.array(
            [
                rises * (tree.unit / unit) ** 2,
                impurity * (tree.unit / unit) ** 2,
                np.bincount(tested, reached > 0, data.width),
            ]
        )

    rises, impurity, nodes = np.array(
        threads.parallel_map(of_tree, range(len(model.members)), "Measuring importance")
    ).transpose(1, 0, 2)
    rises = rises[~np.isnan(rises).any(axis=1)] if not np.isnan(rises).all() else np.zeros((1, data.width))
    with np.errstate(over="ignore"):
        squares = np.array([rises.mean(axis=0), rises.std(axis=0), impurity.mean(axis=0)]) * unit * unit
    return np.vstack([squares, nodes.sum(axis=0)])


def _rebuilt(scheme: RandomForest, data: Examples, oob: Evaluation, label: str | None) -> list[float | None]:
    def error(outcome: Evaluation | None) -> float:
        assert outcome  # the same rows are out of bag as before
        if data.is_regression:
            return outcome.rmse * outcome.rmse
        return 1 - (Metric("accuracy") if label is None else Metric("recall", label)).of(outcome)

    def rise(attribute: int) -> float:
        x = data.matrix()
        x[attribute] = x[attribute, JavaRandom(scheme.seed + attribute).permutation(len(data))]
        shuffled = data.with_predictors(data.attributes, x)
        return error(scheme.fit(shuffled).out_of_bag(shuffled)) - error(oob)

    return list(threads.parallel_map(rise, range(data.width), "Rebuilding forests"))
