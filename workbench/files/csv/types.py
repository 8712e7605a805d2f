"""The type of a CSV column that is not all plain numbers, from its distinct texts."""

import itertools
import re
from dataclasses import dataclass, field
from functools import partial

from workbench.data.dataset import Attribute
from workbench.files import dates
from workbench.files.columns import (
    BadCellError,
    Reading,
    SwappableDateError,
    Texts,
    is_missing_word,
    read_as,
    read_dates,
)
from workbench.files.csv.numbers import evident_points, forced_number, spelt_number
from workbench.runtime.errors import some_of

# A number with a currency or a unit, an accountant's negative, or one in full-width digits.
_AMOUNT = re.compile(
    r"[-(]?(?:[$€£¥] ?-?\d[\d.,]*|\d[\d.,]* ?[%$€£¥]|\d+(?:[.,]\d+ ?| )[^\W\d]{1,3})\)?"
    r"|\(\d[\d.,]*\)|\d[\d.,]*-|[-－]?[０-９][０-９.．]*"
)


@dataclass
class ColumnTyper:
    point: str | None
    """The file's decimal sign, if it is known."""
    point_is_given: bool
    doubts: list[tuple[str, int, str]] = field(default_factory=list)
    """About the last column read: a code, the position of the text to point at, and a message."""

    def read(self, name: str, wanted: Attribute | None, texts: Texts) -> Reading:
        self.doubts = []
        given = {
            position: text for position, text in enumerate(texts) if text is not None and not is_missing_word(text)
        }
        if wanted and wanted.kind == "numeric":
            return read_as(wanted, texts, partial(forced_number, point=self._point(name, given)))
        if wanted:
            return self._as_wanted(wanted, texts)
        strays = self._strays(given)
        if not strays:
            return read_as(Attribute(name), texts, partial(spelt_number, point=self._point(name, given)))
        first_few = list(itertools.islice(given.values(), 5))
        if 2 * sum(any(dates.spellings(text)) for text in first_few) >= len(first_few):
            try:
                return read_dates(Attribute(name, "date"), texts)
            except SwappableDateError as error:
                self.doubts.append(
                    ("ambiguous-date", error.position, f"{error.message} Until then it is read as text.")
                )
            except BadCellError as error:
                self.doubts.append(("stray-cells", error.position, f"{error.message} Until then it is read as text."))
        elif all(_AMOUNT.fullmatch(given[position]) for position in strays[:5]):
            message = f"{name!r} is read as text because of units or signs, as in {given[strays[0]]!r}."
            self.doubts.append(("stray-cells", strays[0], f"{message} Write plain numbers to have it numeric."))
        elif len(strays) <= _most_strays(given) and not any(given[at].strip().isdecimal() for at in strays):
            cells = some_of(repr(given[position]) for position in strays)
            message = (
                f"{name!r} is read as text because of {cells}. Correct such cells, or write ? if they are missing."
            )
            self.doubts.append(("stray-cells", strays[0], message))
        self._compare_cases(name, given)
        return read_as(Attribute(name, "nominal"), texts)

    def _as_wanted(self, wanted: Attribute, texts: Texts) -> Reading:
        try:
            return read_as(wanted, texts)
        except BadCellError:
            if wanted.date_format in (None, "dmy", "mdy"):
                raise
            return read_dates(Attribute(wanted.name, "date"), texts)  # a second file may spell its dates another way

    def _strays(self, given: dict[int, str]) -> list[int]:
        """The first few cells that are no numbers, under the decimal sign that leaves fewest."""
        # Without any comma, 10.100.100.100 is rather an address than a number with its thousands grouped.
        is_settled = self.point_is_given or (self.point == "." and not any("," in text for text in given.values()))

        def under(point: str) -> list[int]:
            strays = (position for position, text in given.items() if spelt_number(text, point) is None)
            return list(itertools.islice(strays, _most_strays(given) + 1))

        return min(map(under, self.point if self.point and is_settled else ".,"), key=len)

    def _point(self, name: str, given: dict[int, str]) -> str:
        """The column's own evidence comes before the file's. With neither, 1,234 could be two numbers."""
        if self.point and self.point_is_given:
            return self.point
        evident = evident_points(given.values())
        if len(evident) == 1:
            return evident.pop()
        doubtful = next((position for position, text in given.items() if "," in text), None)
        if self.point is None and doubtful is not None and not evident:
            message = f"in {name!r}, the comma of {given[doubtful]!r} could be decimal or could group thousands."
            raise BadCellError(doubtful, f"{message} Pass --decimal , or --decimal . to say which sign is decimal.")
        return self.point or "."

    def _compare_cases(self, name: str, given: dict[int, str]) -> None:
        spellings: dict[str, str] = {}
        twins = [
            (at, first, text)
            for at, text in given.items()
            if (first := spellings.setdefault(text.casefold(), text)) != text
        ]
        if twins:
            pairs = some_of((f"{first!r} and {text!r}" for _, first, text in twins), 3)
            message = f"{name!r} has labels that differ only in letter case, and count as different: {pairs}."
            self.doubts.append(("label-case", twins[0][0], message))


def _most_strays(given: dict[int, str]) -> int:
    """With more words than this among its distinct texts, a column is plainly meant as text."""
    return max(min(5, len(given) // 2), len(given) // 20)
