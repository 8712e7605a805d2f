"""What a user can say about a file, in place of what would be guessed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast, get_args

from workbench.data.dataset import Attribute, Kind, find_column
from workbench.runtime.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    """By column: `numeric`, `nominal`, `string`, `date`, `date:dmy`, `date:mdy` or `date:` and a Java pattern."""
    like: Sequence[Attribute] = ()
    """The columns of an earlier file, whose types those of the same name take."""
    verbatim: Sequence[str | int] = ()
    """Columns to keep as they are typed, such as identifiers."""

    def __post_init__(self) -> None:
        if self.separator is not None:
            separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(self.separator.lower(), self.separator)
            if len(separator) != 1 or not separator.isascii() or separator.isalnum() or separator in '"\r\n.+-\0':
                raise UsageError(
                    f"--separator takes one sign, such as ';', or the word tab or space, not {separator!r}."
                )
            object.__setattr__(self, "separator", separator)
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"--decimal takes '.' or ',', not {self.decimal!r}.")

    def flags(self) -> list[str]:
        """The same, as a command's options."""
        given = {"--encoding": self.encoding, "--separator": self.separator, "--decimal": self.decimal}
        words = [word for flag, value in given.items() if value for word in (flag, value)]
        words += [] if self.header is None else ["--header" if self.header else "--no-header"]
        return words + [word for name, kind in self.types.items() for word in ("--type", f"{name}={kind}")]

    def wanted(self, names: Sequence[str]) -> dict[int, Attribute]:
        """The types asked for, by position."""
        earlier = {each.name: each for each in self.like}
        wanted = {
            position: Attribute(name, earlier[name].kind, date_format=earlier[name].date_format)
            for position, name in enumerate(names if earlier else ())
            if name in earlier
        }
        for position in (find_column(names, reference) for reference in self.verbatim):
            wanted[position] = Attribute(names[position], "string")
        for reference, spelling in self.types.items():
            kind, _, pattern = spelling.partition(":")
            if kind.lower() not in get_args(Kind) or (pattern and kind.lower() != "date"):
                raise UsageError(f"--type takes numeric, nominal, string, date or date:PATTERN, not {spelling!r}.")
            position = find_column(names, reference)
            wanted[position] = Attribute(names[position], cast(Kind, kind.lower()), date_format=pattern or None)
        return wanted
