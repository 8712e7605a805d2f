"""A regressor's fitted curve along one attribute."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.classifiers.bagging import Bagging
from workbench.data.arrays import Floats
from workbench.evaluators.correlation import Correlation
from workbench.numerics.encoding import typical_values
from workbench.workflows.classify import Classification

_POINTS = 200


@dataclass(frozen=True, eq=False)
class Curves:
    attribute: str
    note: str
    x: Floats
    y: Floats
    grid: Floats
    lines: dict[str, Floats]
    """By scheme. A bagged model comes with a single one to compare it with."""


def fitted_curves(result: Classification) -> Curves | None:
    """Along the numeric attribute that correlates most with the class, the others held at their typical values."""
    data = result.problem.learnable
    varies = (data.arities == 0) & (np.fmin.reduce(data.x, axis=1) < np.fmax.reduce(data.x, axis=1))
    if not varies.any():
        return None
    along = int(np.where(varies, Correlation().scores(data), -1).argmax())
    x = np.repeat(typical_values(data.x, data.arities, data.weights)[:, None], _POINTS, axis=1)
    x[along] = np.linspace(np.nanmin(data.x[along]), np.nanmax(data.x[along]), _POINTS)
    grid = data.take(np.zeros(_POINTS, np.int32)).with_predictors(data.attributes, x)
    pipeline = result.final
    models = {str(pipeline.classifier): result.model.model}
    if isinstance(pipeline.classifier, Bagging):
        models = {
            f"one {pipeline.classifier.base}": replace(pipeline, classifier=pipeline.classifier.base).fit(data)
        } | models
    note = ", the other attributes at their typical values" * (data.width > 1)
    lines = {name: model.predict(grid)[:, 0] for name, model in models.items()}
    return Curves(data.attributes[along].name, note, data.x[along], data.y, x[along], lines)
