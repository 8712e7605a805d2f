"""The user's types and missing values, applied to a table that has been read already."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats, label_codes
from workbench.data.dataset import Attribute, Dataset, find_column
from workbench.data.stores import with_columns, without_zeros
from workbench.data.texts import value_texts
from workbench.files.numbers import number_in
from workbench.files.options import ReadOptions
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError


def retyped(data: Dataset, options: ReadOptions) -> Dataset:
    """A table whose columns came with types, with the types that the user asks for."""
    from workbench.files.align import are_digits_of_dates, as_nominal, convert, parsed

    if options.transpose:
        raise UsageError(f"{argument('transpose')} is for CSV files and workbooks. Save {data.name} as one.")
    attributes = list(data.attributes)
    wanted = replace(options, like=()).wanted(data.names)
    changes = {column: each for column, each in wanted.items() if each.kind != attributes[column].kind}

    def changed(column: int, new: Attribute) -> Floats:
        given, values = attributes[column], data.values[column]
        if new.has_labels:
            if not given.has_labels:
                given, values = as_nominal(given, values)
            attributes[column] = replace(given, kind=new.kind)
        elif given.has_labels or are_digits_of_dates(given, new):
            distinct, inverse = np.unique(values, return_inverse=True)
            attributes[column], values = parsed(value_texts(given, distinct), inverse, new)
        else:
            attributes[column], values = new, convert(given, values, new)[0]
        return values

    values = with_columns(data.values, ((column, changed(column, new)) for column, new in changes.items()))
    if not options.repair:
        attributes = [replace(each, spelling=replace(each.spelling, repair=False)) for each in attributes]
    return replace(data, attributes=tuple(attributes), values=values)


def without_missing(data: Dataset, options: ReadOptions) -> Dataset:
    """The table with the user's spellings of a missing value as gaps. Among numbers, -999 is also -999.0."""
    earlier = {each.name: each.spelling.missing for each in options.like if each.spelling.missing}
    if not options.missing and not earlier:
        return data
    attributes, identifiers = list(data.attributes), {find_column(data.names, each) for each in options.verbatim}

    def with_gaps() -> Iterator[tuple[int, Floats]]:
        for column, attribute in enumerate(data.attributes):
            words = tuple(dict.fromkeys([*earlier.get(attribute.name, ()), *options.missing]))
            if column in identifiers or not words:
                continue
            labels = tuple(label for label in attribute.labels if label not in words)
            attributes[column] = replace(attribute, labels=labels, spelling=replace(attribute.spelling, missing=words))
            if labels != attribute.labels:
                stays = np.array([label not in words for label in attribute.labels] + [False])
                codes = np.where(stays, np.cumsum(stays) - 1, np.nan)
                yield column, codes[label_codes(data.values[column])]
            elif attribute.kind == "numeric":
                numbers = [number for word in words if (number := number_in(word)) is not None]
                if 0 in numbers or any(number in without_zeros(data.values, column)[0] for number in numbers):
                    yield column, np.where(np.isin(data.values[column], numbers), np.nan, data.values[column])

    values = with_columns(data.values, with_gaps())
    return replace(data, attributes=tuple(attributes), values=values)
