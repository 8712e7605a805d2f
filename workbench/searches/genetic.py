import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats, Mask
from workbench.kernels.draws import JavaRandom
from workbench.schemes.options import option
from workbench.searches.base import Archive, SeededSearch, flip, pack
from workbench.steps.selection import Candidate, SearchResult

_TOLERANCE = 1e-6
_ELITE = 2  # places in each generation for copies of the fittest member


@dataclass(frozen=True, kw_only=True)
class Genetic(SeededSearch):
    """Breed a population of subsets, by roulette selection, crossover and mutation.

    The fittest member always survives, and near-ties favour fewer attributes. A start set is one of the first members.
    Goldberg (1989), Genetic Algorithms in Search, Optimization and Machine Learning.
    """

    population: int = option(20, "Subsets in each generation.", min=4, max=100_000)
    generations: int = option(20, "Generations.", min=1)
    crossover: float = option(0.6, "Chance that two parents exchange attributes.", min=0, max=1)
    mutation: float = option(0.033, "Chance that an attribute is flipped.", min=0, max=1)
    seed: int = option(1, "Decides the random choices.")

    def run(self, archive: Archive, start: Mask | None) -> SearchResult:
        breeder = Breeder(self, archive.width)
        members = [] if start is None else [start]
        members += [breeder.founder() for _ in range(self.population - len(members))]
        known: dict[bytes, float] = {}
        for generation in range(self.generations + 1):
            members = [breeder.trimmed(member) for member in members]
            if new := {member.tobytes(): member for member in members if member.tobytes() not in known}:
                known.update(zip(new, archive.of(pack(np.array(list(new.values())))).tolist(), strict=True))
            steps = [Candidate(member, known[member.tobytes()]) for member in members]
            best_so_far = archive.steps[-1:]  # empty at first
            if (best := _fittest(best_so_far + steps)) not in best_so_far:
                archive.note(best)
            merits = np.array([step.merit for step in steps])
            if generation == self.generations or (generation and merits.min() == merits.max()):
                break
            members = [_fittest(steps).subset] * _ELITE + breeder.children(members, _fitness(merits))
        return archive.result(archive.steps[-1])


class Breeder:
    """The random choices. As in WEKA, the draws count the class as one more attribute, which is never chosen."""

    def __init__(self, settings: Genetic, width: int) -> None:
        self.settings, self.width, self.random = settings, width, JavaRandom(settings.seed)

    def founder(self) -> Mask:
        member, draw = np.zeros(self.width, bool), self.random.integer()
        remainder = int(math.fmod(draw, self.width + 1))  # keeps the sign of the draw
        for _ in range(max(1, abs(remainder - 1))):
            member[self._attribute(lambda: abs(self.random.integer()) % (self.width + 1))] = True
        return member

    def trimmed(self, member: Mask) -> Mask:
        """With attributes dropped at random until it is small enough."""
        held = np.flatnonzero(member)
        if self.settings.top is None or len(held) <= self.settings.top:
            return member
        return np.isin(np.arange(self.width), held[self.random.permutation(len(held))[: self.settings.top]])

    def children(self, members: list[Mask], fitness: Floats) -> list[Mask]:
        wheel = np.cumsum(fitness)
        children: list[Mask] = []
        while len(children) < len(members) - _ELITE:
            first, second = np.searchsorted(wheel[:-1], self.random.uniforms(2) * wheel[-1])
            pair = np.array([members[first], members[second]])
            if first == second:
                pick = self._attribute(lambda: self.random.integer(self.width + 1))
                children += [flip(pair[0], pick), pair[1]]
                continue
            if self.random.uniforms(1)[0] < self.settings.crossover and self.width > 1:
                cut = 1 + abs(self.random.integer()) % (self.width - 1)
                pair[:, :cut] = pair[::-1, :cut].copy()
            draws = self.random.uniforms(2 * (self.width + 1)).reshape(2, -1)
            mutates = draws[:, : self.width] < self.settings.mutation
            children += list(pair ^ mutates)
        return children[: len(members) - _ELITE]

    def _attribute(self, draw: Callable[[], int]) -> int:
        """Draws again for as long as the class comes up."""
        pick = draw()
        while pick == self.width:
            pick = draw()
        return pick


def _fittest(steps: list[Candidate]) -> Candidate:
    highest = max(step.merit for step in steps)
    tolerance = _TOLERANCE * min(1, abs(highest) * 10)
    return min((step for step in steps if step.merit >= highest - tolerance), key=lambda step: step.subset.sum())


def _fitness(merits: Floats) -> Floats:
    """Linear scaling: the mean stays, and the best gets twice the mean unless that would make the worst negative."""
    merits = merits / (np.abs(merits).max() or 1)
    mean = merits.mean()
    reach = max(merits.max() - mean, mean - merits.min())
    return np.maximum(1 + (merits - mean) / reach, 0) if reach else np.ones(len(merits))
