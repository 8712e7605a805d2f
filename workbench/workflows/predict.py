"""Apply a model to new rows."""

from typing import Unpack

from workbench.compose.predictor import Predictions, Predictor, load
from workbench.files.tables import Data, FileOptions
from workbench.runtime.files import PathLike


def predict(
    model: Predictor | PathLike,
    data: Data,
    *,
    id: str | int | None = None,
    jobs: int | None = None,
    **options: Unpack[FileOptions],
) -> Predictions:
    """Apply a model, or a saved one, to new rows."""
    return (model if isinstance(model, Predictor) else load(model)).predict(data, id=id, jobs=jobs, **options)
