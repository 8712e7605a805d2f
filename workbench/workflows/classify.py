"""Test a pipeline, and fit it on all rows."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Unpack

from workbench.classifiers.base import Classifier, Model
from workbench.compose.decided import Decided
from workbench.compose.pipeline import Pipeline, default_classifier
from workbench.data.examples import Examples
from workbench.data.reported import Reported
from workbench.evaluators.base import Evaluator
from workbench.files.tables import Data
from workbench.problem.problem import Problem
from workbench.runtime import threads
from workbench.runtime.caching import cached
from workbench.runtime.notices import Notice, collecting
from workbench.runtime.records import frozen
from workbench.schemes.options import Accepts
from workbench.searches.base import Search
from workbench.steps.selection import Selected
from workbench.validation.evaluation import Evaluation
from workbench.workflows.assessment import Assessment, assess
from workbench.workflows.experiment import ExperimentOptions, plan

if TYPE_CHECKING:
    from workbench.analysis.curves import Curves
    from workbench.compose.predictor import Predictor
    from workbench.compose.tuning import Tuning


@frozen
class Classification(Reported):
    problem: Problem = field(repr=False)
    pipeline: Pipeline
    final: Pipeline = field(repr=False)
    """The pipeline with any tuned options set, and with what auto chose."""
    tuning: "Tuning | None" = field(repr=False)
    """On all rows. Each fold of the evaluation has tuned for itself."""
    selected: Selected | None = field(repr=False)
    """On all rows, if the evaluator chooses among methods."""
    assessment: Assessment = field(repr=False)
    _notices: list[Notice] = field(repr=False)
    fitted: Model | None = field(repr=False)
    jobs: int | None = field(repr=False)

    @property
    def evaluation(self) -> Evaluation:
        return self.assessment.evaluation

    @property
    def warnings(self) -> tuple[Notice, ...]:
        """Those from fitting the `model` join them once it has been asked for."""
        return tuple(self._notices)

    @cached
    def model(self) -> "Predictor":
        """Fitted on all rows, when first asked for."""
        from workbench.compose.predictor import Predictor

        data = self.problem.learnable
        with threads.using(self.jobs), collecting() as from_fitting:
            fitted = self.fitted or self.final.fit(data)
        self._notices.extend(each for each in from_fitting if each not in self._notices)
        return Predictor.of(self.final, fitted, data, self.problem.name_of(self.problem.id))

    @cached
    def out_of_bag(self) -> Evaluation | None:
        """Of bagging or a forest, unless a step, a selection or a tuning saw the left-out rows and would flatter."""
        from workbench.classifiers.bagging import Bag, Bagging
        from workbench.classifiers.forest import RandomForest

        data = self.problem.learnable
        scheme: Classifier = self.assessment.experiment.scheme
        while isinstance(scheme, Pipeline) and not scheme.steps and not scheme.evaluator:
            scheme = scheme.classifier
        if not isinstance(scheme, Bagging | RandomForest) or data.times is not None:
            return None
        bag = model = self.model.model
        while isinstance(bag, Decided):
            bag = bag.model
        assert isinstance(bag, Bag)
        with threads.using(self.jobs):
            return bag.out_of_bag(data, model.decision_rule)

    def curves(self) -> "Curves | None":
        """For a numeric class: the model's fitted curve along one attribute."""
        from workbench.analysis.curves import fitted_curves
        from workbench.classifiers.bagging import Bagging

        data, scheme = self.problem.learnable, self.final.classifier
        if not data.is_regression:
            return None
        models = {str(scheme): self.model.model}
        with threads.using(self.jobs):
            if isinstance(scheme, Bagging):  # beside one of its members, to show what averaging does
                models = {f"one {scheme.base}": self.final.with_option("classifier", scheme.base).fit(data)} | models
            return fitted_curves(models, data)


@dataclass(frozen=True, kw_only=True, eq=False)
class _AlreadyFitted(Classifier):
    """Lets a test file score the very model that is saved, without fitting it twice."""

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    model: Model

    def __post_init__(self) -> None:
        pass

    def fit(self, data: Examples) -> Model:
        return self.model


def classify(
    data: Data,
    classifier: str | Classifier | None = None,
    *,
    evaluator: str | Evaluator | None = None,
    search: str | Search | None = None,
    jobs: int | None = None,
    **options: Unpack[ExperimentOptions],
) -> Classification:
    """Cross-validate a classifier, with any steps, selection and tuning done inside each fold.

    The arguments are the options of `wb classify`; `target` is `--class`.
    """
    schemes = {"evaluator": evaluator, "search": search, "classifier": classifier}
    with threads.using(jobs), collecting() as from_fitting:
        experiment = plan(data, schemes, default_classifier, is_scored=True, **options)
        problem, fitted = experiment.problem, None
        final, tuning = experiment.settle()
        selected = None
        if final.evaluator and final.evaluator.chooses_method:
            selected = final.prepare(problem.learnable).selected
            final = final.as_chosen(selected) or final
        if final.classifier.name == "auto":
            from workbench.compose.auto import fit_and_settle

            fitted, final = fit_and_settle(final, problem.learnable)
        if experiment.test_file:
            fitted = fitted or final.fit(problem.learnable)
            experiment.test_file.require(fitted.uses(problem.learnable.width))
        scheme = _AlreadyFitted(model=fitted) if fitted and experiment.test_file else experiment.scheme
        assessment = assess(experiment, scheme)
    warnings = [*problem.notices, *assessment.notices, *from_fitting]
    return Classification(problem, experiment.pipeline, final, tuning, selected, assessment, warnings, fitted, jobs)
