"""Numbers as spreadsheets write them: with a decimal point or comma, and perhaps with grouped thousands."""

import re
from collections.abc import Iterable

from workbench.files.rows import parse_number

_GROUPS = {".": ",", ",": "."}
_SPELLINGS = {
    point: re.compile(
        rf"[-+−]?(?:(?:[1-9]\d{{0,2}}(?:[{group}'’ \xa0\u202f]\d{{3}})+|0|[1-9]\d*)"
        rf"(?:[{point}]\d*)?|[{point}]\d+)(?:e[-+]?\d+)?"
        rf"|[-+]?inf(?:inity)?",
        re.IGNORECASE | re.ASCII,
    )
    for point, group in _GROUPS.items()
}


def spelt_number(text: str, point: str) -> float | None:
    """None for what is no number, a code with leading zeros included."""
    if not _SPELLINGS[point].fullmatch(text := text.strip()):
        return None
    return float(re.sub(rf"[{_GROUPS[point]}'’\s]", "", text).replace(",", ".").replace("−", "-"))


def forced_number(text: str, point: str) -> float | None:
    """For a column that is known to be numeric, where leading zeros are harmless."""
    number = spelt_number(text, point)
    return parse_number(text.replace(point, ".")) if number is None and _GROUPS[point] not in text else number


def looks_numeric(text: str) -> bool:
    return any(forced_number(text, point) is not None for point in _GROUPS)


def evident_points(texts: Iterable[str]) -> set[str]:
    """The decimal signs that these cells prove: those of the numbers that can be read in only one way."""
    points: set[str] = set()
    for text in texts:
        if "," in text or "." in text:
            readings = [point for point in _GROUPS if spelt_number(text, point) is not None]
            points.update(readings if len(readings) == 1 else ())
    return points
