"""An experiment's score, and the scores that it should be read against."""

from dataclasses import field
from typing import TYPE_CHECKING

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.classifiers.zeror import ZeroR
from workbench.compose.pipeline import Pipeline
from workbench.data.arrays import ints
from workbench.data.classes import positive_class
from workbench.data.sparse import TooDenseError
from workbench.problem.problem import Problem
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError, quoted, some_of
from workbench.runtime.notices import Note, Notice, notify
from workbench.runtime.records import frozen
from workbench.schemes.options import Scheme
from workbench.steps.base import RowStep
from workbench.validation.evaluate import evaluate
from workbench.validation.evaluation import Evaluation
from workbench.validation.intervals import Interval, gain_interval
from workbench.validation.permutation import PermutationTest, permutation_test
from workbench.validation.stability import stability_index
from workbench.workflows.experiment import Experiment
from workbench.workflows.gates import Gate

if TYPE_CHECKING:
    from workbench.analysis.learning import LearningPoint

_FEWEST_MISSED = 5  # rows of a class; with fewer, missing most of them says little


@frozen
class Assessment:
    experiment: Experiment = field(repr=False)
    evaluation: Evaluation = field(repr=False)
    """The held-out predictions of every fold and repeat, pooled."""
    baseline: Evaluation = field(repr=False)
    """Of the majority class or the mean; under costs, of the cheapest class."""
    all_attributes: Evaluation | None = field(repr=False)
    """Of the same classifier without the selection."""
    plain_folds: Evaluation | None = field(repr=False)
    """If a guard changed the folds: on those that WEKA would use."""
    without_suspects: Evaluation | None = field(repr=False)
    permutation: PermutationTest | None
    learning_curve: "list[LearningPoint]" = field(default_factory=list, repr=False)
    """If asked for. Its last point is the `evaluation`."""

    @property
    def positive(self) -> int | None:
        """The position of the class that plots speak of."""
        return positive_class(self.experiment.problem.learnable, self.experiment.pipeline.positive)

    @property
    def gain(self) -> Interval | None:
        """What the selection adds to the experiment's metric, in the direction that is better."""
        if self.all_attributes is None:
            return None
        return gain_interval(self.evaluation, self.all_attributes, self.experiment.metric)

    @property
    def stability_index(self) -> float:
        return stability_index(self.evaluation.folds)

    @property
    def failed_gates(self) -> list[Gate]:
        return [gate for gate in self.experiment.gates if not gate.passes(self.evaluation)]

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.experiment.notices, *self._never_predicted(), *self._mostly_missed())

    def _mostly_missed(self) -> list[Notice]:
        """Advice on the rare class with most rows missed, unless costs, a cutoff or resampling are already in use.

        A class is rare if it has under half the share that equal classes would have.
        """
        found, scheme = self.evaluation, self.experiment.scheme
        if not found.target.labels or isinstance(self.experiment.pipeline.classifier, ZeroR):
            return []
        shares = found.support / found.total
        is_rare = (shares < 0.5 / np.count_nonzero(shares)) & (found.support >= _FEWEST_MISSED * found.repeats)
        is_mostly_missed = found.true_positives < found.support / 2
        missed = np.where(is_rare & is_mostly_missed, found.support - found.true_positives, 0)
        if not missed.any() or any(map(_is_remedy, scheme.parts())):
            return []
        worst = int(missed.argmax())
        label, cost = found.target.labels[worst], max(2, round(shares.max() / shares[worst]))
        message = (
            f"{quoted(label)} is rare ({shares[worst]:.1%} of the rows), "
            f"and {1 - found.recall[worst]:.0%} of it is missed. "
            f"To find more, say what a miss costs, as in {argument('cost', {label: cost})}, set {argument('cutoff')}, "
            f"or even out the classes with {argument('steps', ['balance'])}."
        )
        return [Note("rare-class", message)]

    def _never_predicted(self) -> list[Notice]:
        found, labels = self.evaluation, self.evaluation.target.labels
        if not labels or isinstance(self.experiment.pipeline.classifier, ZeroR):
            return []
        known = range(self.experiment.problem.examples.outputs)
        missed = [quoted(labels[i]) for i in known if found.support[i] and not found.predicted_positives[i]]
        if not missed:
            return []
        return [Notice("never-predicted", f"No row was predicted to be {some_of(missed)}.")]


def assess(experiment: Experiment, scheme: Classifier, unselected: Classifier | None = None) -> Assessment:
    """`scheme` is the experiment's, or stands in for it. `unselected` is the same without its selection."""
    problem, splitter, fair_areas = experiment.problem, experiment.splitter, not experiment.as_weka
    assert splitter
    learners = [scheme, experiment.pipeline.baseline]
    if unselected:
        learners.append(unselected)
    try:
        evaluation, baseline, *others = evaluate(learners, problem.examples, splitter, "Testing", fair_areas)
    except TooDenseError:
        if not unselected:
            raise
        evaluation, baseline, *others = evaluate(learners[:2], problem.examples, splitter, "Testing", fair_areas)
        message = f"There is no score on all attributes: they are too many for {experiment.pipeline.classifier.name}."
        notify(Note("too-wide", message))
    plain_folds = without_suspects = permutation = None
    if not experiment.test_file and (plain := problem.on_plain_folds()):
        shuffling, _ = experiment.resampling.splitter_for(plain)
        (plain_folds,) = evaluate([scheme], plain.examples, shuffling, "Testing on plain folds", fair_areas)
    if (cleared := problem.without_suspects()) and _suits(experiment.scheme, cleared):
        narrower = splitter.keeping(ints(np.flatnonzero(np.isin(problem.examples.columns, cleared.examples.columns))))
        label = "Testing without the suspects"
        (without_suspects,) = evaluate([experiment.scheme], cleared.examples, narrower, label, fair_areas)
    if count := experiment.permutations:
        metric, seed = experiment.metric, experiment.resampling.seed
        score = metric.of(evaluation)
        permutation = permutation_test(experiment.scheme, problem.examples, splitter, metric, score, count, seed)
    all_attributes = others[0] if others else None
    curve = _learning_curve(experiment, evaluation) if experiment.has_learning_curve else []
    return Assessment(
        experiment, evaluation, baseline, all_attributes, plain_folds, without_suspects, permutation, curve
    )


def _learning_curve(experiment: Experiment, on_all_rows: Evaluation) -> "list[LearningPoint]":
    from workbench.analysis.learning import LearningPoint, smaller_evaluations

    assert experiment.splitter
    data, seed = experiment.problem.examples, experiment.resampling.seed
    smaller = smaller_evaluations(experiment.scheme, data, experiment.splitter, seed, not experiment.as_weka)
    points = [LearningPoint.of(each, experiment.metric) for each in (*smaller, on_all_rows)]
    return list({each.rows: each for each in points}.values())  # with few rows or groups, two shares can be alike


def _is_remedy(scheme: Scheme) -> bool:
    if isinstance(scheme, Pipeline):
        return bool(scheme.cost) or scheme.cutoff is not None
    return isinstance(scheme, RowStep)


def _suits(scheme: Classifier, problem: Problem) -> bool:
    """A scheme may name a column that the problem no longer has, as in a search's start set."""
    try:
        scheme.check(problem.learnable)
    except UsageError:
        return False
    return True
