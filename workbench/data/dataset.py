"""A table in memory: a schema, and read-only numbers stored by column, densely or sparsely."""

import re
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Literal

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.data.sparse import SparseColumns
from workbench.data.stores import Store, columns_of, without_zeros
from workbench.runtime.caching import cached
from workbench.runtime.errors import DataError, UsageError, did_you_mean, some_of
from workbench.runtime.notices import Notice
from workbench.runtime.records import record

if TYPE_CHECKING:
    import pandas as pd

    from workbench.data.ranks import Ranks

Kind = Literal["numeric", "nominal", "string", "date"]
KINDS = ("numeric", "nominal", "string", "date", "text")
DAY = 86_400_000  # dates are held in milliseconds
YEAR = 365.25 * DAY

_RANKING = threading.Lock()


@record
class Spelling:
    """How a column was written. A model keeps this, to read new rows as it read its training rows."""

    repair: bool = False
    """Whether new cells may have units, be stray, or differ from a label in letter case."""
    decimal: str | None = None
    unit: str = ""
    """The currency or unit that was dropped. Under `%`, the numbers were divided by 100."""
    missing: tuple[str, ...] = ()
    """The user's own spellings of a missing value."""
    reads_bounds: bool = False
    """Whether the user asked for <0.01 or 3+ to count as its number."""
    first_year: int = 1950
    """Two-digit years lie in the hundred years from this one."""
    label_type: str = "text"
    """What the labels were before they became text: `text`, `int`, `float` or `bool`."""
    typed: tuple[str, ...] = ()
    """If numbers with a unit have only a few values: each as it was typed, in order of value."""
    unread: tuple[str, ...] = ()
    """Some cells that the values do not hold: stray ones, and whole numbers too long for a float."""
    lacks_year: bool = False
    """Whether dates were found to have no year. Under a given pattern they lie in 1970, as in Java."""
    stated_unit: str = ""
    """What a row of units under the header says."""
    repeated_name: str = ""
    """The name in the header, if other columns have it too."""


@dataclass(frozen=True, slots=True)
class Attribute:
    """A column. Nominal and string values are stored as positions in `labels`, dates as milliseconds since 1970."""

    name: str
    kind: Kind | Literal["text"] = "numeric"
    """No file has `text`. It marks a column for the words step, in which new rows may bring new labels."""
    labels: tuple[str, ...] = ()
    date_format: str | None = None
    weight: float = 1.0
    spelling: Spelling = field(default=Spelling(), compare=False, repr=False)

    @property
    def has_labels(self) -> bool:
        return self.kind in ("nominal", "string", "text")

    @property
    def arity(self) -> int:
        """The number of labels, at least 1; 0 for numbers, dates and text."""
        return max(1, len(self.labels)) if self.kind in ("nominal", "string") else 0


