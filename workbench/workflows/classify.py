"""Test a pipeline, and fit it on all rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Unpack

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.compose.pipeline import Pipeline, default_classifier
from workbench.compose.predictor import Predictor
from workbench.compose.tuning import Tuned, Tuning, tuned
from workbench.data.arrays import Ints
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.files.tables import Data
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.caching import cached
from workbench.runtime.notices import Notice
from workbench.searches.base import Search
from workbench.validation.metrics import Evaluation, Metric
from workbench.workflows.examination import Examination
from workbench.workflows.protocol import Protocol


@dataclass(frozen=True, eq=False)
class Classification:
    problem: Problem = field(repr=False)
    pipeline: Pipeline
    tuning: Tuning | None = field(repr=False)
    """On all rows. Each fold of the evaluation has tuned for itself."""
    examination: Examination = field(repr=False)
    evaluation: Evaluation = field(repr=False)
    """The held-out predictions of every fold and repeat, pooled."""
    rows: Ints = field(repr=False)
    """For each of those predictions, its row from 0."""
    folds: list[tuple[int, int]] = field(repr=False)
    """For each part of the evaluation, its repeat and its fold, from 0."""
    jobs: int | None = field(repr=False)

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return self.problem.notices + self.examination.notices

    @property
    def final(self) -> Pipeline:
        """The pipeline with any tuned options set."""
        return Pipeline.parse(self.tuning.winner) if self.tuning else self.pipeline

    @cached
    def model(self) -> Predictor:
        """Fitted on all rows, when first asked for."""
        data, scheme = self.problem.learnable, self.final
        with threads.using(self.jobs):
            fitted = self.examination.model or scheme.fit(data)
        return Predictor(str(scheme), data.attributes, data.target, fitted, self.problem.id_name)

    @cached
    def out_of_bag(self) -> Evaluation | None:
        """Of bagging. Behind a selection or a tuning it would flatter, since those saw the left-out rows."""
        if self.pipeline.classifier.name != "bagging" or self.pipeline.evaluator or self.tuning:
            return None
        with threads.using(self.jobs):
            return self.model.model.out_of_bag(self.problem.learnable)  # type: ignore[attr-defined,no-any-return]


def classify(
    data: Data,
    classifier: str | Classifier | None = None,
    *,
    evaluator: str | Evaluator | None = None,
    search: str | Search | None = None,
    top: int | None = None,
    threshold: float | None = None,
    tune: Sequence[str] = (),
    metric: str | None = None,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    test: "Data | None" = None,
    split: float | None = None,
    as_weka: bool = False,
    jobs: int | None = None,
    before: Callable[[Examination], None] = lambda _: None,
    **options: Unpack[DataOptions],
) -> Classification:
    """Cross-validate a classifier, with any selection and tuning done inside each fold.

    The arguments are the options of `wb classify`; `target` is `--class`. `metric` is what tuning optimises.
    `before` sees the plan before the long work starts, and may refuse it.
    """
    protocol = Protocol(folds, repeats, seed, split)
    pipeline = Pipeline.of(evaluator, search, classifier or "zeror", top, threshold, as_weka)
    with threads.using(jobs):
        problem = prepare(data, **options)
        if classifier is None:
            pipeline = Pipeline.of(evaluator, search, default_classifier(problem.examples), top, threshold, as_weka)
        scheme = tuned(pipeline, tune, metric, as_weka)
        scheme.check(problem.learnable)
        Metric.parse(metric, problem.examples.target)
        examination = Examination.plan(problem, protocol, test)
        before(examination)
        tuning = scheme.search(problem.learnable) if isinstance(scheme, Tuned) else None
        examination = examination.of(tuning.winner if tuning else pipeline)

        def examine(train: Examples, test: Examples) -> tuple[Evaluation, Ints]:
            model = examination.model or scheme.fit(train)
            return examination.outcomes([model.predict(test)], train, test)[0], test.rows

        results = examination.run(examine)
    outcomes, rows = zip(*results.values(), strict=True)
    return Classification(
        problem, pipeline, tuning, examination, Evaluation.pooled(outcomes), np.concatenate(rows), list(results), jobs
    )
