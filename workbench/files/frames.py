"""To and from pandas."""

import numpy as np
import pandas as pd

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute, Dataset
from workbench.data.texts import number_text, plain_values
from workbench.files import dates
from workbench.runtime.errors import DataError


def to_frame(data: Dataset) -> pd.DataFrame:
    """Row weights other than 1 travel in `attrs["weights"]`, by row label."""
    frame = pd.DataFrame(
        {each.name: _series(each, values) for each, values in zip(data.attributes, data.values, strict=True)}
    )
    if (data.weights != 1).any():
        frame.attrs["weights"] = dict(enumerate(data.weights.tolist()))
    return frame


def from_frame(frame: pd.DataFrame, name: str) -> Dataset:
    names = [str(column) for column in frame.columns]
    if not names or len(set(names)) < len(names):
        raise DataError("A DataFrame needs at least one column, and a different name for each.")
    attributes, values = [], np.empty(frame.shape[::-1])
    for position, (_, series) in enumerate(frame.items()):
        attribute, values[position] = _column(names[position], series)
        attributes.append(attribute)
    weights = np.ones(len(frame))
    if "weights" in frame.attrs:
        weights = np.array([frame.attrs["weights"].get(label, np.nan) for label in frame.index], float)
        if not (weights >= 0).all():
            raise DataError('attrs["weights"] must map each row label of the DataFrame to a number from 0 up.')
    return Dataset(name, tuple(attributes), values, weights, types_declared=False)


def _series(attribute: Attribute, values: Floats) -> object:
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), pd.Index(attribute.labels))
    if attribute.kind == "string":
        return pd.array(plain_values(attribute, values), dtype="str")
    return dates.to_datetimes(values) if attribute.kind == "date" else values.copy()


def _column(name: str, series: pd.Series) -> tuple[Attribute, Floats]:
    series = series.infer_objects()
    if pd.api.types.is_datetime64_any_dtype(series):
        times = pd.to_datetime(series, utc=True).dt.tz_localize(None)
        return Attribute(name, "date"), dates.milliseconds(times.to_numpy())
    if pd.api.types.is_any_real_numeric_dtype(series) or (
        series.dtype == object
        and pd.api.types.infer_dtype(series) in ("integer", "floating", "mixed-integer-float", "decimal")
    ):
        return Attribute(name), pd.to_numeric(series).to_numpy(float, na_value=np.nan)
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, found = series.cat.codes.to_numpy(), series.cat.categories
    else:
        codes, found = pd.factorize(series)
    texts = [number_text(label) if isinstance(label, float) else str(label) for label in found]
    labels = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    return Attribute(name, "nominal", tuple(labels)), np.array([*map(labels.get, texts), np.nan], float)[codes]
