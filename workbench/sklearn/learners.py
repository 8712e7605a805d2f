"""Any of wb's classifiers, for labels or for numbers."""

from collections.abc import Mapping
from typing import Any, Self

from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from workbench.classifiers import base
from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute
from workbench.data.stored import Listing
from workbench.sklearn.base import Estimator
from workbench.sklearn.targets import as_labels, as_numbers, column


class Learner(Estimator):
    def __init__(
        self,
        scheme: str | base.Classifier,
        types: Mapping[str, str] | None,
        n_jobs: int | None,
        options: dict[str, Any],
    ) -> None:
        self.scheme, self.types, self.n_jobs, self._options = scheme, types, n_jobs, options

    @property
    def feature_importances_(self) -> Floats:
        """Shares of 1, for the schemes that `rfe` can use."""
        if not self.scheme_.has_importances:
            raise AttributeError(f"{self.scheme_} has no importances.")
        importances = self.model_.importances(self.n_features_in_)
        return importances / (importances.sum() or 1)

    def describe(self) -> list[Listing]:
        """What `--show-model` prints."""
        check_is_fitted(self)
        return self.model_.describe(self._attributes, self._target)

    def _fit(self, x: Any, target: Attribute, y: Floats, sample_weight: Any, groups: Any) -> Self:
        with self._working():
            scheme = self._with_options(base.Classifier.parse(self.scheme))
            data = self._training_rows(scheme, x, target, y, sample_weight, groups)
            scheme.check(data)
            self.scheme_, self.model_ = scheme, scheme.fit(data)
        return self

    def _outputs(self, x: Any) -> Floats:
        check_is_fitted(self, "model_")
        with self._working():
            return self.model_.predict(self._new_rows(x, self.model_.uses(self.n_features_in_)))


class Classifier(ClassifierMixin, Learner):  # type: ignore[misc]
    """A scheme that predicts labels, as in `Classifier("j48")` or `Classifier("knn", k=3)`.

    `types` names columns whose type is not what it seems, as in `{"x0": "nominal"}`. `n_jobs` is the number of
    threads, by default all cores, and never changes a result. Any other keyword is an option of the scheme.
    """

    def __init__(
        self,
        scheme: str | base.Classifier = "j48",
        *,
        types: Mapping[str, str] | None = None,
        n_jobs: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(scheme, types, n_jobs, options)

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Rows of one of the `groups` stay together in any inner folds."""
        self.classes_, target, codes = as_labels(column(y))
        return self._fit(X, target, codes, sample_weight, groups)

    def predict(self, X: Any) -> NDArray[Any]:
        outputs = self._outputs(X)
        return self.classes_[self.model_.decision_rule.decide(outputs)]

    def predict_proba(self, X: Any) -> Floats:
        outputs = self._outputs(X)
        return self.model_.decision_rule.probabilities(outputs)


class Regressor(RegressorMixin, Learner):  # type: ignore[misc]
    """A scheme that predicts numbers, as in `Regressor("randomforest", size=200)`. The keywords are `Classifier`'s."""

    def __init__(
        self,
        scheme: str | base.Classifier = "linear",
        *,
        types: Mapping[str, str] | None = None,
        n_jobs: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(scheme, types, n_jobs, options)

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Rows of one of the `groups` stay together in any inner folds."""
        return self._fit(X, *as_numbers(column(y)), sample_weight, groups)

    def predict(self, X: Any) -> Floats:
        return self._outputs(X)[:, 0]
