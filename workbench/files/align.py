"""Bring a second table into the terms of a first: columns by name, labels by text."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Floats, distinct_values, label_codes
from workbench.data.dataset import Attribute, Dataset
from workbench.data.sparse import SparseColumns
from workbench.data.stores import Store, columns_of, suits_sparse, with_columns
from workbench.data.texts import value_texts
from workbench.files import dates
from workbench.files.columns import BadCellError, read_as
from workbench.files.labels import match_labels
from workbench.files.numbers import parse_number
from workbench.files.options import ReadOptions
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, counted, did_you_mean, quoted, some_of
from workbench.runtime.notices import Note, Notice
from workbench.runtime.threads import blocks, parallel_map


def align(data: Dataset, attributes: Sequence[Attribute], needed: Sequence[bool]) -> Dataset:
    """A table with exactly these attributes. The last is the class.

    Columns that are not `needed` hold arbitrary values, except the class, which is then missing.
    """
    positions = {name: position for position, name in enumerate(data.names)}
    absent = [each.name for each, need in zip(attributes, needed, strict=True) if need and each.name not in positions]
    if absent:
        spare = positions.keys() - {each.name for each in attributes}
        names = some_of(map(repr, absent))
        advice = did_you_mean(absent[0], spare)
        if absent[0] in data.attributes[0].labels:
            advice = f" Its rows have such names: pass {argument('transpose')}."
        raise DataError(f"{data.name} lacks {counted(len(absent), 'column')} that the model needs: {names}.{advice}")
    attributes, notices = list(attributes), list(data.notices)
    sources = {column: positions[attributes[column].name] for column in np.flatnonzero(needed).tolist()}
    notices += _repeated_names(data.name, [(attributes[at], data.attributes[sources[at]]) for at in sources])

    def converted() -> Iterator[tuple[int, Floats]]:
        """The columns whose values change."""
        for column, position in sources.items():
            attribute, given = attributes[column], data.attributes[position]
            if given.has_labels and attribute.kind == "numeric" and attribute.spelling.repair:
                given, values = _amounts(data, position, attribute)
                notices.extend(_other_unit(data.name, given, attribute))
                yield column, values
                continue
            notices.extend(_other_unit(data.name, given, attribute))
            if attribute.kind == "text":
                values = data.values[position]
                if not given.has_labels:
                    given, values = as_nominal(given, values)
                attributes[column] = replace(attribute, labels=given.labels)
                yield column, values
            elif given.kind != attribute.kind or given.labels != attribute.labels:
                values, unseen = convert(given, data.values[position], attribute)
                notices.extend(_unseen_labels(data.name, attribute, unseen))
                notices.extend(_respelt_labels(data.name, given, attribute))
                yield column, values
        # An unneeded column may be all 0. That would pass for a known class, and is no code where there are no labels.
        for column, attribute in enumerate(attributes):
            is_class = column == len(attributes) - 1
            if column not in sources and (is_class or (attribute.has_labels and not attribute.labels)):
                yield column, np.full(len(data), np.nan)

    values = with_columns(_laid_out(data, sources, len(attributes)), converted(), in_place=True)
    return replace(data, attributes=tuple(attributes), values=values, notices=tuple(notices))


def _laid_out(data: Dataset, sources: dict[int, int], width: int) -> Store:
    """A copy of each column's source. The others are missing, or if that would take too much room, 0."""
    if isinstance(data.values, SparseColumns) or suits_sparse((width, len(data)), len(sources) * len(data)):
        places = np.full(width, len(sources))
        places[list(sources)] = np.arange(len(sources))
        parts = (columns_of(data.values, list(sources.values())), np.zeros((1, len(data))))
        return SparseColumns.stacked([SparseColumns.of(part) for part in parts]).pick(places)
    values = np.empty((width, len(data)))

    def fill(block: slice) -> None:
        for column in range(width)[block]:
            values[column] = data.values[sources[column]] if column in sources else np.nan

    parallel_map(fill, blocks(width, len(data)))
    return values


def _amounts(data: Dataset, column: int, wanted: Attribute) -> tuple[Attribute, Floats]:
    """Labels as numbers, perhaps with a unit: a frame holds `9.6%` as text."""
    from workbench.files.csv.amounts import Amounts, Punctuation

    given, codes = data.attributes[column], label_codes(data.values[column])
    with suppress(DataError):
        return replace(given, kind="numeric"), convert(given, data.values[column], wanted)[0]
    counts = np.bincount(codes + 1, minlength=len(given.labels) + 1)[1:].astype(float)
    texts = [
        text if count and text not in wanted.spelling.missing else None
        for text, count in zip(given.labels, counts, strict=True)
    ]
    # Training's decimal sign says nothing of how this table was written.
    unspelt = replace(wanted, spelling=replace(wanted.spelling, decimal=None))
    cells = Amounts(unspelt, True, texts, counts, Punctuation(None, False), ReadOptions(like=(wanted,)))
    odd = [cells.texts[at] for at in np.flatnonzero(cells.is_given & np.isnan(cells.values))]
    if odd:
        raise DataError(
            f"Row {np.argmax(cells.is_given[codes] & np.isnan(cells.values[codes]) & (codes >= 0)) + 1}: "
            f"{quoted(odd[0])} is not a number, but {wanted.name!r} is numeric. "
            f"Correct it, or pass {argument('missing', odd[:1])}."
        )
    if not cells.point_is_clear:
        raise DataError(
            f"In {data.name}, the commas of {wanted.name!r} could be decimal or not. Make it numbers first."
        )
    return replace(unspelt, spelling=replace(unspelt.spelling, unit=cells.unit)), np.append(cells.values, np.nan)[codes]


