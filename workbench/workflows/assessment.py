"""An experiment's score, and the scores that it should be read against."""

from dataclasses import dataclass, field

from workbench.classifiers.base import Classifier
from workbench.classifiers.zeror import ZeroR
from workbench.runtime.errors import some_of
from workbench.runtime.notices import Notice
from workbench.validation.evaluate import evaluate
from workbench.validation.evaluation import Evaluation
from workbench.workflows.experiment import Experiment
from workbench.workflows.gates import Gate


@dataclass(frozen=True, eq=False)
class Assessment:
    experiment: Experiment = field(repr=False)
    evaluation: Evaluation = field(repr=False)
    """The held-out predictions of every fold and repeat, pooled."""
    baseline: Evaluation = field(repr=False)
    """Of the majority class, or the mean."""
    all_attributes: Evaluation | None = field(repr=False)
    """Of the same classifier without the selection."""

    @property
    def failed_gates(self) -> list[Gate]:
        return [gate for gate in self.experiment.gates if not gate.passes(self.evaluation)]

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.experiment.notices, *self._never_predicted())

    def _never_predicted(self) -> list[Notice]:
        found, labels = self.evaluation, self.evaluation.target.labels
        if not labels or isinstance(self.experiment.pipeline.classifier, ZeroR):
            return []
        known = range(self.experiment.problem.examples.outputs)
        if not (missed := [repr(labels[i]) for i in known if found.support[i] and not found.claims[i]]):
            return []
        return [Notice("never-predicted", f"No row was predicted to be {some_of(missed)}.")]


def assess(experiment: Experiment, scheme: Classifier, unselected: Classifier | None = None) -> Assessment:
    """`scheme` is the experiment's, or stands in for it."""
    assert experiment.splitter
    learners = [scheme, ZeroR()] if unselected is None else [scheme, ZeroR(), unselected]
    data, fair_areas = experiment.problem.examples, not experiment.as_weka
    evaluation, baseline, *others = evaluate(learners, data, experiment.splitter, "Testing", fair_areas)
    return Assessment(experiment, evaluation, baseline, others[0] if others else None)
