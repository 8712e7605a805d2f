"""A learning problem, and `prepare`, which makes one from a file or a table."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from workbench.data.arrays import ints
from workbench.data.dataset import Dataset
from workbench.data.examples import Examples
from workbench.files import marks
from workbench.files.options import ReadOptions
from workbench.files.source import stem
from workbench.files.tables import Data, FileOptions, open_with_index, require_finite
from workbench.problem.doubts import doubts
from workbench.problem.guards.columns import heads_blocks
from workbench.problem.guards.screening import Screening
from workbench.problem.guards.subjects import Subjects
from workbench.problem.roles import Reference, Roles, groups_and_times
from workbench.problem.target import Default, TargetOption, read_target
from workbench.problem.texts import find_texts, with_texts
from workbench.problem.weights import row_weights, scaled_to_rows
from workbench.runtime.arguments import argument, flag_words
from workbench.runtime.caching import cached
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.notices import Notice
from workbench.runtime.records import frozen
from workbench.steps.base import Step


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


@frozen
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
        columns = {each for each in (self.id, self.group, self.time, self.weight) if each is not None}
        for finding in self.screening.findings:
            if finding.groups is not None or finding.times is not None:
                columns |= finding.left_out.keys() & self.screening.left_out.keys()
        return sorted(columns)

    @property
    def subjects(self) -> Subjects | None:
        if self.group is None:
            return self.screening.subjects
        return Subjects(self.data.names[self.group], fills_down=heads_blocks(self.data.values[self.group]))

    @property
    def folds_follow(self) -> dict[str, Any]:
        """The `group` and the `time` that the folds follow, and whether `copies` stay together; None where not."""
        asked = {"group": self.name_of(self.group), "time": self.name_of(self.time), "copies": None}
        return asked | self.screening.fold_changes

    def on_plain_folds(self) -> "Problem | None":
        """With only the groups and times that were asked for, if a guard added any."""
        if not self.screening.fold_changes:
            return None
        groups, times = groups_and_times(self.data, self.group, self.time)
        examples = replace(self.examples, groups=groups, times=times)
        return replace(self, examples=examples, screening=replace(self.screening, fold_changes={}))

    def without_suspects(self) -> "Problem | None":
        """Without the predictors that nearly decide the class, if there are any."""
        kept = self.examples.without(self.screening.suspects)
        return replace(self, examples=kept) if kept.width < self.examples.width else None

    @property
    def honest_commands(self) -> list[str]:
        """If the file says that it was reduced with the class in view: how to get an honest score."""
        return marks.honest_commands(self.data.comments)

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
    data, width = open_with_index(source, reading)
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    name = stem(path) if path and path != "-" else data.name
    roles = Roles.of(data, target, ignore, keep, {"weight": weight, "time": time, "group": group, "id": id}, width)
    weights, notices = scaled_to_rows(row_weights(data, roles.special.get("weight"), name), name)
    notices += roles.notices()
    objection = roles.ambiguity()
    if doubt := roles.objection_to_target():
        objection = doubt
        if learns_class:
            notices.append(Notice("no-class", doubt))

    attribute, y, class_notices = read_target(data, roles.target, roles.target in reading.wanted(data.names))
    groups, times = groups_and_times(data, roles.special.get("group"), roles.special.get("time"))
    examples = Examples(data, roles.predictors, ints(np.arange(len(data))), attribute, y, weights, groups, times)
    texts: list[int] = []
    if steps is not None:
        texts, text_notices = find_texts(examples, any(step.reads_text for step in steps))
        notices += text_notices

    must_stay = range(len(data.attributes)) if keep_ids else {*roles.kept, *texts}
    screening = Screening(examples, must_stay, plain_folds, texts)
    if learns_class and roles.target is not None:
        screening.screen(roles.spare)
        notices += [*class_notices, *screening.notes, *doubts(screening.examples)]
    else:
        screening.screen_columns()
        notices += screening.notes
    return Problem(
        name=name,
        path=path,
        data=data,
        examples=with_texts(screening.examples, texts),
        target=roles.target,
        id=roles.special.get("id"),
        group=roles.special.get("group"),
        time=roles.special.get("time"),
        weight=roles.special.get("weight"),
        left_out=roles.left_out | screening.left_out,
        screening=screening,
        notices=(*_still_relevant(data, roles), *notices),
        reading=reading,
        roles=roles.arguments() | {"keep_ids": keep_ids, "plain_folds": plain_folds},
        objection=objection,
    )


def _still_relevant(data: Dataset, roles: Roles) -> list[Notice]:
    """The reader's notices, but for its doubts about the type of a column that is ignored."""
    names = [repr(data.attributes[column].name) for column in roles.ignored] if data.notices else []
    doubts = ("ambiguous-column", "read-as-text", "label-case", "long-numbers")
    return [
        notice
        for notice in data.notices
        if notice.code not in doubts
        or "So it is with" in notice.message  # it speaks for other columns too
        or not any(f": {name} has " in notice.message for name in names)
    ]
