"""The fitted form of `boost`."""

from collections.abc import Sequence

import numpy as np

from workbench.classifiers.base import Model
from workbench.classifiers.boosting.trees import BoostedTrees
from workbench.data.arrays import Floats, Ints, Mask, ratio
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, require
from workbench.numerics.softmax import softmax
from workbench.runtime.errors import counted
from workbench.runtime.records import frozen
from workbench.runtime.threads import blocks, parallel_map

_FARTHEST = 1e299  # LightGBM sets no threshold beyond 1e300


def scaled(data: Examples, units: Floats) -> Floats:
    """The predictors as the trees see them, `[predictor, row]`."""
    x = data.matrix()
    with np.errstate(over="ignore"):
        x /= units[:, None]
    return np.clip(x, -_FARTHEST, _FARTHEST, out=x)


@frozen
class BoostedModel(Model):
    """The members' scores are averaged. Two classes have one score, the log-odds of the second; more have one each."""

    members: tuple[BoostedTrees, ...]
    units: Floats
    """What each predictor is divided by."""
    present: Ints
    """The classes seen in training; the others have probability 0. Empty for a numeric class."""
    centre: float
    spread: float
    """A numeric class is centre + spread × score."""

    def predict(self, data: Examples) -> Floats:
        out = np.zeros((len(data), data.outputs))

        def fill(rows: slice) -> None:
            x = scaled(data.take(rows), self.units)
            scores = np.sum([member.scores(x) for member in self.members], axis=0) / len(self.members)
            if data.is_regression:
                out[rows, 0] = self.centre + self.spread * scores[0]
            elif len(self.present) == 2:
                out[rows, self.present] = softmax(np.column_stack([np.zeros(x.shape[1]), scores[0]]))
            else:
                out[rows, self.present] = softmax(scores.T)

        parallel_map(fill, blocks(len(data), least=512, most=512))  # few enough rows to stay in the cache
        return out

    def importances(self, width: int) -> Floats:
        """Each predictor's share of the fall in the training loss."""
        gains = np.sum([np.bincount(member.attributes, member.gains, width) for member in self.members], axis=0)
        return ratio(gains, gains.sum(), 0)

    def uses(self, width: int) -> Mask:
        return np.isin(np.arange(width), np.concatenate([member.attributes for member in self.members]))

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        trees, leaves = (sum(len(getattr(member, name)) for member in self.members) for name in ("roots", "leaves"))
        size = f"{counted(trees, 'tree')} and {leaves:,} leaves"
        text = f"The average of {counted(len(self.members), 'model')}, with {size} in all."
        shares = self.importances(len(attributes))
        rows = [(attributes[j].name, float(shares[j])) for j in np.argsort(-shares, kind="stable") if shares[j]]
        return [
            Listing("Boosted trees", (), [(text,)]),
            Listing("Shares of the fall in the training loss", ("attribute", "share"), rows),
        ]

    def verify(self, arities: Ints, outputs: int) -> None:
        count = self.present.size
        require(self.members, self.units.shape == arities.shape, (self.units > 0).all())
        require(self.present.shape == (count,), (self.present >= 0).all(), (self.present < outputs).all())
        require(count > 1 if outputs > 1 else count == 0)
        for member in self.members:
            member.verify(arities, count if count > 2 else 1)
