"""The few calls of LightGBM's C API that boosting needs.

Its Python package is not imported, since that loads scikit-learn and pandas if they are installed, which takes longer
than most fits. The calls release the GIL.
"""

import ctypes
import runpy
import weakref
from collections.abc import Mapping
from ctypes import byref, c_double, c_int, c_int64, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Floats
from workbench.runtime.errors import UsageError
from workbench.runtime.threads import checkpoint

_TYPE_CODES = {"float32": 0, "float64": 1}
# One thread each, since wb's threads run several boosters at once. Left alone, LightGBM would time two layouts of the
# data and take the faster, so that a result could depend on the load.
_ALWAYS = {"num_threads": 1, "deterministic": True, "force_col_wise": True, "verbosity": -1}


class Table:
    """Binned rows. A table made `like` another has its bins."""

    def __init__(
        self,
        x: Floats,
        y: Floats,
        weights: Floats,
        scores: Floats,
        settings: Mapping[str, object],
        like: "Table | None" = None,
    ) -> None:
        """`x[column, row]`; boosting starts from `scores[output, row]`."""
        x, self.handle = np.ascontiguousarray(x), c_void_p()
        width, rows = x.shape
        is_row_major, reference = 0, like.handle if like else None
        matrix = (_address(x), _TYPE_CODES[x.dtype.name], rows, width, is_row_major)
        _call("DatasetCreateFromMat", *matrix, _spelt(settings), reference, byref(self.handle))
        _free_with(self, "DatasetFree")
        fields: dict[bytes, NDArray[Any]] = {
            b"label": y.astype(np.float32),
            b"weight": weights.astype(np.float32),
            b"init_score": scores.ravel(),
        }
        for name, values in fields.items():
            _call("DatasetSetField", self.handle, name, _address(values), len(values), _TYPE_CODES[values.dtype.name])


class Booster:
    """One model as it grows, and its loss on any held-out rows."""

    def __init__(self, train: Table, held_out: Table | None, settings: Mapping[str, object]) -> None:
        self.tables = (train, held_out)  # LightGBM keeps only pointers to them
        self.handle = c_void_p()
        _call("BoosterCreate", train.handle, _spelt(settings), byref(self.handle))
        _free_with(self, "BoosterFree")
        if held_out:
            _call("BoosterAddValidData", self.handle, held_out.handle)

    def grow(self, rounds: int) -> None:
        """A round adds a tree for each output, unless none of them finds a test."""
        # Each thread has its own verbosity, and would print warnings into the report. Any call with settings sets it.
        _call("GetSampleCount", 1, _spelt({}), byref(c_int()))
        for _ in range(rounds):
            checkpoint()
            _call("BoosterUpdateOneIter", self.handle, byref(c_int()))

    def loss(self) -> float:
        """The objective's mean over the held-out rows."""
        count, loss = c_int(), c_double()
        _call("BoosterGetEval", self.handle, 1, byref(count), byref(loss))
        return loss.value

    def text(self, rounds: int, likely_size: int) -> str:
        """The first rounds, at least one, in LightGBM's text format."""
        size = c_int64(likely_size)
        while True:
            buffer = ctypes.create_string_buffer(size.value)
            _call("BoosterSaveModelToString", self.handle, 0, rounds, 0, c_int64(len(buffer)), byref(size), buffer)
            if size.value <= len(buffer):
                return buffer.value.decode()


@cache
def _library() -> Any:
    """Loaded by the package's own module for that, which imports nothing else of it."""
    package = find_spec("lightgbm")
    if package is None or package.origin is None:
        raise UsageError("boost needs LightGBM to learn. Install it with: pip install lightgbm")
    try:
        library = runpy.run_path(str(Path(package.origin).with_name("libpath.py")))["_LIB"]
    except OSError as error:
        raise UsageError(f"LightGBM cannot be loaded: {error}. It needs OpenMP: install libgomp or libomp.") from None
    library.LGBM_GetLastError.restype = ctypes.c_char_p
    return library


def _call(name: str, *arguments: object) -> None:
    if getattr(_library(), f"LGBM_{name}")(*arguments):
        message = _library().LGBM_GetLastError().decode()
        raise MemoryError if "bad_alloc" in message else RuntimeError(f"LightGBM: {message}")


def _free_with(owner: Table | Booster, name: str) -> None:
    finalizer = weakref.finalize(owner, _call, name, owner.handle)
    finalizer.atexit = False  # after an interrupt, a worker may still be using it


def _address(array: NDArray[Any]) -> c_void_p:
    return array.ctypes.data_as(c_void_p)


def _spelt(settings: Mapping[str, object]) -> bytes:
    return " ".join(f"{name}={value}" for name, value in {**settings, **_ALWAYS}.items()).encode()
