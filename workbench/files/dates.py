"""Dates by Java's patterns, as ARFF has them. One letter is added: `f`, the decimals of a second."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Bits, Floats, distinct_values
from workbench.data.dataset import DAY, YEAR
from workbench.data.times import milliseconds
from workbench.files.shapes import by_shape

ISO = "ISO 8601"
SERIAL = "excel"
"""In place of a pattern: days since 30 December 1899, as spreadsheets count them."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONES = {
    "Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "JST": 9,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_RANGES = {
    "y": (1, 9999), "M": (1, 12), "d": (1, 31), "D": (1, 366), "H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12),
    "m": (0, 59), "s": (0, 59), "S": (0, 999), "zone_hours": (0, 23), "zone_minutes": (0, 59),
}  # fmt: skip
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)"
)
_WEEKDAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?)"
_ZONE = (
    rf"(?:(?:GMT|UTC)?(?P<sign>[-+])(?P<zone_hours>\d\d?)(?::?(?P<zone_minutes>\d\d))?|(?P<zone>{'|'.join(_ZONES)}))"
)
_WORDS = {"E": _WEEKDAY, "a": "(?P<half>(?i:[ap]m))", "G": "AD", "Z": _ZONE, "X": _ZONE, "z": _ZONE}
_ISO = (
    r"(?P<y>\d{4})-(?P<M>\d\d?)-(?P<d>\d\d?)"
    rf"(?:[T ](?P<H>\d\d?)(?::?(?P<m>\d\d)(?::?(?P<s>\d\d)(?:[.,](?P<f>\d+))?)?)? ?{_ZONE}?)?"
)
_TIME = (
    r"\d\d?:\d\d(?P<seconds>:\d\d)?(?P<fraction>\.\d+)?"
    r"(?P<half>\s?[AaPp][Mm])?(?P<zone> ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?"
)
_NO_YEAR = (
    rf"(?P<weekday>{_WEEKDAY},? )?(?P<a>\d\d?|{_MONTH})(?P<ab>[-/. ]|\. |) ?(?P<b>\d\d?|{_MONTH})"
    rf"(?P<gap>[.,]? ){_TIME}"
)
_LEAP_YEAR = 1972  # stands in where no year is written, so that 29 February exists
_ANY_DATE = (
    rf"(?P<weekday>{_WEEKDAY},? )?(?P<a>\d{{1,4}}|{_MONTH})(?P<ab>[-/. 年]|\. |(?=[A-Za-z]))(?P<b>\d\d?|{_MONTH})"
    r"(?P<bc>[-/. 月]|[,.] |(?<=[A-Za-z]))(?P<c>\d{1,4})(?P<end>日?)"
    rf"(?:(?P<gap>,? |T|:){_TIME})?"
)

Whole = NDArray[np.int64]
Shapes = dict[str, tuple[Whole, Bits]]
"""For each shape: the positions of its texts, and `[text, place]`, their digits."""


def digits_by_shape(texts: Sequence[str]) -> Shapes:
    """The form in which dates are parsed, by as many patterns as need be."""
    shapes = {}
    for shape, positions in by_shape(texts, leading_zeros=False).items():
        if 0 < len(shape) < 200:
            alike = texts if len(positions) == len(texts) else map(texts.__getitem__, positions)
            signs = np.frombuffer("".join(alike).encode("ascii", "replace"), np.uint8).reshape(len(positions), -1)
            shapes[shape] = np.array(positions), signs - ord("0")
    return shapes


def parse(shapes: Shapes, count: int, pattern: str, first_year: int = 1950) -> Floats:
    """Milliseconds since 1970; NaN where a text does not fit. Raises ValueError for a pattern that cannot be used."""
    grammar, times = _grammar(pattern), np.full(count, np.nan)
    for shape, (positions, digits) in shapes.items():
        if match := grammar.fullmatch(shape):
            times[positions] = _times(match, _fields(match, digits), first_year)
    return times


def are_serials(numbers: Floats) -> bool:
    """Five digits, from 1927 on. No other way to write a date gives such numbers."""
    known = numbers[~np.isnan(numbers)]
    return bool(len(known) and known.min() >= 10_000 and known.max() < 100_000)


