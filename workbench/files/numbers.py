"""Numbers as people write them: with either decimal sign, grouped thousands, a currency or a unit."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

MISSING_WORDS = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "-nan", "null"})

_PLAIN = r"(?ai)[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)"
_CURRENCY = r"[A-Z]{0,2}\$|[¢-¥₠-₿]|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|Rs\.?|kr\.?)(?=\s)"
_LETTER = r"[^\W\d_]"
_UNIT = rf"""[%‰°"']|{_CURRENCY}|[°/]?{_LETTER}{{1,12}}(?:[/· ]{_LETTER}{{1,6}}){{0,2}}(?:(?<=m)[0-9])?\.?"""
_PLACEHOLDER = (
    r"(?i)[-–—−._*?/\\ ]+|#[\w/ ]+[!?]|#(?:NV|N/D|N/B)|#+|Err:\d+|\\N|\.[a-z]|0000-00-00[ 0:]*|-?1\.#\w+"
    r"|[<(\[]?(?:none|nil|null|missing|unknown|unk|blank|empty|error|err|undefined|nat|tb[acd]|no data|no value"
    r"|n[./ ]?[ad]\.?|k\.? ?a\.|not (?:available|applicable|known|recorded|measured|reported))[>)\]]?"
)
_MALFORMED = r"[-+]*+[.,]*+\d[\d.,]*+`?"
_LIST = r"\d++(?:,\d++)++|\d++(?:\.\d++){3}|\d\d?\.\d\d?\.\d{4}"
_FULL_WIDTH = "[！-～￥]"
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1)} | {ord("￥"): ord("¥")}


class Form(NamedTuple):
    """Where the number stands in a cell, and what stands around it."""

    digits: slice
    is_negative: bool
    unit: str
    is_bound: bool
    """Such as <0.01 or 3+."""
    is_code: bool
    """With leading zeros."""


@cache
def _grammar(point: str) -> re.Pattern[str]:
    group = "," if point == "." else "."
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{group}'’ \xa0\u202f\u2009][0-9]{{3}})++"
    if point == ".":
        grouped += r"|[1-9][0-9]?(?:,[0-9]{2}(?=,))++,[0-9]{3}"  # lakhs and crores
    return re.compile(
        rf"(?P<bound>[<>≤≥~]=?\s?)?(?P<outer>[-+−–]|\(\s?)?(?:(?P<currency>{_CURRENCY})\s*+(?P<inner>[-+−(])?)?"
        rf"(?P<digits>(?:(?:{grouped}|[0-9]++)(?:[{point}][0-9]*+)?|[{point}][0-9]++)(?:[eE][-+]?[0-9]++)?"
        rf"|(?i:inf(?:inity)?)$|(?(currency)-$|(?!)))"
        rf"(?:(?P<minus>-)|(?P<plus>\+)?(?P<close>\))?(?:\s?(?P<unit>{_UNIT}))?(?P<end>\))?)"
    )


@lru_cache(maxsize=4096)
def form_of(text: str, point: str) -> Form | None:
    """The one recogniser of numbers. A text and its shape have the same form."""
    if len(text) > 400 or not (match := _grammar(point).fullmatch(text)):
        return None
    signs = (match["outer"] or "").strip() + (match["inner"] or "") + (match["minus"] or "")
    if len(signs) > 1 or (signs == "(") != bool(match["close"] or match["end"]):
        return None
    unit = (match["currency"] or "") + (match["unit"] or "")
    is_code = re.match(r"0\d", match["digits"]) is not None
    return Form(
        slice(*match.span("digits")), signs not in ("", "+"), unit, bool(match["bound"] or match["plus"]), is_code
    )


def values_of(texts: Iterable[str], form: Form, point: str) -> list[float]:
    """The numbers in texts of one shape."""
    digits = "\0".join([text[form.digits] for text in texts])
    if set(digits[:2]) <= {"-", "\0"}:  # an accountant's zero: $ -
        digits = digits.replace("-", "0")
    for sign in ",.".replace(point, "") + "'’ \xa0\u202f\u2009":
        digits = digits.replace(sign, "")
    cells = digits.replace(point, ".").split("\0")
    if form.unit != "%":
        values = list(map(float, cells))
    elif "e" in digits.lower():
        values = [float(cell) / 100 for cell in cells]
    else:
        values = [float(cell + "e-2") for cell in cells]  # rounded once, so that 4.7% is the float 0.047
    return [-value for value in values] if form.is_negative else values


def half_width(texts: Sequence[str]) -> Sequence[str]:
    """With the full-width digits and signs of Chinese and Japanese as ordinary ones."""
    joined = "".join(texts)
    if joined.isascii() or not re.search(_FULL_WIDTH, joined):
        return texts
    return [text.translate(_HALF_WIDTH) for text in texts]


def number_in(text: str) -> float | None:
    """What one cell says, under whichever decimal sign fits."""
    text = half_width([text.strip()])[0]
    for point in ".,":
        if (form := form_of(text, point)) and not form.is_bound:
            return values_of([text], form, point)[0]
    return None


def looks_numeric(text: str) -> bool:
    """A number, perhaps with a sign such as $ or %. With letters after it, it could as well be a name."""
    if text.removeprefix("-").replace(".", "", 1).isdecimal():  # as nearly all are
        return True
    text = half_width([text.strip()])[0]
    form = form_of(text, ".") or form_of(text, ",")
    return form is not None and not form.is_bound and not any(map(str.isalpha, form.unit))


def evident_points(texts: Iterable[str]) -> set[str]:
    """The decimal signs that these cells prove: those of the numbers that can be read in only one way."""
    points: set[str] = set()
    for text in texts:
        if "," in text or "." in text:
            readings = [point for point in ".," if form_of(text.strip(), point)]
            if len(readings) == 1:
                points.update(readings)
    return points


def parse_number(text: str) -> float | None:
    """A number as programs write it, which is all that ARFF allows."""
    return float(text) if re.fullmatch(_PLAIN, text := text.strip()) else None


def loses_digits(text: str) -> bool:
    """Whether this is a whole number too long for a float."""
    digits = text.lstrip("+-")
    return 15 < len(digits) < 300 and digits.isdecimal() and int(digits) != int(float(digits))


def is_missing_word(text: str | None) -> bool:
    """Among numbers and dates. In a text column these words are labels."""
    return text is None or text.strip().lower() in MISSING_WORDS


def is_stray(text: str) -> bool:
    """Whether a cell among numbers carries no value: it is a placeholder, an error code or a malformed number."""
    if re.fullmatch(_PLACEHOLDER, text):
        return True
    return bool(re.fullmatch(_MALFORMED, text)) and not re.fullmatch(_LIST, text) and not looks_numeric(text)
