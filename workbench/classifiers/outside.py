"""Another library's learner, such as scikit-learn's, XGBoost's or CatBoost's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.outside_fit import Fitted, encoded, running, tags, takes_weights
from workbench.classifiers.zeror import ZeroR
from workbench.data.arrays import Floats, ints
from workbench.data.dataset import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.data.stored import Listing
from workbench.runtime.caching import cached
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.notices import collecting
from workbench.runtime.records import frozen
from workbench.schemes.options import Accepts
from workbench.schemes.outside import Outside


@dataclass(frozen=True, kw_only=True, eq=False)
class OutsideClassifier(Outside, Classifier):
    def __post_init__(self) -> None:
        super().__post_init__()
        if not hasattr(self.prototype, "predict"):
            raise UsageError(f"{self.name} is no classifier: it cannot predict. A selector goes in as the evaluator.")

    @cached
    def accepts(self) -> Accepts:
        kind = getattr(tags(self.prototype), "estimator_type", None) or getattr(self.prototype, "_estimator_type", "")
        if not kind and hasattr(self.prototype, "predict_proba"):
            kind = "classifier"
        return Accepts(kind != "regressor", kind != "classifier", takes_weights(self.prototype))

    @cached
    def has_importances(self) -> bool:
        """Only a fitted estimator shows it, so one is fitted on a few invented rows."""
        values = np.random.default_rng(1).random((4, 40))
        values[-1] = values[0] > 0.5
        target = Attribute("y", "nominal", ("no", "yes")) if self.accepts.nominal_class else Attribute("y")
        table = Dataset("", (Attribute("a"), Attribute("b"), Attribute("c"), target), values, np.ones(40))
        try:
            with collecting():
                fitted = Fitted.of(self, Examples.of(table))
        except DataError:
            return False
        return fitted.importances(fitted.estimator) is not None

    @property
    def has_foreign_model(self) -> bool:
        return True

    def fit(self, data: Examples) -> Model:
        if not data.width or np.ptp(data.y) == 0:  # which most libraries refuse
            return ZeroR().fit(data)
        return OutsideModel(Fitted.of(self, data), self.name)


@frozen
class OutsideModel(Model):
    fitted: Fitted
    name: str

    def predict(self, data: Examples) -> Floats:
        estimator, classes, x = self.fitted.estimator, self.fitted.classes, encoded(data, self.fitted.encoding)
        outputs = np.zeros((len(data), data.outputs))
        if not len(data):
            return outputs
        with running(self.name):
            if classes is None:
                outputs[:, 0] = np.ravel(estimator.predict(x))
            elif hasattr(estimator, "predict_proba"):
                outputs[:, classes] = estimator.predict_proba(x)
            else:
                outputs[np.arange(len(data)), classes[ints(np.ravel(estimator.predict(x)))]] = 1
        if not np.isfinite(outputs).all():
            raise DataError(f"{self.name} predicted NaN or infinity. Try other options for it.")
        return outputs

    def importances(self, width: int) -> Floats:
        found = self.fitted.importances(self.fitted.estimator)
        return np.zeros(width) if found is None else self.fitted.by_predictor(found, np.add, 0)

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        return [Listing(self.name, (), [(line,) for line in repr(self.fitted.estimator).splitlines()])]
