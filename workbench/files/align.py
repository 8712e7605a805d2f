"""Bring a second table into the terms of a first: columns by name, labels by text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute, Dataset
from workbench.data.texts import value_texts
from workbench.files.columns import BadCellError, read_as
from workbench.files.rows import parse_number
from workbench.runtime.errors import DataError, counted, did_you_mean, some_of
from workbench.runtime.notices import Notice


def align(data: Dataset, attributes: Sequence[Attribute], needed: Sequence[bool]) -> Dataset:
    """A table with exactly these attributes. Those that are not needed are left as missing values."""
    positions = {name: position for position, name in enumerate(data.names)}
    absent = [each.name for each, need in zip(attributes, needed, strict=True) if need and each.name not in positions]
    if absent:
        spare = positions.keys() - {each.name for each in attributes}
        names = some_of(map(repr, absent))
        raise DataError(
            f"{data.name} lacks {counted(len(absent), 'column')} that the model needs: "
            f"{names}.{did_you_mean(absent[0], spare)}"
        )
    values, notices = np.full((len(attributes), len(data)), np.nan), list(data.notices)
    for column in np.flatnonzero(needed).tolist():
        attribute, position = attributes[column], positions[attributes[column].name]
        values[column], unseen = convert(data.attributes[position], data.values[position], attribute)
        if unseen:
            labels = some_of(map(repr, unseen))
            notices.append(
                Notice(
                    "unseen-label",
                    f"In {data.name}, {attribute.name!r} has labels unseen in training, "
                    f"which count as missing: {labels}.",
                )
            )
    return replace(data, attributes=tuple(attributes), values=values, notices=tuple(notices))


def convert(given: Attribute, values: Floats, wanted: Attribute) -> tuple[Floats, list[str]]:
    """One column's values as `wanted` stores them, and the labels that it lacks."""
    if not given.has_labels and not wanted.has_labels:
        return values, []
    distinct, inverse = np.unique(values, return_inverse=True)
    texts = value_texts(given, distinct)
    if not wanted.has_labels:
        try:
            return np.array(read_as(wanted, texts)[1], float)[inverse], []
        except BadCellError as error:
            raise DataError(f"Row {np.argmax(inverse == error.position) + 1}: {error.message}") from None
    codes: dict[str | float | None, int] = {label: code for code, label in enumerate(wanted.labels)}
    # 1 and 1.0 are one label where every label is a different number.
    numbers = {parse_number(label): code for code, label in enumerate(wanted.labels)}
    by_number = numbers if None not in numbers and len(numbers) == len(codes) else {}
    found = [None if text is None else codes.get(text, by_number.get(parse_number(text))) for text in texts]
    unseen = [text for text, code in zip(texts, found, strict=True) if text is not None and code is None]
    return np.array(found, float)[inverse], unseen


def retyped(data: Dataset, wanted: Mapping[int, Attribute]) -> Dataset:
    """A table in memory with some columns' types changed."""
    attributes = list(data.attributes)
    changes = {column: each for column, each in wanted.items() if each.kind != attributes[column].kind}
    values = data.values.copy() if changes else data.values
    for column, new in changes.items():
        given = attributes[column]
        if not new.has_labels:
            attributes[column], values[column] = new, convert(given, values[column], new)[0]
            continue
        if not given.has_labels:
            given, values[column] = as_nominal(given, values[column])
        attributes[column] = replace(given, kind=new.kind)
    return replace(data, attributes=tuple(attributes), values=values)


def as_nominal(attribute: Attribute, values: Floats) -> tuple[Attribute, Floats]:
    """A column of numbers or dates as labels, in order of value."""
    distinct = np.unique(values[~np.isnan(values)])
    labels = tuple(map(str, value_texts(attribute, distinct)))
    return Attribute(attribute.name, "nominal", labels), np.where(
        np.isnan(values), np.nan, np.searchsorted(distinct, values)
    )
