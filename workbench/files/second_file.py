"""A second table, read and laid out as an earlier one was."""

import re
from collections.abc import Sequence
from dataclasses import replace

from workbench.data.arrays import Mask
from workbench.data.dataset import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.files.align import align
from workbench.files.options import ReadOptions
from workbench.files.tables import Data, open_table, open_with_index, require_finite


def open_like(source: Data, attributes: Sequence[Attribute], options: ReadOptions) -> Dataset:
    """A second table, read with the types of the first."""
    unnamed = options.header is None and all(re.fullmatch(r"att\d+", each.name) for each in attributes)
    attributes = [replace(each, kind="string") if each.kind == "text" else each for each in attributes]
    table, _ = open_with_index(source, replace(options, like=attributes))
    if unnamed and attributes and not {each.name for each in attributes} & set(table.names):
        return open_table(source, replace(options, like=attributes, header=False))
    return table


def examples_like(
    table: Dataset, attributes: Sequence[Attribute], used: Mask, target: Attribute, labelled: bool
) -> Examples:
    """A second table in the terms of a model with these predictors. Its notices are those of `source`."""
    aligned = align(table, [*attributes, target], [*used.tolist(), labelled])
    require_finite(aligned, range(len(aligned.attributes)), table.name)
    return Examples.of(aligned)
