"""What the arguments and the file make of each column: the class, a predictor, something special, or nothing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.data.dataset import Dataset, find_column, find_columns
from workbench.files.weights import WEIGHT_COLUMN
from workbench.problem.guards.columns import filled_down, groups_of, heads_blocks, times_of
from workbench.problem.target import Default, TargetOption, find_target, objection_to_default
from workbench.runtime.arguments import argument, flag_words
from workbench.runtime.errors import DataError, UsageError, counted, some_of
from workbench.runtime.notices import Note, Notice
from workbench.runtime.records import frozen

Reference = str | int
"""A column, by name or by position from 1."""

_EFFECT_OF_GAPS = {
    "group": "count as groups of their own. If they belong together, the score flatters.",
    "time": "are in no fold, since nothing shows when they came.",
}


@frozen
class Roles:
    """Columns are positions in `data`. The guards come later, and may leave out more."""

    data: Dataset
    target: int | None
    target_is_named: bool
    ignored: list[int]
    kept: list[int]
    special: dict[str, int]
    """The columns given as `weight`, `time`, `group` and `id`."""
    set_aside: dict[int, str]
    """Those that the file says are no predictors, and that no argument speaks of, each with the reason."""
    left_out: dict[int, str]
    """All that are neither the class nor predictors, each with the reason."""

    @staticmethod
    def of(
        data: Dataset,
        target: TargetOption,
        ignore: Sequence[Reference],
        keep: Sequence[Reference],
        given: Mapping[str, Reference | None],
        width: int,
    ) -> "Roles":
        """`given` has the special columns, by role. Only they may name a frame's index: the columns past `width`."""
        names, index = data.names[:width], {name: at for at, name in enumerate(data.names[width:], width)}
        column = find_target(data, target, width)
        ignored, kept = _columns_named(names, ignore), _columns_named(names, keep)
        special = {}
        for role, reference in given.items():
            is_taken_already = role == "weight" and reference == WEIGHT_COLUMN  # as the table's own weights
            if reference is not None and not is_taken_already:
                special[role] = index.get(str(reference)) or find_column(names, reference)
        taken = _taken_by_arguments(data.names, column, ignored, kept, special)
        spoken_for = {column, *taken, *kept}
        set_aside = {
            at: data.set_aside[name] for at, name in enumerate(names) if name in data.set_aside and at not in spoken_for
        }
        is_named = not isinstance(target, Default)
        left_out = dict.fromkeys(index.values(), "the frame's index") | taken | set_aside
        return Roles(data, column, is_named, ignored, kept, special, set_aside, left_out)

    @property
    def predictors(self) -> Ints:
        return ints([at for at in range(len(self.data.attributes)) if at != self.target and at not in self.left_out])

    @property
    def spare(self) -> set[int]:
        """The columns that are left out and have no other use. They can still show subjects or time."""
        return self.left_out.keys() - {column for role, column in self.special.items() if role != "id"}

    def arguments(self) -> dict[str, Any]:
        """Those that give the same roles again, with the columns by name."""
        names = self.data.names
        found: dict[str, Any] = {}
        if self.target is not None and self.target_is_named:
            found["target"] = names[self.target]
        found |= {role: names[column] for role, column in self.special.items()}
        return found | {"ignore": [names[at] for at in self.ignored], "keep": [names[at] for at in self.kept]}

    def notices(self) -> Iterator[Notice]:
        attributes = self.data.attributes
        for role, effect in _EFFECT_OF_GAPS.items():
            column = self.special.get(role)
            if column is not None and role == "group" and heads_blocks(self.data.values[column]):
                message = (
                    f"{attributes[column].name!r} names each group once, so a gap is taken for the value above it."
                )
                yield Note("filled-groups", message)
            elif column is not None and (gaps := int(np.isnan(self.data.values[column]).sum())):
                yield Notice(
                    f"no-{role}", f"{counted(gaps, 'row')} with no value of {attributes[column].name!r} {effect}"
                )
        if self.set_aside:
            listed = some_of(f"{attributes[at].name!r} ({reason})" for at, reason in self.set_aside.items())
            yield Note("set-aside", f"Left out {listed}. {argument('keep')} keeps such a column.")

    def ambiguity(self) -> str | None:
        """What the user must settle about the first column in use that could be numbers or labels."""
        for column, name in enumerate(self.data.names):
            if name in self.data.ambiguous and column not in self.left_out:
                return self.data.ambiguous[name]
        return None

    def objection_to_target(self) -> str | None:
        if self.target is None or self.target_is_named:
            return None
        return objection_to_default(self.data, self.target)


def groups_and_times(data: Dataset, group: int | None, time: int | None) -> tuple[Ints | None, Floats | None]:
    groups = times = None
    if time is not None and (times := times_of(data, time)) is None:
        name = data.attributes[time].name
        advice = f"If it holds dates, try {argument('types', {name: 'date:dmy'})}, or give their pattern after date:."
        raise DataError(f"{name!r} cannot give the time: it is read as text. {advice}")
    if group is not None:
        values = data.values[group]
        groups = groups_of(filled_down(values) if heads_blocks(values) else values)
    return groups, times


def _taken_by_arguments(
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
        role = taken.pop(column, None)  # a weight, a time or a group may be a predictor as well
        if role in ("ignore", "id"):
            raise UsageError(f"{names[column]!r} cannot be both kept and left out.")
    return {column: flag_words(role)[0] for column, role in taken.items()}


def _columns_named(names: list[str], references: Reference | Sequence[Reference]) -> list[int]:
    if isinstance(references, str | int):
        references = [references]
    return [column for reference in references for column in find_columns(names, reference)]
