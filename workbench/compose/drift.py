"""Whether new rows lie far outside what a model saw, as after a change of units."""

import math
from collections.abc import Iterator

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stores import Store, count_where, extremes, in_order_at
from workbench.data.texts import short_text
from workbench.runtime.errors import quoted, some_of
from workbench.runtime.notices import Notice
from workbench.runtime.threads import blocks

_TAIL = 0.05
_FAR_SHARE = 0.05  # of a column's new values may lie far out without a warning
_SHIFTED_SHARE = 0.8  # of them in one tail is a shift
_FEWEST_TO_SHIFT = 20  # values
_FEWEST_TO_SHRINK = 4  # values, if they lie below half of where the lower tail ends
_FALL = 4  # so many times below the least value is far
_SPREAD = 20  # if the greatest is less than so many times the least
_MOST_SORTED = 2000  # rows


def usual_ranges(train: Examples, used: Mask) -> Floats:
    """`[predictor, figure]`: the least value, the 5% and 95% points, and the greatest. NaN if not used, or labels."""
    ranges = np.full((train.width, 4), np.nan)
    for predictors, x in _numbers(train, used):
        stride = math.ceil(len(train) / _MOST_SORTED)
        some = train.keep(predictors).take(slice(0, None, stride)).stored()
        last = np.maximum(_known(some) - 1, 0)[:, None]
        least, greatest = extremes(x)
        tails = in_order_at(some, ints(np.rint(last * [_TAIL, 1 - _TAIL])))
        ranges[predictors] = np.column_stack([least, tails, greatest])
    return ranges


def drift_warnings(data: Examples, ranges: Floats) -> list[Notice]:
    """Far is more than the training range beyond it. A column has shifted if most of it lies in one tail."""
    found = []
    for predictors, x in _numbers(data, ~np.isnan(ranges[:, 0])):
        least, low, high, greatest = ranges[predictors].T
        with np.errstate(over="ignore"):
            span = np.where(greatest > least, greatest - least, np.inf)
            # A positive quantity cannot fall by its whole range, so a fall is judged by its ratio.
            keeps_from_zero = (_SPREAD * least > greatest) & (greatest > least)
            floor = np.where(keeps_from_zero, np.maximum(least / _FALL, least - span), least - span)
            far = count_where(x, np.less, floor) + count_where(x, np.greater, greatest + span)
        known, in_tail = _known(x), np.maximum(count_where(x, np.less, low), count_where(x, np.greater, high))
        has_shifted = (known >= _FEWEST_TO_SHIFT) & (in_tail >= _SHIFTED_SHARE * known)
        shrunk = count_where(x, np.less, np.where((least >= 0) & (low > 0), low / 2, -np.inf))
        has_shifted |= (known >= _FEWEST_TO_SHRINK) & (shrunk >= _SHIFTED_SHARE * known)
        for i in np.flatnonzero((far > _FAR_SHARE * known) | has_shifted):
            attribute = data.source.attributes[data.columns[predictors[i]]]
            if attribute.kind == "date" and not far[i]:  # new rows are always later
                continue
            now, then = _span(attribute, np.nanmin(x[i]), np.nanmax(x[i])), _span(attribute, least[i], greatest[i])
            found.append(f"{quoted(attribute.name)} is {now}, and was {then}")
    if not found:
        return []
    message = f"The rows of {data.source.name} lie far from those that the model saw: {some_of(found, 3)}."
    return [Notice("out-of-range", f"{message} If the units have changed, the predictions are wrong.")]


def _span(attribute: Attribute, low: float, high: float) -> str:
    return f"{short_text(attribute, low)} to {short_text(attribute, high)}"


def _known(x: Store) -> Ints:
    """Each column's values that are not NaN, which fails every comparison."""
    return count_where(x, np.less_equal, np.full(len(x), np.inf))


def _numbers(data: Examples, wanted: Mask) -> Iterator[tuple[Ints, Store]]:
    """The wanted numeric predictors and their values, a few at a time."""
    if not len(data):
        return
    predictors = ints(np.flatnonzero(wanted & data.has_kind("numeric", "date")))
    for block in blocks(len(predictors), 1 if data.is_sparse else len(data), 1e6, 1e6):
        yield predictors[block], data.keep(predictors[block]).stored()
