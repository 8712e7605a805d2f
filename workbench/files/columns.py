"""What the texts of one column mean, once its type is known. None is a missing value."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute
from workbench.files import dates
from workbench.files.rows import parse_number
from workbench.runtime.errors import did_you_mean

Texts = Sequence[str | None]
Reading = tuple[Attribute, list[float]]

MISSING_WORDS = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "-nan", "null"})


class BadCellError(Exception):
    """The text at this position of a column's distinct texts does not fit. The reader adds file and line."""

    def __init__(self, position: int, message: str) -> None:
        self.position, self.message = position, message


def is_missing_word(text: str | None) -> bool:
    """Among numbers and dates. In a text column these words are labels."""
    return text is None or text.strip().lower() in MISSING_WORDS


def read_as(attribute: Attribute, texts: Texts, number: Callable[[str], float | None] = parse_number) -> Reading:
    """Labels are added in order of appearance."""
    if attribute.has_labels:
        labels = tuple(dict.fromkeys(text for text in texts if text is not None))
        return read_declared(replace(attribute, labels=labels), texts)
    if attribute.kind == "date":
        return read_dates(attribute, texts)
    values = [math.nan if text is None or is_missing_word(text) else number(text) for text in texts]
    if None in values:
        raise _not_a_number(attribute, texts, values.index(None))
    return attribute, [value for value in values if value is not None]


def require_numbers(attribute: Attribute, texts: Texts) -> None:
    """ARFF has one sign for a missing value, so there a word such as NA is a fault."""
    for position, text in enumerate(texts):
        if text and text != "?" and parse_number(text) is None:
            raise _not_a_number(attribute, texts, position)


def _not_a_number(attribute: Attribute, texts: Texts, position: int) -> BadCellError:
    return BadCellError(
        position,
        f"{texts[position]!r} is not a number, but {attribute.name!r} is numeric. "
        f"Correct it, write ? if it is missing, or pass --type '{attribute.name}=nominal'.",
    )


def read_declared(attribute: Attribute, texts: Texts) -> Reading:
    codes: dict[str | None, float] = {label: code for code, label in enumerate(attribute.labels)}
    codes[None] = math.nan
    for position, text in enumerate(texts):
        if text is not None and text not in codes:
            advice = did_you_mean(text, attribute.labels[:2000]) or " Add it to the attribute's list of values."
            raise BadCellError(position, f"{text!r} is not a value of {attribute.name!r}.{advice}")
    return attribute, [codes[text] for text in texts]


def read_dates(attribute: Attribute, texts: Texts) -> Reading:
    """In the attribute's pattern, or else in the one spelling that fits them all."""
    pattern, name = attribute.date_format, attribute.name
    given = {position: text for position, text in enumerate(texts) if text is not None and not is_missing_word(text)}
    if not given:
        return attribute, [math.nan] * len(texts)
    first = next(iter(given))
    cells = [given.get(position, "") for position in range(len(texts))]
    patterns = [str(pattern)]
    if pattern in (None, "dmy", "mdy"):
        spellings = (list(dates.spellings(text, pattern)) for text in itertools.islice(given.values(), 5))
        patterns = next(filter(None, spellings), [])
        if patterns:  # pandas would take a stray 2023 among ISO dates for New Year's Day
            cells = ["" if cell.isdecimal() else cell for cell in cells]
    elif pattern and pattern.startswith("yyyy-MM-dd"):
        patterns.append(dates.ISO)  # files often give more or less of the time than they declare, and WEKA lets them
    readings: dict[str, Floats] = {}
    misfits: dict[str, list[int]] = {}
    for each in patterns or [dates.ISO]:
        try:
            readings[each] = dates.parse(cells, each)
        except ValueError:
            raise BadCellError(first, f"cannot read {name!r} by the date pattern {each!r}. Try yyyy-MM-dd.") from None
        misfits[each] = [at for at in given if math.isnan(readings[each][at])]
        if not misfits[each] and each in (pattern, dates.ISO):
            break  # nothing to swap
    best = min(misfits, key=lambda each: len(misfits[each]))
    if misfits[best]:
        bad = misfits[best][0]
        raise BadCellError(
            bad,
            f"{given[bad]!r} is not a date in the spelling of {name!r} ({best}). "
            f"Correct it, or pass --type '{name}=date:PATTERN'.",
        )
    if any(
        not misfits[each] and not np.array_equal(readings[best], readings[each], equal_nan=True) for each in readings
    ):
        raise SwappableDateError(
            first,
            f"in {name!r}, day and month could be swapped, as in {given[first]!r}. "
            f"Pass --type '{name}=date:dmy' or --type '{name}=date:mdy'.",
        )
    return replace(attribute, date_format=best), readings[best].tolist()


class SwappableDateError(BadCellError):
    pass