@dataclass(frozen=True, eq=False)
class Dataset:
    """`values[column, row]`, with NaN for a missing value.

    They are an array, or `SparseColumns` that stand for one. A SciPy matrix, such as `X.T`, becomes those.
    """

    name: str
    attributes: tuple[Attribute, ...]
    values: Store = field(repr=False)
    weights: Floats = field(repr=False)
    comments: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    types_declared: bool = True
    """False where the types were inferred from the values, as in CSV."""
    target: str | None = None
    """The class, if the file declares one."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """The columns that the file says are no predictors, each with the reason."""
    ambiguous: Mapping[str, str] = field(default_factory=dict)
    """The columns that could be numbers or labels, each with the error to give if it is used."""
    sparse_rows: bool = False
    """Whether it came as sparse rows, and is written to ARFF so."""

    def __post_init__(self) -> None:
        if hasattr(self.values, "tocsr"):
            object.__setattr__(self, "values", SparseColumns.of_scipy(self.values))
        for name in ["weights"] if isinstance(self.values, SparseColumns) else ["values", "weights"]:
            array = np.ascontiguousarray(getattr(self, name), dtype=np.float64).view()
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        if self.values.shape != (len(self.attributes), *self.weights.shape) or self.weights.ndim != 1:
            raise DataError(
                "A Dataset needs values[column, row], with an attribute for each column and a weight for each row."
            )

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @cached
    def arities(self) -> Ints:
        arities, others = np.zeros(len(self.attributes), np.int32), np.flatnonzero(self.kinds).tolist()
        arities[others] = [self.attributes[column].arity for column in others]  # wide tables have few but numbers
        return arities

    @cached
    def kinds(self) -> Ints:
        """Positions in `KINDS`."""
        positions = {kind: position for position, kind in enumerate(KINDS)}
        return ints([positions[each.kind] for each in self.attributes])

    @cached
    def ranks(self) -> "Ranks":
        from workbench.data.ranks import rank_columns, rank_sparse

        if not isinstance(self.values, SparseColumns):
            return rank_columns(self.values, self.arities)
        with _RANKING:  # they are large, and several folds may ask at once
            if not self.is_ranked:
                vars(self)["ranks"] = rank_sparse(self.values, self.arities)
        return self.ranks

    @property
    def is_ranked(self) -> bool:
        return "ranks" in vars(self)

    def sort_early(self) -> None:
        """Here, on all threads, rather than in whichever fold asks first."""
        if not isinstance(self.values, SparseColumns):
            _ = self.ranks

    def verify(self) -> None:
        """For a table made by hand: the kernels trust its label codes."""
        for column, attribute in enumerate(self.attributes):
            if attribute.has_labels:
                values, zeros = without_zeros(self.values, column)
                known = np.append(values[~np.isnan(values)], np.zeros(min(zeros, 1)))
                if not ((known >= 0) & (known < len(attribute.labels)) & (known == np.floor(known))).all():
                    raise DataError(f"The values of {attribute.name!r} must be positions in its labels, or NaN.")
        if not (np.isfinite(self.weights) & (self.weights >= 0)).all():
            raise DataError("Row weights must be numbers from 0 up.")

    def keep(self, columns: Sequence[int]) -> "Dataset":
        return replace(
            self, attributes=tuple(self.attributes[i] for i in columns), values=columns_of(self.values, columns)
        )

    def to_frame(self) -> "pd.DataFrame":
        """Nominal columns become `category`."""
        from workbench.files.frames import to_frame

        return to_frame(self)

    @staticmethod
    def from_frame(frame: "pd.DataFrame", name: str = "frame") -> "Dataset":
        from workbench.files.frames import from_frame

        return from_frame(frame, name)


def find_column(names: Sequence[str], reference: str | int) -> int:
    """The position, from 0, of a column given by name, by position from 1, or as `first` or `last`.

    A name wins, even if it is a number: among the columns 0 to 4 of a DataFrame, 4 is the last.
    """
    word = str(reference)
    if word in names:
        return names.index(word)
    if word.isdecimal() and 1 <= int(word) <= len(names):
        return int(word) - 1
    if word.lower() in ("first", "last") and names:
        return 0 if word.lower() == "first" else len(names) - 1
    alike = [i for i, name in enumerate(names) if name.strip().casefold() == word.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    advice = did_you_mean(word, names) or f" The {len(names):,} columns are {some_of(names)}."
    raise UsageError(f"There is no column {word!r}.{advice}")


def find_columns(names: Sequence[str], reference: str | int) -> list[int]:
    """As `find_column`, but also a range (`2-5`, `age-last`), a pattern (`q1_*`), or several joined by commas."""
    word = str(reference)
    if word in names:
        return [names.index(word)]
    if "," in word:
        return [column for piece in word.split(",") for column in find_columns(names, piece)]
    if "*" in word or "?" in word:
        pattern = word.strip().replace("[", "[[]")  # brackets are common in names, as in "mass [kg]"
        if matches := [column for column, name in enumerate(names) if fnmatchcase(name, pattern)]:
            return matches
    for dash in re.finditer("-", word):
        with suppress(UsageError):
            first, last = sorted(find_column(names, end) for end in (word[: dash.start()], word[dash.end() :]))
            return list(range(first, last + 1))
    return [find_column(names, word)]
