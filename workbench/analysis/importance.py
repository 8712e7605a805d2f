"""What each attribute is worth to a random forest."""

from dataclasses import replace
from typing import cast

import numpy as np

from workbench.classifiers.bagging import Bag, bootstrap
from workbench.classifiers.base import Model
from workbench.classifiers.forest import RandomForest
from workbench.classifiers.trees.tree import Tree, unit_of
from workbench.data.arrays import Floats, Ints, ints, ratio
from workbench.data.examples import Examples
from workbench.kernels.draws import JavaRandom
from workbench.kernels.views import gather
from workbench.runtime import threads
from workbench.runtime.records import record
from workbench.validation.evaluation import Evaluation
from workbench.validation.metrics import Metric


@record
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
    weights = None if label is None else np.where(data.y == data.target.labels.index(label), data.weights, 0)
    rises, spreads = permutation_rises(model, data, weights)
    impurities, nodes = _impurities(model, data, weights)
    with np.errstate(over="ignore"):
        figures = np.array([rises, spreads, impurities]) * unit_of(data) * unit_of(data)
    return [
        Importance(column + 1, attribute.name, rise, spread, impurity, int(count))
        for column, attribute, (rise, spread, impurity), count in zip(
            data.columns.tolist(), data.attributes, figures.T.tolist(), nodes, strict=True
        )
    ]


def permutation_rises(model: Bag, data: Examples, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """For each predictor: the mean and the deviation, over the trees, of the rise in out-of-bag error when it is
    shuffled. Squared errors are in squares of `unit_of(data)`.
    """
    x, unit, draw = data.x, unit_of(data), bootstrap(data)
    counted = data.weights if weights is None else weights
    classes = 0 if data.is_regression else data.outputs

    def of_tree(member: int) -> tuple[Ints, Floats] | None:
        tree, rows = cast(Tree, model.members[member]), model.unseen(member, data, draw)
        if not data.width or not counted[rows].any():
            return None
        # On a wide table a tree tests few of the predictors, so only those are copied.
        nodes = tree.nodes.copy()
        tested, nodes["attribute"] = np.unique(nodes["attribute"], return_inverse=True)
        values = np.empty((len(tested), len(rows)))
        gather(x, ints(tested), rows, values)
        donors, shares = JavaRandom(member).permutation(len(rows)), counted[rows] / counted[rows].sum()
        rises = np.zeros(len(tested))
        replace(tree, nodes=nodes).walker(values).shuffle(data.y[rows] / tree.unit, shares, classes, donors, rises)
        return tested, rises * (tree.unit / unit) ** 2

    by_tree = [
        each for each in threads.parallel_map(of_tree, range(len(model.members)), "Measuring importance") if each
    ]
    if not by_tree:
        return np.zeros(data.width), np.zeros(data.width)
    tested, rises = map(np.concatenate, zip(*by_tree, strict=True))
    means, squares = (np.bincount(tested, each, data.width) / len(by_tree) for each in (rises, rises**2))
    return means, np.sqrt(np.maximum(squares - means**2, 0))


def _impurities(model: Bag, data: Examples, weights: Floats | None) -> tuple[Floats, Floats]:
    """For each predictor: the impurity that its tests remove in the mean tree, and how many nodes test it.

    With `weights`, a node counts by the share of its rows that they keep.
    """

    def of_tree(member: Model) -> tuple[Ints, Floats, Floats]:
        tree = cast(Tree, member)
        inner, reached = tree.is_inner, np.ones(len(tree.nodes))
        if weights is not None:
            reached = ratio(tree.walker(data.x).flow(weights), tree.walker(data.x).flow(data.weights), 0)
        removed = tree.nodes["gain"] * reached / tree.nodes["weight"][0] * (tree.unit / unit) ** 2
        return tree.nodes["attribute"][inner], removed[inner], reached[inner]

    unit = unit_of(data)
    tested, removed, reached = map(np.concatenate, zip(*threads.parallel_map(of_tree, model.members), strict=True))
    nodes = np.bincount(tested, reached > 0, data.width).astype(float)
    return np.bincount(tested, removed, data.width) / len(model.members), nodes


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
