"""wb's schemes as scikit-learn estimators."""

from workbench.runtime.errors import import_extra

import_extra("sklearn", "sklearn", "workbench.sklearn")

from workbench.sklearn.learners import Classifier, Regressor  # noqa: E402
from workbench.sklearn.selector import Selector  # noqa: E402

__all__ = ["Classifier", "Regressor", "Selector"]
