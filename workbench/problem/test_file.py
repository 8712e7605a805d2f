"""A test file's rows in the training file's terms, and the ways in which they could flatter a model."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Mask, distinct_values, ints
from workbench.data.dataset import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.files.align import convert
from workbench.files.second_file import examples_like, open_like
from workbench.files.tables import Data
from workbench.numerics.hashing import Hashes, cell_hashes, number_hashes, row_hashes, scrambled
from workbench.problem.guards.columns import groups_of, times_of
from workbench.problem.problem import Problem
from workbench.problem.weights import row_weights, scaled_to_rows
from workbench.runtime.errors import DataError, counted, quoted, some_of
from workbench.runtime.notices import Note, Notice
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks
from workbench.validation.splitters import TestSet

_MOST_CHECKSUMS = 100
_MOST_EARLY = 0.05  # the share of test rows that may come before the last training row


@frozen
class TestFile:
    table: Dataset
    splitter: TestSet
    """Predictors that the table lacks are missing in its rows."""
    notices: tuple[Notice, ...]
    overlaps: tuple[str, ...]
    """What it shares with the training rows."""

    @staticmethod
    def read(problem: Problem, source: Data) -> "TestFile":
        table, train = _open(problem, source), problem.learnable
        target, notices = _with_unseen_labels(train.target, table)
        present = np.isin([each.name for each in train.attributes], table.names)
        rows = examples_like(table, train.attributes, present, target, labelled=True)
        if (name := problem.name_of(problem.weight)) in table.names:
            rows = replace(rows, weights=row_weights(table, table.names.index(name), table.name))
        if (subjects := problem.subjects) and subjects.name in table.names:  # for the intervals
            column = table.names.index(subjects.name)
            rows = replace(rows, groups=groups_of(subjects.codes(table.attributes[column], table.values[column])))
        rows = replace(rows, weights=scaled_to_rows(rows.weights, table.name)[0])
        _require_known_class(rows, train.target, table.name)
        if unlabelled := int(np.isnan(rows.y).sum()):
            notices.append(Note("unlabelled", f"Left out {counted(unlabelled, 'row')} of {table.name} with no class."))
        rows = replace(rows.usable(), target=train.target)
        overlaps = tuple(_overlaps(problem, table, rows, present))
        return TestFile(table, TestSet(rows, target), (*rows.source.notices, *notices), overlaps)

    def require(self, used: Mask) -> None:
        """Raises an error that names any of these predictors that the table lacks."""
        rows = self.splitter.examples
        absent = used & ~np.isin([each.name for each in rows.attributes], self.table.names)
        if absent.any():
            examples_like(self.table, rows.attributes, absent, rows.target, labelled=False)

    @property
    def class_checksum(self) -> str:
        rows, labels = self.splitter.examples, self.splitter.target.labels
        content = np.sort(rows.y).tobytes()
        if labels:
            counts = np.bincount(rows.classes, minlength=len(labels)).tolist()
            content = repr(sorted(zip(labels, counts, strict=True))).encode()
        return f"{counted(len(rows), 'row')} with checksum {zlib.crc32(content):08x}"

    @property
    def column_checksums(self) -> dict[str, str]:
        """Of each predictor with the class, in any order of rows, so that two runs can match the columns of both."""
        rows, table = self.splitter.examples, self.table
        classes = cell_hashes(self.splitter.target, rows.y)
        columns = {name: column for column, name in enumerate(table.names)}
        checksums = {}
        for name in sorted(columns.keys() & {each.name for each in rows.attributes})[:_MOST_CHECKSUMS]:
            cells = cell_hashes(table.attributes[columns[name]], table.values[columns[name]][rows.rows])
            checksums[name] = f"{int(scrambled(cells + classes).sum()):016x}"
        return checksums


def _open(problem: Problem, source: Data) -> Dataset:
    carried = problem.carried
    like = [each for i, each in enumerate(problem.data.attributes) if i not in problem.left_out or i in carried]
    table = open_like(source, like, replace(problem.reading, types={}, verbatim=()))
    return replace(table, name=os.fspath(source) if isinstance(source, str | os.PathLike) else "the test table")


def _with_unseen_labels(target: Attribute, table: Dataset) -> tuple[Attribute, list[Notice]]:
    if target.name not in table.names:
        return target, []
    column = table.names.index(target.name)
    if not (unseen := convert(table.attributes[column], table.values[column], target)[1]):
        return target, []
    listed = some_of(map(quoted, unseen))
    message = f"{table.name} has classes unseen in training, whose rows count as errors: {listed}."
    return replace(target, labels=(*target.labels, *unseen)), [Notice("unseen-class", message)]


def _require_known_class(rows: Examples, trained: Attribute, name: str) -> None:
    can_be_scored = rows.is_usable
    if trained.has_labels:
        can_be_scored &= rows.y < len(trained.labels)
    if can_be_scored.any():
        return
    advice = "To predict its rows, save a model and use predict."
    if unseen := rows.target.labels[len(trained.labels) :]:
        advice = f"It has {some_of(map(quoted, unseen))}; training has {some_of(map(quoted, trained.labels))}."
    raise DataError(f"No row of {name} has a value of the class {trained.name!r} that training has. {advice}")


def _overlaps(problem: Problem, table: Dataset, test: Examples, present: Mask) -> Iterator[str]:
    def hashes_of(data: Examples) -> Hashes:
        predictors, hashes = ints(np.flatnonzero(present & ~data.has_kind("text"))), number_hashes(data.y)
        for block in blocks(len(predictors), 1 if data.is_sparse else len(data), 1e6, 1e6):
            hashes += row_hashes(data.keep(predictors[block]).stored(), predictors[block])
        for predictor in np.flatnonzero(present & data.has_kind("text")):  # each file numbers its own texts
            text = data.keep([predictor])
            hashes = scrambled(hashes) + cell_hashes(text.attributes[0], text.matrix()[0])
        return hashes

    training, tested = hashes_of(problem.learnable), hashes_of(test)
    known = distinct_values(training)
    copies = int(np.isin(tested, known).sum())
    # Where rows repeat by nature, as on a few nominal attributes, new rows match old ones at about that rate.
    by_chance = 2 * (1 - len(known) / len(training)) + 0.1
    if copies > by_chance * len(tested) or np.array_equal(training, tested):
        yield f"{copies:,} of the {counted(len(tested), 'row')} of {table.name} are also training rows"
    if (subjects := problem.subjects) and subjects.name in table.names:
        shared = set(subjects.texts(problem.data)) & set(subjects.texts(table)) - {None}
        if shared:
            yield f"{table.name} shares {counted(len(shared), 'group')} of {subjects.name!r} with the training rows"
    times, clock = problem.learnable.times, problem.folds_follow["time"]
    if times is not None and clock in table.names:
        later = times_of(table, table.names.index(clock), counts_days=False)
        earlier = 0 if later is None else int((later < np.nanmax(times)).sum())
        if earlier > _MOST_EARLY * len(table):
            yield f"{counted(earlier, 'row')} of {table.name} are earlier than the last training row, by {clock!r}"
