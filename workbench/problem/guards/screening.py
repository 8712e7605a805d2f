"""Run the guards in order, and apply their remedies as far as the options allow."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.data.arrays import Ints, count_distinct, ints
from workbench.data.examples import Examples
from workbench.problem.guards.copies import find_copies, originals
from workbench.problem.guards.finding import Finding
from workbench.problem.guards.identifiers import find_identifiers
from workbench.problem.guards.leaks import find_class_copies, find_suspects, predictors_that_follow_class
from workbench.problem.guards.subjects import Subjects, find_subjects
from workbench.problem.guards.time_order import find_time_order
from workbench.runtime.arguments import argument
from workbench.runtime.errors import some_of
from workbench.runtime.notices import Note

_FOLD_REMEDIES = {
    "copied-rows": "Copies stay in one fold",
    "subjects": "Each subject stays in one fold",
    "time-order": "Rows are tested only on what came before",
}


@dataclass(eq=False)
class Screening:
    """What the guards found, and the examples with their remedies."""

    examples: Examples
    keep: Collection[int]
    """The columns that stay predictors, whatever is found."""
    plain_folds: bool
    texts: Collection[int] = ()
    """The columns that will be split into words, and so name no rows."""
    findings: list[Finding] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    """One for each finding: what was found, what was done, and how to undo it."""
    left_out: dict[int, str] = field(default_factory=dict)
    suspects: dict[int, str] = field(default_factory=dict)
    subjects: Subjects | None = None
    fold_changes: dict[str, str | bool] = field(default_factory=dict)
    """What was done to the folds: the `group` and the `time` that they follow, and whether `copies` stay together."""

    def screen_columns(self) -> None:
        """All that can be done without a class."""
        self._apply(self._identifiers(self.examples))

    def screen(self, spare: Collection[int]) -> None:
        """`spare` columns are no predictors, but can still show subjects or time.

        The order matters. An identifier would hide copied rows; copies would pass for subjects, and a subject's rows
        for neighbours in time; and a leak is judged on folds that keep all of these together.
        """
        rows = ints(np.flatnonzero(self.examples.is_usable))
        data = self.examples.take(rows)
        columns = replace(data, columns=ints(sorted({*data.columns.tolist(), *spare})))
        identifiers = self._identifiers(self.examples)
        data = _without(data, identifiers)
        first = originals(data)
        is_original = first == np.arange(len(data))
        subjects = order = named = None
        if data.groups is None and (found := find_subjects(data, columns, is_original)):
            self.subjects, subjects = found
            data = replace(data, groups=subjects.groups)
            if not self.subjects.tails:  # report the column as naming subjects, not as having rare labels
                named = subjects
                identifiers = self._identifiers(_without(self.examples, named))
        if data.times is None:
            order = find_time_order(data, columns, is_original)
            if order and identifiers and any(self.examples.source.attributes[at].has_labels for at in order.left_out):
                identifiers = self._identifiers(_without(_without(self.examples, order), named))  # a time is no name
        copies = find_copies(data, first)
        for finding in (identifiers, subjects, order, copies):
            self._apply(finding, rows)
        if copies and data.groups is None:
            data = replace(data, groups=copies.groups)
        self._screen_leaks(_without(_without(data, subjects), order))

    def _screen_leaks(self, data: Examples) -> None:
        closest = data.columns[predictors_that_follow_class(data)]
        class_copies = find_class_copies(data, _among(data, closest))
        self._apply(class_copies)
        data = _without(data, class_copies)
        self._apply(find_suspects(data, _among(data, closest)))

    def _identifiers(self, data: Examples) -> Finding | None:
        return find_identifiers(data.without(self.texts))

    def _apply(self, finding: Finding | None, rows: Ints | None = None) -> None:
        """A finding's groups and times are for these `rows`."""
        if finding is None:
            return
        remedies = [self._leave_out(finding), self._name_suspects(finding)]
        if rows is not None and (finding.groups is not None or finding.times is not None):
            remedies.append(self._change_folds(finding, rows))
        self.findings.append(finding)
        self.notes.append(Note(finding.code, " ".join([finding.evidence, *filter(None, remedies)])))

    def _leave_out(self, finding: Finding) -> str:
        predictors = set(self.examples.columns.tolist())
        taken = {each: why for each, why in finding.left_out.items() if each in predictors and each not in self.keep}
        if not taken:
            return "It stays a predictor, as asked." if predictors & finding.left_out.keys() else ""
        if len(predictors) == 1:
            return "It stays, since it is the only predictor."
        self.left_out |= taken
        self.examples = self.examples.without(taken)
        names = [self.examples.source.attributes[column].name for column in taken]
        if len(finding.left_out) == 1:
            return f"The column is left out; {argument('keep', names)} keeps it."
        return f"Left out are {some_of(map(repr, names))}; {argument('keep')} keeps one."

    def _name_suspects(self, finding: Finding) -> str:
        if not finding.suspects:
            return ""
        self.suspects |= finding.suspects
        names = [self.examples.source.attributes[column].name for column in finding.suspects]
        return (
            "The score may rest on this. If it is not known at the time of a prediction, "
            f"the true score is the one without it: pass {argument('ignore', names[:3])}."
        )

    def _change_folds(self, finding: Finding, rows: Ints) -> str:
        if self.plain_folds:
            return "The folds are plain, as asked, so the score may flatter."
        count = len(self.examples)
        if finding.times is not None:
            times = np.full(count, np.nan)
            times[rows] = finding.times
            self.examples = replace(self.examples, times=times)
            self.fold_changes["time"] = self.examples.source.attributes[next(iter(finding.left_out))].name
        elif finding.groups is not None:
            groups = np.arange(count, 2 * count, dtype=np.int32)  # a row that is not learnt from is alone
            groups[rows] = finding.groups
            joined = groups if self.examples.groups is None else _joined(self.examples.groups, groups)
            if joined is None:
                return "The folds already follow groups, and stay as they are."
            self.examples = replace(self.examples, groups=joined)
            self.fold_changes |= {"group": str(self.subjects)} if finding.code == "subjects" else {"copies": True}
        return f"{_FOLD_REMEDIES[finding.code]}; {argument('plain_folds', True)} undoes that."


def _without(data: Examples, finding: Finding | None) -> Examples:
    return data.without(finding.left_out) if finding else data


def _among(data: Examples, columns: Ints) -> Ints:
    """The positions of those of the columns that are predictors, in the order given."""
    return ints(np.searchsorted(data.columns, columns[np.isin(columns, data.columns)]))


def _joined(groups: Ints, others: Ints) -> Ints | None:
    """The groups, merged wherever `others` link them. None if that changes nothing, or leaves under half of them."""
    merged = groups
    while True:
        before = merged
        for links in (others, groups):
            lowest = np.full(links.max() + 1, np.iinfo(np.int32).max, np.int32)
            np.minimum.at(lowest, links, merged)
            merged = lowest[links]
        count = count_distinct(merged)
        if 2 * count < count_distinct(groups):
            return None
        if np.array_equal(merged, before):
            return None if np.array_equal(merged, groups) else merged
