"""Columns that name rows rather than describe them. A model can learn the rows by heart from one."""

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.examples import Examples
from workbench.problem.guards import names
from workbench.problem.guards.columns import attribute_of, values_of, whole_numbers
from workbench.problem.guards.finding import Finding
from workbench.runtime.errors import some_of

NEARLY_ALL = 0.9
_FEWEST_RARE_LABELS, _ROWS_OF_RARE_LABEL = 40, 5
_LONG_NUMBER, _SERIAL_NUMBER = 1e4, 1e8
_YEARS, _UNIX_SECONDS = (1500, 2200), (3e8, 3e9)


def find_identifiers(data: Examples) -> Finding | None:
    reasons = {}
    for predictor in np.flatnonzero(data.arities).tolist():
        attribute = attribute_of(data, predictor)
        if attribute.kind == "string":
            reasons[predictor] = "free text"
        elif attribute.arity >= min(NEARLY_ALL * len(data) / 2, _FEWEST_RARE_LABELS):
            reasons[predictor] = _label_reason(values_of(data, predictor))
    for predictor in whole_numbers(data, fewest=int(0.7 * min(len(data), 20))):
        reasons[predictor] = _number_reason(attribute_of(data, predictor).name, values_of(data, predictor))
    if not (found := {predictor: reason for predictor, reason in sorted(reasons.items()) if reason}):
        return None
    listed = some_of(f"{attribute_of(data, predictor).name!r} ({reason})" for predictor, reason in found.items())
    left_out = {int(data.columns[predictor]): reason for predictor, reason in found.items()}
    return Finding("identifier", f"A model could learn the rows by heart from {listed}.", left_out)


def _label_reason(values: Floats) -> str:
    """Why these labels say too little about other rows, or nothing."""
    known = values[~np.isnan(values)].astype(np.intp)
    sizes = np.bincount(known)
    distinct = np.count_nonzero(sizes)
    if len(known) >= 5 and distinct >= NEARLY_ALL * len(known):
        return "nearly every row has its own label"
    if distinct >= _FEWEST_RARE_LABELS and np.median(sizes[known]) <= _ROWS_OF_RARE_LABEL:
        return f"{distinct:,} labels, most of them rare"
    return ""


def could_be_clock(name: str, values: Floats) -> bool:
    """Whether numbers are years, or seconds or milliseconds since 1970, by their name or their range."""
    low, high = float(np.fmin.reduce(values, initial=np.inf)), float(np.fmax.reduce(values, initial=-np.inf))
    ranges = (_YEARS, _UNIX_SECONDS, np.multiply(_UNIX_SECONDS, 1000))
    if names.says_time(name):
        return True
    if names.could_be_identifier(name) or high > 1.5 * low:
        return False
    return any(start <= low and high <= stop for start, stop in ranges)


def _number_reason(name: str, values: Floats) -> str:
    known = values[~np.isnan(values)]
    if len(known) < max(4, NEARLY_ALL * len(values)) or not np.isfinite(known).all():
        return ""
    low, high = float(known.min()), float(known.max())
    if high - low + 1 < NEARLY_ALL * len(known) or (known != np.floor(known)).any():
        return ""
    distinct = len(np.unique(known))
    if distinct < NEARLY_ALL * len(known):
        return ""
    is_counter = distinct == len(known) and _is_nearly_gapless(known, high - low + 1)
    if names.says_identifier(name):
        return "a row counter" if is_counter else "an identifier"
    if could_be_clock(name, known) or names.says_age(name):
        return ""
    if is_counter:
        return "a row counter"
    # No measurement has nine digits and yet the same size in every row.
    is_serial = len(known) >= 20 and low >= _SERIAL_NUMBER and high < 1.3 * low < 1e20
    return (
        "an identifier" if is_serial or (names.could_be_identifier(name) and np.median(known) >= _LONG_NUMBER) else ""
    )


def _is_nearly_gapless(distinct: Floats, span: float) -> bool:
    """In order, more gaps are allowed, since rows get deleted."""
    steps = np.sign(distinct[1:] / 2 - distinct[:-1] / 2)
    is_sorted = bool((steps == steps[0]).all())
    if len(distinct) < 20:
        return is_sorted and span == len(distinct)
    return span <= len(distinct) * (2 if is_sorted else 1.1)
