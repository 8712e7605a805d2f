"""Write a table again, perhaps through steps."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from workbench.data.arrays import Ints, ints
from workbench.data.dataset import Attribute, Dataset, find_column
from workbench.data.examples import Examples
from workbench.data.stores import best_store, columns_of, cut, stacked
from workbench.files.marks import FILTERED, honest_commands
from workbench.files.options import ReadOptions
from workbench.files.tables import Data, FileOptions, open_table, require_finite
from workbench.files.writing import format_of, left_behind, write
from workbench.problem.target import Default, TargetOption, find_target, read_target
from workbench.problem.texts import find_texts, with_texts
from workbench.runtime import threads
from workbench.runtime.arguments import argument, command_line, flag_words
from workbench.runtime.errors import DataError, UsageError, counted
from workbench.runtime.files import PathLike
from workbench.runtime.notices import Note, Notice
from workbench.steps.base import ColumnStep, Step, require_words_first


def convert(
    data: Data,
    destination: PathLike,
    *,
    steps: Sequence[str | Step] = (),
    target: TargetOption = Default.TARGET,
    ignore: Sequence[str | int] = (),
    jobs: int | None = None,
    **options: Unpack[FileOptions],
) -> Dataset:
    """Write a table in the format of `destination`, after any steps, and return what was written.

    The steps leave the class and the columns in `ignore` as they are.
    """
    format_of(destination)  # refuses an unknown format before the work starts
    schemes = [Step.parse(each) for each in ([steps] if isinstance(steps, str | Step) else steps)]
    if ignore and not schemes:
        raise UsageError(f"{argument('ignore')} keeps a column from the steps, and there are none. Leave it out.")
    with threads.using(jobs):
        if schemes:
            reading = ReadOptions(**options, verbatim=tuple(ignore))
            table = _through_steps(data, reading, schemes, target)
        else:
            table = open_table(data, ReadOptions(**options, lossless=True))
        write(table, destination)
    return replace(table, notices=(*table.notices, *left_behind(table, destination)))


def _through_steps(source: Data, reading: ReadOptions, steps: list[Step], target: TargetOption) -> Dataset:
    from workbench.compose.pipeline import unused_options

    table = open_table(source, reading)
    column = find_target(table, target)
    untouched = {find_column(table.names, each) for each in reading.verbatim}
    if column is not None:
        untouched.add(column)
    predictors = [each for each in range(len(table.attributes)) if each not in untouched]
    require_finite(table, predictors, table.name)
    attribute, y, class_notices = read_target(table, column, column in reading.wanted(table.names))
    data = Examples(table, ints(predictors), ints(np.arange(len(table))), attribute, y, table.weights)
    saw_class = [step.name for step in steps if step.sees_class(data)]
    if saw_class and column is None:
        raise UsageError(f"{saw_class[0]} needs a class. Name its column with {argument('target')}.")
    reads_text = any(step.reads_text for step in steps)
    texts, text_notices = find_texts(data, is_asked=True) if reads_text else ([], [])
    data = with_texts(data, texts)
    require_words_first(steps, data)
    data, rows = _run(steps, data)
    table = replace(table, sparse_rows=table.sparse_rows or bool(texts))
    result = _assembled(table, sorted(untouched), data, rows)
    notices = [*table.notices, *text_notices, *unused_options(steps), *(class_notices if saw_class else ())]
    if data.origins is not None and (dropped := int((np.isnan(y) | (table.weights == 0)).sum())):
        notices.append(Notice("unlabelled", f"Left out {counted(dropped, 'row')} with no class or no weight."))
    if not saw_class:
        return replace(result, notices=tuple(notices))
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    words = flag_words("target", attribute.name) + reading.flags()
    words += flag_words("ignore", reading.verbatim) + flag_words("steps", steps)
    command = command_line("classify", path, words)
    said = f"{saw_class[0]} saw the class, so a score on the new file would be optimistic."
    notices.append(Note("optimistic", f"{said} For an honest one, run: {command}"))
    return replace(result, comments=marked(table.comments, FILTERED, command), notices=tuple(notices))


def marked(comments: tuple[str, ...], mark: str, command: str) -> tuple[str, ...]:
    """A file's comments, and after them a mark. If it has one already, the first change is the one to answer for."""
    return comments if honest_commands(comments) else (*comments, mark, command)


def require_distinct_names(attributes: Sequence[Attribute]) -> None:
    if len({each.name for each in attributes}) < len(attributes):
        raise UsageError("A new attribute would have the name of another column. Rename that column.")


def _run(steps: list[Step], data: Examples) -> tuple[Examples, Ints]:
    """The rows after the steps, and for each the row of the table that it came from."""
    real = data.rows
    for step in steps:
        train = data.usable() if step.sees_class(data) else data.take(data.weights > 0)
        if not len(train):
            raise DataError(f"{data.source.name} has no rows for {step.name} to learn from.")
        step.check(train)
        if isinstance(step, ColumnStep):
            data = step.fit(train).apply(data)
        else:
            if not data.origins:  # the first row step sees only the usable rows
                real = real[data.is_usable]
            data, _ = step.run(train)
    return data, real if data.origins is None else real[data.origins.parents]


def _assembled(table: Dataset, untouched: list[int], data: Examples, rows: Ints) -> Dataset:
    """The columns keep their order. New ones go at the end, but before a last column that stayed as it was."""
    attributes = [*data.attributes, *(table.attributes[each] for each in untouched)]
    require_distinct_names(attributes)
    values = stacked([data.stored(), cut(table.values, ints(untouched), rows)])
    places = {name: float(place) for place, name in enumerate(table.names)}
    last = len(places) - 1
    place_of_new = last - 0.5 if last in untouched else last + 0.5
    order = np.argsort([places.get(each.name, place_of_new) for each in attributes], kind="stable")
    return replace(
        table,
        attributes=tuple(attributes[each] for each in order),
        values=best_store(columns_of(values, ints(order))),
        weights=data.weights,
    )