def from_serials(days: Floats) -> Floats:
    """NaN for what lies outside a spreadsheet's years."""
    return np.where((days >= 1) & (days < 2_958_466), np.rint((days - 25_569) * DAY), np.nan)


def lacks_year(pattern: str) -> bool:
    return "d" in pattern and "y" not in pattern.lower()


def parse_without_year(shapes: Shapes, count: int, pattern: str) -> Floats:
    """As `parse`. Where the texts are in order, as in a log, January after December starts the next year."""
    year = np.array([int(digit) for digit in f"{_LEAP_YEAR}0"], np.uint8)
    dated = {
        f"9999 {shape}": (positions, np.hstack([np.tile(year, (len(digits), 1)), digits]))
        for shape, (positions, digits) in shapes.items()
    }
    times = parse(dated, count, f"yyyy {pattern}")
    known = np.flatnonzero(~np.isnan(times))
    steps = np.diff(times[known], prepend=times[known[:1]])
    turns = np.sign(steps) * (np.abs(steps) > YEAR / 2)
    if not turns.any() or min((steps > 0).sum(), (steps < 0).sum()) > max(1, 0.05 * len(steps)):
        return times
    months = times[known].astype("datetime64[ms]").astype("datetime64[M]")
    within = times[known] - milliseconds(months)
    years = -np.cumsum(turns).astype(int)
    is_leap_day = (months == np.datetime64(f"{_LEAP_YEAR}-02")) & (within >= 28 * DAY)
    times[known] = milliseconds(months + 12 * (years - years[is_leap_day.argmax()])) + within
    return times


def tightest_century(times: Floats) -> int:
    """The first of the hundred years that hold two-digit years closest together, with room on both sides.

    `times` were parsed with 2000 as the first year.
    """
    known = times[~np.isnan(times)].astype("datetime64[ms]")
    years = distinct_values(known.astype("datetime64[Y]").astype(int) + 1970 - 2000)
    if not len(years):
        return 1950
    gaps = (years - np.roll(years, 1) - 1) % 100  # the unused years before each
    start, unused = int(years[gaps.argmax()]), int(gaps.max())
    ends_before_2050 = start + 99 - unused < 50
    return (2000 if ends_before_2050 else 1900) + start - unused // 2


def spellings(text: str, order: str | None = None) -> Iterator[str]:
    """The patterns that this text might be written in. `order` is `dmy` or `mdy`, if that is known."""
    if ":" in text and (date := re.fullmatch(_NO_YEAR, text.strip())):  # or its hour would pass for a year
        weekday = re.sub(r"\w+", "E", date["weekday"] or "")
        if date["ab"] or not (date["a"] + date["b"]).isdigit():
            for first, second, _ in _orders(date["a"], date["b"], "00", order):
                yield f"{weekday}{first}{date['ab']}{second}{_time_pattern(date)}"
        return
    if not (date := re.fullmatch(_ANY_DATE, text.strip())):
        return
    if re.match(r"\d{4}-\d\d-\d\d", text.strip()):
        yield ISO
    weekday = re.sub(r"\w+", "E", date["weekday"] or "")
    for first, second, third in _orders(date["a"], date["b"], date["c"], order):
        yield f"{weekday}{first}{date['ab']}{second}{date['bc']}{third}{date['end']}{_time_pattern(date)}"


def _orders(a: str, b: str, c: str, order: str | None) -> Iterator[tuple[str, str, str]]:
    year = "yyyy" if len(c) == 4 else "yy"
    if len(a) == 4 and a.isdigit():
        yield "yyyy", "M" if b.isdigit() else "MMM", "d"
    elif len(c) not in (2, 4):
        return
    elif a.isdigit() and b.isdigit():
        if order != "mdy":
            yield "d", "M", year
        if order != "dmy":
            yield "M", "d", year
    elif a.isdigit():
        yield "d", "MMM", year
    elif b.isdigit():
        yield "MMM", "d", year


