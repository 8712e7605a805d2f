"""Quick looks at columns, for the guards."""

import numpy as np

from workbench.data.arrays import Floats, Ints, count_distinct, ints
from workbench.data.dataset import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.problem.guards.likeness import spread_over

_GLANCE = 40  # rows
_END = 100  # columns


def attribute_of(data: Examples, predictor: int) -> Attribute:
    return data.source.attributes[int(data.columns[predictor])]


def values_of(data: Examples, predictor: int) -> Floats:
    values: Floats = data.keep([predictor]).matrix()[0]
    return values


def glance_rows(data: Examples) -> Ints:
    """A few rows from all over the table, which rule most columns out."""
    return spread_over(len(data), _GLANCE)


def glance(data: Examples) -> Floats:
    return data.take(glance_rows(data)).matrix()


def near_ends(predictors: Ints) -> Ints:
    """In a very wide table, a column that describes the rows stands near one end, not among the measurements."""
    return predictors if len(predictors) <= 2 * _END else np.append(predictors[:_END], predictors[-_END:])


def whole_numbers(data: Examples, fewest: int) -> list[int]:
    """The numeric predictors that seem to hold whole numbers, with at least so many values in a glance."""
    numeric = near_ends(ints(np.flatnonzero(data.arities == 0)))
    few = np.sort(glance(data.keep(numeric)))
    is_whole = ((few == np.floor(few)) | np.isnan(few)).all(axis=1)
    found = numeric[is_whole & (1 + (few[:, 1:] > few[:, :-1]).sum(axis=1) >= fewest)]
    return [each for each in found.tolist() if attribute_of(data, each).kind == "numeric"]


def groups_of(values: Floats) -> Ints:
    """A row with no value is a group of its own."""
    return ints(np.unique(values, return_inverse=True, equal_nan=False)[1])


def heads_blocks(values: Floats) -> bool:
    """Whether each value is written once, above a run of gaps, as merged cells are once they are saved as CSV."""
    written = np.flatnonzero(~np.isnan(values))
    if not 2 <= len(written) <= 0.9 * len(values) or written[0]:
        return False
    longest = np.diff(written, append=len(values)).max()
    return bool(longest <= len(values) / 2 and count_distinct(values[written]) >= 0.9 * len(written))


def filled_down(values: Floats) -> Floats:
    return values[np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))]


def times_of(data: Dataset, column: int, counts_days: bool = True) -> Floats | None:
    """A column as times. Labels give them if they spell dates or times of day; see `clocks.read_times`."""
    attribute = data.attributes[column]
    if not attribute.has_labels:
        return data.values[column]
    if not could_spell_time(attribute):
        return None
    from workbench.problem.guards.clocks import read_times

    return read_times(data, column, counts_days)


def could_spell_time(attribute: Attribute) -> bool:
    first = attribute.labels[0] if attribute.labels else ""
    has_signs = ":" in first or sum(map(first.count, "-/. ")) >= 2
    return has_signs and len(first) <= 40 and sum(map(str.isdecimal, first)) >= 3
