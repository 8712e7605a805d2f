"""Whether new rows lie far outside what a model saw, as after a change of units."""

from collections.abc import Iterator

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.examples import Examples
from workbench.data.texts import short_text
from workbench.runtime.errors import some_of
from workbench.runtime.notices import Notice
from workbench.runtime.threads import blocks

_TAIL = 0.05
_FAR_SHARE, _SHIFTED_SHARE, _FEWEST_TO_SHIFT = 0.05, 0.8, 20
_MOST_SORTED = 2000  # rows


def usual_ranges(train: Examples, used: Mask) -> Floats:
    """`[predictor, figure]`: the least value, the 5% and 95% points, and the greatest. NaN if not used, or labels."""
    ranges = np.full((train.width, 4), np.nan)
    for predictors, x in _numbers(train, used):
        some = np.sort(x[:, :: -(-len(train) // _MOST_SORTED)])
        last = np.maximum((~np.isnan(some)).sum(axis=1, keepdims=True) - 1, 0)
        tails = np.take_along_axis(some, np.rint(last * [_TAIL, 1 - _TAIL]).astype(int), axis=1)
        ranges[predictors] = np.column_stack([np.fmin.reduce(x, axis=1), tails, np.fmax.reduce(x, axis=1)])
    return ranges


def drift_warnings(data: Examples, ranges: Floats) -> list[Notice]:
    """Far is more than the training range beyond it. A column has shifted if most of it lies in one tail."""
    found = []
    for predictors, x in _numbers(data, ~np.isnan(ranges[:, 0])):
        least, low, high, greatest = ranges[predictors].T[:, :, None]
        with np.errstate(over="ignore"):
            span = np.where(greatest > least, greatest - least, np.inf)
            far = ((x < least - span) | (x > greatest + span)).sum(axis=1)
        known, in_tail = (~np.isnan(x)).sum(axis=1), np.maximum((x < low).sum(axis=1), (x > high).sum(axis=1))
        has_shifted = (known >= _FEWEST_TO_SHIFT) & (in_tail >= _SHIFTED_SHARE * known)
        for i in np.flatnonzero((far > _FAR_SHARE * known) | has_shifted):
            attribute = data.source.attributes[data.columns[predictors[i]]]
            if attribute.kind == "date" and not far[i]:  # new rows are always later
                continue
            now, then = (
                " to ".join(short_text(attribute, end) for end in ends)
                for ends in ((np.nanmin(x[i]), np.nanmax(x[i])), (least[i, 0], greatest[i, 0]))
            )
            found.append(f"{attribute.name!r} is {now}, and was {then}")
    if not found:
        return []
    message = f"The rows of {data.source.name} lie far from those that the model saw: {some_of(found, 3)}."
    return [Notice("out-of-range", f"{message} If the units have changed, the predictions are wrong.")]


def _numbers(data: Examples, wanted: Mask) -> Iterator[tuple[Ints, Floats]]:
    """The wanted numeric predictors and their values, a few at a time."""
    predictors = ints(np.flatnonzero(wanted & (data.arities == 0)))
    for block in blocks(len(predictors), len(data), 1e6, 1e6) if len(data) else ():
        yield predictors[block], data.keep(predictors[block]).matrix()
