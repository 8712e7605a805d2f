"""Rows recorded one after another. In shuffled folds, a model fills in a moment from the moments around it."""

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, count_distinct, ints
from workbench.data.examples import Examples
from workbench.problem.guards import names
from workbench.problem.guards.columns import attribute_of, could_spell_time, glance, near_ends, times_of, values_of
from workbench.problem.guards.finding import Finding
from workbench.problem.guards.identifiers import could_be_clock
from workbench.problem.guards.likeness import Pairs, class_likeness, predictor_likeness, sorted_by
from workbench.runtime.records import record

_FEWEST_MOMENTS = 20
_SHARING = 0.25  # the least likeness of neighbours' classes, from 0 for chance to 1
_DRIFTING = 0.5  # and that of a predictor which drifts with time
_IN_ORDER = 0.95  # the share of the steps from row to row that must go one way
_IN_TURN = 0.9  # the share of each class that must lie in its own stretch of time
_LEAST_KNOWN = 0.95  # the share of the rows that must have a time
_MOST_CLOCKS = 5
_SERIAL_DAYS = (29_000, 55_000)  # 1979 to 2050, as spreadsheets count


@record
class Clock:
    """A column that may tell the time."""

    predictor: int
    is_dated: bool = False
    """Dates tell the time in any order of rows."""
    is_doubtful: bool = False
    """Whether it could as well be a measurement that the file is sorted by."""
    date: int | None = None
    """For a time of day, the column that has its date."""
    must_drift: bool = False


def find_time_order(data: Examples, columns: Examples, is_original: Mask) -> Finding | None:
    """`columns` are all those that could tell the time. Of several that do, the finest gives the order."""
    found = [each for clock in _clocks(columns) if (each := _judge(data, columns, clock, is_original))]
    if not found:
        return None
    finest = max(found, key=lambda each: 0 if each.times is None else count_distinct(each.times))
    left_out = finest.left_out | {column: reason for each in found for column, reason in each.left_out.items()}
    return Finding(finest.code, finest.evidence, left_out, times=finest.times)


def _clocks(columns: Examples) -> list[Clock]:
    predictors = near_ends(ints(np.flatnonzero(columns.arities == 0)))
    few, dates, numbers, texts = glance(columns.keep(predictors)), [], [], []
    for predictor, values, in_order in zip(predictors.tolist(), few, _share_in_order(few), strict=True):
        attribute = attribute_of(columns, predictor)
        if attribute.kind == "date":
            dates.append(Clock(predictor, is_dated=True))
        elif in_order >= 0.8 and could_be_clock(attribute.name, values):
            numbers.append(Clock(predictor))
        elif in_order >= 0.8 and (clock := _unnamed_clock(predictor, attribute.name, values_of(columns, predictor))):
            numbers.append(clock)
    for predictor in near_ends(ints(np.flatnonzero(columns.arities > 1))).tolist():
        attribute, column = attribute_of(columns, predictor), int(columns.columns[predictor])
        if not could_spell_time(attribute):
            continue
        if ":" not in attribute.labels[0][:3]:
            texts.append(Clock(predictor, is_dated=True))
            continue
        from workbench.problem.guards.clocks import date_beside

        date = date_beside(columns.source, column)
        # With no date, 2:10:33 may as well be how long a race took.
        texts.append(Clock(predictor, date is not None, date is None and not names.says_time(attribute.name), date))
    clocks = sorted(dates + numbers + texts, key=lambda clock: clock.is_doubtful)
    return [each for each in clocks if not names.says_age(attribute_of(columns, each.predictor).name)][:_MOST_CLOCKS]


