"""What mistakes cost, and the true class shares at which they are counted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats, ratio
from workbench.data.classes import find_label
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError

Costs = Sequence[str] | Mapping[str, float]
"""Each is LABEL=X or ACTUAL:PREDICTED=X, or the same as a key and its value."""

_LARGEST_COST = 1e100


def cost_texts(costs: Costs) -> tuple[str, ...] | None:
    if isinstance(costs, Mapping):
        costs = [f"{key}={amount}" for key, amount in costs.items()]
    return (costs,) if isinstance(costs, str) else tuple(costs) or None


def cost_matrix(texts: Sequence[str], target: Attribute) -> Floats:
    """`[actual, predicted]`. A mistake costs 1 unless it is named, and a single cell overrides its class's cost."""
    given: dict[tuple[int, ...], float] = {}
    for text in texts:
        key, amount = split_cost(text)
        if given.setdefault(_labels_in(key, target), amount) != amount:
            raise UsageError(f"{argument('cost')} gives {key!r} two costs. Give one of them.")
    costs = 1 - np.eye(len(target.labels))
    for labels in sorted(given, key=len):
        if len(labels) == 1:
            costs[labels] *= given[labels]
        else:
            costs[labels] = given[labels]
    return costs


def split_cost(text: str) -> tuple[str, float]:
    key, equals, spelling = text.rpartition("=")
    try:
        amount = float(spelling)
    except ValueError:
        amount = math.nan
    if not equals or not 0 <= amount <= _LARGEST_COST:
        raise UsageError(
            f"{argument('cost')} takes LABEL=X or ACTUAL:PREDICTED=X, with a number from 0 up, not {text!r}."
        )
    return key, amount


def _labels_in(key: str, target: Attribute) -> tuple[int, ...]:
    """A whole label, or else an actual and a predicted one, either of which may hold a colon."""
    if key in target.labels or ":" not in key:
        return (find_label(target, key, "cost"),)
    pairs = [(key[:at], key[at + 1 :]) for at, sign in enumerate(key) if sign == ":"]
    likeliest = max(pairs, key=lambda pair: sum(label in target.labels for label in pair))
    return tuple(find_label(target, label, "cost") for label in likeliest)


def class_shift(real: Examples, resampled: Examples) -> Floats | None:
    """Each class's true share over its share after resampling; None if no row was touched."""
    if resampled.origins is real.origins:
        return None
    before, after = real.class_weights(), resampled.class_weights()
    return np.where(before > 0, ratio(before / before.sum(), after / after.sum(), 1), 1)


def real_rows(data: Examples) -> Examples:
    """Each real row once, weighted to the true class shares."""
    if data.origins is None:
        return data
    real = data.origins.real()
    return replace(data.take(real, data.weights[real] / data.origins.inflation[real]), origins=None)
