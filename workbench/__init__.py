"""Attribute selection and classification with WEKA's numbers.

Each function takes a path, a table or a pair `(X, y)`, and returns the record that its command reports. Every scheme
is here too, by the name of its class, with the bases for writing one's own.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from workbench.classifiers.base import Classifier as Classifier
    from workbench.classifiers.base import Model as Model
    from workbench.compose.predictor import load as load
    from workbench.data.dataset import Attribute as Attribute
    from workbench.data.dataset import Dataset as Dataset
    from workbench.data.examples import Examples as Examples
    from workbench.evaluators.base import AttributeEvaluator as AttributeEvaluator
    from workbench.files.tables import read as read
    from workbench.files.writing import write as write
    from workbench.runtime.errors import DataError as DataError
    from workbench.runtime.errors import UsageError as UsageError
    from workbench.runtime.errors import WorkbenchError as WorkbenchError
    from workbench.schemes.options import Accepts as Accepts
    from workbench.schemes.options import option as option
    from workbench.workflows.classify import classify as classify
    from workbench.workflows.compare.comparison import compare as compare
    from workbench.workflows.forest import forest as forest
    from workbench.workflows.inspect import inspect as inspect
    from workbench.workflows.outliers import outliers as outliers
    from workbench.workflows.predict import predict as predict
    from workbench.workflows.select import select as select

# All are imported on first use, so that a command loads only what it needs.
_FUNCTIONS = {
    "classify": "workflows.classify",
    "compare": "workflows.compare.comparison",
    "forest": "workflows.forest",
    "inspect": "workflows.inspect",
    "load": "compose.predictor",
    "outliers": "workflows.outliers",
    "predict": "workflows.predict",
    "read": "files.tables",
    "select": "workflows.select",
    "write": "files.writing",
}
_OTHERS = {
    "Accepts": "schemes.options",
    "Attribute": "data.dataset",
    "AttributeEvaluator": "evaluators.base",
    "Classifier": "classifiers.base",
    "DataError": "runtime.errors",
    "Dataset": "data.dataset",
    "Examples": "data.examples",
    "Model": "classifiers.base",
    "UsageError": "runtime.errors",
    "WorkbenchError": "runtime.errors",
    "option": "schemes.options",
}
if not TYPE_CHECKING:
    __all__ = [*_FUNCTIONS, *_OTHERS]


def _schemes() -> dict[str, Any]:
    from workbench.schemes.registry import SCHEMES

    return {entry.path.rpartition(":")[2]: entry for entry in SCHEMES}


def __getattr__(name: str) -> Any:
    if name in _FUNCTIONS:
        from workbench.runtime.keywords import with_checked_keywords

        function = with_checked_keywords(getattr(import_module(f"workbench.{_FUNCTIONS[name]}"), name))
        function.__module__ = __name__  # where pickle finds it
        return globals().setdefault(name, function)
    if name in _OTHERS:
        return getattr(import_module(f"workbench.{_OTHERS[name]}"), name)
    if name[:1].isupper() and name in _schemes():
        return _schemes()[name].load()
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_FUNCTIONS, *_OTHERS, *_schemes()]
