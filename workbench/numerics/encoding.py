"""Mixed predictors with gaps as a complete numeric matrix, for the schemes that need one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, magnitude
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Stored, require
from workbench.runtime.memory import require_memory

_FARTHEST = 1e50  # keeps products finite


def typical_values(x: Floats, arities: Ints, weights: Floats) -> Floats:
    """The mean of each numeric row of `x[predictor, row]` and the mode of each nominal one; 0 where none is known."""
    typical = np.zeros(len(x))
    numeric = np.flatnonzero(arities == 0)
    values = x if len(numeric) == len(x) else x[numeric]
    known = ~np.isnan(values)
    share = weights / weights.sum()
    if known.all():
        means = values @ share
    else:
        known_share = np.maximum(known @ share, 1e-300)
        means = np.where(known, values, 0) @ share / known_share
    # Clipping makes the mean of a constant exactly that constant.
    typical[numeric] = np.nan_to_num(np.clip(means, np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)))
    for j in np.flatnonzero(arities):
        known = ~np.isnan(x[j])
        typical[j] = np.bincount(x[j, known].astype(np.intp), weights[known], 1).argmax()
    return typical


def imputed(x: Floats, typical: Floats) -> Floats:
    """Fills `x` in place."""
    np.copyto(x, typical[:, None], where=np.isnan(x))
    return x


@dataclass(frozen=True, eq=False)
class Encoding(Stored):
    """Gaps take the training mean or mode. A nominal predictor gives one 0/1 column if it has two labels, else one for
    each label. Columns that are constant in training are dropped; the rest are shifted and scaled.
    """

    typical: Floats
    sources: Ints
    """The predictor that each column comes from."""
    labels: Ints
    """The label that each column indicates; -1 for a number."""
    centres: Floats
    scales: Floats

    @staticmethod
    def fit(data: Examples, scaling: Literal["standard", "range", "common"]) -> tuple["Encoding", Floats]:
        """The encoding, and the training rows encoded as `[column, row]`.

        `standard` gives mean 0 and deviation 1, `range` 0 to 1, and `common` mean 0 with one unit for all columns.
        """
        x, arities = data.matrix(), data.arities
        typical = typical_values(x, arities, data.weights)
        imputed(x, typical)
        sources: list[int] = []
        labels: list[float] = []
        for j in np.flatnonzero(x.min(axis=1) < x.max(axis=1)).tolist():
            if arities[j] == 0:
                present = [-1]
            elif arities[j] == 2:
                present = [1]
            else:
                present = np.unique(x[j]).tolist()
            sources += [j] * len(present)
            labels += present
        encoding = Encoding(typical, ints(sources), ints(labels), np.zeros(0), np.zeros(0))
        z = encoding._indicators(x)
        low, high = z.min(axis=1), z.max(axis=1)
        unit = magnitude(np.stack([low, high], axis=1))
        if scaling == "common":
            unit = np.full_like(unit, unit.max(initial=0))
        z /= unit[:, None]
        centres = low / unit if scaling == "range" else z @ (data.weights / data.weights.sum())
        z -= centres[:, None]
        if scaling == "standard":
            scales = np.sqrt(np.einsum("jr,jr,r->j", z, z, data.weights) / degrees_of_freedom(data.weights))
        elif scaling == "range":
            scales = high / unit - low / unit
        else:
            scales = np.ones(len(z))
        z /= scales[:, None]
        with np.errstate(over="ignore"):
            return replace(encoding, centres=centres * unit, scales=np.minimum(scales * unit, 1e308)), z

    def apply(self, data: Examples) -> Floats:
        z = self._indicators(imputed(data.matrix(), self.typical))
        with np.errstate(over="ignore"):
            z -= self.centres[:, None]
            z /= self.scales[:, None]
        return np.clip(z, -_FARTHEST, _FARTHEST, out=z)

    def names(self, attributes: Sequence[Attribute]) -> list[str]:
        return [
            attributes[j].name if label < 0 else f"{attributes[j].name}={attributes[j].labels[label]}"
            for j, label in zip(self.sources.tolist(), self.labels.tolist(), strict=True)
        ]

    def coefficients(
        self, attributes: Sequence[Attribute], slopes: Floats, intercepts: Floats
    ) -> list[tuple[str | float, ...]]:
        """The rows of a table of linear functions `slopes[function, column]`, in the attributes' own units."""
        with np.errstate(all="ignore"):
            values = np.column_stack([slopes / self.scales, intercepts - slopes @ (self.centres / self.scales)])
        return [
            (name, *row) for name, row in zip([*self.names(attributes), "(intercept)"], values.T.tolist(), strict=True)
        ]

    def lengths(self, slopes: Floats) -> Floats:
        """For each predictor, the Euclidean length of its part of `slopes[function, column]`."""
        return np.sqrt(np.bincount(self.sources, (slopes**2).sum(axis=0), len(self.typical)))

    def uses(self, width: int) -> Mask:
        return np.isin(np.arange(width), self.sources)

    def verify(self, arities: Ints) -> int:
        """Returns the number of columns."""
        require(self.typical.shape == arities.shape, self.sources.ndim == 1)
        require(*(each.shape == self.sources.shape for each in (self.labels, self.centres, self.scales)))
        require((self.sources >= 0).all(), (self.sources < len(arities)).all(), (self.scales > 0).all())
        require((self.labels >= -1).all(), (self.labels < arities[self.sources]).all())
        return len(self.sources)

    def _indicators(self, x: Floats) -> Floats:
        size = 8 * len(self.sources) * x.shape[1]
        require_memory(size, f"Encoding as {len(self.sources):,} numeric columns", "Leave out those with many labels.")
        if len(self.sources) == len(x) and (self.labels < 0).all():
            return x
        z = x[self.sources]
        nominal = self.labels >= 0
        z[nominal] = z[nominal] == self.labels[nominal, None]
        return z


def degrees_of_freedom(weights: Floats) -> float:
    """n − 1, a row of weight 2 counting as two."""
    total = float(weights.sum())
    return total - 1 if total >= 2 else total / 2
