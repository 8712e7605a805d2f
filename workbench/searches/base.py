"""A subset search sees only a merit function, and asks it for a whole step or generation at once."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from workbench.data.arrays import Bits, Floats, Ints, Mask, ints
from workbench.data.examples import Examples
from workbench.numerics.transforms import Kept
from workbench.runtime.errors import UsageError
from workbench.runtime.progress import Progress, task
from workbench.runtime.threads import checkpoint
from workbench.schemes.options import Scheme, option
from workbench.steps.selection import Candidate, Merit, SearchResult, Selected


@dataclass(eq=False)
class Archive:
    """A search's view of the merit function. It counts the subsets evaluated, and keeps the steps taken."""

    merit: Merit
    width: int
    progress: Progress = field(default_factory=lambda: Progress("", None))
    steps: list[Candidate] = field(default_factory=list)
    evaluations: int = 0

    def of(self, subsets: Bits) -> Floats:
        return self._counted(self.merit.of(subsets))

    def of_one(self, subset: Mask) -> Candidate:
        return Candidate(subset, float(self.of(pack(subset[None]))[0]))

    def flipped(self, parent: Mask, adding: bool, leaders: int) -> tuple[Ints, Floats]:
        """The attributes that can be added to `parent`, or else removed, and its merit after each such change."""
        flips = ints(np.flatnonzero(~parent if adding else parent))
        return flips, self._counted(self.merit.flipped(parent, flips, leaders))

    def note(self, step: Candidate) -> Candidate:
        self.steps.append(step)
        return step

    def best_flip(self, parent: Mask, adding: bool) -> tuple[int, Candidate]:
        """On a tie, the first attribute is added or the last removed."""
        flips, merits = self.flipped(parent, adding, leaders=1)
        best = merits.argmax() if adding else len(merits) - 1 - merits[::-1].argmax()
        return int(flips[best]), Candidate(flip(parent, flips[best]), float(merits[best]))

    def begin(self, start: Mask, most: int) -> Candidate:
        """At the start set, cut down greedily if it is too large."""
        step = self.note(self.of_one(start))
        while step.subset.sum() > most:
            step = self.note(self.best_flip(step.subset, adding=False)[1])
        return step

    def result(self, best: Candidate, ranking: list[tuple[int, float]] | None = None) -> SearchResult:
        return SearchResult(best, self.steps, self.evaluations, ranking)

    def _counted(self, merits: Floats) -> Floats:
        checkpoint()
        self.evaluations += len(merits)
        self.progress.done = self.evaluations
        return merits


@dataclass(frozen=True, kw_only=True)
class Search(Scheme, ABC):
    role: ClassVar[str] = "search"
    of_subsets: ClassVar[bool] = False

    top: int | None = option(None, "Keep at most this many attributes.", min=1)

    @abstractmethod
    def select(self, fitted: Any, data: Examples) -> Selected:
        """`fitted` is what the evaluator made of the data: a `Merit` if both are `of_subsets`, else a `Ranking`."""


class SubsetSearch(Search):
    of_subsets: ClassVar[bool] = True

    @abstractmethod
    def run(self, archive: Archive, start: Mask | None) -> SearchResult: ...

    def select(self, fitted: Merit, data: Examples) -> Selected:
        with task("Trying subsets") as progress:
            found = self.run(Archive(fitted, data.width, progress), self.start_in(data))
        if found.ranking:
            return replace(Selected.head(found.ranking, int(found.best.subset.sum()), data.width), search=found)
        subset = fitted.finish(found.best.subset, self.top or data.width)
        return Selected(Kept(ints(np.flatnonzero(subset))), search=found)

    def start_in(self, data: Examples) -> Mask | None:
        return None


@dataclass(frozen=True, kw_only=True)
class SeededSearch(SubsetSearch):
    start: tuple[str, ...] | None = option(None, "Attributes to start from, by name or position.")

    def start_in(self, data: Examples) -> Mask | None:
        if self.start is None:
            return None
        wanted, names = data.names_of(self.start), [each.name for each in data.attributes]
        if others := wanted - set(names):
            raise UsageError(f"{self.name}: {min(others)!r} is not a predictor, so it cannot be in the start set.")
        return np.array([name in wanted for name in names], bool)

    def refuse(self, data: Examples) -> None:
        self.start_in(data)


def pack(subsets: Mask) -> Bits:
    return np.packbits(subsets, axis=1, bitorder="little")


def flip(subset: Mask, attribute: int) -> Mask:
    child = subset.copy()
    child[attribute] ^= True
    return child
