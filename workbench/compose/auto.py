"""`-c auto`: weigh a few learners by how they predict rows that they did not see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.blend import Blend, Blended, evidence, usual_members
from workbench.classifiers.boosting.boost import Boost
from workbench.classifiers.transformed import Transformed
from workbench.compose.decided import Decided
from workbench.compose.pipeline import Pipeline
from workbench.data.arrays import Floats, magnitude, one_hot
from workbench.data.examples import Examples
from workbench.numerics.softmax import softmax
from workbench.runtime.notices import Note, notify
from workbench.runtime.threads import parallel_map
from workbench.schemes.options import Accepts, option
from workbench.validation.evaluation import Prediction, prior
from workbench.validation.splitters import fitting_folds, inner_splitter

_FOLDS, _SEED = Boost.folds, Boost.seed  # so that boost's own members predict the held-out rows, at no further cost
_CAUTION = 2.0  # the cost of the weights' squared distance from their start, in log-likelihood; it decides on few rows
_MOST_CLASSES = 100
_LARGEST_WEIGHT = 100  # that blend accepts


@dataclass(frozen=True, kw_only=True)
class Auto(Classifier):
    """Blend a few learners, with the weights that predict best in an inner cross-validation.

    All members are tested on the same five folds. The weights, none negative, minimise the log loss or the squared
    error of the held-out predictions. With few rows they stay near their start: a half for the first member, and a half
    shared by the rest. `wb list blend` names the usual members. Of those, a learner that would be slow on a table of
    this size is left out, by counts of rows, columns and classes.
    Wolpert (1992), Stacked generalization; Breiman (1996), Stacked regressions.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    members: tuple[Classifier, ...] | None = option(None, "The learners to weigh; by default blend's usual ones.")

    def fit(self, data: Examples) -> Blended:
        members = self.members or usual_members(data)
        tried = members if self.members else _affordable(members, data)
        folds = fitting_folds(inner_splitter(data, _FOLDS, _SEED), data)
        fitted: dict[Classifier, Model] = {}

        def held_out_evidence(member: Classifier) -> Floats:
            if isinstance(member, Boost) and (member.folds, member.seed) == (_FOLDS, _SEED):
                fitted[member], models = member.fit_with_folds(data)
                pairs = zip(models, folds, strict=True)
                return np.concatenate([evidence(model, test, prior(train)) for model, (train, test) in pairs])
            return np.concatenate(
                parallel_map(lambda fold: evidence(member.fit(fold[0]), fold[1], prior(fold[0])), folds)
            )

        found = np.array(parallel_map(held_out_evidence, tried))
        priors = np.concatenate([np.tile(prior(train), (len(test), 1)) for train, test in folds])
        y, row_weights = np.concatenate([(test.y, test.weights) for _, test in folds], axis=1)
        weigh = _least_squared_error if data.is_regression else _least_log_loss
        best = weigh(found, priors, y, row_weights / row_weights.mean(), _starting_weights(len(tried)))
        weights = np.zeros(len(members))
        weights[[member in tried for member in members]] = best.clip(0, _LARGEST_WEIGHT)
        return Blend(members=self.members, weights=tuple(weights.tolist())).fit_with(data, fitted)

    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Prediction]:
        models = (variant.fit(train) for variant in variants)
        return [Prediction(model.predict(test), chosen=Classifier.parse(model.spelling)) for model in models]


def fit_and_settle(pipeline: Pipeline, data: Examples) -> tuple[Model, Pipeline]:
    """The model of a pipeline that ends in auto, and the same pipeline with the blend that was chosen."""
    model = last = pipeline.fit(data)
    while isinstance(last, Transformed | Decided):
        last = last.model
    if not isinstance(last, Blended):  # nothing was selected, so auto never ran
        return model, pipeline
    return model, pipeline.with_option("classifier", last.spelling)


def _starting_weights(count: int) -> Floats:
    """A half for the first member, and a half shared by the rest."""
    weights = np.full(count, 0.5 / max(count - 1, 1))
    weights[0] = 0.5
    return np.asarray(weights / weights.sum())


def _affordable(members: Sequence[Classifier], data: Examples) -> list[Classifier]:
    """The SVM's and kNN's work grows with the square of the rows, and all but the forest's with the classes."""
    rows, columns = len(data), int(np.maximum(data.arities, 1).sum())
    has_few_classes = data.outputs <= _MOST_CLASSES
    is_quick = {
        "boost": has_few_classes,
        "linear": rows * columns <= 5e7,
        "logistic": has_few_classes and rows * columns <= 5e7,
        "svm": has_few_classes and rows <= 20_000 and rows**2 * columns <= 2e9,
        "knn": rows**2 * data.width <= 1e11,
        "randomforest": True,
    }
    for member in members:
        if not is_quick[member.name]:
            notify(Note("auto-left-out", f"auto leaves out {member.name}, which is slow on a table of this size."))
    return [member for member in members if is_quick[member.name]]


def _least_log_loss(found: Floats, priors: Floats, y: Floats, row_weights: Floats, start: Floats) -> Floats:
    """`found[member, row, class]` is the evidence."""
    from scipy.optimize import minimize

    truth, log_priors = one_hot(y.astype(np.int32), priors.shape[1]), np.log(priors)

    def objective(weights: Floats) -> tuple[float, Floats]:
        predicted = softmax(log_priors + np.tensordot(weights, found, 1))
        loss = -row_weights @ np.log((predicted * truth).sum(axis=1) + 1e-300)
        gradient = np.tensordot(found, (predicted - truth) * row_weights[:, None], 2)
        return loss + _CAUTION * np.sum((weights - start) ** 2), gradient + 2 * _CAUTION * (weights - start)

    best = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(start))
    return np.asarray(best.x.round(2))


def _least_squared_error(found: Floats, priors: Floats, y: Floats, row_weights: Floats, start: Floats) -> Floats:
    """Non-negative least squares, with an extra row for each weight that pulls it towards its start.

    To scale that pull, the noise is taken to be normal, with the variance that the best member leaves.
    """
    from scipy.optimize import nnls

    columns = np.vstack([found[:, :, 0], y - priors[:, 0]])
    columns = columns / magnitude(columns.ravel()) * np.sqrt(row_weights)
    members, wanted = columns[:-1], columns[-1]
    pull = np.sqrt(2 * _CAUTION * ((members - wanted) ** 2).mean(axis=1).min())
    weights, _ = nnls(np.vstack([members.T, pull * np.eye(len(start))]), np.append(wanted, pull * start))
    return np.asarray(weights.round(3))
