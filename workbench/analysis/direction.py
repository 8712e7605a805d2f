"""Which way an attribute, taken alone, goes with the class. It describes the rows given, and tests nothing."""

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, magnitude, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.numerics.large_tables import occurring_pairs
from workbench.runtime.records import record
from workbench.runtime.threads import blocks, parallel_map

_CLEAR_Z, _CLEAR_CORRELATION = 2, 0.3  # either is enough: one serves many rows, the other few


@record
class Direction:
    text: str
    label: str | None = None
    """The class that it speaks of."""
    sign: int = 0
    """1 if that class, or a numeric one, goes with high values or with the value named; -1 if the other way."""


UNCLEAR = Direction("no clear direction")


def directions(data: Examples, positive: int | None) -> list[Direction]:
    """One for each predictor. Without a `positive` class, each speaks of the class that it sets apart most."""
    if not data.source.is_ranked:  # then only these columns need be
        data = data.with_predictors(data.attributes, data.matrix())
    attributes, all_codes = data.attributes, data.ranks.codes
    least = min(_CLEAR_Z, _CLEAR_CORRELATION * np.sqrt(data.weights.sum()))
    if data.is_regression:
        y_ranks = ints(np.unique(data.y, return_inverse=True)[1])

    def by_trend(rows: Examples, attribute: Attribute, codes: Ints, known: Mask | slice) -> tuple[float, Direction]:
        if data.is_regression:
            return _by_correlation(rows, codes[known], y_ranks[known])
        return _by_mean_rank(rows, codes[known], attribute.kind == "date", positive)

    def of_predictor(predictor: int) -> Direction:
        attribute, codes = attributes[predictor], all_codes[data.columns[predictor]].take(data.rows)
        if attribute.has_labels:
            values = np.where(codes, codes - 1, len(attribute.labels))
            found = [_by_value(data, values, (*attribute.labels, "missing"), positive)]
        elif codes.all():
            found = [by_trend(data, attribute, codes, slice(None))]
        else:
            known = codes > 0
            found = [
                by_trend(data.take(known), attribute, codes, known),
                _by_value(data, ints(~known), ("known", "missing"), positive),
            ]
        z, direction = max(found, key=lambda each: each[0])
        return direction if z >= least else UNCLEAR

    pieces = blocks(data.width, len(data))
    parts = parallel_map(lambda block: list(map(of_predictor, range(data.width)[block])), pieces)
    return [direction for part in parts for direction in part]


def _by_correlation(data: Examples, ranks: Ints, y_ranks: Ints) -> tuple[float, Direction]:
    """By ranks, so that a few extreme values cannot turn it round. The number is its size in standard errors."""
    if not len(data):
        return 0, UNCLEAR
    products = _standard_ranks(ranks, data.weights) * _standard_ranks(y_ranks, data.weights)
    z = data.weights @ products / np.sqrt(data.weights.sum())
    text = f"{data.target.name} {'rises' if z > 0 else 'falls'} with it"
    return abs(z), Direction(text, None, 1 if z > 0 else -1)


def _by_mean_rank(data: Examples, ranks: Ints, is_date: bool, positive: int | None) -> tuple[float, Direction]:
    """The same for a nominal class: how far one class's mean rank lies from that of all rows."""
    if not len(data):
        return 0, UNCLEAR
    labels, sizes = data.target.labels, data.class_weights()
    sums = np.bincount(data.classes, data.weights * _standard_ranks(ranks, data.weights), data.outputs).astype(float)
    by_class = ratio(sums, np.sqrt(sizes * np.maximum(1 - sizes / sizes.sum(), 0)), 0)
    label = int(np.abs(by_class).round(9).argmax()) if positive is None else positive
    z = by_class[label]
    up, down = ("later", "earlier") if is_date else ("higher", "lower")
    word, sign = (up, 1) if z > 0 else (down, -1)
    return abs(z), Direction(f"{word} in {labels[label]}", labels[label], sign)


def _by_value(data: Examples, codes: Ints, names: tuple[str, ...], positive: int | None) -> tuple[float, Direction]:
    """The value whose rows differ most surely from all rows, and by how many standard errors."""
    weights, total = data.weights, data.weights.sum()
    sizes = np.bincount(codes, weights, len(names)).astype(float)
    noise = np.sqrt(sizes * np.maximum(1 - sizes / total, 0))
    if data.is_regression:
        z = ratio(np.bincount(codes, weights * _standardised(data.y, weights), len(names)).astype(float), noise, 0)
        value = int(np.abs(z).round(9).argmax())
        if not z[value]:
            return 0, UNCLEAR
        own = data.y[codes == value] @ (weights[codes == value] / sizes[value])
        text = f"if {names[value]}, mean {own:.4g} against {data.y @ (weights / total):.4g}"
        return abs(z[value]), Direction(text, None, 1 if z[value] > 0 else -1)
    values, classes, joint = occurring_pairs(codes, data.classes, weights)
    own, overall = joint / sizes[values], np.bincount(classes, joint)[classes] / total
    z = ratio((own - overall) * sizes[values], noise[values] * np.sqrt(overall * np.maximum(1 - overall, 0)), 0)
    if positive is not None:
        z[classes != positive] = 0
    best = int(z.argmax())
    label = data.target.labels[classes[best]]
    text = f"if {names[values[best]]}, {label}: {_percent(own[best])} against {_percent(overall[best])}"
    return z[best], Direction(text, label, 1)


def _standard_ranks(ranks: Ints, weights: Floats) -> Floats:
    """Equal values share their mean rank, and a row of weight 2 counts as two."""
    if ranks.min() == ranks.max():
        return np.zeros(len(ranks))
    sizes = np.bincount(ranks, weights).astype(float)
    return _standardised(np.cumsum(sizes) - sizes / 2, sizes).take(ranks)


def _standardised(values: Floats, weights: Floats) -> Floats:
    if values.min() == values.max():
        return np.zeros(len(values))
    share, values = weights / weights.sum(), values / magnitude(values)
    centred = values - values @ share
    return ratio(centred, np.sqrt(centred**2 @ share), 0)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{100 * share:.2g}%"
