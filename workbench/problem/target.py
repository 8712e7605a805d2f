"""Which column is the class, and whether it holds labels or numbers."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute, Dataset, find_column
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted
from workbench.runtime.notices import Note, Notice

_MOST_CODED_CLASSES = 20


class Default(Enum):
    TARGET = "the last column"


TargetOption = str | int | Default | None
"""None means that there is no class."""


class Target(NamedTuple):
    attribute: Attribute
    values: Floats
    notices: tuple[Notice, ...] = ()


def find_target(data: Dataset, target: TargetOption) -> int | None:
    if target is None:
        return None
    return len(data.attributes) - 1 if isinstance(target, Default) else find_column(data.names, target)


def read_target(data: Dataset, column: int | None, type_is_given: bool) -> Target:
    """Where a file declares no types, a few whole numbers are codes for classes."""
    if column is None:
        return Target(Attribute("none"), np.zeros(len(data)))
    attribute, y = data.attributes[column], data.values[column]
    if attribute.kind != "numeric" or data.types_declared or type_is_given:
        return Target(attribute, y)
    distinct = np.unique(y[~np.isnan(y)])
    if not 0 < len(distinct) <= _MOST_CODED_CLASSES or not np.isfinite(distinct).all() or (distinct % 1).any():
        return Target(attribute, y)
    from workbench.files.align import as_nominal

    message = (
        f"The class {attribute.name!r} has {counted(len(distinct), 'whole number')}, so it is treated as nominal. "
        f"For regression, pass {argument('types', {attribute.name: 'numeric'})}."
    )
    return Target(*as_nominal(attribute, y), (Note("nominal-class", message),))
