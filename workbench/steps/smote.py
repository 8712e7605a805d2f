from dataclasses import dataclass, replace

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.data.examples import Examples
from workbench.kernels.draws import JavaRandom
from workbench.numerics.encoding import Encoding
from workbench.runtime.threads import blocks, parallel_map
from workbench.schemes.options import option
from workbench.steps.base import RowStep
from workbench.steps.resample import growth_to, in_turn, rows_by_class


@dataclass(frozen=True, kw_only=True)
class Smote(RowStep):
    """Make rows of the rarer classes between near neighbours, until they are as large as the commonest.

    A new row lies at a random point between a row and one of its k nearest in the class, by Euclidean distance on
    numbers scaled to their range. It takes its labels and its gaps from the nearer of the two.
    Chawla, Bowyer, Hall and Kegelmeyer (2002), SMOTE: synthetic minority over-sampling technique.
    """

    k: int = option(5, "Neighbours to choose from.", min=1)
    ratio: float = option(1, "How many times the size of another the commonest class may stay.", min=1)
    percent: float | None = option(None, "In place of ratio: grow just the rarest class, by this much.", min=0)
    seed: int = option(1, "Decides the neighbours and the points.")

    def idle_options(self) -> dict[str, str]:
        return {} if self.percent is None else {"ratio": "percent"}

    def resample(self, train: Examples) -> Examples:
        assert train.origins
        random, growth = JavaRandom(self.seed), self._growth(train)
        is_real = np.isin(np.arange(len(train)), train.origins.real())
        encoding, _ = Encoding.fit(train, "range")
        parents, partners = [ints(np.arange(len(train)))], [ints(np.arange(len(train)))]
        for label, rows in rows_by_class(train):
            real = rows[is_real[rows]]
            if not growth[label] or not len(real):
                continue
            chosen = in_turn(ints(np.arange(len(real))), growth[label] * len(rows) / len(real), random, train.width)
            neighbours = _nearest(encoding.apply(train.take(real)).T, self.k)
            picks = (random.uniforms(len(chosen)) * neighbours.shape[1]).astype(np.intp)
            parents.append(real[chosen])
            partners.append(real[neighbours[chosen, picks]])
        return _between(train, np.concatenate(parents), np.concatenate(partners), random)

    def _growth(self, train: Examples) -> Floats:
        if self.percent is None:
            return growth_to(train, self.ratio)
        totals, growth = train.class_weights(), np.zeros(train.outputs)
        growth[np.where(totals > 0, totals, np.inf).argmin()] = self.percent / 100
        return growth


def _nearest(points: Floats, k: int) -> Ints:
    """`[row, neighbour]`: the k nearest other rows, in file order. A row that is alone is its own neighbour."""
    k = max(min(k, len(points) - 1), 1)
    squares = np.einsum("rc,rc->r", points, points)

    def of_block(rows: slice) -> Ints:
        distances = squares - 2 * points[rows] @ points.T  # less the row's own square, which changes no order
        np.fill_diagonal(distances[:, rows], np.inf)
        # Rounding and a stable order keep ties from depending on the processor.
        distances = distances.round(9)
        kth = np.partition(distances, k - 1, axis=1)[:, k - 1 : k]
        is_nearer, is_tied = distances < kth, distances == kth
        is_tied &= np.cumsum(is_tied, axis=1) <= k - is_nearer.sum(axis=1, keepdims=True)
        return ints(np.nonzero(is_nearer | is_tied)[1].reshape(-1, k))

    return np.concatenate(parallel_map(of_block, blocks(len(points), len(points), 5e5, 5e5)))


def _between(train: Examples, parents: Ints, partners: Ints, random: JavaRandom) -> Examples:
    """A row for each pair of positions. The pairs begin with each training row and itself."""
    grown, made = train.take(parents), slice(len(train), None)
    assert grown.origins and train.origins
    x, others = grown.matrix(), train.take(partners[made]).matrix()
    own, along = x[:, made], random.uniforms(others.shape[1])
    mixed = np.where(own == others, own, own * (1 - along) + others * along)
    nearer = np.where(along < 0.5, own, others)
    x[:, made] = np.where((train.arities > 0)[:, None] | np.isnan(mixed), nearer, mixed)
    origins = replace(grown.origins, partners=train.origins.partners[partners])
    return replace(grown.with_predictors(grown.attributes, x), origins=origins)
