"""Dates are stored as milliseconds since 1970, in UTC."""

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Floats


def milliseconds(times: NDArray[np.datetime64]) -> Floats:
    return np.where(np.isnat(times), np.nan, times.astype("datetime64[us]").astype(np.int64) / 1000)


def to_datetimes(values: Floats) -> NDArray[np.datetime64]:
    whole, part = np.divmod(np.nan_to_num(values), 1)
    microseconds = whole.astype(np.int64) * 1000 + np.rint(part * 1000).astype(np.int64)
    return np.where(np.isnan(values), np.datetime64("NaT", "us"), microseconds.astype("datetime64[us]"))


def finest_unit(values: Floats) -> str:
    """`s`, `ms` or `us`: the unit that spells all of these times in full."""
    known = values[~np.isnan(values)]
    if (known % 1).any():
        return "us"
    return "ms" if (known % 1000).any() else "s"


def iso_texts(values: Floats) -> list[str]:
    return list(np.datetime_as_string(to_datetimes(values), finest_unit(values)).tolist())  # type: ignore[call-overload]
