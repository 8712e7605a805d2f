"""To and from pandas."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.arrays import Floats, label_codes
from workbench.data.dataset import Attribute, Dataset, Spelling
from workbench.data.texts import number_text, plain_values, python_values
from workbench.data.times import milliseconds, to_datetimes
from workbench.files.numbers import loses_digits
from workbench.files.weights import WEIGHT_COLUMN, take_weights
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError

_SPELLING = Spelling(repair=True)
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
_LABEL_TYPES = {"integer": "int", "boolean": "bool", "floating": "float"}


def to_frame(data: Dataset) -> pd.DataFrame:
    """Row weights other than 1 are a first column, which `from_frame` takes as weights again."""
    columns: dict[str, object] = {}
    if (data.weights != 1).any():
        columns[WEIGHT_COLUMN] = data.weights.copy()
    for attribute, values in zip(data.attributes, data.values, strict=True):
        columns[attribute.name] = _series(attribute, values)
    return pd.DataFrame(columns)


def from_frame(frame: pd.DataFrame, name: str) -> Dataset:
    names = [str(column) for column in frame.columns]
    if not names or len(set(names)) < len(names):
        raise DataError("A DataFrame needs at least one column, and a different name for each.")
    if "weights" in frame.attrs:
        raise DataError(
            'Weights in attrs["weights"] do not follow their rows when a frame is sorted or merged. '
            f"Move them to a column, and name it with {argument('weight')}."
        )
    attributes, values = [], np.empty(frame.shape[::-1])
    for position, (_, series) in enumerate(frame.items()):
        attribute, values[position] = _column(Attribute(names[position], spelling=_SPELLING), series)
        attributes.append(attribute)
    return take_weights(Dataset(name, tuple(attributes), values, np.ones(len(frame)), types_declared=False))


def index_of(frame: pd.DataFrame) -> Dataset | None:
    """The levels of the index that may say whose a row is, or when. Unnamed numbers only count the rows."""
    if not isinstance(frame, pd.DataFrame):
        return None
    levels, taken = {}, {WEIGHT_COLUMN, *map(str, frame.columns)}
    for position, given in enumerate(frame.index.names):
        level = frame.index.get_level_values(position)
        unnamed = "index" if frame.index.nlevels == 1 else f"level_{position}"  # as reset_index() calls it
        name = unnamed if given is None else str(given)
        if name not in taken and (given is not None or not pd.api.types.is_numeric_dtype(level)):
            levels[name] = level
    try:
        return from_frame(pd.DataFrame(levels), "index") if levels else None
    except DataError:  # an index of lists names nothing, and is no reason to refuse the frame
        return None


def _series(attribute: Attribute, values: Floats) -> object:
    if attribute.kind == "nominal":
        labels = python_values(attribute, np.arange(len(attribute.labels), dtype=float))
        return pd.Categorical.from_codes(label_codes(values), pd.Index(labels))
    if attribute.kind == "string":
        return pd.Series(plain_values(attribute, values))  # pandas 2 would spell None out in its type `str`
    return to_datetimes(values) if attribute.kind == "date" else values.copy()


def _column(attribute: Attribute, series: pd.Series) -> tuple[Attribute, Floats]:
    if series.dtype == np.float64:
        return attribute, series.to_numpy()
    holds = pd.api.types.infer_dtype(series)
    if pd.api.types.is_any_real_numeric_dtype(series) or holds in _NUMBERS:
        values = np.asarray(pd.to_numeric(series).to_numpy(float, na_value=np.nan), np.float64)
        if holds == "integer" and (long := np.abs(values) >= 2**53).any():
            unread = next((text for text in map(str, series[long]) if loses_digits(text)), None)
            attribute = replace(attribute, spelling=replace(_SPELLING, unread=(unread,) if unread else ()))
        return attribute, values
    if holds in ("datetime64", "datetime", "date", "period"):
        return replace(attribute, kind="date"), _times(series)
    if holds in ("timedelta64", "timedelta"):
        return attribute, np.asarray(pd.to_timedelta(series).dt.total_seconds(), np.float64)
    return _labels(attribute, series)


def _times(series: pd.Series) -> Floats:
    """A period counts as its start."""
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.start_time
    if series.dtype != object:
        return milliseconds(pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy())
    # One at a time, since pandas 2 overflows on far dates, and lets a time with no zone inherit the row above's.
    codes, found = pd.factorize(series)
    times = [(each.start_time if isinstance(each, pd.Period) else pd.Timestamp(each)).asm8 for each in found]
    return milliseconds(np.array([*times, "NaT"], "datetime64[us]"))[codes]


def _labels(attribute: Attribute, series: pd.Series) -> tuple[Attribute, Floats]:
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, found = series.cat.codes.to_numpy(), series.cat.categories
    else:
        try:
            codes, found = pd.factorize(series)
        except (TypeError, NotImplementedError):
            raise DataError(f"The cells of {attribute.name!r} are lists or records. Flatten or drop it.") from None
    texts = list(map(_label, found))
    labels = {text: code for code, text in enumerate(dict.fromkeys(text for text in texts if text is not None))}
    spelling = replace(_SPELLING, label_type=_LABEL_TYPES.get(pd.api.types.infer_dtype(found), "text"))
    values = np.array([*(np.nan if text is None else labels[text] for text in texts), np.nan])[codes]
    return replace(attribute, kind="nominal", labels=tuple(labels), spelling=spelling), values


def _label(value: object) -> str | None:
    if isinstance(value, bytes):  # as SciPy loads ARFF, where ? is missing
        return None if value == b"?" else value.decode(errors="backslashreplace")
    return number_text(value) if isinstance(value, float) else str(value)
