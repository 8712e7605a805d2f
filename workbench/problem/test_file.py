"""The rows of `--test`, in the training file's terms, and the ways in which they could flatter a model."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.data.arrays import Floats, Mask
from workbench.data.dataset import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.data.texts import value_texts
from workbench.files.align import convert
from workbench.files.second_file import examples_like, open_like
from workbench.files.tables import Data
from workbench.problem.problem import Problem
from workbench.runtime.errors import DataError, counted, some_of
from workbench.runtime.notices import Note, Notice


def read_test_file(problem: Problem, source: Data) -> Dataset:
    columns = enumerate(problem.data.attributes)
    like = [each for column, each in columns if column not in problem.left_out or column in (problem.id, problem.group)]
    table = open_like(source, like, replace(problem.reading, types={}, verbatim=()))
    return replace(table, name=os.fspath(source) if isinstance(source, str | os.PathLike) else "the test table")


@dataclass(frozen=True, eq=False)
class TestRows:
    examples: Examples
    target: Attribute
    """The training file's class, and after its labels those that only the test file has. Their rows count as errors."""
    notices: tuple[Notice, ...]

    @staticmethod
    def of(problem: Problem, table: Dataset, used: Mask) -> "TestRows":
        """The table must have the predictors that are `used`."""
        train, name, notices = problem.learnable, table.name, []
        target = train.target
        if target.name in table.names:
            column = table.names.index(target.name)
            if unseen := convert(table.attributes[column], table.values[column], target)[1]:
                target = replace(target, labels=(*target.labels, *unseen))
                message = (
                    f"{name} has classes unseen in training, whose rows count as errors: {some_of(map(repr, unseen))}."
                )
                notices.append(Notice("unseen-class", message))
        present = np.isin([each.name for each in train.attributes], table.names)
        rows = examples_like(table, train.attributes, used | present, target, labelled=True)
        if not (rows.is_usable & (rows.y < len(train.target.labels) if target.has_labels else True)).any():
            message = f"No row of {name} has a value of the class {target.name!r} that training has."
            raise DataError(f"{message} To predict, use --save and wb predict.")
        if unlabelled := int(np.isnan(rows.y).sum()):
            notices.append(Note("unlabelled", f"Left out {counted(unlabelled, 'row')} of {name} with no class."))
        rows = replace(rows.usable(), target=train.target)
        notices += [
            Notice("optimistic", f"This score is optimistic: {each}.")
            for each in _overlaps(problem, table, rows, present)
        ]
        return TestRows(rows, target, (*rows.source.notices, *notices))

    @property
    def fingerprint(self) -> str:
        """Tells one test file from another, whatever columns a model needs from it."""
        classes = (
            np.bincount(self.examples.classes, minlength=len(self.target.labels)) if self.target.has_labels else None
        )
        content = (
            np.sort(self.examples.y).tobytes()
            if classes is None
            else repr(sorted(zip(self.target.labels, classes.tolist(), strict=True))).encode()
        )
        return f"{counted(len(self.examples), 'row')} with checksum {zlib.crc32(content):08x}"


def _overlaps(problem: Problem, table: Dataset, test: Examples, present: Mask) -> Iterator[str]:
    def keys(data: Examples) -> list[int]:
        matrix: Floats = np.nan_to_num(
            np.vstack([data.keep(np.flatnonzero(present)).matrix(), data.y]), nan=-0.123456789
        )
        return [hash(row.tobytes()) for row in matrix.T]

    training, tested = keys(problem.learnable), keys(test)
    known = set(training)
    copies = sum(key in known for key in tested)
    # Where rows repeat by nature, as on a few nominal attributes, new rows match old ones at about that rate.
    by_chance = 2 * (1 - len(known) / len(training)) + 0.1
    if copies > by_chance * len(tested) or training == tested:
        yield f"{copies:,} of the {counted(len(tested), 'row')} of {table.name} are also training rows"
    if (name := problem.group_name) is not None and name in table.names:
        ours, theirs = (
            {*value_texts(each.attributes[each.names.index(name)], each.values[each.names.index(name)])}
            for each in (problem.data, table)
        )
        if shared := len(ours & theirs - {None}):
            yield f"{table.name} shares {counted(shared, 'group')} of {name!r} with the training rows"
