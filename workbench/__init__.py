"""Attribute selection and classification with WEKA's numbers.

Each function takes a path, a `Dataset` or a pandas `DataFrame`, and returns the record that its command reports.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from workbench.compose.predictor import load as load
    from workbench.data.dataset import Attribute as Attribute
    from workbench.data.dataset import Dataset as Dataset
    from workbench.files.tables import read as read
    from workbench.files.writing import write as write
    from workbench.runtime.errors import DataError as DataError
    from workbench.runtime.errors import UsageError as UsageError
    from workbench.runtime.errors import WorkbenchError as WorkbenchError
    from workbench.workflows.classify import classify as classify
    from workbench.workflows.compare.comparison import compare as compare
    from workbench.workflows.forest import forest as forest
    from workbench.workflows.inspect import inspect as inspect
    from workbench.workflows.outliers import outliers as outliers
    from workbench.workflows.predict import predict as predict
    from workbench.workflows.select import select as select
else:
    # Imported on first use, so that a command loads only what it needs.
    _HOMES = {
        "data.dataset": ["Attribute", "Dataset"],
        "files.writing": ["write"],
        "runtime.errors": ["DataError", "UsageError", "WorkbenchError"],
        "workflows.classify": ["classify"],
        "workflows.compare.comparison": ["compare"],
        "workflows.forest": ["forest"],
        "workflows.inspect": ["inspect"],
        "workflows.outliers": ["outliers"],
        "compose.predictor": ["load"],
        "workflows.predict": ["predict"],
        "files.tables": ["read"],
        "workflows.select": ["select"],
    }
    __all__ = [name for names in _HOMES.values() for name in names]

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"workbench.{module}"), name)
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")

    def __dir__():
        return __all__
