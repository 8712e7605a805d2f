"""Which way an attribute, taken alone, goes with the class. It describes the rows given, and tests nothing."""

from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats, Ints, ints, magnitude, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples

_CLEAR_Z, _CLEAR_CORRELATION = 2, 0.3  # either is enough: one serves many rows, the other few


@dataclass(frozen=True)
class Direction:
    text: str
    label: str | None = None
    """The class that it speaks of."""
    sign: int = 0
    """1 if that class, or a numeric one, goes with high values or with the value named; -1 if the other way."""


UNCLEAR = Direction("no clear direction")


def directions(data: Examples, positive: int | None) -> list[Direction]:
    """One for each predictor. Without a `positive` class, each speaks of the class that it sets apart most."""
    found = []
    for attribute, values in zip(data.attributes, data.matrix(), strict=True):
        is_missing = np.isnan(values)
        if attribute.has_labels:
            codes = ints(np.where(is_missing, len(attribute.labels), values))
            best = _by_value(data, codes, (*attribute.labels, "missing"), positive)
        else:
            best = _by_trend(data.take(~is_missing), attribute, values[~is_missing], positive)
            if is_missing.any():
                best = max(best, _by_value(data, ints(is_missing), ("known", "missing"), positive), key=_strength)
        z, direction = best
        is_clear = z >= min(_CLEAR_Z, _CLEAR_CORRELATION * np.sqrt(data.weights.sum()))
        found.append(direction if is_clear else UNCLEAR)
    return found


def _strength(found: tuple[float, Direction]) -> float:
    return found[0]


def _by_trend(data: Examples, attribute: Attribute, values: Floats, positive: int | None) -> tuple[float, Direction]:
    """By ranks, so that a few extreme values cannot turn it round. The number is its size in standard errors."""
    if not len(data) or values.min() == values.max():
        return 0, UNCLEAR
    ranks, total = _standardised(_ranks(values, data.weights), data.weights), data.weights.sum()
    is_date = attribute.kind == "date"
    if data.is_regression:
        z = data.weights @ (ranks * _standardised(_ranks(data.y, data.weights), data.weights)) / np.sqrt(total)
        text = f"{data.target.name} {'rises' if z > 0 else 'falls'} with it"
        return abs(z), Direction(text, None, 1 if z > 0 else -1)
    labels, sizes = data.target.labels, data.class_weights()
    sums = np.bincount(data.classes, data.weights * ranks, data.outputs).astype(float)
    by_class = ratio(sums, np.sqrt(sizes * np.maximum(1 - sizes / total, 0)), 0)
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
    cells, cell_of = np.unique(codes * np.int64(data.outputs) + data.classes, return_inverse=True)
    values, classes = np.divmod(cells, data.outputs)
    own, overall = np.bincount(cell_of, weights) / sizes[values], data.class_weights()[classes] / total
    z = ratio((own - overall) * sizes[values], noise[values] * np.sqrt(overall * np.maximum(1 - overall, 0)), 0)
    if positive is not None:
        z[classes != positive] = 0
    best = int(z.argmax())
    label = data.target.labels[classes[best]]
    text = f"if {names[values[best]]}, {label}: {_percent(own[best])} against {_percent(overall[best])}"
    return z[best], Direction(text, label, 1)


def _ranks(values: Floats, weights: Floats) -> Floats:
    """Equal values share their mean rank, and a row of weight 2 counts as two."""
    level_of = np.unique(values, return_inverse=True)[1]
    sizes = np.bincount(level_of, weights)
    return np.asarray((np.cumsum(sizes) - sizes / 2)[level_of])


def _standardised(values: Floats, weights: Floats) -> Floats:
    if values.min() == values.max():
        return np.zeros(len(values))
    share, values = weights / weights.sum(), values / magnitude(values)
    centred = values - values @ share
    return ratio(centred, np.sqrt(centred**2 @ share), 0)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{100 * share:.2g}%"