def _unseen_labels(name: str, attribute: Attribute, unseen: list[str]) -> list[Notice]:
    if not unseen:
        return []
    message = f"In {name}, {attribute.name!r} has labels unseen in training, which count as missing"
    return [Notice("unseen-label", f"{message}: {some_of(map(quoted, unseen))}.")]


def _respelt_labels(name: str, given: Attribute, wanted: Attribute) -> list[Notice]:
    matched = match_labels(given.labels, wanted.labels, wanted.spelling.repair and given.spelling.repair)
    pairs = [
        f"{quoted(text)} as {quoted(label)}"
        for text, label in matched.items()
        if text != label and parse_number(text) is None
    ]
    if not pairs:
        return []
    message = f"In {wanted.name!r} of {name}, read {some_of(pairs, 3)}. {argument('repair', False)} keeps them apart."
    return [Note("matched-labels", message)]


def _repeated_names(name: str, pairs: list[tuple[Attribute, Attribute]]) -> list[Notice]:
    repeated = dict.fromkeys(old.spelling.repeated_name or new.spelling.repeated_name for old, new in pairs)
    if not (listed := some_of(map(repr, filter(None, repeated)), 5)):
        return []
    message = (
        f"The model needs a column whose name is repeated, in training or in {name}: {listed}. Such columns are "
        "matched in their order, so if that differs, the predictions are wrong. Give each a name of its own."
    )
    return [Notice("matched-by-order", message)]


def _plain_unit(unit: str) -> str:
    """The same for `[µg/L]` and `ug/l`, and for `Years` and `year`."""
    plain = "".join(sign for sign in unit.casefold().replace("μ", "u") if sign not in " ()[].°^")
    return plain.removesuffix("s") if plain.isalpha() and len(plain) > 2 else plain


def _other_unit(name: str, given: Attribute, wanted: Attribute) -> list[Notice]:
    new, old = given.spelling.stated_unit, wanted.spelling.stated_unit
    if new and old and _plain_unit(new) != _plain_unit(old):
        raise DataError(
            f"In {name}, {wanted.name!r} is in {new}, but in training it was in {old}. "
            f"Convert it, and write {old} in the row of units."
        )
    new, old = given.spelling.unit, wanted.spelling.unit
    if new == old or wanted.kind != "numeric":
        return []
    if new and old:
        raise DataError(f"In {name}, {wanted.name!r} is in {new}, but in training it was in {old}. Convert it.")
    if "%" not in (new, old):
        return []
    where = name if new else "training"
    return [Notice("other-unit", f"{wanted.name!r} has % signs only in {where}, where 11% is read as 0.11.")]


def convert(given: Attribute, values: Floats, wanted: Attribute) -> tuple[Floats, list[str]]:
    """One column's values as `wanted` stores them, and the labels that it lacks."""
    may_be_serials = given.kind == "numeric" and wanted.kind == "date" and not are_digits_of_dates(given, wanted)
    if may_be_serials and dates.are_serials(values):
        return dates.from_serials(values), []
    if not given.has_labels and not wanted.has_labels and not are_digits_of_dates(given, wanted):
        return values, []
    distinct, inverse = np.unique(values, return_inverse=True)
    texts = value_texts(given, distinct)
    if not wanted.has_labels:
        return parsed(texts, inverse, wanted)[1], []
    known = [text for text in texts if text is not None]
    matched = match_labels(known, wanted.labels, wanted.spelling.repair and given.spelling.repair)
    codes = {label: code for code, label in enumerate(wanted.labels)}
    found = [codes[matched[text]] if text in matched else np.nan for text in texts]
    return np.array(found, float)[inverse], [text for text in known if text not in matched]


def are_digits_of_dates(given: Attribute, wanted: Attribute) -> bool:
    """Under a pattern such as yyyyMMdd, a number spells a date. With none, it counts milliseconds."""
    return given.kind == "numeric" and wanted.kind == "date" and (wanted.date_format or "").isalpha()


def parsed(texts: list[str | None], inverse: NDArray[np.intp], wanted: Attribute) -> tuple[Attribute, Floats]:
    """A column as numbers or dates, from its distinct `texts` and each row's position among them."""
    if wanted.kind == "date" and (wanted.date_format or "").isalpha():  # as a number, 010220 lost its first zero
        texts = [text.zfill(len(str(wanted.date_format))) if text and text.isdecimal() else text for text in texts]
    try:
        attribute, meanings = read_as(wanted, [None if text in wanted.spelling.missing else text for text in texts])
    except BadCellError as error:
        raise DataError(f"Row {np.argmax(inverse == error.position) + 1}: {error.message}") from None
    return attribute, np.array(meanings, float)[inverse]


def as_nominal(attribute: Attribute, values: Floats) -> tuple[Attribute, Floats]:
    """A column of numbers or dates as labels, in order of value. Numbers with a unit are spelt as they were typed."""
    distinct = distinct_values(values[~np.isnan(values)])
    labels, label_type = tuple(map(str, value_texts(attribute, distinct))), "text"
    if len(attribute.spelling.typed) == len(distinct):
        labels = attribute.spelling.typed
    elif attribute.kind == "numeric":
        label_type = "int" if np.isfinite(distinct).all() and not (distinct % 1).any() else "float"
    spelling = replace(attribute.spelling, label_type=label_type, unit="", typed=())
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(distinct, values))
    return Attribute(attribute.name, "nominal", labels, spelling=spelling), codes
