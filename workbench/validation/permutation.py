"""The permutation test of a whole pipeline (Ojala and Garriga 2010): how often shuffled classes score as well."""

from dataclasses import replace

import numpy as np

from workbench.data.arrays import Ints, ints
from workbench.data.examples import Examples
from workbench.kernels.draws import JavaRandom
from workbench.runtime.records import record
from workbench.runtime.threads import parallel_map
from workbench.validation.evaluate import Learner, evaluate
from workbench.validation.metrics import Metric
from workbench.validation.splitters import Splitter


@record
class PermutationTest:
    p: float
    permutations: int


def permutation_test(
    learner: Learner, data: Examples, splitter: Splitter, metric: Metric, score: float, count: int, seed: int
) -> PermutationTest:
    """`score` is that on the true classes. An undefined score counts as no worse."""
    random = JavaRandom(seed)
    seeds = [random.integer(2**31 - 1) for _ in range(count)]

    def is_no_worse(own_seed: int) -> bool:
        (found,) = evaluate([learner], shuffled_classes(data, own_seed), splitter, fair_areas=metric.is_area)
        return not metric.sign * (metric.of(found) - score) < -1e-12 * abs(score)

    return PermutationTest((1 + sum(parallel_map(is_no_worse, seeds, "Permuting"))) / (1 + count), count)


def shuffled_classes(data: Examples, seed: int) -> Examples:
    """The classes lose their link to the predictors, but keep their runs within groups and in time."""
    random, rows = JavaRandom(seed), np.flatnonzero(data.is_usable)
    if data.times is not None:
        rows = rows[np.argsort(data.times[rows], kind="stable")]
        donors = ints(np.roll(np.arange(len(rows)), 1 + random.integer(max(len(rows) - 1, 1))))
    elif data.groups is not None:
        rows = rows[np.argsort(data.groups[rows], kind="stable")]
        donors = _from_another_group(data.groups[rows], random)
    else:
        donors = random.permutation(len(rows))
    y = data.y.copy()
    y[rows] = data.y[rows[donors]]
    return replace(data, y=y)


def _from_another_group(groups: Ints, random: JavaRandom) -> Ints:
    """For rows sorted by group: each group takes the rows of another, in a circle from a random start."""
    _, starts, group_of, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    donor = random.permutation(len(starts))[group_of]
    shift = (random.uniforms(len(starts))[group_of] * sizes[donor]).astype(int)
    return ints(starts[donor] + (np.arange(len(groups)) - starts[group_of] + shift) % sizes[donor])
