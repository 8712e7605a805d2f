"""What the texts of one column mean, once its type is known. None is a missing value."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute
from workbench.files import dates
from workbench.files.numbers import MISSING_WORDS, is_missing_word, parse_number
from workbench.runtime.arguments import argument
from workbench.runtime.errors import did_you_mean, quoted

Texts = Sequence[str | None]
Reading = tuple[Attribute, list[float]]


class BadCellError(Exception):
    """The text at this position of a column's distinct texts does not fit. The reader adds file and line."""

    def __init__(self, position: int, message: str) -> None:
        self.position, self.message = position, message


class SwappableDateError(BadCellError):
    pass


def type_argument(name: str, kind: str) -> str:
    return argument("types", {name: kind})


def read_as(attribute: Attribute, texts: Texts) -> Reading:
    """Labels are added in order of appearance."""
    if attribute.has_labels:
        labels = tuple(dict.fromkeys(text for text in texts if text is not None))
        return read_declared(replace(attribute, labels=labels), texts)
    if attribute.kind == "date":
        return read_dates(attribute, texts)
    values = [math.nan if text is None or is_missing_word(text) else parse_number(text) for text in texts]
    if None in values:
        raise not_a_number(attribute.name, texts, values.index(None))
    return attribute, [value for value in values if value is not None]


def require_numbers(attribute: Attribute, texts: Texts) -> None:
    """ARFF has one sign for a missing value, so there a word such as NA is a fault."""
    for position, text in enumerate(texts):
        if text and text != "?" and parse_number(text) is None:
            raise not_a_number(attribute.name, texts, position)


def not_a_number(name: str, texts: Texts, position: int) -> BadCellError:
    text = texts[position] or ""
    as_missing = argument("missing", [text]) if len(text) <= 60 else argument("missing")
    return BadCellError(
        position,
        f"{quoted(text)} is not a number, but {name!r} is numeric. "
        f"Correct it, or pass {as_missing} or {type_argument(name, 'nominal')}.",
    )


def read_declared(attribute: Attribute, texts: Texts) -> Reading:
    codes: dict[str | None, float] = {label: code for code, label in enumerate(attribute.labels)}
    codes[None] = math.nan
    for position, text in enumerate(texts):
        if text is not None and text not in codes:
            advice = did_you_mean(text[:200], attribute.labels[:2000]) or " Add it to the attribute's list of values."
            raise BadCellError(position, f"{quoted(text)} is not a value of {attribute.name!r}.{advice}")
    return attribute, [codes[text] for text in texts]


def read_dates(attribute: Attribute, texts: Texts) -> Reading:
    """In the attribute's pattern, or else in the one spelling that fits them all."""
    name, spelling = attribute.name, attribute.spelling
    cells = [cell if text and (cell := text.strip()).lower() not in MISSING_WORDS else "" for text in texts]
    is_given = np.fromiter(map(bool, cells), bool, len(cells))
    if not is_given.any():
        return attribute, [math.nan] * len(texts)
    first = int(is_given.argmax())
    is_guessed = attribute.date_format in (None, "dmy", "mdy")
    if attribute.date_format == dates.SERIAL or (is_guessed and re.fullmatch(r"\d{5}([.,]\d+)?", cells[first])):
        times = dates.from_serials(np.array([parse_number(cell.replace(",", ".")) for cell in cells], float))
        if len(odd := np.flatnonzero(np.isnan(times) & is_given)):
            raise BadCellError(int(odd[0]), f"{quoted(cells[odd[0]])} is not a day number, as in the rest of {name!r}.")
        return replace(attribute, date_format=None), times.tolist()
    readings: dict[str, Floats] = {}
    misfits, shapes = {}, dates.digits_by_shape(cells)
    parse = partial(dates.parse, shapes, len(cells))
    for pattern in _patterns(attribute.date_format, cells):
        if is_guessed and spelling.repair and re.search(r"(?<!y)yy(?!y)", pattern):
            spelling = replace(spelling, first_year=dates.tightest_century(parse(pattern, 2000)))
        if is_guessed:
            spelling = replace(spelling, lacks_year=dates.lacks_year(pattern))
        try:
            if spelling.lacks_year:
                readings[pattern] = dates.parse_without_year(shapes, len(cells), pattern)
            else:
                readings[pattern] = parse(pattern, spelling.first_year)
        except ValueError:
            raise BadCellError(
                first, f"cannot read {name!r} by the date pattern {pattern!r}. Try yyyy-MM-dd."
            ) from None
        misfits[pattern] = np.flatnonzero(np.isnan(readings[pattern]) & is_given)
        if len(misfits[pattern]):
            continue
        if not is_guessed or pattern == dates.ISO:
            return replace(attribute, date_format=pattern), readings[pattern].tolist()
        attribute = replace(attribute, date_format=pattern, spelling=spelling)
    fitting = [pattern for pattern in readings if not len(misfits[pattern])]
    if not fitting:
        best = min(misfits, key=lambda pattern: len(misfits[pattern]))
        bad = int(misfits[best][0])
        raise BadCellError(
            bad,
            f"{quoted(cells[bad])} is not a date in the spelling of {name!r} ({best}). "
            f"Correct it, or pass {type_argument(name, 'date:PATTERN')}.",
        )
    if not np.array_equal(readings[fitting[0]], readings[fitting[-1]], equal_nan=True):
        raise SwappableDateError(
            first,
            f"in {name!r}, day and month could be swapped, as in {quoted(cells[first])}. "
            f"Pass {type_argument(name, 'date:dmy')} or {type_argument(name, 'date:mdy')}.",
        )
    return replace(attribute, date_format=fitting[0]), readings[fitting[0]].tolist()


def _patterns(given: str | None, cells: list[str]) -> list[str]:
    """The patterns to try, in order."""
    if given is None or given in ("dmy", "mdy"):
        first_few = list(itertools.islice(filter(None, cells), 5))
        guesses = (list(dates.spellings(cell, given)) for cell in first_few)
        by_length = {4: "yyyy", 7: "yyyy-MM", 8: "yyyyMMdd"}
        return next(filter(None, guesses), [by_length.get(len(first_few[0]), dates.ISO)])
    patterns = [given]
    if "hh" in given and "a" not in given:  # often written for HH, which hours past 12 then show
        patterns.append(given.replace("hh", "HH"))
    if given.startswith("yyyy-MM-dd"):  # files often give more of the time than they declare, and WEKA lets them
        patterns.append(dates.ISO)
    return patterns
