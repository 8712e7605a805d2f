"""Quick looks at columns, for the guards."""

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.data.dataset import Attribute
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