def _unnamed_clock(predictor: int, name: str, values: Floats) -> Clock | None:
    """Sorted numbers may be a spreadsheet's days, or tick evenly. The gaps between sorted measurements vary."""
    known = values[np.isfinite(values)]
    if len(known) < _FEWEST_MOMENTS or names.could_be_identifier(name) or np.abs(known).max() > 1e18:
        return None
    steps = np.abs(np.diff(known))
    step = np.partition(steps, len(steps) // 2)[len(steps) // 2]
    ticks = bool(step > 0 and (np.abs(steps - step) <= 0.05 * step).mean() >= 0.9)
    if _SERIAL_DAYS[0] <= known.min() and known.max() <= min(_SERIAL_DAYS[1], 1.2 * known.min()):
        # Times of day are whole seconds, but unlike prices no whole hundredths.
        has_times = _are_whole(known * 86_400) and not _are_whole(known * 100)
        return Clock(predictor, is_doubtful=not (has_times or (ticks and step < 1)))
    if names.could_be_elapsed(name):
        return Clock(predictor, is_doubtful=not ticks)
    return Clock(predictor, is_doubtful=True, must_drift=True) if ticks and step != 1 else None  # 1 counts the rows


def _are_whole(values: Floats) -> bool:
    return bool((np.abs(values - np.rint(values)) < 0.01).all())


def _judge(data: Examples, columns: Examples, clock: Clock, is_original: Mask) -> Finding | None:
    column = int(columns.columns[clock.predictor])
    if (times := times_of(columns.source, column)) is None:
        return None
    times = times[columns.rows]
    attribute, is_known = columns.source.attributes[column], ~np.isnan(times)
    if is_known.mean() < _LEAST_KNOWN or count_distinct(times[is_known]) < _FEWEST_MOMENTS:
        return None
    order = sorted_by(times)
    order = order[is_known[order] & is_original[order]]  # a copy is no evidence
    neighbours = Pairs.along(order)
    if data.groups is not None:  # rows of one subject are alike, whenever they were recorded
        apart = data.groups[neighbours.first] != data.groups[neighbours.second]
        neighbours = Pairs(neighbours.first[apart], neighbours.second[apart])
    sharing = class_likeness(data, neighbours)
    if not sharing >= max(_SHARING, 4 * neighbours.noise):
        return None
    own = [column] if clock.date is None else [column, clock.date]
    if clock.is_doubtful and not _fades(data, order, sharing):
        return None
    if clock.must_drift and not _drifts(data.without(own), neighbours):
        return None
    name = " and ".join(repr(columns.source.attributes[each].name) for each in reversed(own))
    evidence = f"Neighbours in {name} share the class ({sharing:.0%} of the way from chance to always), and"
    if _share_in_order(times[is_known]) >= _IN_ORDER and _moves_on(times[is_known]):
        evidence += " the rows come in that order."
    elif clock.is_dated and _drifts(data.without(own), neighbours):
        evidence += " the other predictors drift with it."
    else:
        return None
    if not data.is_regression and _come_in_turn(data.classes[order]):
        evidence = f"The classes were recorded one after the other, as {attribute.name!r} shows."
        return Finding("time-order", evidence, dict.fromkeys(own, "tells when each class was recorded"))
    return Finding("time-order", evidence, dict.fromkeys(own, "gives the order in time"), times=times)


def _share_in_order(times: Floats) -> Floats:
    """Of the steps that move, along the last axis: the share that go the usual way."""
    rises, falls = (times[..., 1:] > times[..., :-1]).sum(axis=-1), (times[..., 1:] < times[..., :-1]).sum(axis=-1)
    return np.asarray(np.maximum(rises, falls) / np.maximum(rises + falls, 1))


def _moves_on(times: Floats) -> bool:
    """A day of the month or year also rises from row to row, but starts again and again."""
    restarts = min((times[1:] < times[:-1]).sum(), (times[1:] > times[:-1]).sum())
    return bool(restarts <= 2 or times.max() > 366)


def _fades(data: Examples, order: Ints, sharing: float) -> bool:
    """Whether only near rows share the class. Sorted by the class or by what decides it, far ones do too."""
    lag = max(len(order) // 10, 1)
    if not data.is_regression and _come_in_turn(data.classes[order]):
        return False
    return class_likeness(data, Pairs(order[:-lag], order[lag:])) < sharing / 3


def _drifts(data: Examples, neighbours: Pairs) -> bool:
    alike = predictor_likeness(data, neighbours)
    return bool(len(alike) and (alike >= _DRIFTING).mean() >= 1 / 3)


def _come_in_turn(classes: Ints) -> bool:
    """Whether one stretch for each class gets nearly all rows of every class right."""
    sizes = np.bincount(classes)
    middles = np.bincount(classes, np.arange(len(classes))) / np.maximum(sizes, 1)
    turns = np.argsort(middles)
    right = np.bincount(classes, classes == np.repeat(turns, sizes[turns]))
    return bool(np.mean(right[sizes > 0] / sizes[sizes > 0]) >= _IN_TURN)