def _time_pattern(date: re.Match[str]) -> str:
    if not date["gap"]:
        return ""
    pattern = f"'{date['gap']}'{'h' if date['half'] else 'H'}:mm"
    if date["seconds"]:
        pattern += ":ss"
    if date["fraction"]:
        pattern += ".f"
    return pattern + re.sub(r"\S+", "a", date["half"] or "") + re.sub(r"\S+", "Z", date["zone"] or "")


@lru_cache(maxsize=256)
def _grammar(pattern: str) -> re.Pattern[str]:
    """A regular expression for the shapes of a pattern's dates, with a group for each field."""
    if pattern == ISO:
        return re.compile(_ISO, re.ASCII)
    tokens = [match[0] for match in re.finditer(r"''|'(?:[^']|'')*'|([A-Za-z])\1*|.", pattern)]
    try:
        return re.compile("".join(map(_expression, tokens, [*tokens[1:], ""])), re.ASCII)
    except re.error as error:  # a field is given twice
        raise ValueError(pattern) from error


def _expression(token: str, following: str) -> str:
    letter = token[0]
    if _is_number(token):
        name = {"Y": "y", "L": "M"}.get(letter, letter)
        if name == "y" and len(token) <= 2:
            name = "short_year"
        # As in Java, the count of letters matters only where no sign parts two numbers.
        digits = rf"\d{{{len(token)}}}" if _is_number(following) else r"\d{1,9}"
        return rf" *+(?P<{name}>{digits})"
    if letter in "ML":
        return rf" *+(?P<month>{_MONTH})"
    if letter in _WORDS:
        return rf" *+{_WORDS[letter]}"
    if token == "'" or (letter.isascii() and letter.isalpha()):
        raise ValueError(token)
    if letter == "'":
        token = token[1:-1].replace("''", "'") or "'"
    return re.sub(r"\d", r"\\d", re.escape(token))


def _is_number(token: str) -> bool:
    return re.fullmatch(r"[yYdDHkKhmsSf]+|[ML]{1,2}", token) is not None


def _fields(match: re.Match[str], digits: Bits) -> dict[str, Whole]:
    """The numbers in texts of the matched shape."""
    fields = {}
    for name, text in match.groupdict().items():
        if text and text.isdecimal():
            start, length = match.start(name), min(len(text), 9)
            fields[name] = digits[:, start : start + length] @ 10 ** np.arange(length)[::-1]
            if name == "f":
                fields[name] = fields[name] * 10 ** (9 - length) // 1000  # microseconds
    return fields


def _times(match: re.Match[str], fields: dict[str, Whole], first_year: int) -> Floats:
    words = {name: text for name, text in match.groupdict().items() if text}
    if "short_year" in fields:
        fields["y"] = fields["short_year"]
        if len(words["short_year"]) == 2:
            fields["y"] = first_year + (fields["y"] - first_year) % 100
    is_valid = np.array(True)
    for name in fields.keys() & _RANGES.keys():
        low, high = _RANGES[name]
        is_valid = is_valid & (low <= fields[name]) & (fields[name] <= high)

    def field(name: str, default: int = 0) -> Whole:
        return np.asarray(fields.get(name, default))

    month = field("M", _MONTHS.index(words.get("month", "jan")[:3].lower()) + 1)
    start = ((field("y", 1970) - 1970) * 12 + month - 1).astype("datetime64[M]")
    day = start.astype("datetime64[D]") + (field("d", 1) - 1) + (field("D", 1) - 1)
    period = "datetime64[Y]" if "D" in fields else "datetime64[M]"
    is_valid = is_valid & (day.astype(period) == start.astype(period))  # there is no 30 February

    hour = field("H") + field("k") % 24 + field("K") + field("h") % 12
    if "half" in words:
        is_afternoon = words["half"].lower() == "pm"
        if "H" in fields or "k" in fields:
            is_valid = is_valid & ((hour >= 12) == is_afternoon)
        elif is_afternoon:
            hour = hour + 12
    offset = 60 * (field("zone_hours") + _ZONES[words.get("zone", "Z")]) + field("zone_minutes")
    minutes = (day.astype(np.int64) * 24 + hour) * 60 + field("m") + (offset if words.get("sign") == "-" else -offset)
    return np.where(is_valid, (minutes * 60 + field("s")) * 1000 + field("S") + field("f") / 1000, np.nan)
