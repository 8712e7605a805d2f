"""What each attribute is worth to a random forest."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from workbench.classifiers.bagging import Bag
from workbench.classifiers.forest import RandomForest
from workbench.classifiers.trees.tree import Tree, unit_of
from workbench.data.arrays import Floats, ratio
from workbench.data.examples import Examples
from workbench.kernels.draws import JavaRandom
from workbench.runtime import threads
from workbench.validation.evaluation import Evaluation
from workbench.validation.metrics import Metric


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
    rebuilt: float | None = None
    """How much the out-of-bag error rises in a new forest, grown with the attribute shuffled."""


def importances(model: Bag, data: Examples, label: str | None = None) -> list[Importance]:
    """In the order of the predictors. With a `label`, only the rows of that class count."""
    weights = data.weights if label is None else np.where(data.y == data.target.labels.index(label), data.weights, 0)
    measures = _measure(model, data, weights, along_paths=label is not None).T.tolist()
    return [
        Importance(column + 1, attribute.name, rise, spread, impurity, int(nodes))
        for column, attribute, (rise, spread, impurity, nodes) in zip(
            data.columns.tolist(), data.attributes, measures, strict=True
        )
    ]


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

    by_tree = threads.parallel_map(of_tree, range(len(model.members)), "Measuring importance")
    rises, impurity, nodes = np.array(by_tree).transpose(1, 0, 2)
    rises = rises[~np.isnan(rises).any(axis=1)] if not np.isnan(rises).all() else np.zeros((1, data.width))
    with np.errstate(over="ignore"):
        squares = np.array([rises.mean(axis=0), rises.std(axis=0), impurity.mean(axis=0)]) * unit * unit
    return np.vstack([squares, nodes.sum(axis=0)])


def rebuilt_rises(scheme: RandomForest, data: Examples, oob: Evaluation, label: str | None) -> list[float]:
    """How much the out-of-bag error rises in a new forest, grown with each attribute shuffled."""

    def error(found: Evaluation | None) -> float:
        assert found  # the same rows are out of bag as before
        if data.is_regression:
            return found.rmse * found.rmse
        return 1 - (Metric("accuracy") if label is None else Metric("recall", label)).of(found)

    def rise(attribute: int) -> float:
        x = data.matrix()
        x[attribute] = x[attribute, JavaRandom(scheme.seed + attribute).permutation(len(data))]
        shuffled = data.with_predictors(data.attributes, x)
        return error(scheme.fit(shuffled).out_of_bag(shuffled)) - error(oob)

    return threads.parallel_map(rise, range(data.width), "Rebuilding forests")
