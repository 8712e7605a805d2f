"""From a file or a table to a learning problem: which column is the class, and which are predictors."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Unpack

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.data.dataset import Dataset, find_column
from workbench.data.examples import Examples
from workbench.files.options import ReadOptions
from workbench.files.source import stem
from workbench.files.tables import Data, FileOptions, open_table, require_finite
from workbench.problem.screening import doubts, identifiers
from workbench.problem.target import Default, TargetOption, find_target, read_target
from workbench.problem.weights import in_rows, row_weights
from workbench.runtime.arguments import argument, flag_words
from workbench.runtime.caching import cached
from workbench.runtime.errors import DataError, UsageError, counted, some_of
from workbench.runtime.notices import Note, Notice

REDUCED = "Reduced by wb select, which saw every row: cross-validating this file flatters. For an honest score, run:"

Reference = str | int
"""A column, by name or by position from 1."""


class DataOptions(FileOptions, total=False):
    """The keyword arguments that every workflow passes on to `prepare`."""

    target: TargetOption
    ignore: Sequence[Reference]
    id: Reference | None
    group: Reference | None
    weight: Reference | None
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
    weight: int | None
    left_out: dict[int, str]
    """The columns that are not predictors, apart from the class, each with the reason."""
    table_notices: tuple[Notice, ...]
    class_notices: tuple[Notice, ...]
    """Those that matter only where the class is learnt."""
    reading: ReadOptions
    roles: dict[str, Any]
    """The arguments that gave columns their roles, with the columns by name."""

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.table_notices + self.class_notices

    def name_of(self, column: int | None) -> str | None:
        return None if column is None else self.data.attributes[column].name

    @property
    def carried(self) -> list[int]:
        """The columns that are no predictors, but that a reduced table or a test file still needs."""
        return sorted({each for each in (self.id, self.group, self.weight) if each is not None})

    @property
    def honest_commands(self) -> list[str]:
        """If the file says that it was reduced with the class in view: how to get an honest score."""
        return [command for said, command in pairwise(self.data.comments) if said == REDUCED]

    def flags(self) -> list[str]:
        """The options of a command that sets up this problem again."""
        words = [word for keyword, value in self.roles.items() if value for word in flag_words(keyword, value)]
        return words + self.reading.flags()

    @cached
    def learnable(self) -> Examples:
        """The rows to learn from. Refuses what no scheme could use."""
        usable = self.examples.usable()
        if self.target is None:
            raise UsageError(f"This needs a class to learn. Name its column with {argument('target')}.")
        if not len(self.data):
            raise DataError(f"{self.name} has no rows.")
        if not len(usable):
            raise DataError(f"No row of {self.name} has both a value of {usable.target.name!r} and some weight.")
        require_finite(self.data, [*usable.columns.tolist(), self.target], self.name)
        return usable


def prepare(
    source: Data,
    *,
    target: TargetOption = Default.TARGET,
    ignore: Sequence[Reference] = (),
    id: Reference | None = None,
    group: Reference | None = None,
    weight: Reference | None = None,
    keep_ids: bool = False,
    **options: Unpack[FileOptions],
) -> Problem:
    """`target` is the class column; None means that there is none."""
    reading = ReadOptions(**options, verbatim=() if id is None else (id,))
    data = open_table(source, reading)
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    name, names = stem(path) if path and path != "-" else data.name, data.names
    column, ignored = find_target(data, target), _columns_named(names, ignore)
    given = {"weight": weight, "group": group, "id": id}
    special = {role: find_column(names, reference) for role, reference in given.items() if reference is not None}
    taken = dict.fromkeys(ignored, "ignore") | {each: role for role, each in special.items()}
    if column in taken:
        raise UsageError(
            f"{names[column]!r} is the class, so it cannot be given to {argument(taken[column])}. "
            f"Name another with {argument('target')}."
        )
    left_out = {each: flag_words(role)[0] for each, role in taken.items()}
    candidates = [each for each in range(len(names)) if each != column and each not in left_out]
    weights, notices = in_rows(row_weights(data, special.get("weight"), name), name)
    if len(candidates) > 1 and not keep_ids and (found := identifiers(data, candidates)):
        left_out |= found
        listed = some_of(f"{names[each]!r} ({reason})" for each, reason in found.items())
        notices.append(Note("identifier", f"Left out {listed}. {argument('keep_ids', True)} keeps such columns."))
    groups = None
    if "group" in special:
        groups = _groups(data.values[special["group"]])
        if alone := int(np.isnan(data.values[special["group"]]).sum()):
            message = (
                f"{counted(alone, 'row')} with no value of {names[special['group']]!r} count as groups of their own."
            )
            notices.append(Notice("no-group", f"{message} If they belong together, the score flatters."))
    attribute, y, class_notices = read_target(data, column, column in reading.wanted(names))
    predictors = ints([each for each in candidates if each not in left_out])
    examples = Examples(data, predictors, np.arange(len(data), dtype=np.int32), attribute, y, weights, groups)
    roles: dict[str, Any] = {role: names[each] for role, each in special.items()}
    roles |= {"ignore": [names[each] for each in ignored], "keep_ids": keep_ids}
    if column is not None and not isinstance(target, Default):
        roles = {"target": names[column]} | roles
    return Problem(
        name=name,
        path=path,
        data=data,
        examples=examples,
        target=column,
        id=special.get("id"),
        group=special.get("group"),
        weight=special.get("weight"),
        left_out=left_out,
        table_notices=(*data.notices, *notices),
        class_notices=() if column is None else (*class_notices, *doubts(examples)),
        reading=reading,
        roles=roles,
    )


def _columns_named(names: list[str], references: Reference | Sequence[Reference]) -> list[int]:
    """Each reference is a column, or several joined by commas."""
    if isinstance(references, str | int):
        references = [references]
    pieces = [each.split(",") if isinstance(each, str) and each not in names else [each] for each in references]
    return [find_column(names, piece) for each in pieces for piece in each]


def _groups(values: Floats) -> Ints:
    """A row with no group is a group of its own."""
    return ints(np.unique(values, return_inverse=True, equal_nan=False)[1])
