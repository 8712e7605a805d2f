"""Dates, as milliseconds since 1970 in UTC. Spellings are Java's patterns, as ARFF has them; pandas parses."""

import re
import warnings
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.data.arrays import Floats

ISO = "ISO 8601"

# Longer runs of a letter first.
_DIRECTIVES = {
    "yyy": "%Y", "yy": "%y", "y": "%Y", "YYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d",
    "D": "%j", "EEEE": "%A", "E": "%a", "H": "%H", "k": "%H", "h": "%I", "K": "%I", "m": "%M", "s": "%S", "S": "%f",
    "a": "%p", "Z": "%z", "X": "%z", "z": "%Z",
}  # fmt: skip
_SHAPE = re.compile(
    r"(?P<weekday>[^\W\d]{3,9},? )??(?P<a>\d{1,4}|[^\W\d]{3,9})(?P<ab>[-/. ]|\. )(?P<b>\d\d?|[^\W\d]{3,9})"
    r"(?P<bc>[-/. ]|[,.] )(?P<c>\d{1,4})(?:(?P<gap>,? |T)\d\d?:\d\d(?P<seconds>:\d\d)?(?P<fraction>\.\d+)?"
    r"(?P<half> ?[AaPp][Mm])?(?P<zone> ?(?:Z|[-+]\d\d:?\d\d))?)?"
)


def parse(texts: Sequence[str], pattern: str) -> Floats:
    """NaN where a text does not fit. Raises ValueError for a pattern that cannot be used."""
    import pandas as pd

    if pattern == ISO:
        spelling = "ISO8601"
    else:
        spelling = re.sub(r"'([^']*)'|([A-Za-z])\2*|%", _directive, pattern)
        # Without a marker of the half day, Java reads "hh" past 12 as the hour that it says.
        spelling = spelling if "%p" in spelling else spelling.replace("%I", "%H")
    cells = pd.Series([text.strip() if any(map(str.isdigit, text)) else "" for text in texts], dtype=object)
    try:
        with warnings.catch_warnings(action="ignore"):
            times = pd.to_datetime(cells, format=spelling, errors="coerce", utc=True)
    except re.error as error:
        raise ValueError(pattern) from error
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
        orders = [("yyyy", month, "d") for month in (["M"] if b.isdigit() else ["MMM", "MMMM"])]
    elif len(c) not in (2, 4):
        orders = []
    elif a.isdigit() and b.isdigit():
        orders = [("d", "M", year)] * (order != "mdy") + [("M", "d", year)] * (order != "dmy")
    else:
        orders = [("d", month, year) if a.isdigit() else (month, "d", year) for month in ("MMM", "MMMM")]
    weekday = re.sub(r"\w+", lambda name: "EEEE" if len(name[0]) > 3 else "E", shape["weekday"] or "")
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
