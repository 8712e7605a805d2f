"""A regressor's fitted curve along one attribute."""

from collections.abc import Mapping

import numpy as np

from workbench.classifiers.base import Model
from workbench.data.arrays import Floats, magnitude, ratio
from workbench.data.examples import Examples
from workbench.numerics.encoding import imputed, typical_values
from workbench.runtime.records import frozen

_POINTS = 200


@frozen
class Curves:
    attribute: str
    holds_others: bool
    x: Floats
    y: Floats
    grid: Floats
    lines: dict[str, Floats]
    """By scheme."""


def fitted_curves(models: Mapping[str, Model], data: Examples) -> Curves | None:
    """Along the numeric attribute that correlates most with the class, the others held at their typical values."""
    varies = (data.arities == 0) & (np.fmin.reduce(data.x, axis=1) < np.fmax.reduce(data.x, axis=1))
    if not varies.any():
        return None
    typical = typical_values(data.x, data.arities, data.weights)
    both = np.vstack([imputed(data.matrix(), typical), data.y])
    both /= magnitude(both)[:, None]
    both -= both.mean(axis=1, keepdims=True)
    closeness = ratio(np.abs(both[:-1] @ both[-1]), np.linalg.norm(both[:-1], axis=1), 0)
    along = int(np.where(varies, closeness, -1).argmax())
    x = np.repeat(typical[:, None], _POINTS, axis=1)
    x[along] = np.linspace(np.nanmin(data.x[along]), np.nanmax(data.x[along]), _POINTS)
    grid = data.take(np.zeros(_POINTS, np.int32)).with_predictors(data.attributes, x)
    lines = {name: model.predict(grid)[:, 0] for name, model in models.items()}
    return Curves(data.attributes[along].name, data.width > 1, data.x[along], data.y, x[along], lines)
