"""The type of a CSV column, from its distinct texts. A column of numbers stays a column of numbers."""

import itertools
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from workbench.data.arrays import Floats, Mask
from workbench.data.dataset import Attribute
from workbench.files import dates, labels
from workbench.files.columns import (
    BadCellError,
    Reading,
    SwappableDateError,
    Texts,
    not_a_number,
    read_as,
    read_dates,
    type_argument,
)
from workbench.files.csv.amounts import Amounts, Punctuation
from workbench.files.numbers import (
    form_of,
    half_width,
    is_missing_word,
    is_stray,
)
from workbench.files.options import ReadOptions
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted, quoted, some_of

FEW_VALUES = 30
"""Up to this many different values can be meant as labels."""

_GLANCE = 200  # texts


class Remark(NamedTuple):
    code: str
    position: int
    """Of the text to point at, or -1 for none."""
    message: str


def are_few(strays: int, others: int) -> bool:
    """About 5% of a column, or a few cells of a short one."""
    return strays <= max(0.055 * (strays + others), min(3, others // 4))


@dataclass
class Column:
    """Reads one column, and gathers what there is to say about it.

    A position is that of a text among `texts`. Among numbers, a text is odd if it is neither a number nor missing, and
    an odd text is a stray if it carries no value, as `--`, `#REF!` and `1..5` do.
    """

    attribute: Attribute
    """Its name, its spelling so far, and its type if `is_typed`."""
    is_typed: bool
    texts: Texts
    counts: Floats
    """How often each text occurs."""
    punctuation: Punctuation
    options: ReadOptions
    remarks: list[Remark] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.attribute.name

    @property
    def repairs(self) -> bool:
        return self.attribute.spelling.repair

    def read(self) -> Reading:
        if not self.is_typed:
            return self._guessed_numbers() or self._guessed_dates() or self._labels()
        if self.attribute.kind == "numeric":
            return self._wanted_numbers()
        if self.attribute.kind == "date":
            return self._wanted_dates()
        return read_as(self.attribute, self.texts)

    def drop_strays(self, positions: list[int]) -> None:
        if not positions:
            return
        cells = [str(self.texts[position]) for position in positions]
        self._spell(unread=(*self.attribute.spelling.unread, *cells[:3]))
        count, listed = int(self.counts[positions].sum()), some_of(map(quoted, cells), 5)
        message = f"took {counted(count, 'stray cell')} of {self.name!r} as missing: {listed}."
        self._remark("stray-cells", positions[0], f"{message} To keep the text, pass {self._type_argument('nominal')}.")

    def note_rounding(self, cell: str, position: int = -1) -> None:
        self._spell(unread=(*self.attribute.spelling.unread, cell))
        message = f"{self.name!r} has numbers too long to keep exactly, such as {quoted(cell)}."
        self._remark("long-numbers", position, f"{message} If they are codes, pass {self._type_argument('string')}.")

    def _guessed_numbers(self) -> Reading | None:
        if self._is_plainly_text():
            return None
        cells = self._amounts()
        if any(form.is_code for form in cells.forms.values()) or self._are_tick_boxes(cells):
            return None
        is_number = ~np.isnan(cells.values)
        odd = np.flatnonzero(cells.is_given & ~is_number).tolist()
        strays = [position for position in odd if is_stray(cells.texts[position])]
        if odd and not (self.repairs and strays == odd and self._are_few(odd, is_number)):
            self._explain_text(cells, odd, strays)
            return None
        if self.options.lossless and (lost := strays or cells.rounded):
            message = f"{self.name!r} is kept as text, since {self._quoted(lost[0])} would be lost."
            self._remark("kept-as-text", lost[0], f"{message} For numbers, pass {self._type_argument('numeric')}.")
            return read_as(replace(self.attribute, kind="nominal"), self.texts)
        return self._numbers(cells, strays)

    def _is_plainly_text(self) -> bool:
        """A quick look at the first texts, which spares most text columns the full reading as numbers."""
        first = half_width([text for text in self.texts[:_GLANCE] if text and not is_missing_word(text)])
        if not first:
            return False
        numbers = sum(bool(form_of(text, ".") or form_of(text, ",")) for text in first)
        return numbers == 0 or (len(self.texts) > _GLANCE and numbers < len(first) / 4)

    def _wanted_numbers(self) -> Reading:
        cells = self._amounts()
        odd = np.flatnonzero(cells.is_given & np.isnan(cells.values)).tolist()
        for position in odd:
            if not (self.repairs and is_stray(cells.texts[position])):
                raise not_a_number(self.name, self.texts, position)
        if cells.bounds:
            self._spell(reads_bounds=True)
            message = f"bounds in {self.name!r}, such as {self._quoted(cells.bounds[0])}, count as their numbers."
            self._remark("bounds", cells.bounds[0], message)
        return self._numbers(cells, odd)

    def _numbers(self, cells: Amounts, strays: list[int]) -> Reading:
        values = cells.values
        cells.require_clear_point()
        infinite = np.flatnonzero(np.isinf(values)).tolist()
        are_stray = self.options.like or self._are_few(infinite, np.isfinite(values))
        if are_stray and self.repairs and not self.options.lossless:
            values[infinite], strays = np.nan, sorted(strays + infinite)
        self.drop_strays(strays)
        if cells.rounded:
            self.note_rounding(cells.texts[cells.rounded[0]], cells.rounded[0])
        has_commas = any("," in shape for shape in cells.forms)
        self._spell(unit=cells.unit, decimal=cells.point if has_commas or cells.point == "," else None)
        if cells.unit:
            first = next(cells.shapes[shape][0] for shape, form in cells.forms.items() if form.unit)
            message = f"read {self.name!r} as numbers: {self._quoted(first)} is {values[first]:.10g}."
            self._remark("units", first, f"{message} To keep the text, pass {self._type_argument('nominal')}.")
            distinct, positions = np.unique(values, return_index=True)
            if len(distinct) <= FEW_VALUES:
                self._spell(typed=tuple(str(self.texts[position]) for position in positions[~np.isnan(distinct)]))
        return self.attribute, values.tolist()

    def _explain_text(self, cells: Amounts, odd: list[int], strays: list[int]) -> None:
        """Say why a column that is mostly numbers is text. With many values, it is of no use as it stands."""
        is_number = ~np.isnan(cells.values)
        only_placeholders_or_bounds = len(strays) + len(cells.bounds) == len(odd)
        has_units = sum(len(cells.shapes[shape]) for shape in cells.forms) == cells.is_given.sum()
        has_few_words = len(odd) <= 5 and self.counts[odd].sum() < self.counts[is_number].sum()
        if not (only_placeholders_or_bounds or has_units or has_few_words or self._are_few(odd, is_number)):
            return
        rows, distinct = self.counts[cells.is_given].sum(), cells.is_given.sum()
        are_labels = distinct <= FEW_VALUES and (distinct <= rows / 2 or rows < 10)
        if are_labels and distinct <= rows / 2 and len(strays) < len(odd):
            return
        words = [cells.texts[position] for position in odd]
        message = f"{self.name!r} has numbers, but also {some_of(map(quoted, words), 5)}."
        options = f"{self._type_argument('nominal')} for labels"
        gaps = [cells.texts[position] for position in sorted({*odd} - {*cells.bounds})] or words
        if len(gaps) <= 3 and max(map(len, gaps)) <= 60:
            options = f"{argument('missing', gaps)} if that means missing, or {options}"
        if only_placeholders_or_bounds and self.repairs:
            options = f"{self._type_argument('numeric')} for numbers, {options}"
        # Whole numbers beside the likes of C536 are codes, and 12A beside 14C are seats.
        could_be_codes = not only_placeholders_or_bounds and not (cells.values[np.isfinite(cells.values)] % 1).any()
        could_be_codes = could_be_codes and any(sign.isdigit() for sign in words[0])
        if self.repairs and not (are_labels or could_be_codes) and is_number.any():
            self._remark("ambiguous-column", odd[0], f"{message} Pass {options}.")
        else:
            self._remark("read-as-text", odd[0], f"{message} It is read as text. Pass {options}.")

    def _are_tick_boxes(self, cells: Amounts) -> bool:
        """Answers such as 2,3 list their boxes in rising order, in a file whose numbers have decimal points."""
        if cells.point != "," or self.punctuation.evident == "," or self.options.decimal:
            return False
        lists = [text.split(",") for text in cells.texts if "," in text]
        return len(lists) > 0 and self.counts.sum() >= 10 and all(_rises(boxes) for boxes in lists)

    def _guessed_dates(self) -> Reading | None:
        given = (text for text in self.texts if text and not is_missing_word(text) and _could_be_date(text))
        first_few = list(itertools.islice(given, 5))
        if not first_few or 2 * sum(any(dates.spellings(text)) for text in first_few) < len(first_few):
            return None
        try:
            attribute, values = self._dates(replace(self.attribute, kind="date"))
        except BadCellError as error:
            code = "ambiguous-date" if isinstance(error, SwappableDateError) else "read-as-text"
            self._remark(code, error.position, f"{error.message} Until then it is read as text.")
            return None
        if attribute.spelling.lacks_year:
            if self.options.lossless:  # a written file should not gain a year that nobody gave
                return read_as(replace(self.attribute, kind="nominal"), self.texts)
            message = f"the dates of {self.name!r} have no year, so the leap year 1972 stands in."
            self._remark("no-year", self.texts.index(first_few[0]), message)
        return attribute, values

    def _wanted_dates(self) -> Reading:
        try:
            return self._dates(self.attribute)
        except BadCellError:
            if self.options.like:  # a second file may spell its dates another way
                with suppress(BadCellError):
                    return self._dates(replace(self.attribute, date_format=None))
            raise

    def _dates(self, attribute: Attribute) -> Reading:
        try:
            return read_dates(attribute, self.texts)
        except BadCellError:
            is_date = np.array([text is not None and _could_be_date(text) for text in self.texts])
            strays = [at for at in np.flatnonzero(~is_date).tolist() if not is_missing_word(self.texts[at])]
            may_drop = self.is_typed or (self._are_few(strays, is_date) and not self.options.lossless)
            if not (strays and self.repairs and may_drop):
                raise
        texts = [text if keep else None for text, keep in zip(self.texts, is_date, strict=True)]
        self.attribute, values = read_dates(attribute, texts)
        self.drop_strays(strays)
        return self.attribute, values

    def _labels(self) -> Reading:
        attribute, texts = replace(self.attribute, kind="nominal"), self.texts
        twins = labels.twins(list(dict.fromkeys(text for text in texts if text is not None)))
        names_rows = len(texts) > max(FEW_VALUES, 0.9 * self.counts.sum())
        if not twins or names_rows:
            return read_as(attribute, texts)
        counts: Counter[str] = Counter()
        for text, count in zip(texts, self.counts.tolist(), strict=True):
            counts[text or ""] += count
        merged = labels.stray_spellings(twins, counts) if self.repairs else {}
        if merged:
            pairs = some_of((f"{quoted(stray)} as {quoted(usual)}" for stray, usual in merged.items()), 3)
            message = f"in {self.name!r}, read {pairs}. To keep them apart, pass {self._type_argument('nominal')}."
            self._remark("merged-labels", texts.index(next(iter(merged))), message)
        if apart := [kept for group in twins if len(kept := [each for each in group if each not in merged]) > 1]:
            listed = some_of((" and ".join(map(quoted, group)) for group in apart), 3)
            message = f"{self.name!r} has labels that differ only in letter case, and count as different: {listed}."
            self._remark("label-case", texts.index(apart[0][1]), message)
        return read_as(attribute, [text and merged.get(text, text) for text in texts])

    def _amounts(self) -> Amounts:
        return Amounts(self.attribute, self.is_typed, self.texts, self.counts, self.punctuation, self.options)

    def _are_few(self, positions: list[int], others: Mask) -> bool:
        return are_few(int(self.counts[positions].sum()), int(self.counts[others].sum()))

    def _quoted(self, position: int) -> str:
        return quoted(self.texts[position] or "")

    def _type_argument(self, kind: str) -> str:
        return type_argument(self.name, kind)

    def _spell(self, **changes: object) -> None:
        self.attribute = replace(self.attribute, spelling=replace(self.attribute.spelling, **changes))  # type: ignore[arg-type]

    def _remark(self, code: str, position: int, message: str) -> None:
        self.remarks.append(Remark(code, position, message))


def _rises(boxes: list[str]) -> bool:
    if not all(box.isdecimal() and len(box) <= 2 and box[0] != "0" for box in boxes):
        return False
    return all(int(first) < int(second) for first, second in itertools.pairwise(boxes))


def _could_be_date(text: str) -> bool:
    """13.02.23 would be a malformed number, but is a good date."""
    return not is_stray(text) or (not text.startswith("0000") and any(dates.spellings(text)))
