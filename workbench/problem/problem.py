"""From a file or a table to a learning problem: which column is the class, and which are predictors."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Unpack

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.data.dataset import Dataset, find_column, find_columns
from workbench.data.examples import Examples
from workbench.files.options import ReadOptions
from workbench.files.source import stem
from workbench.files.tables import Data, FileOptions, open_table, require_finite
from workbench.files.weights import WEIGHT_COLUMN
from workbench.problem.doubts import doubts
from workbench.problem.guards.columns import groups_of
from workbench.problem.guards.screening import Screening
from workbench.problem.guards.subjects import Subjects
from workbench.problem.target import Default, TargetOption, find_target, objection_to_default, read_target
from workbench.problem.texts import find_texts, with_texts
from workbench.problem.weights import in_rows, row_weights
from workbench.runtime.arguments import argument, flag_words
from workbench.runtime.caching import cached
from workbench.runtime.errors import DataError, UsageError, counted, some_of
from workbench.runtime.notices import Note, Notice
from workbench.steps.base import Step

REDUCED = "Reduced by wb select, which saw every row: cross-validating this file flatters. For an honest score, run:"
FILTERED = (
    "Changed by wb convert, which saw every class: cross-validating this file flatters. For an honest score, run:"
)

Reference = str | int
"""A column, by name or by position from 1."""


class DataOptions(FileOptions, total=False):
    """The keyword arguments that every workflow passes on to `prepare`."""

    target: TargetOption
    ignore: Sequence[Reference]
    id: Reference | None
    group: Reference | None
    time: Reference | None
    weight: Reference | None
    keep: Sequence[Reference]
    keep_ids: bool
    plain_folds: bool


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    path: str | None
    data: Dataset
    examples: Examples
    """With the guards' remedies. It has every row, even those with no class: WEKA's folds count them."""
    target: int | None
    id: int | None
    group: int | None
    time: int | None
    weight: int | None
    left_out: dict[int, str]
    """The columns that are not predictors, apart from the class, each with the reason."""
    screening: Screening
    notices: tuple[Notice, ...]
    reading: ReadOptions
    roles: dict[str, Any]
    """The arguments that gave columns their roles, with the columns by name."""
    objection: str | None = None
    """Why nothing should be learnt until the user settles something. The table can still be inspected."""

    def name_of(self, column: int | None) -> str | None:
        return None if column is None else self.data.attributes[column].name

    @property
    def carried(self) -> list[int]:
        """The columns that are no predictors, but that a reduced table or a test file needs for an honest score."""
        ordering = (each for each in self.screening.findings if each.groups is not None or each.times is not None)
        found = {column for each in ordering for column in each.left_out} & self.screening.left_out.keys()
        return sorted(found | {each for each in (self.id, self.group, self.time, self.weight) if each is not None})

    @property
    def subjects(self) -> Subjects | None:
        name = self.name_of(self.group)
        return self.screening.subjects if name is None else Subjects(name)

    @property
    def folds_follow(self) -> dict[str, Any]:
        """The `group` and the `time` that the folds follow, and whether `copies` stay together; None where not."""
        asked = {"group": self.name_of(self.group), "time": self.name_of(self.time), "copies": None}
        return asked | self.screening.fold_changes

    def on_plain_folds(self) -> "Problem | None":
        """With only the groups and times that were asked for, if a guard added any."""
        if not self.screening.fold_changes:
            return None
        groups, times = _groups_and_times(self.data, self.group, self.time)
        examples = replace(self.examples, groups=groups, times=times)
        return replace(self, examples=examples, screening=replace(self.screening, fold_changes={}))

    def without_suspects(self) -> "Problem | None":
        kept = np.flatnonzero(~np.isin(self.examples.columns, list(self.screening.suspects)))
        return replace(self, examples=self.examples.keep(kept)) if len(kept) < self.examples.width else None

    @property
    def honest_commands(self) -> list[str]:
        """If the file says that it was reduced with the class in view: how to get an honest score."""
        return [command for said, command in pairwise(self.data.comments) if said in (REDUCED, FILTERED)]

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
        if self.objection:
            raise DataError(self.objection)
        if not len(usable):
            raise DataError(f"No row of {self.name} has both a value of {usable.target.name!r} and some weight.")
        require_finite(self.data, [*usable.columns.tolist(), self.target], self.name)
        return usable


def prepare(
    source: Data,
    learns_class: bool = True,
    steps: Sequence[Step] | None = None,
    *,
    target: TargetOption = Default.TARGET,
    ignore: Sequence[Reference] = (),
    id: Reference | None = None,
    group: Reference | None = None,
    time: Reference | None = None,
    weight: Reference | None = None,
    keep: Sequence[Reference] = (),
    keep_ids: bool = False,
    plain_folds: bool = False,
    **options: Unpack[FileOptions],
) -> Problem:
    """`target` is the class column; None means that there is none. Unless the job `learns_class`, it is set aside.

    A job that can run `steps` gives them, even if there are none. Its predictors may then include text.
    """
    reading = ReadOptions(**options, verbatim=() if id is None else (id,))
    data = open_table(source, reading)
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    name, names = stem(path) if path and path != "-" else data.name, data.names
    column, ignored, kept = find_target(data, target), _columns_named(names, ignore), _columns_named(names, keep)
    if weight == WEIGHT_COLUMN:  # the table has taken it as its weights already
        weight = None
    given = {"weight": weight, "time": time, "group": group, "id": id}
    special = {role: find_column(names, reference) for role, reference in given.items() if reference is not None}
    left_out = _left_out(names, column, ignored, kept, special)
    weights, notices = in_rows(row_weights(data, special.get("weight"), name), name)
    notices += _gaps_in_roles(data, special)
    spoken_for = {column, *left_out, *kept}
    set_aside = {
        at: data.set_aside[each] for at, each in enumerate(names) if each in data.set_aside and at not in spoken_for
    }
    if set_aside:
        listed = some_of(f"{names[at]!r} ({reason})" for at, reason in set_aside.items())
        notices.append(Note("set-aside", f"Left out {listed}. {argument('keep')} keeps such a column."))
    left_out |= set_aside
    objection = next(
        (data.ambiguous[each] for at, each in enumerate(names) if each in data.ambiguous and at not in left_out), None
    )
    if column is not None and isinstance(target, Default) and (doubt := objection_to_default(data, column)):
        objection = doubt
        if learns_class:
            notices.append(Notice("no-class", doubt))
    attribute, y, class_notices = read_target(data, column, column in reading.wanted(names))
    predictors = ints([each for each in range(len(names)) if each != column and each not in left_out])
    groups, times = _groups_and_times(data, special.get("group"), special.get("time"))
    examples = Examples(data, predictors, np.arange(len(data), dtype=np.int32), attribute, y, weights, groups, times)
    texts, said = ([], []) if steps is None else find_texts(examples, any(step.reads_text for step in steps))
    notices += said
    screening = Screening(examples, range(len(names)) if keep_ids else {*kept, *texts}, plain_folds, texts)
    if learns_class and column is not None:
        screening.screen(spare=left_out.keys() - {special.get("weight"), special.get("time"), special.get("group")})
        notices += [*class_notices, *screening.notes, *doubts(screening.examples)]
    else:
        screening.screen_columns()
        notices += screening.notes
    roles: dict[str, Any] = {} if column is None or isinstance(target, Default) else {"target": names[column]}
    roles |= {role: names[each] for role, each in special.items()}
    roles |= {"ignore": [names[each] for each in ignored], "keep": [names[each] for each in kept]}
    return Problem(
        name=name,
        path=path,
        data=data,
        examples=with_texts(screening.examples, texts),
        target=column,
        id=special.get("id"),
        group=special.get("group"),
        time=special.get("time"),
        weight=special.get("weight"),
        left_out=left_out | screening.left_out,
        screening=screening,
        notices=(*data.notices, *notices),
        reading=reading,
        roles=roles | {"keep_ids": keep_ids, "plain_folds": plain_folds},
        objection=objection,
    )


def _left_out(
    names: list[str], target: int | None, ignored: list[int], kept: list[int], special: dict[str, int]
) -> dict[int, str]:
    """The columns that arguments take from the predictors, each with the flag that did."""
    taken = dict.fromkeys(ignored, "ignore") | {column: role for role, column in special.items()}
    if target in taken:
        raise UsageError(
            f"{names[target]!r} is the class, so it cannot be given to {argument(taken[target])}. "
            f"Name another with {argument('target')}."
        )
    for column in kept:
        if taken.pop(column, None) in ("ignore", "id"):
            raise UsageError(f"{names[column]!r} cannot be both kept and left out.")
    return {column: flag_words(role)[0] for column, role in taken.items()}


def _groups_and_times(data: Dataset, group: int | None, time: int | None) -> tuple[Ints | None, Floats | None]:
    if time is not None and (clock := data.attributes[time]).has_labels:
        advice = argument("types", {clock.name: "date:dmy"})
        raise DataError(f"{clock.name!r} cannot give the time: it is read as text. If it holds dates, try {advice}.")
    return None if group is None else groups_of(data.values[group]), None if time is None else data.values[time]


def _gaps_in_roles(data: Dataset, special: dict[str, int]) -> Iterator[Notice]:
    consequences = {
        "group": "count as groups of their own. If they belong together, the score flatters.",
        "time": "are in no fold, since nothing shows when they came.",
    }
    for role, consequence in consequences.items():
        if role in special and (gaps := int(np.isnan(data.values[special[role]]).sum())):
            name = data.attributes[special[role]].name
            yield Notice(f"no-{role}", f"{counted(gaps, 'row')} with no value of {name!r} {consequence}")


def _columns_named(names: list[str], references: Reference | Sequence[Reference]) -> list[int]:
    if isinstance(references, str | int):
        references = [references]
    return [column for reference in references for column in find_columns(names, reference)]
