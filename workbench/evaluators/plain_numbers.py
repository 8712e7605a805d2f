"""F statistics and correlations from one standardised copy of a table: the quick way for numbers without gaps."""

import numpy as np

from workbench.data.arrays import Floats, ratio
from workbench.data.examples import Examples
from workbench.evaluators.anova import f_from_shared
from workbench.runtime.threads import blocks, parallel_map

_SAFE = 1e100  # squares of values within this factor of 1 neither overflow nor vanish
_MOST_CLASSES = 100


class PlainNumbers:
    """`z[predictor]` is centred, weighted and of length 1."""

    def __init__(self, data: Examples, z: Floats) -> None:
        self.data, self.z = data, z

    @staticmethod
    def of(data: Examples) -> "PlainNumbers | None":
        """None unless the predictors are such numbers, stored densely, and the class has few labels."""
        if data.is_sparse or data.is_regression or data.outputs > _MOST_CLASSES or data.arities.any():
            return None
        shares = data.weights / data.weights.sum()
        table = np.empty((data.width, len(data)))

        def standardise(block: slice) -> bool:
            z = data.keep(np.arange(block.start, block.stop)).matrix()
            with np.errstate(all="ignore"):
                z -= z[:, :1].copy()  # makes a constant exactly 0
                z -= (z @ shares)[:, None]
                z *= np.sqrt(shares)
                lengths = np.sqrt(np.vecdot(z, z))
            if not (lengths < _SAFE).all() or z[lengths < 1 / _SAFE].any():  # a gap gives NaN, which fails too
                return False
            np.multiply(z, ratio(1, lengths, 0)[:, None], out=table[block])
            return True

        is_plain = all(parallel_map(standardise, blocks(data.width, len(data), 1e5, 1e5)))
        return PlainNumbers(data, table) if is_plain else None

    def f_statistics(self) -> Floats:
        data, totals = self.data, self.data.class_weights()
        present = np.flatnonzero(totals)
        indicators = (data.classes == present[:, None]) * np.sqrt(data.weights / totals[data.classes])
        shared = ((self.z @ indicators.T) ** 2).sum(axis=1)
        return f_from_shared(shared, len(present) - 1, 1, data.weights.sum())

    def with_predictor(self, predictor: int) -> Floats:
        """Its correlations with all of them."""
        return np.asarray(self.z @ self.z[predictor])
