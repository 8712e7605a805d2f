"""Rows recorded one after another. In shuffled folds, a model fills in a moment from the moments around it."""

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, count_distinct, ints
from workbench.data.examples import Examples
from workbench.problem.guards import names
from workbench.problem.guards.columns import attribute_of, glance, near_ends, values_of
from workbench.problem.guards.finding import Finding
from workbench.problem.guards.identifiers import could_be_clock
from workbench.problem.guards.likeness import Pairs, class_likeness, predictor_likeness, sorted_by

_FEWEST_MOMENTS = 20
_SHARING = 0.25  # the least likeness of neighbours' classes, from 0 for chance to 1
_DRIFTING = 0.5  # and that of a predictor which drifts with time
_IN_ORDER = 0.95  # the share of the steps from row to row that must go one way
_IN_TURN = 0.9  # the share of each class that must lie in its own stretch of time
_LEAST_KNOWN = 0.95  # the share of the rows that must have a time
_MOST_CLOCKS = 5


def find_time_order(data: Examples, columns: Examples, is_original: Mask) -> Finding | None:
    """`columns` are all those that could tell the time. Of several that do, the finest gives the order."""
    found = [each for predictor in _clocks(columns) if (each := _judge(data, columns, predictor, is_original))]
    if not found:
        return None
    finest = max(found, key=lambda each: 0 if each.times is None else count_distinct(each.times))
    left_out = finest.left_out | {column: reason for each in found for column, reason in each.left_out.items()}
    return Finding(finest.code, finest.evidence, left_out, times=finest.times)


def _clocks(columns: Examples) -> list[int]:
    predictors = near_ends(ints(np.flatnonzero(columns.arities == 0)))
    few, dates, numbers = glance(columns.keep(predictors)), [], []
    for predictor, values, in_order in zip(predictors.tolist(), few, _share_in_order(few), strict=True):
        attribute = attribute_of(columns, predictor)
        if attribute.kind == "date":
            dates.append(predictor)
        elif in_order >= 0.8 and could_be_clock(attribute.name, values):
            numbers.append(predictor)
    return [each for each in dates + numbers if not names.says_age(attribute_of(columns, each).name)][:_MOST_CLOCKS]


def _judge(data: Examples, columns: Examples, predictor: int, is_original: Mask) -> Finding | None:
    column, times = int(columns.columns[predictor]), values_of(columns, predictor)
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
    evidence = f"Neighbours in {attribute.name!r} share the class ({sharing:.0%} of the way from chance to always), and"
    if _share_in_order(times[is_known]) >= _IN_ORDER and _moves_on(times[is_known]):
        evidence += " the rows come in that order."
    elif attribute.kind == "date" and _drifts(data.without([column]), neighbours):
        evidence += " the other predictors drift with it."
    else:
        return None
    if not data.is_regression and _come_in_turn(data.classes[order]):
        evidence = f"The classes were recorded one after the other, as {attribute.name!r} shows."
        return Finding("time-order", evidence, {column: "tells when each class was recorded"})
    return Finding("time-order", evidence, {column: "gives the order in time"}, times=times)


def _share_in_order(times: Floats) -> Floats:
    """Of the steps that move, along the last axis: the share that go the usual way."""
    rises, falls = (times[..., 1:] > times[..., :-1]).sum(axis=-1), (times[..., 1:] < times[..., :-1]).sum(axis=-1)
    return np.asarray(np.maximum(rises, falls) / np.maximum(rises + falls, 1))


def _moves_on(times: Floats) -> bool:
    """A day of the month or year also rises from row to row, but starts again and again."""
    restarts = min((times[1:] < times[:-1]).sum(), (times[1:] > times[:-1]).sum())
    return bool(restarts <= 2 or times.max() > 366)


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
