"""Add the columns of a second table, such as a sample sheet, to the rows that they describe."""

from collections import Counter
from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.stores import stacked
from workbench.data.texts import value_texts
from workbench.files.labels import distinct_names, match_labels
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, counted, quoted, some_of
from workbench.runtime.notices import Note, Notice


def join(data: Dataset, key: int, other: Dataset, other_key: int, is_second: bool = False) -> Dataset:
    """Every row of `data` stays, in its place. One with no match has missing values in the new columns."""
    ours = value_texts(data.attributes[key], data.values[key])
    theirs = value_texts(other.attributes[other_key], other.values[other_key])
    rows = {name: row for row, name in enumerate(theirs) if name is not None}
    for name, times in Counter(filter(None, theirs)).most_common(1):
        if times > 1:
            raise DataError(
                f"{other.name} has {times} rows for {quoted(name)} in {other.names[other_key]!r}, so it cannot be "
                f"joined. Keep one, or name the column to match with {argument('id')}."
            )
    names = list(dict.fromkeys(filter(None, ours)))
    matched = match_labels(names, list(rows), loosely=True)
    if not matched:
        advice = (
            f"Name the column to match with {argument('id')}, or pass {argument('transpose')} if samples are columns."
        )
        if is_second:
            advice = f"The table of {argument('join')} serves every file, so add these rows to it."
        raise DataError(
            f"No row of {data.name} ({_listed(names)}) has a match in {other.name} ({_listed(list(rows))}). {advice}"
        )
    by = f"{data.names[key]!r} with {other.names[other_key]!r}"
    notices: list[Notice] = [Note("join", f"Joined {other.name} to {data.name}, matching {by}.")]
    found = set(matched.values())
    for here, there, alone in (
        (data, other, [name for name in names if name not in matched]),
        (other, data, [name for name in rows if name not in found]),
    ):
        if alone:
            message = f"{here.name} has {counted(len(alone), 'name')} that {there.name} lacks: {_listed(alone)}."
            notices.append(Notice("unmatched-rows", message))

    added = [column for column in range(len(other.attributes)) if column != other_key]
    padded = np.column_stack([other.values[added], np.full(len(added), np.nan)])
    values = padded[:, [rows[matched[name]] if name in matched else -1 for name in ours]]
    new_names = distinct_names([*data.names, *(other.attributes[column].name for column in added)])[len(data.names) :]
    attributes = [replace(other.attributes[column], name=name) for column, name in zip(added, new_names, strict=True)]
    return replace(
        data,
        attributes=(*data.attributes, *attributes),
        values=stacked([data.values, values]),
        notices=(*data.notices, *other.notices, *notices),
        types_declared=data.types_declared and other.types_declared,
        target=other.target or data.target,
        set_aside={**data.set_aside, **other.set_aside, data.names[key]: "matches the joined rows"},
        ambiguous={**data.ambiguous, **other.ambiguous},
    )


def _listed(names: list[str]) -> str:
    return some_of(map(quoted, names), 5)
