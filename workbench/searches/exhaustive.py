import itertools
import math
from collections.abc import Iterator

import numpy as np

from workbench.data.arrays import Bits, Mask
from workbench.runtime import progress
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError
from workbench.searches.base import Archive, SubsetSearch, pack
from workbench.steps.selection import Candidate, SearchResult

_MOST_BY_SIZE = 2**29  # subsets of a given size take longer to list than all subsets do


class Exhaustive(SubsetSearch):
    """Try every subset, or every one up to the size top.

    Ties go to the smaller subset, then to the one with the earlier attributes. It refuses a number of subsets that
    would take more than some minutes.
    """

    def run(self, archive: Archive, start: Mask | None) -> SearchResult:
        width, limit = archive.width, archive.merit.most_subsets
        most = min(self.top or width, width)
        if most < width:
            limit = min(limit, _MOST_BY_SIZE)
        total = _count_subsets(width, most, limit)
        progress.announce(f"Exhaustive search: {total:,} subsets of {width:,} attributes.")
        archive.progress.total = total
        batch = max(16, min(limit // 1000, 2**18, 2**23 // width))
        leader: tuple[float, int, bytes] | None = None
        for subsets in _every_subset(width, batch) if most == width else _by_size(width, most, batch):
            merits = archive.of(subsets)
            tied = subsets[merits == merits.max()]
            sizes = np.bitwise_count(tied).sum(axis=1)
            winner = tied[np.lexsort((*tied.T, sizes))[0]]
            # The lowest standing leads: by merit, then by size, then by the subset read as a binary number.
            standing = (-float(merits.max()), int(sizes.min()), winner[::-1].tobytes())
            if leader is None or standing < leader:
                leader = standing
                archive.note(Candidate(np.unpackbits(winner, count=width, bitorder="little").view(bool), -standing[0]))
        return archive.result(archive.steps[-1])


def _count_subsets(width: int, most: int, limit: int) -> int:
    """Of up to `most` attributes. Refuses more than the limit."""
    sizes = range(min(most, 64) + 1)  # larger ones are past any limit, and slow to count
    totals = list(itertools.accumulate(math.comb(width, size) for size in sizes))
    if totals[-1] <= limit:
        return totals[-1]
    count = f"{totals[-1]:,}" if totals[-1] < 1e18 else "more than 10^18"
    if most == width > 60:
        count = f"2^{width}"
    largest = sum(total <= min(limit, _MOST_BY_SIZE) for total in totals) - 1
    smaller = f"Hold it to small subsets with {argument('top', largest)}, or use" if largest > 0 else "Use"
    raise UsageError(
        f"An exhaustive search of {width:,} attributes faces {count} subsets, and can finish about {limit:,} "
        f"with this evaluator. {smaller} the search bestfirst or genetic."
    )


def _every_subset(width: int, batch: int) -> Iterator[Bits]:
    """In Gray code, where each subset differs from the one before in a single attribute."""
    size = 4 if width <= 31 else 8
    for start in range(0, 2**width, batch):
        numbers = np.arange(start, min(start + batch, 2**width), dtype=f"<u{size}")
        numbers ^= numbers >> 1
        yield numbers.view(np.uint8).reshape(-1, size)


def _by_size(width: int, most: int, batch: int) -> Iterator[Bits]:
    yield pack(np.zeros((1, width), bool))
    for size in range(1, most + 1):
        members = itertools.chain.from_iterable(itertools.combinations(range(width), size))
        while len(chosen := np.fromiter(itertools.islice(members, batch * size), np.intp).reshape(-1, size)):
            subsets = np.zeros((len(chosen), width), bool)
            np.put_along_axis(subsets, chosen, True, axis=1)
            yield pack(subsets)
