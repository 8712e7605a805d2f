"""scikit-learn's `y` as a class."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, column_or_1d

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute
from workbench.data.texts import number_text
from workbench.sklearn.base import TARGET


def column(y: Any) -> NDArray[Any]:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    values = column_or_1d(y, warn=True)
    assert_all_finite(values, input_name=TARGET)
    return np.asarray(values)


def as_labels(y: NDArray[Any]) -> tuple[NDArray[Any], Attribute, Floats]:
    """The distinct values in order, the class that they make, and each row's position among them."""
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    labels = tuple(number_text(each) if isinstance(each, float) else str(each) for each in classes.tolist())
    return classes, Attribute(TARGET, "nominal", labels), codes.astype(float)


def as_numbers(y: NDArray[Any]) -> tuple[Attribute, Floats]:
    return Attribute(TARGET), np.array(y, float)
