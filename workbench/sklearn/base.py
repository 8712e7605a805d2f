"""What the estimators share: a scheme's options as parameters, and scikit-learn's X and y as examples."""

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, validate_data

from workbench.classifiers.bagging import as_copies
from workbench.compose import grid
from workbench.compose.pipeline import unused_options
from workbench.data.arrays import Floats, Mask, ints
from workbench.data.dataset import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.files.in_memory import as_dataset
from workbench.files.options import ReadOptions
from workbench.files.second_file import examples_like
from workbench.files.tables import open_table, require_finite
from workbench.problem.texts import find_texts, with_texts
from workbench.runtime import threads
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.memory import require_memory
from workbench.runtime.notices import Note, collecting, notify
from workbench.schemes.options import Scheme
from workbench.steps.base import Step

TARGET = "y"


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Any parameter that the constructor does not name is an option of the scheme, as `k` or `base__min_leaf`."""

    types: Mapping[str, str] | None
    n_jobs: int | None
    _options: dict[str, Any]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), **self._options}

    def set_params(self, **params: Any) -> Self:
        """As in the constructor, a wrong name or value is found by `fit`."""
        named = super().get_params(deep=False)
        self._options = self._options | {key: value for key, value in params.items() if key not in named}
        for key in params.keys() & named.keys():
            setattr(self, key, params[key])
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        return tags

    def _with_options(self, scheme: grid.AnyScheme) -> grid.AnyScheme:
        own = {scheme.option_named(key).name: value for key, value in self._options.items() if "__" not in key}
        scheme = scheme.with_options(own)
        for key in sorted((key for key in self._options if "__" in key), key=len):  # a scheme, then its options
            scheme = grid.with_value(scheme, grid.resolve(scheme, key.replace("__", ".")), self._options[key])
        return scheme

    @contextmanager
    def _working(self) -> Iterator[None]:
        """With scikit-learn's kinds of error and warning."""
        # joblib tells each of its processes how many threads are its share.
        share = os.environ.get("OMP_NUM_THREADS", "")
        try:
            with threads.using(self.n_jobs or (int(share) if share.isdecimal() else None)), collecting() as notices:
                yield
        except WorkbenchError as error:
            raise ValueError(str(error)) from None
        for notice in notices:
            if not isinstance(notice, Note):
                warnings.warn(notice.message, stacklevel=4)

    def _training_rows(
        self, scheme: Scheme, x: Any, target: Attribute, y: Floats, sample_weight: Any, groups: Any
    ) -> Examples:
        types = {name: kind for name, kind in (self.types or {}).items() if name != TARGET}
        table = open_table(self._table(x, reset=True), ReadOptions(types=types))
        check_consistent_length(table.weights, y, groups)
        columns, rows = (np.arange(count, dtype=np.int32) for count in (len(table.attributes), len(table)))
        require_finite(table, columns.tolist(), table.name)
        codes = None if groups is None else ints(np.unique(groups, return_inverse=True)[1])
        data = Examples(table, columns, rows, target, y, _weights(sample_weight, len(table)), codes).for_fitting()
        for notice in unused_options([scheme]):
            notify(notice)
        if not all(part.accepts.weights for part in scheme.parts()):
            data = _with_weights_as_copies(data)
        if any(isinstance(part, Step) and part.reads_text for part in scheme.parts()):
            texts, notices = find_texts(data, is_asked=True)
            data = with_texts(data, texts)
            for notice in notices:
                notify(notice)
        self._attributes, self._target = data.attributes, target
        return data

    def _new_rows(self, x: Any, used: Mask) -> Examples:
        check_is_fitted(self)
        table = open_table(self._table(x, reset=False), ReadOptions())
        if self._is_all_numbers(table):
            require_finite(table, np.flatnonzero(used).tolist(), table.name)
            columns, rows = (np.arange(count, dtype=np.int32) for count in (len(used), len(table)))
            return Examples(table, columns, rows, self._target, np.full(len(table), np.nan), table.weights)
        examples = examples_like(table, self._attributes, used, self._target, labelled=False)
        for notice in examples.source.notices:
            notify(notice)
        return examples

    def _is_all_numbers(self, table: Dataset) -> bool:
        return all(each.kind == "numeric" for each in (*table.attributes, *self._attributes))

    def _table(self, x: Any, reset: bool) -> Dataset:
        if not has_labels(x):
            x = validate_data(self, x, reset=reset, accept_sparse="csc", ensure_all_finite="allow-nan")
        else:
            validate_data(self, x, reset=reset, skip_check_array=True)
        table = as_dataset(x)
        # Columns match by position, and scikit-learn has compared any names.
        names = getattr(self, "feature_names_in_", None)
        names = [f"x{position}" for position in range(self.n_features_in_)] if names is None else names
        if len(names) != len(table.attributes):
            raise ValueError("X has a column of row weights. Pass them as sample_weight instead.")
        if table.names == list(names):
            return replace(table, name="X")
        attributes = tuple(replace(each, name=name) for each, name in zip(table.attributes, names, strict=True))
        return replace(table, name="X", attributes=attributes)


def has_labels(x: Any) -> bool:
    """Whether a table holds more than plain numbers."""
    if isinstance(x, pd.DataFrame):
        return not all(isinstance(each, np.dtype) and each.kind in "iuf" for each in x.dtypes)
    if isinstance(x, np.ndarray) and x.ndim == 2:
        return x.dtype.kind == "U" or (x.dtype == object and any(isinstance(cell, str) for cell in x.flat))
    return hasattr(x, "__arrow_c_stream__") and hasattr(x, "columns")


def _with_weights_as_copies(data: Examples) -> Examples:
    """scikit-learn defines a whole weight as that many copies of the row. Other weights stay, to be refused."""
    if (data.weights == 1).all() or (data.weights % 1).any():
        return data
    require_memory(8 * data.weights.sum() * data.width, "The rows, repeated by weight,", "Scale the weights down.")
    return as_copies(data, ints(data.weights))


def _weights(sample_weight: Any, count: int) -> Floats:
    if sample_weight is None:
        return np.ones(count)
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, order="C", input_name="sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {count:,} rows.")
    if not weights.any():
        raise ValueError("Every sample weight is zero: there is nothing to learn.")
    return np.asarray(weights)
