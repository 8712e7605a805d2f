"""What a user can say about a file, in place of what would be guessed."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import field, fields, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, cast, get_args

from workbench.data.dataset import Attribute, Dataset, Kind, Spelling, find_column
from workbench.data.texts import number_text
from workbench.runtime.arguments import argument, flag_words
from workbench.runtime.caching import cached
from workbench.runtime.errors import UsageError
from workbench.runtime.files import PathLike
from workbench.runtime.records import record

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

Data: TypeAlias = "PathLike | Dataset | pd.DataFrame | ArrayLike | tuple[Any, Any]"


class FileOptions(TypedDict, total=False):
    types: Mapping[str, str]
    encoding: str | None
    separator: str | None
    decimal: str | None
    header: bool | None
    skip: int | None
    missing: Sequence[str]
    sheet: str | None
    transpose: bool
    join: "Data | None"
    repair: bool


@record
class ReadOptions:
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    """By column: `numeric`, `nominal`, `string`, `date`, `date:dmy`, `date:mdy` or `date:` and a Java pattern."""
    skip: int | None = None
    """The lines above the header."""
    missing: Sequence[str] = ()
    sheet: str | None = None
    """A workbook's sheet, or a zip archive's file."""
    transpose: bool = False
    join: "Data | None" = None
    repair: bool = True
    like: Sequence[Attribute] = ()
    """The columns of an earlier file, whose types and spellings those of the same name take."""
    verbatim: Sequence[str | int] = ()
    """Columns to keep as they are typed, such as identifiers."""
    lossless: bool = False
    """Keep a column as text rather than lose one of its cells."""
    key: Sequence[str | int] | None = None
    """For one side of a join: the columns to match rows by, if it has one of them, and else by its first."""

    def __post_init__(self) -> None:
        if self.separator is not None:
            separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(self.separator.lower(), self.separator)
            if len(separator) != 1 or not separator.isascii() or separator.isalnum() or separator in '"\r\n.+-\0':
                raise UsageError(
                    f"{argument('separator')} takes one sign, such as ';', or the word tab or space, not {separator!r}."
                )
            object.__setattr__(self, "separator", separator)
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"{argument('decimal')} takes '.' or ',', not {self.decimal!r}.")
        if self.skip is not None and (not isinstance(self.skip, int) or self.skip < 0):
            raise UsageError(f"{argument('skip')} takes a number of lines from 0 up, not {self.skip!r}.")
        given = [self.missing] if isinstance(self.missing, str | int | float) else self.missing
        words = (number_text(word) if isinstance(word, float) else str(word).strip() for word in given)
        object.__setattr__(self, "missing", tuple(words))

    def flags(self) -> list[str]:
        """The same, as a command's options."""
        plain, words = ReadOptions(), []
        for name in (each.name for each in fields(self) if each.name in FileOptions.__optional_keys__):
            value = getattr(self, name)
            if name == "join" and not isinstance(value, str | os.PathLike):
                continue
            if value != getattr(plain, name):
                words += flag_words(name, value)
        return words

    @cached
    def spelling(self) -> Spelling:
        """Of a column of which nothing is known yet."""
        return Spelling(repair=self.repair, missing=tuple(self.missing))

    def wanted(self, names: Sequence[str]) -> dict[int, Attribute]:
        """The types asked for, by position."""
        earlier = {each.name: each for each in self.like}
        wanted = {position: self._like(earlier[name]) for position, name in enumerate(names) if name in earlier}
        for position in (find_column(names, reference) for reference in self.verbatim):
            wanted[position] = Attribute(names[position], "string")
        if self.key is not None:
            position = self.key_column(names)
            wanted[position] = Attribute(names[position], "string")
        for reference, declaration in self.types.items():
            kind, _, pattern = declaration.partition(":")
            kind = kind.lower()
            if kind not in get_args(Kind) or (pattern and kind != "date"):
                raise UsageError(
                    f"{argument('types')} takes numeric, nominal, string, date or date:PATTERN, not {declaration!r}."
                )
            if self.key is None or reference in names:  # in a join, it may be a column of the other side
                at = find_column(names, reference)
                wanted[at] = Attribute(names[at], cast(Kind, kind), date_format=pattern or None, spelling=self.spelling)
        return wanted

    def key_column(self, names: Sequence[str]) -> int:
        return next((names.index(str(each)) for each in self.key or () if str(each) in names), 0)

    def _like(self, earlier: Attribute) -> Attribute:
        spelling = earlier.spelling
        if spelling.unread or self.missing or not self.repair:
            missing = tuple(dict.fromkeys([*spelling.missing, *self.missing]))
            spelling = replace(spelling, repair=spelling.repair and self.repair, missing=missing, unread=())
        return Attribute(earlier.name, earlier.kind, date_format=earlier.date_format, spelling=spelling)
