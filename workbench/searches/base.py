"""A subset search sees only a merit function, and asks it for a whole step or generation at once."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

import numpy as np

from workbench.data.arrays import Bits, Floats, Ints, Mask, ints
from workbench.data.dataset import find_column
from workbench.data.examples import Examples
from workbench.runtime.errors import UsageError
from workbench.runtime.progress import Progress
from workbench.runtime.threads import checkpoint
from workbench.schemes.options import Scheme, option


class Merit(Protocol):
    """Higher is better."""

    most_subsets: int

    def of(self, subsets: Bits) -> Floats: ...

    def flipped(self, parent: Mask, flips: Ints) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Candidate:
    subset: Mask
    merit: float


@dataclass(eq=False)
class Archive:
    """A search's view of the merit function, which counts its calls and keeps its steps."""

    merit: Merit
    width: int
    task: Progress
    """Counts the subsets evaluated."""
    steps: list[Candidate] = field(default_factory=list)

    def of(self, subsets: Bits) -> Floats:
        checkpoint()
        merits = self.merit.of(subsets)
        self.task.done += len(subsets)
        return merits

    def of_one(self, subset: Mask) -> Candidate:
        return Candidate(subset, float(self.of(pack(subset[None]))[0]))

    def flipped(self, parent: Mask, which: Mask) -> tuple[Ints, Floats]:
        """The attributes marked, and the merit of `parent` with each one added or removed."""
        checkpoint()
        flips = ints(np.flatnonzero(which))
        merits = self.merit.flipped(parent, flips)
        self.task.done += len(flips)
        return flips, merits

    def note(self, step: Candidate) -> Candidate:
        self.steps.append(step)
        return step

    def best_flip(self, parent: Mask, adding: bool) -> tuple[int, Candidate]:
        """On a tie, the first attribute is added or the last removed."""
        flips, merits = self.flipped(parent, parent != adding)
        best = merits.argmax() if adding else len(merits) - 1 - merits[::-1].argmax()
        return int(flips[best]), Candidate(flip(parent, flips[best]), float(merits[best]))

    def begin(self, start: Mask, most: int) -> Candidate:
        """At the start set, cut down greedily if it is too large."""
        step = self.note(self.of_one(start))
        while step.subset.sum() > most:
            step = self.note(self.best_flip(step.subset, adding=False)[1])
        return step


@dataclass(frozen=True, eq=False)
class SearchResult:
    best: Candidate
    steps: list[Candidate]
    evaluations: int
    ranking: list[tuple[int, float]] | None = None


@dataclass(frozen=True, kw_only=True)
class Search(Scheme):
    role: ClassVar[str] = "search"

    top: int | None = option(None, "Keep at most this many attributes.", min=1)


@dataclass(frozen=True, kw_only=True)
class SubsetSearch(Search, ABC):
    @abstractmethod
    def run(self, archive: Archive, start: Mask | None) -> SearchResult: ...

    def start_in(self, data: Examples) -> Mask | None:
        return None


@dataclass(frozen=True, kw_only=True)
class SeededSearch(SubsetSearch):
    start: tuple[str, ...] | None = option(None, "Attributes to start from, by name or position.")

    def start_in(self, data: Examples) -> Mask | None:
        if self.start is None:
            return None
        names = data.source.names
        columns = [find_column(names, reference) for reference in self.start]
        for column in set(columns) - set(data.columns.tolist()):
            raise UsageError(f"{self.name}: {names[column]!r} is not a predictor, so it cannot be in the start set.")
        return np.isin(data.columns, columns)

    def refuse(self, data: Examples) -> None:
        self.start_in(data)


def pack(subsets: Mask) -> Bits:
    return np.packbits(subsets, axis=1, bitorder="little")


def flip(subset: Mask, attribute: int) -> Mask:
    child = subset.copy()
    child[attribute] ^= True
    return child
