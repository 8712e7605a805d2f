"""A classifier is a value that holds options; fitting it returns a separate model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ClassVar, Self

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.stored import Listing, Stored, require
from workbench.numerics.decision import MOST_PROBABLE, DecisionRule
from workbench.runtime.errors import DataError, UsageError
from workbench.schemes.options import Accepts, Scheme
from workbench.validation.evaluation import Prediction


def check_examples(scheme: type[Scheme], method: str) -> None:
    """Wrap a subclass's `method`, so that it refuses the wrong kind of class and sees only rows fit to learn from.

    Python callers can pass any examples, and the kernels do not check theirs.
    """
    if (unchecked := vars(scheme).get(method)) is None:
        return

    @wraps(unchecked)
    def checked(self: Scheme, data: Examples, *others: Any, **named: Any) -> Any:
        if not (self.accepts.numeric_class if data.is_regression else self.accepts.nominal_class):
            self.refuse(data)
        fitted = unchecked(self, data.for_fitting(), *others, **named)
        if isinstance(fitted, Model):
            vars(fitted)["_signature"] = _signature(data)
        return fitted

    setattr(scheme, method, checked)


def _signature(data: Examples) -> tuple[bytes, int]:
    """What must match between the rows that a model was fitted on and those that it predicts."""
    return data.arities.tobytes(), data.outputs


def _checked_predict(unchecked: Callable[["Model", Examples], Floats]) -> Callable[["Model", Examples], Floats]:
    @wraps(unchecked)
    def predict(self: Model, data: Examples) -> Floats:
        data.verify()
        # A model from a file has no signature: its predictor matches the columns by name.
        if "_signature" in vars(self) and vars(self)["_signature"] != _signature(data):
            raise DataError(
                "These examples have other columns or labels than the model was fitted on. "
                "To match them by name, use the model that `classify` returns."
            )
        outputs = np.asarray(unchecked(self, data), float)
        if outputs.shape != (len(data), data.outputs):
            raise UsageError(
                f"{type(self).__name__}.predict must return an array [row, label], or [row, 0] for a numeric class: "
                f"here of the shape {(len(data), data.outputs)}, not {outputs.shape}."
            )
        return outputs

    return predict


class Model(Stored, ABC):
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "predict" in vars(cls):
            cls.predict = _checked_predict(cls.predict)  # type: ignore[method-assign, assignment]

    @abstractmethod
    def predict(self, data: Examples) -> Floats:
        """`[row, output]`: a probability for each label, or the one number. It never looks at `data.y`."""

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        return [Listing(type(self).__name__, (), [("It has no description.",)])]

    def verify(self, arities: Ints, outputs: int) -> None:
        """`require` that a model read from a file is safe to run on such predictors. One that is saved overrides it."""
        require(False)

    @property
    def decision_rule(self) -> DecisionRule:
        """What turns `predict`'s outputs into the probabilities that are reported and the class that is predicted."""
        return MOST_PROBABLE

    def decide(self, data: Examples) -> Ints:
        """Each row's predicted class."""
        return self.decision_rule.decide(self.predict(data))

    def add_prediction(self, data: Examples, total: Floats, share: float) -> None:
        """For an ensemble, whose members may have a cheaper way."""
        total += share * self.predict(data)

    def graphviz(self, attributes: Sequence[Attribute], target: Attribute) -> str | None:
        """A drawing in the DOT language, if the model is a tree."""
        return None

    def uses(self, width: int) -> Mask:
        """Which predictors a prediction can depend on."""
        return np.ones(width, bool)

    def importances(self, width: int) -> Floats:
        """How much each predictor matters, from 0 up, in a unit of the model's own. See `has_importances`."""
        raise NotImplementedError


def used_by_any(models: Sequence[Model], width: int) -> Mask:
    """An ensemble's `uses`."""
    used = np.zeros(width, bool)
    for model in models:
        used |= model.uses(width)
    return used


class Classifier(Scheme, ABC):
    role: ClassVar[str] = "classifier"
    accepts: ClassVar[Accepts] = Accepts()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        check_examples(cls, "fit")

    @abstractmethod
    def fit(self, data: Examples) -> Model:
        """Rows without a class or a weight are left out first, and at least one remains. There may be no predictors."""

    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Prediction]:
        """What each variant would predict. A classifier overrides this where its variants can share work."""
        models = (variant.fit(train) for variant in variants)
        return [Prediction(model.predict(test), rule=model.decision_rule) for model in models]

    @property
    def has_importances(self) -> bool:
        """Whether its models implement `importances`."""
        return False

    def importances_among(self, data: Examples) -> Callable[[Ints], Floats]:
        """A function from some predictors, in rising order, to their importances in a model of them alone.

        A classifier overrides this where such models can share work.
        """
        return lambda kept: self.fit(data.keep(kept)).importances(len(kept))

    def cheaper(self) -> "Classifier | None":
        """A quicker learner that ranks subsets of the predictors nearly alike, if there is one."""
        return None

    def wrapper_fold(self, train: Examples, test: Examples) -> "WrapperFold":
        return RefittingFold(self, train, test)


class WrapperFold:
    """One fold on which a wrapper tries many subsets. A classifier that need not refit for each has a subclass.

    `subsets` is a mask `[subset, predictor]`. If there is a `parent`, each differs from it in exactly one predictor.
    """

    least_batch = 5e6
    """The cost of the fewest subsets that are worth one call of `predict`."""

    def __init__(self, classifier: Classifier, train: Examples, test: Examples) -> None:
        self.classifier, self.train, self.test = classifier, train, test

    @property
    def cost(self) -> float:
        """Roughly the elementary steps that one subset takes."""
        return 1e3 * len(self.train) + 1e5

    def predict(self, subsets: Mask, parent: Mask | None) -> Floats:
        """`[subset, row, output]`."""
        return np.array([self._refitted(subset).outputs for subset in subsets])

    def decide(self, subsets: Mask, parent: Mask | None) -> Ints:
        """`[subset, row]`: the predicted class."""
        return ints(self.predict(subsets, parent).argmax(axis=2))

    def predictions(self, subsets: Mask, parent: Mask | None) -> list[Prediction]:
        """For each subset, the outputs and the rule that decides by them."""
        return [Prediction(outputs) for outputs in self.predict(subsets, parent)]

    def _refitted(self, subset: Mask) -> Prediction:
        kept = np.flatnonzero(subset)
        model = self.classifier.fit(self.train.keep(kept))
        return Prediction(model.predict(self.test.keep(kept)), rule=model.decision_rule)


class RefittingFold(WrapperFold):
    """For any classifier. Its models may decide by a rule of their own, as a pipeline's with costs do."""

    def decide(self, subsets: Mask, parent: Mask | None) -> Ints:
        return ints([each.rule.decide(each.outputs) for each in self.predictions(subsets, parent)])

    def predictions(self, subsets: Mask, parent: Mask | None) -> list[Prediction]:
        return list(map(self._refitted, subsets))
