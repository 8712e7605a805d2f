"""From a scanned CSV file to a `Dataset`: which columns it has, their names, their types and their roles."""

from collections import Counter
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute, Dataset
from workbench.files.columns import BadCellError
from workbench.files.csv.amounts import divisors
from workbench.files.csv.scanning import Scan
from workbench.files.csv.types import Remark
from workbench.files.csv.values import cell_at
from workbench.files.labels import distinct_names
from workbench.files.numbers import is_missing_word, is_stray
from workbench.files.rows import NO_TEXTS
from workbench.files.source import stem
from workbench.files.weights import WEIGHT_COLUMN
from workbench.runtime.errors import counted, quoted, some_of
from workbench.runtime.notices import Note, Notice

_MOST_OF_A_KIND = 10  # of the notices about single columns
_REPAIRS = ("stray-cells", "units", "merged-labels", "bounds", "no-year")  # notes; any other remark is a warning


class Assembly:
    def __init__(self, scan: Scan, notices: list[Notice]) -> None:
        self.scan, self.notices = scan, notices
        self.source, self.layout, self.options, self.table = scan.source, scan.layout, scan.options, scan.table
        self.remarks: Counter[str] = Counter()
        self.ambiguous: dict[str, str] = {}

    def dataset(self) -> Dataset:
        kept = self._columns_with_data()
        names = self._names(kept)
        attributes = self._read_columns(dict(zip(kept, names, strict=True)), self._wanted(kept, names))
        if self.layout.units or any(each.code == "repeated-names" for each in self.notices):
            attributes = self._with_headings(attributes, kept)
        self._count_unshown_remarks()
        is_one_run = kept[-1] - kept[0] == len(kept) - 1  # then a slice saves copying the table
        matrix = self.table.values[kept[0] : kept[-1] + 1] if is_one_run else self.table.values[kept]
        data = Dataset(
            stem(self.source.name),
            tuple(attributes),
            matrix,
            np.ones(matrix.shape[1]),
            notices=tuple(self.notices),
            types_declared=False,
            ambiguous=self.ambiguous,
        )
        return self._with_roles(data, kept) if self.layout.declared else data

    def _columns_with_data(self) -> list[int]:
        """All but an unnamed row counter in front, and columns with neither name nor values."""
        names, table = self.layout.names, self.table

        def is_empty(column: int) -> bool:
            has_only_gaps = not table.as_text[column] and table.texts.get(column, NO_TEXTS).cells == [b""]
            return has_only_gaps and bool(np.isnan(table.values[column]).all())

        kept = [column for column, name in enumerate(names) if name or not is_empty(column)] or [0]
        if len(kept) < len(names):
            dropped = counted(len(names) - len(kept), "column")
            self.notices.append(Note("empty-columns", f"Dropped {dropped} with no name and no values."))
        first = kept[0]
        is_unnamed = any(names) and not names[first]
        if is_unnamed and len(kept) > 1 and not table.as_text[first] and _is_row_counter(table.values[first]):
            message = "Dropped the first column, which has no name and only counts the rows."
            self.notices.append(Note("index-column", message))
            return kept[1:]
        return kept

    def _names(self, kept: list[int]) -> list[str]:
        given = [self.layout.names[column] for column in kept]
        names = distinct_names(given, [f"att{column + 1}" for column in kept])
        if renamed := [quoted(new) for old, new in zip(given, names, strict=True) if old and old != new]:
            message = f"Numbered the names that {self.source.name} repeats: {some_of(renamed, 5)}."
            self.notices.append(Note("repeated-names", message))
        return names

    def _with_headings(self, attributes: list[Attribute], kept: list[int]) -> list[Attribute]:
        """What the header says beyond the names, for a second file to be checked against."""
        uses = Counter(self.layout.names)
        for position, column in enumerate(kept):
            attribute, name, unit = attributes[position], self.layout.names[column], cell_at(self.layout.units, column)
            if attribute.kind == "numeric" and not (is_missing_word(unit) or is_stray(unit)):
                attribute = replace(attribute, spelling=replace(attribute.spelling, stated_unit=unit))
            if name and uses[name] > 1:
                attribute = replace(attribute, spelling=replace(attribute.spelling, repeated_name=name))
            attributes[position] = attribute
        return attributes

    def _wanted(self, kept: list[int], names: list[str]) -> dict[int, Attribute]:
        """The types that the file declares, and over them those that the user asks for."""
        wanted = {}
        if self.layout.declared:
            for column, name in zip(kept, names, strict=True):
                if kind := self.layout.declared[column].kind:
                    wanted[column] = Attribute(name, kind, spelling=self.options.spelling)
        return wanted | {kept[position]: each for position, each in self.options.wanted(names).items()}

    def _read_columns(self, names: dict[int, str], wanted: dict[int, Attribute]) -> list[Attribute]:
        """Gives each column its type, and writes what its texts mean into the table."""
        self.scan.adjust(names, wanted)
        table, rounded = self.table, self.table.rounded()
        spelling = replace(self.options.spelling, decimal="," if self.scan.point == "," else None)
        attributes, meanings = [], {}
        unusual = {*table.texts, *rounded, *np.flatnonzero(table.as_text).tolist()}
        for column, name in names.items():
            attribute = wanted.get(column) or Attribute(name, spelling=spelling)
            if column in unusual:
                attribute, values = self._read_column(column, attribute, column in wanted, rounded.get(column))
                if table.as_text[column]:
                    meanings[column] = values
            attributes.append(attribute)
        table.settle(meanings)
        return attributes

    def _read_column(
        self, column: int, attribute: Attribute, is_typed: bool, rounded: str | None
    ) -> tuple[Attribute, list[float]]:
        reader = self.scan.reader_of(column, attribute, is_typed)
        values: list[float] = []
        try:
            if self.table.as_text[column]:
                attribute, values = reader.read()
            else:
                reader.drop_strays([at for at, text in enumerate(reader.texts) if not is_missing_word(text)])
                if rounded:
                    reader.note_rounding(rounded)
                attribute = reader.attribute
        except BadCellError as error:
            raise self.source.error(self.table.line_of(column, error.position), error.message) from None
        if self.table.by_shape[column]:
            values = divisors(reader.texts, values, attribute.spelling.decimal or ".") or []
            attribute = replace(attribute, spelling=replace(attribute.spelling, typed=()))
        if is_typed and self.options.types:  # the user has chosen numbers, and knows what that costs
            attribute = replace(attribute, spelling=replace(attribute.spelling, unread=()))
        for remark in reader.remarks:
            self._report(remark, column, attribute.name)
        return attribute, values

    def _report(self, remark: Remark, column: int, name: str) -> None:
        code, position, message = remark
        self.remarks[code] += 1
        if self.remarks[code] <= _MOST_OF_A_KIND:
            if position >= 0:
                message = self.source.at(self.table.line_of(column, position), message)
            self.notices.append(Note(code, message) if code in _REPAIRS else Notice(code, message))
        if code == "ambiguous-column":
            self.ambiguous[name] = message

    def _count_unshown_remarks(self) -> None:
        for code, count in self.remarks.items():
            if count > _MOST_OF_A_KIND:
                last = next(each for each in reversed(self.notices) if each.code == code)
                more = f"{last.message} So it is with {counted(count - _MOST_OF_A_KIND, 'more column')}."
                self.notices[self.notices.index(last)] = replace(last, message=more)

    def _with_roles(self, data: Dataset, kept: list[int]) -> Dataset:
        roles = {name: self.layout.declared[column].role for column, name in zip(kept, data.names, strict=True)}
        classes = [name for name, role in roles.items() if role == "class"]
        set_aside = {name: f"declared as {role}" for name, role in roles.items() if role}
        attributes = [
            replace(each, name=WEIGHT_COLUMN) if roles[each.name] == "weight" else each for each in data.attributes
        ]
        target = classes[0] if classes else None
        return replace(data, attributes=tuple(attributes), types_declared=True, target=target, set_aside=set_aside)


def _is_row_counter(values: Floats) -> bool:
    return len(values) > 0 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
