"""From a file or a table to a learning problem: which column is the class, and which are predictors."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.data.dataset import Attribute, Dataset, find_column
from workbench.data.examples import Examples
from workbench.files.options import ReadOptions
from workbench.files.source import stem
from workbench.files.tables import Data, FileOptions, open_table, require_finite
from workbench.problem.screening import doubts, identifiers
from workbench.runtime.caching import cached
from workbench.runtime.errors import DataError, UsageError, counted, some_of
from workbench.runtime.notices import Note, Notice

_MOST_CODED_CLASSES = 20


class DataOptions(FileOptions, total=False):
    """The keyword arguments that every workflow passes on to `prepare`."""

    target: str | int | None
    ignore: Sequence[str | int]
    id: str | int | None
    group: str | int | None
    keep_ids: bool


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    path: str | None
    data: Dataset
    examples: Examples
    """Every row, even those with no class: WEKA's folds count them."""
    target: int | None
    id: int | None
    group: int | None
    left_out: dict[int, str]
    """The columns that are not predictors, apart from the class, each with the reason."""
    notices: tuple[Notice, ...]
    reading: ReadOptions
    keeps_ids: bool

    @property
    def id_name(self) -> str | None:
        return None if self.id is None else self.data.attributes[self.id].name

    @property
    def group_name(self) -> str | None:
        return None if self.group is None else self.data.attributes[self.group].name

    @cached
    def learnable(self) -> Examples:
        """The rows to learn from. Refuses what no scheme could use."""
        usable = self.examples.usable()
        if self.target is None:
            raise UsageError("This needs a class to learn. Name its column with --class.")
        if not len(self.data):
            raise DataError(f"{self.name} has no rows.")
        if not len(usable):
            raise DataError(
                f"No row of {self.name} has both a value of the class {usable.target.name!r} and some weight."
            )
        require_finite(self.data, [*usable.columns.tolist(), self.target], self.name)
        if not 1e-6 <= usable.weights.max() <= 1e15:
            raise DataError(
                f"The largest row weight in {self.name} is not between 1e-6 and 1e15. A weight of 1 is one row."
            )
        return usable


def prepare(
    source: Data,
    *,
    target: str | int | None = "last",
    ignore: Sequence[str | int] = (),
    id: str | int | None = None,
    group: str | int | None = None,
    keep_ids: bool = False,
    **options: Unpack[FileOptions],
) -> Problem:
    """`target` is the class column; None means that there is none."""
    reading = ReadOptions(**options, verbatim=() if id is None else (id,))
    data = open_table(source, reading)
    names = data.names
    column, id_column, group_column = (
        None if each is None else find_column(names, each) for each in (target, id, group)
    )
    left_out = dict.fromkeys(_columns_named(names, [ignore] if isinstance(ignore, str | int) else ignore), "--ignore")
    left_out |= {each: reason for each, reason in ((group_column, "--group"), (id_column, "--id")) if each is not None}
    if column in left_out:
        raise UsageError(
            f"{names[column]!r} is the class, so it cannot be given to {left_out[column]}. Name another with --class."
        )
    candidates = [each for each in range(len(names)) if each != column and each not in left_out]
    notices = list(data.notices)
    if len(candidates) > 1 and not keep_ids and (found := identifiers(data, candidates)):
        left_out |= found
        listed = some_of(f"{names[each]!r} ({reason})" for each, reason in found.items())
        notices.append(Note("identifier", f"Left out {listed}. --keep-ids keeps such columns."))
    if group_column is not None and (alone := int(np.isnan(data.values[group_column]).sum())):
        message = f"{counted(alone, 'row')} with no value of {names[group_column]!r} count as groups of their own."
        notices.append(Notice("no-group", f"{message} If they belong together, the score flatters."))
    attribute, y = Attribute("none"), np.zeros(len(data))
    if column is not None:
        attribute, y = _class_of(data, column, column in reading.wanted(names), notices)
    examples = Examples(
        data,
        ints([each for each in candidates if each not in left_out]),
        np.arange(len(data), dtype=np.int32),
        attribute,
        y,
        data.weights,
        None if group_column is None else _groups(data.values[group_column]),
    )
    notices += doubts(examples) if column is not None else []
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    name = stem(path) if path and path != "-" else data.name
    return Problem(
        name, path, data, examples, column, id_column, group_column, left_out, tuple(notices), reading, keep_ids
    )


def _columns_named(names: list[str], references: Sequence[str | int]) -> list[int]:
    """Each reference is a column, or several joined by commas."""
    pieces = [each.split(",") if isinstance(each, str) and each not in names else [each] for each in references]
    return [find_column(names, piece) for each in pieces for piece in each]


def _class_of(data: Dataset, column: int, type_is_given: bool, notices: list[Notice]) -> tuple[Attribute, Floats]:
    attribute, y = data.attributes[column], data.values[column]
    if attribute.kind == "numeric" and not data.types_declared and not type_is_given:
        distinct = np.unique(y[~np.isnan(y)])
        if 0 < len(distinct) <= _MOST_CODED_CLASSES and np.isfinite(distinct).all() and not (distinct % 1).any():
            from workbench.files.align import as_nominal

            message = (
                f"The class {attribute.name!r} has {counted(len(distinct), 'whole number')}, "
                "so it is treated as nominal."
            )
            notices.append(Note("nominal-class", f"{message} For regression, pass --type '{attribute.name}=numeric'."))
            return as_nominal(attribute, y)
    return attribute, y


def _groups(values: Floats) -> Ints:
    """A row with no group is a group of its own."""
    return ints(np.unique(values, return_inverse=True, equal_nan=False)[1])
