"""Times that are held as labels: dates that a frame has as text, and times of day beside a column of dates."""

from contextlib import suppress

import numpy as np

from workbench.data.arrays import Floats, label_codes
from workbench.data.dataset import DAY, Attribute, Dataset
from workbench.files import dates
from workbench.files.columns import BadCellError, read_dates
from workbench.problem.guards import names
from workbench.problem.guards.columns import could_spell_time

_TIMES_OF_DAY = ("H:mm:ss", "H:mm", "H:mm:ss.f", "H:mm:ss,f", "h:mm:ss a", "h:mm a", "h:mm:ssa", "h:mma")
_REACH = 3  # columns between a time of day and its date, at most
_IN_ORDER = 0.8  # the share of the steps between times of day that go one way, if each other step is a midnight


def read_times(data: Dataset, column: int, counts_days: bool) -> Floats | None:
    """Milliseconds. A time of day with no date gives them only if it `counts_days`, from the table's first row."""
    if (clock := _time_of_day(data, column)) is None:
        return _dates(data, column)
    if (beside := date_beside(data, column)) is not None and (days := _dates(data, beside)) is not None:
        return days + clock
    if not counts_days:
        return None
    known = np.flatnonzero(~np.isnan(clock))
    steps = np.sign(np.diff(clock[known], prepend=clock[known[:1]]))
    for way in (1, -1):
        if (steps == way).sum() >= _IN_ORDER * np.count_nonzero(steps):
            clock[known] += way * DAY * np.cumsum(steps == -way)
    return clock


def date_beside(data: Dataset, column: int) -> int | None:
    """For a time of day, the nearest column of whole days."""
    if not any(":" in label[:3] for label in data.attributes[column].labels[:1]):
        return None
    near = range(max(column - _REACH, 0), min(column + _REACH + 1, len(data.attributes)))
    for other in sorted(near, key=lambda other: abs(other - column)):
        days = None if other == column or names.says_age(data.attributes[other].name) else _dates(data, other)
        if days is not None and not np.nan_to_num(days % DAY).any():
            return other
    return None


def _time_of_day(data: Dataset, column: int) -> Floats | None:
    labels = data.attributes[column].labels
    if ":" not in labels[0][:3]:
        return None
    # A column may mix spellings: Python leaves out the decimals of a whole second.
    times, shapes = np.full(len(labels), np.nan), dates.digits_by_shape(labels)
    for pattern in _TIMES_OF_DAY:
        times = np.fmin(times, dates.parse(shapes, len(labels), pattern))
    return _by_row(times, data.values[column]) if np.isnan(times).mean() <= 0.05 else None


def _dates(data: Dataset, column: int) -> Floats | None:
    """Where day and month could be swapped, and that changes the order, only a reading that has the rows in order."""
    attribute, values = data.attributes[column], data.values[column]
    if attribute.kind == "date":
        return values
    if not could_spell_time(attribute) or not any(dates.spellings(attribute.labels[0])):
        return None
    readings = []
    for order in ("dmy", "mdy"):
        with suppress(BadCellError):
            as_dates, times = read_dates(Attribute(attribute.name, "date", date_format=order), attribute.labels)
            readings.append(_by_row(np.array(times), values))
            if as_dates.date_format == dates.ISO:
                break
    if len(readings) == 2 and (readings[0].argsort(kind="stable") != readings[1].argsort(kind="stable")).any():
        readings = [each for each in readings if not ((np.diff(each) > 0).any() and (np.diff(each) < 0).any())]
    return min(readings, key=lambda times: np.nansum(np.abs(np.diff(times))), default=None)


def _by_row(meanings: Floats, codes: Floats) -> Floats:
    return np.append(meanings, np.nan)[label_codes(codes)]
