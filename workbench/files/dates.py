"""Dates, as milliseconds since 1970 in UTC. Spellings are Java's patterns, as ARFF has them; pandas parses."""

import re
import warnings
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.data.arrays import Floats

ISO = "ISO 8601"

# Longer runs of a letter first.
_DIRECTIVES = {
    "yyy": "%Y", "yy": "%y", "y": "%Y", "YYY": "%Y", "YY": "%y", "MMM": "%b", "M": "%m", "d": "%d",
    "D": "%j", "E": "%a", "H": "%H", "k": "%H", "h": "%I", "K": "%I", "m": "%M", "s": "%S", "S": "%f",
    "a": "%p", "Z": "%z", "X": "%z", "z": "%z",
}  # fmt: skip
_ZONES = {
    "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "JST": 9,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)"
)
_WEEKDAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?)"
_NAME = re.compile(rf"(?<![A-Za-z])(?:{_MONTH}|{_WEEKDAY})(?![A-Za-z])")
_SHAPE = re.compile(
    rf"(?P<weekday>{_WEEKDAY},? )?(?P<a>\d{{1,4}}|{_MONTH})(?P<ab>[-/. ]|\. )(?P<b>\d\d?|{_MONTH})"
    r"(?P<bc>[-/. ]|[,.] )(?P<c>\d{1,4})(?:(?P<gap>,? |T)\d\d?:\d\d(?P<seconds>:\d\d)?(?P<fraction>\.\d+)?"
    r"(?P<half> ?[AaPp][Mm])?(?P<zone> ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?)?"
)


def parse(texts: Sequence[str], pattern: str) -> Floats:
    """NaN where a text does not fit. Raises ValueError for a pattern that cannot be used."""
    import pandas as pd

    spelling = "ISO8601" if pattern == ISO else re.sub(r"'([^']*)'|([A-Za-z])\2*|%", _directive, pattern)
    # pandas would read these two words as the present time.
    cells = ["" if text in ("now", "today") else text for text in map(str.strip, texts)]
    if "%p" not in spelling:  # without a marker of the half day, Java reads "hh" past 12 as the hour that it says
        spelling = spelling.replace("%I", "%H")
    if "%b" in spelling or "%a" in spelling:  # Java takes a long name for a short one, and the reverse
        cells = [_NAME.sub(lambda name: name[0][:3], cell) for cell in cells]
    if "%z" in spelling:
        cells = [re.sub(rf"\b(?:{'|'.join(_ZONES)})\b", _offset, cell) for cell in cells]
    if pattern != ISO and "%y" not in spelling.lower():  # Java counts from 1970 where Python counts from 1900
        spelling, cells = f"%Y {spelling}", [f"1970 {cell}" for cell in cells]
    try:
        with warnings.catch_warnings(action="ignore"):
            times = pd.to_datetime(pd.Series(cells, dtype=object), format=spelling, errors="coerce", utc=True)
    except re.error as error:
        raise ValueError(pattern) from error
    if "%y" in spelling:  # Python would put a birth in '55 into 2055
        times = times.mask(times.dt.year >= 2050, times - pd.DateOffset(years=100))
    return milliseconds(times.dt.tz_localize(None).to_numpy())


def milliseconds(times: "np.ndarray[tuple[int, ...], np.dtype[np.datetime64]]") -> Floats:
    return np.where(np.isnat(times), np.nan, times.astype("datetime64[us]").astype(np.int64) / 1000)


def to_datetimes(values: Floats) -> "np.ndarray[tuple[int, ...], np.dtype[np.datetime64]]":
    times = np.rint(np.nan_to_num(values) * 1000).astype(np.int64).astype("datetime64[us]")
    return np.where(np.isnan(values), np.datetime64("NaT", "us"), times)


def iso_texts(values: Floats) -> list[str]:
    """To the second, or as much finer as any of them needs."""
    known = values[~np.isnan(values)]
    unit = "us" if (known % 1).any() else "ms" if (known % 1000).any() else "s"
    return list(np.datetime_as_string(to_datetimes(values), unit).tolist())  # type: ignore[call-overload]


def spellings(text: str, order: str | None = None) -> Iterator[str]:
    """The patterns that this text might be written in. `order` is `dmy` or `mdy`, if that is known."""
    if not (shape := _SHAPE.fullmatch(text.strip())):
        return
    a, b, c = shape["a"], shape["b"], shape["c"]
    if re.match(r"\d{4}-\d\d-\d\d", text.strip()):
        yield ISO
    year = "yyyy" if len(c) == 4 else "yy"
    if len(a) == 4 and a.isdigit():
        orders = [("yyyy", "M" if b.isdigit() else "MMM", "d")]
    elif len(c) not in (2, 4):
        orders = []
    elif a.isdigit() and b.isdigit():
        orders = [("d", "M", year)] * (order != "mdy") + [("M", "d", year)] * (order != "dmy")
    else:
        orders = [("d", "MMM", year) if a.isdigit() else ("MMM", "d", year)]
    weekday = re.sub(r"\w+", "E", shape["weekday"] or "")
    time = ""
    if shape["gap"]:
        time = f"'{shape['gap']}'{'h' if shape['half'] else 'H'}:mm" + ":ss" * bool(shape["seconds"])
        time += ".S" * bool(shape["fraction"]) + re.sub(r"\S+", "a", shape["half"] or "")
        time += re.sub(r"\S+", "Z", shape["zone"] or "")
    for first, second, third in orders:
        yield f"{weekday}{first}{shape['ab']}{second}{shape['bc']}{third}{time}"


def _directive(match: re.Match[str]) -> str:
    if not match[2]:
        return (match[1] or match[0][0]).replace("%", "%%")
    for letters, directive in _DIRECTIVES.items():
        if match[0].startswith(letters):
            return directive
    raise ValueError(match[0])


def _offset(zone: re.Match[str]) -> str:
    if zone.string.startswith(("+", "-"), zone.end()):
        return ""  # GMT+01:00
    return f"{_ZONES[zone[0]]:+03}00"
