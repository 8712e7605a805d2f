"""A column's texts as numbers, under one decimal sign and one unit."""

import itertools
import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute
from workbench.files.columns import BadCellError, Texts
from workbench.files.numbers import Form, evident_points, form_of, half_width, is_missing_word, loses_digits, values_of
from workbench.files.options import ReadOptions
from workbench.files.rows import MOST_DIGITS_BY_SHAPE
from workbench.files.shapes import by_shape
from workbench.runtime.arguments import argument
from workbench.runtime.errors import quoted


class Punctuation(NamedTuple):
    """What the whole file says about its decimal sign."""

    evident: str | None
    is_comma_separated: bool


class Amounts:
    """`values` is NaN for what is none, has another unit, or is a bound not asked for."""

    def __init__(
        self,
        attribute: Attribute,
        is_typed: bool,
        texts: Texts,
        counts: Floats,
        punctuation: Punctuation,
        options: ReadOptions,
    ) -> None:
        self.name, self.spelling, self.counts = attribute.name, attribute.spelling, counts
        self.is_asked_for = is_typed and not options.like
        """Whether the user said that this column is numeric."""
        self.texts = [text.strip() if text else "" for text in texts]
        if self.spelling.repair:
            self.texts = list(half_width(self.texts))
        self.shapes = {shape: at for shape, at in by_shape(self.texts).items() if not is_missing_word(shape)}
        self.point, self.point_is_clear = self._decimal_sign(punctuation, options.decimal)
        self.forms = {shape: form for shape in self.shapes if (form := form_of(shape, self.point))}
        self.values = np.full(len(self.texts), np.nan)
        self.is_given = np.zeros(len(self.texts), bool)
        self.bounds: list[int] = []
        self.rounded: list[int] = []
        for shape, positions in self.shapes.items():
            index = np.array(positions)
            self.is_given[index] = True
            if form := self.forms.get(shape):
                self.values[index] = values_of([self.texts[at] for at in positions], form, self.point)
                if form.is_bound:
                    self.bounds += positions
                if len(shape) > 15 and shape[1:].isdecimal():
                    self.rounded += itertools.islice((at for at in positions if loses_digits(self.texts[at])), 1)
        self.unit = self._shared_unit() if self.spelling.repair else ""
        for shape, form in self.forms.items():
            if not self._counts_as_number(form):
                self.values[self.shapes[shape]] = np.nan

    def require_clear_point(self) -> None:
        doubtful = [self.shapes[shape][0] for shape in self.forms if "," in shape or "." in shape]
        if doubtful and not self.point_is_clear:
            text = self.texts[doubtful[0]]
            sign = "comma" if "," in text else "point"
            raise BadCellError(
                doubtful[0],
                f"in {self.name!r}, the {sign} of {quoted(text)} could be decimal or could group thousands. "
                f"Pass {argument('decimal', ',')} or {argument('decimal', '.')} to say which sign is decimal.",
            )

    def _decimal_sign(self, file: Punctuation, given: str | None) -> tuple[str, bool]:
        """The sign, and whether it is certain. The column's evidence comes first, then its file's, then training's."""
        earlier = self.spelling.decimal
        if given:
            return given, True
        has_commas = any("," in shape for shape in self.shapes)
        # Without any comma, 10.100.100.100 is rather an address than a number with its thousands grouped.
        if not has_commas and (file.evident == "." or (file.is_comma_separated and earlier != ",")):
            return ".", True
        votes: Counter[str] = Counter()
        for shape, positions in self.shapes.items():
            for point in evident_points([shape]):
                votes[point] += len(positions)
        if votes:
            return votes.most_common(1)[0][0], True
        if file.is_comma_separated:  # here a neighbour's "2,3" may be a list, and proves nothing
            if has_commas and earlier and file.evident != ".":
                return earlier, file.evident in (None, earlier)
            return ".", file.evident == "." or "," not in (file.evident, earlier)
        if known := file.evident or earlier:
            return known, True
        return ".", not has_commas

    def _shared_unit(self) -> str:
        """A currency may be left off some cells. Any other unit must be on all but the zeros: 5k is not 5."""
        rows: Counter[str] = Counter()
        for shape, form in self.forms.items():
            positions = np.array(self.shapes[shape])
            if not form.unit:
                positions = positions[np.isfinite(self.values[positions]) & (self.values[positions] != 0)]
            rows[_singular(form.unit)] += int(self.counts[positions].sum())
        bare = rows.pop("", 0)
        if not rows:
            return ""
        unit, count = rows.most_common(1)[0]
        if unit == "%":
            return "" if bare else unit
        is_known = unit == self.spelling.unit or self.is_asked_for
        return unit if is_known or count >= bare or not unit[-1].isalpha() else ""

    def _counts_as_number(self, form: Form) -> bool:
        was_asked_for = self.is_asked_for or self.spelling.reads_bounds
        if form.is_bound and not (was_asked_for and self.spelling.repair):
            return False
        return _singular(form.unit) in ("", self.unit)


def divisors(texts: Texts, values: list[float], point: str) -> list[float] | None:
    """What the digits of each text are divided by to give its value; None if that is not all that some text needs."""
    found = []
    for text, value in zip(texts, values, strict=True):
        if text is None or (math.isnan(value) and not form_of(text, point)):
            found.append(math.nan)
            continue
        form = form_of(text, point)
        if not form or not math.isfinite(value) or not (form.unit or text == "0"):
            return None
        digits = text[form.digits]
        if (
            "e" in digits.lower()
            or any(map(str.isdecimal, form.unit))
            or sum(map(str.isdecimal, digits)) > MOST_DIGITS_BY_SHAPE
        ):
            return None
        divisor = 10.0 ** (len(digits.partition(point)[2]) + (2 if form.unit == "%" else 0))
        found.append(-divisor if form.is_negative else divisor)
    return found


def _singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 2 else unit
