"""Columns that name rows rather than describe them. A model can learn the rows by heart from one."""

import numpy as np

from workbench.data.arrays import Floats, count_distinct
from workbench.data.examples import Examples
from workbench.problem.guards import names
from workbench.problem.guards.columns import attribute_of, glance_rows, values_of, whole_numbers
from workbench.problem.guards.finding import Finding
from workbench.runtime.errors import some_of

_NEARLY_ALL = 0.9
_FEWEST_RARE_LABELS = 40
_ROWS_OF_RARE_LABEL = 5  # at most
_LONG_NUMBER = 1e4  # from here on, numbers under a name that could be an identifier's are taken for one
_SERIAL_NUMBER = 1e8  # and from here on, under any name
_YEARS = (1500, 2200)
_UNIX_SECONDS = (3e8, 3e9)


def find_identifiers(data: Examples) -> Finding | None:
    reasons = {}
    for predictor in np.flatnonzero(data.arities).tolist():
        attribute = attribute_of(data, predictor)
        if attribute.kind == "string":
            reasons[predictor] = "free text"
        elif attribute.arity >= min(_NEARLY_ALL * len(data) / 2, _FEWEST_RARE_LABELS):
            reasons[predictor] = _label_reason(values_of(data, predictor))
    for predictor in whole_numbers(data, fewest=int(0.75 * len(glance_rows(data)))):
        reasons[predictor] = _number_reason(attribute_of(data, predictor).name, values_of(data, predictor))
    if not (found := {predictor: reason for predictor, reason in sorted(reasons.items()) if reason}):
        return None
    listed = some_of(f"{attribute_of(data, predictor).name!r} ({reason})" for predictor, reason in found.items())
    left_out = {int(data.columns[predictor]): reason for predictor, reason in found.items()}
    return Finding("identifier", f"A model could learn the rows by heart from {listed}.", left_out)


def are_nearly_all_distinct(codes: Floats) -> bool:
    """Of label codes with none missing. Fewer than five rows show nothing."""
    return len(codes) >= 5 and bool(np.count_nonzero(np.bincount(codes.astype(np.intp))) >= _NEARLY_ALL * len(codes))


def _label_reason(values: Floats) -> str:
    """Why these labels say too little about other rows, or nothing."""
    known = values[~np.isnan(values)]
    if are_nearly_all_distinct(known):
        return "nearly every row has its own label"
    codes = known.astype(np.intp)
    sizes = np.bincount(codes)
    distinct = np.count_nonzero(sizes)
    if distinct >= _FEWEST_RARE_LABELS and np.median(sizes[codes]) <= _ROWS_OF_RARE_LABEL:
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
    """Why these numbers only name the rows, or nothing. They must be whole, and nearly all different."""
    known = values[~np.isnan(values)]
    if len(known) < max(4, _NEARLY_ALL * len(values)) or not np.isfinite(known).all():
        return ""
    low, high = float(known.min()), float(known.max())
    if high - low + 1 < _NEARLY_ALL * len(known) or (known != np.floor(known)).any():
        return ""
    distinct = count_distinct(known)
    if distinct < _NEARLY_ALL * len(known):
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
    if is_serial or (names.could_be_identifier(name) and np.median(known) >= _LONG_NUMBER):
        return "an identifier"
    return ""


def _is_nearly_gapless(distinct: Floats, span: float) -> bool:
    """In order, more gaps are allowed, since rows get deleted."""
    steps = np.sign(distinct[1:] / 2 - distinct[:-1] / 2)
    is_sorted = bool((steps == steps[0]).all())
    if len(distinct) < 20:
        return is_sorted and span == len(distinct)
    return span <= len(distinct) * (2 if is_sorted else 1.1)
