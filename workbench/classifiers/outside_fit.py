"""Fit another library's estimator on wb's examples, whether to predict or to select."""

import inspect
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import Any

import numpy as np

from workbench.data.arrays import Floats, Ints, ints
from workbench.data.dataset import YEAR
from workbench.data.examples import Examples
from workbench.data.sparse import SparseColumns
from workbench.data.stores import Store, best_store, extremes
from workbench.numerics.encoding import Encoding, imputed, typical_values
from workbench.runtime.errors import DataError, WorkbenchError, shortened
from workbench.runtime.notices import Notice, notify
from workbench.runtime.records import frozen
from workbench.runtime.threads import AbandonedError, checkpoint
from workbench.schemes.outside import Outside, fresh, parameters

# By package: settings that keep it from printing and from leaving files, each unless one of some others is set.
_QUIET: dict[str, dict[str, tuple[object, tuple[str, ...]]]] = {
    "catboost": {
        "logging_level": ("Silent", ("verbose", "silent", "verbose_eval")),
        "allow_writing_files": (False, ("train_dir",)),
    },
    "lightgbm": {"verbose": (-1, ("verbosity",))},
}

_turn: ContextVar[threading.Lock] = ContextVar("turn", default=threading.Lock())  # noqa: B039


@contextmanager
def running(name: str) -> Iterator[None]:
    """Outside code runs on one of our threads at a time, with whatever threads of its own.

    Some, such as liblinear, shares one random generator between all fits, so that threads would change its results.
    Its warnings become notices, its errors become ours, and what it prints stays out of the report.
    """
    with _turn.get(), warnings.catch_warnings(record=True) as caught, redirect_stdout(sys.stderr):
        checkpoint()
        token = _turn.set(threading.Lock())  # it may call wb, and so other outside code, on further threads
        warnings.simplefilter("always")
        try:
            yield
        except (WorkbenchError, AbandonedError, MemoryError):
            raise
        except Exception as error:
            said = " ".join(str(error).split())
            raise DataError(f"{name} failed with {type(error).__name__}: {shortened(said, 500)}") from error
        finally:
            _turn.reset(token)
    for each in caught:
        if not issubclass(each.category, DeprecationWarning | ResourceWarning):
            first_line = str(each.message).strip().partition("\n")[0]
            notify(Notice("outside", f"{name} warns: {shortened(first_line, 300)}"))


@frozen
class Fitted:
    """An estimator fitted on plain numbers: a 0/1 column for each label, and classes counted from 0 without a gap."""

    estimator: Any
    encoding: Encoding
    classes: Ints | None
    """The labels that the training rows had."""
    deviations: Floats

    @staticmethod
    def of(scheme: Outside, data: Examples, **settings: Any) -> "Fitted":
        values = best_store(data.stored())
        is_plain = (data.arities <= 2).all() and not data.has_kind("date").any()
        if isinstance(values, SparseColumns) and not (is_plain and _input_tag(scheme.prototype, "sparse")):
            values = values.dense()
        encoding = _encoding(values, data, keeps_gaps=_takes_gaps(scheme.prototype))
        x = encoded(data, encoding)
        classes, y = (None, data.y.copy()) if data.is_regression else np.unique(data.classes, return_inverse=True)
        weights = {} if (data.weights == 1).all() else {"sample_weight": data.weights.copy()}
        with running(scheme.name):
            deviations = _deviations(x)
            estimator = fresh(scheme.prototype)
            if settings := _unasked_settings(estimator) | settings:
                estimator.set_params(**settings)
            estimator.fit(x, y, **weights)
        return Fitted(estimator, encoding, classes, deviations)

    def importances(self, estimator: Any) -> Floats | None:
        """Of each column. A coefficient counts per standard deviation, so that units do not matter."""
        if (found := getattr(estimator, "feature_importances_", None)) is None:
            if (slopes := getattr(estimator, "coef_", None)) is None or np.shape(slopes)[-1] != len(self.deviations):
                return None
            found = np.linalg.norm(np.atleast_2d(slopes), axis=0) * self.deviations
        return np.nan_to_num(np.asarray(found, float)) if np.shape(found) == self.deviations.shape else None

    def by_predictor(self, values: Floats, combine: np.ufunc, start: float) -> Floats:
        combined = np.full(len(self.encoding.typical), start, float)
        combine.at(combined, self.encoding.sources, values)
        return combined


def takes_weights(estimator: Any) -> bool:
    return "sample_weight" in inspect.signature(estimator.fit).parameters


def _encoding(x: Store, data: Examples, keeps_gaps: bool) -> Encoding:
    """Numbers go as they are, so that results are those that the library gives on its own.

    A date counts years from the earliest: milliseconds since 1970 would swamp any linear model.
    """
    arities = data.arities
    typical = typical_values(x, arities, data.weights)
    if keeps_gaps:
        typical[arities == 0] = np.nan
    sources: list[int] = []
    labels: list[float] = []
    for predictor, arity in enumerate(arities.tolist()):
        if arity == 0:
            present = [-1.0]
        elif arity == 2:
            present = [1.0]
        else:
            present = np.unique(np.nan_to_num(x[predictor], nan=typical[predictor])).tolist()
        sources += [predictor] * len(present)
        labels += present
    is_date = data.has_kind("date")
    starts, units = np.where(is_date, np.nan_to_num(extremes(x)[0]), 0), np.where(is_date, YEAR, 1)
    return Encoding(typical, ints(sources), ints(labels), starts[sources], units[sources], isinstance(x, SparseColumns))


def encoded(data: Examples, encoding: Encoding) -> Any:
    """`[row, column]`. A sparse encoding has one column for each predictor, as it is stored."""
    if not encoding.is_sparse:
        return encoding.apply(data).T
    from scipy.sparse import csr_matrix

    cells = imputed(data.cells(), encoding.typical)
    return csr_matrix((cells.numbers, (cells.rows, cells.columns)), cells.shape[::-1])


def _deviations(x: Any) -> Floats:
    with warnings.catch_warnings(action="ignore"):  # of columns that are all gaps
        if isinstance(x, np.ndarray):
            variances = np.nanvar(x, axis=0)
        else:
            variances = np.ravel(x.power(2).mean(axis=0)) - np.ravel(x.mean(axis=0)) ** 2
    return np.asarray(np.sqrt(np.fmax(variances, 0)))


def _unasked_settings(estimator: Any) -> dict[str, Any]:
    """A seed wherever there is none, since every run must give the same result, and silence."""
    if not hasattr(estimator, "set_params"):
        return {}
    given = parameters(estimator)
    settings: dict[str, Any] = {}
    if "random_seed" not in given:  # CatBoost has a fixed one under that name
        settings = {name: 1 for name in given if name.rpartition("__")[2] == "random_state" and given[name] is None}
    for name, (value, others) in _QUIET.get(_package(estimator), {}).items():
        if all(given.get(each) is None for each in (name, *others)):
            settings[name] = value
    return settings


def _takes_gaps(estimator: Any) -> bool:
    """scikit-learn's pipelines do not say so when they have an imputer, nor does CatBoost."""
    has_imputer = any(name.endswith("__missing_values") for name in parameters(estimator))
    return _input_tag(estimator, "allow_nan") or has_imputer or _package(estimator) == "catboost"


def _input_tag(estimator: Any, name: str) -> bool:
    return bool(getattr(getattr(tags(estimator), "input_tags", None), name, False))


def tags(estimator: Any) -> Any:
    try:
        return estimator.__sklearn_tags__()
    except (AttributeError, ImportError):
        return None


def _package(estimator: Any) -> str:
    return type(estimator).__module__.partition(".")[0]
