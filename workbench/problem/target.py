"""Which column is the class, and whether it holds labels or numbers."""

import re
from enum import Enum
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, count_distinct, distinct_values, ints
from workbench.data.dataset import Attribute, Dataset, find_column
from workbench.problem.guards.columns import near_ends
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted, some_of
from workbench.runtime.notices import Note, Notice

_MOST_CODED_CLASSES = 20
_MOST_POSSIBLE_CODES = 1000  # more whole numbers than this are regression beyond doubt
_ROWS_JUDGED = 2000
_CLASS_NAME = r"(?i)class|target|label|outcome|response|result|status|diagnosis|^y$"
_GENE_HEADING = r"(?i)^(#?otu|id_ref|ensembl|hugo|gene|probe|transcript|protein|feature)s?([\W_]|id|$)"


class Default(Enum):
    TARGET = "the class that the file declares, or else the last column"


TargetOption = str | int | Default | None
"""None means that there is no class."""


class Target(NamedTuple):
    attribute: Attribute
    values: Floats
    notices: tuple[Notice, ...] = ()


def find_target(data: Dataset, target: TargetOption, width: int | None = None) -> int | None:
    """Among the first `width` columns, by default all."""
    if target is None:
        return None
    if not isinstance(target, Default):
        return find_column(data.names[:width], target)
    return data.names.index(data.target) if data.target in data.names else len(data.attributes[:width]) - 1


def read_target(data: Dataset, column: int | None, type_is_given: bool) -> Target:
    """Where a file declares no types, a few whole numbers, or a few values with a unit, are codes for classes."""
    if column is None:
        return Target(Attribute("none"), np.zeros(len(data)))
    attribute, y = data.attributes[column], data.values[column]
    if attribute.kind != "numeric" or data.types_declared or type_is_given:
        return Target(attribute, y)
    name, known = attribute.name, y[~np.isnan(y)]
    distinct = distinct_values(known)
    are_whole = np.isfinite(distinct).all() and not (distinct % 1).any()
    have_unit = bool(attribute.spelling.typed) and len(distinct) <= len(known) / 3
    if 0 < len(distinct) <= _MOST_CODED_CLASSES and (are_whole or have_unit):
        from workbench.files.align import as_nominal

        values = counted(len(distinct), "value" if attribute.spelling.unit else "whole number")
        advice = f"For regression, pass {argument('types', {name: 'numeric'})}."
        note = Note("nominal-class", f"The class {name!r} has {values}, so it is treated as nominal. {advice}")
        return Target(*as_nominal(attribute, y), (note,))
    if are_whole and 0 < len(distinct) <= min(_MOST_POSSIBLE_CODES, len(known) / 3):
        message = (
            f"The class {name!r} has {counted(len(distinct), 'whole number')}, so this is regression. "
            f"If they are codes, pass {argument('types', {name: 'nominal'})}."
        )
        return Target(attribute, y, (Note("numeric-class", message),))
    if column == len(data.attributes) - 1 and _has_genes_in_rows(data):
        message = (
            f"{data.name} seems to have a sample in each column. If so, pass {argument('transpose', True)}, "
            f"and {argument('join')} with the file that gives each sample's class."
        )
        return Target(attribute, y, (Notice("transposed", message),))
    return Target(attribute, y)


def objection_to_default(data: Dataset, column: int) -> str | None:
    """For a class that nobody named: why it cannot be one, and the columns that could."""
    if data.target or not (fault := _why_no_class(data, column)):
        return None
    likely = []
    for each in reversed(near_ends(ints(range(len(data.attributes)))).tolist()):
        distinct = count_distinct(data.values[each, :_ROWS_JUDGED])  # missing counts as one more
        if distinct <= _MOST_CODED_CLASSES + 1 and not _why_no_class(data, each):
            likely.append(data.attributes[each].name)
    likely.sort(key=lambda name: not re.search(_CLASS_NAME, name))
    advice = f": likely ones are {some_of(map(repr, likely), 5)}" if likely else ""
    return (
        f"The last column of {data.name}, {data.names[column]!r}, {fault}, so it cannot be the class. "
        f"Name the class with {argument('target')}{advice}."
    )


def _why_no_class(data: Dataset, column: int) -> str | None:
    attribute, values = data.attributes[column], data.values[column]
    known = values[~np.isnan(values)]
    if data.types_declared or len(values) < 10:
        return None
    if len(known) <= len(values) / 10:
        return f"is empty in {len(values) - len(known):,} of {counted(len(values), 'row')}"
    distinct = count_distinct(known)
    if distinct == 1:
        return "has only one value"
    if attribute.has_labels and distinct >= min(0.9 * len(known), max(len(known) / 2, _MOST_CODED_CLASSES)):
        return f"has {distinct:,} different labels in {counted(len(known), 'row')}"
    return None


def _has_genes_in_rows(data: Dataset) -> bool:
    """Names and then only numbers, under a heading such as `gene`, or in many columns that rise and fall together."""
    first, numbers = data.attributes[0], data.values[2:22]
    if len(first.labels) < 0.9 * len(data) or len(numbers) < 3 or any(each.has_labels for each in data.attributes[2:]):
        return False
    if re.search(_GENE_HEADING, first.name):
        return True
    if len(data) < 500:
        return False
    with np.errstate(all="ignore"):
        return bool(np.median(np.corrcoef(np.nan_to_num(numbers[:, :_ROWS_JUDGED]))) > 0.8)
