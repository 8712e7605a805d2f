"""Any of wb's evaluators, with any search."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.compose.pipeline import Pipeline
from workbench.data.arrays import Floats, Mask
from workbench.data.dataset import Attribute, Dataset
from workbench.evaluators.base import Evaluator
from workbench.numerics.transforms import Kept
from workbench.problem.target import read_target
from workbench.runtime.notices import Notice, notify
from workbench.searches.base import Search
from workbench.sklearn.base import TARGET, Estimator, has_labels
from workbench.sklearn.targets import as_labels, as_numbers, column


class Selector(SelectorMixin, Estimator):  # type: ignore[misc]
    """An evaluator and a search, as in `Selector("cfs")` or `Selector("relieff", top=20, k=50)`.

    `y` holds labels if it is text or at most 20 whole numbers; `types={"y": "nominal"}` or `"numeric"` overrides
    that. The other keywords are as for `Classifier`.

    After `fit`, `selected_` has the positions of the kept columns, best first after a ranking, and `scores_` has each
    column's score, or NaN where the method gave none.
    """

    def __init__(
        self,
        evaluator: str | Evaluator = "cfs",
        search: str | Search | None = None,
        *,
        top: int | None = None,
        threshold: float | None = None,
        types: Mapping[str, str] | None = None,
        n_jobs: int | None = None,
        **options: Any,
    ) -> None:
        self.evaluator, self.search, self.top, self.threshold = evaluator, search, top, threshold
        self.types, self.n_jobs, self._options = types, n_jobs, options

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Rows of one of the `groups` stay together in any inner folds."""
        with self._working():
            evaluator = self._with_options(Evaluator.parse(self.evaluator))
            pipeline = Pipeline(evaluator=evaluator, search=self.search)  # type: ignore[arg-type]
            data = self._training_rows(evaluator, X, *self._class_of(column(y)), sample_weight, groups)
            pipeline = replace(pipeline, classifier=evaluator.usual_classifier(data)).limited(self.top, self.threshold)
            pipeline.check(data)
            found = pipeline.prepare(data).selected
        assert found is not None
        self._change, self._support = found.transform, found.uses(data.width)
        ranking = dict(found.ranking or ())
        self.scores_ = np.array([ranking.get(each, np.nan) for each in range(data.width)])
        self.selected_ = np.array([each for each in ranking or range(data.width) if self._support[each]], int)
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns, in their first order, or the components of PCA. A frame with labels stays a frame."""
        check_is_fitted(self, "selected_")
        if not isinstance(self._change, Kept):
            with self._working():
                return self._change.apply(self._new_rows(X, self._support)).matrix().T
        if not has_labels(X):
            return super().transform(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return _safe_indexing(X, np.flatnonzero(self._support), axis=1)

    def inverse_transform(self, X: Any) -> Any:
        check_is_fitted(self, "selected_")
        if not isinstance(self._change, Kept):
            raise ValueError(f"{self.evaluator} makes new columns, which cannot be turned back.")
        return super().inverse_transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        kept: NDArray[Any] = super().get_feature_names_out(input_features)
        if isinstance(self._change, Kept):
            return kept
        return np.array([each.name for each in self._change.attributes(self._attributes)], object)

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self, "selected_")
        return self._support

    def _class_of(self, y: NDArray[Any]) -> tuple[Attribute, Floats]:
        kind = (self.types or {}).get(TARGET)
        if kind not in (None, "nominal", "numeric"):
            raise ValueError(f"The type of y must be nominal or numeric, not {kind!r}.")
        if kind is None and y.dtype.kind in "iuf":
            table = Dataset("X", (Attribute(TARGET),), np.array([y], float), np.ones(len(y)), types_declared=False)
            guess = read_target(table, 0, type_is_given=False)
            kind = guess.attribute.kind
            for note in guess.notices if kind == "numeric" else ():  # there is no report to show the guess in
                notify(Notice(note.code, note.message))
        return as_numbers(y) if kind == "numeric" else as_labels(y)[1:]
