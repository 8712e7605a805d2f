"""Select attributes on all rows; with a classifier, also test what selecting is worth."""

from collections import Counter
from dataclasses import field, replace
from typing import TYPE_CHECKING, NamedTuple, Unpack, cast

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.compose.pipeline import Pipeline, Prepared
from workbench.data.classes import positive_class
from workbench.data.dataset import Dataset
from workbench.data.reported import Reported
from workbench.data.stores import best_store, stacked
from workbench.evaluators.base import Evaluator
from workbench.files.marks import REDUCED
from workbench.files.tables import Data
from workbench.numerics.transforms import Kept
from workbench.problem.problem import Problem
from workbench.runtime import threads
from workbench.runtime.arguments import argument, flag_words
from workbench.runtime.caching import cached
from workbench.runtime.errors import UsageError
from workbench.runtime.notices import Note, Notice, collecting
from workbench.runtime.records import frozen
from workbench.searches.base import Search
from workbench.steps.selection import Selected
from workbench.validation.evaluation import Evaluation
from workbench.workflows.assessment import Assessment, assess
from workbench.workflows.experiment import Experiment, ExperimentOptions, pipeline_flags, plan

if TYPE_CHECKING:
    from workbench.analysis.direction import Direction
    from workbench.compose.auto import Auto
    from workbench.compose.tuning import Tuned, Tuning


class Column(NamedTuple):
    index: int | None  # type: ignore[assignment]
    """The position in the file, from 1; None for an attribute that a step made."""
    name: str


@frozen
class Selection(Reported):
    experiment: Experiment = field(repr=False)
    pipeline: Pipeline
    """With any tuned options set."""
    prepared: Prepared = field(repr=False)
    tuning: "Tuning | None" = field(repr=False)
    chosen: Pipeline | None = field(repr=False)
    """After auto or tuning: the pipeline that runs their choice directly."""
    assessment: Assessment | None = field(repr=False)
    """What selecting is worth, with the selection made anew inside each fold."""
    warnings: tuple[Notice, ...] = field(repr=False)

    @property
    def problem(self) -> Problem:
        return self.experiment.problem

    @property
    def found(self) -> Selected:
        """Everything is kept where tuning chose to do without an evaluator."""
        return self.prepared.selected or Selected(Kept(np.arange(len(self.candidates), dtype=np.int32)))

    @cached
    def candidates(self) -> list[Column]:
        """The attributes that were chosen from."""
        return self._columns([each.name for each in self.prepared.candidates.attributes])

    @property
    def selected(self) -> list[Column]:
        """Best first after a ranking, else in file order. After PCA, those that the components are made from."""
        is_used, ranking = self.found.uses(len(self.candidates)), self.found.ranking
        order = [each for each, _ in ranking] if ranking else range(len(is_used))
        return [self.candidates[each] for each in order if is_used[each]]

    @property
    def ranking(self) -> list[tuple[Column, float]] | None:
        if self.found.ranking is None:
            return None
        return [(self.candidates[each], score) for each, score in self.found.ranking]

    @property
    def merit(self) -> float | None:
        """The search's own measure of the subset that it found. It is no estimate of accuracy."""
        return self.found.search.best.merit if self.found.search else None

    @property
    def evaluation(self) -> Evaluation | None:
        return self.assessment.evaluation if self.assessment else None

    @cached
    def stability(self) -> list[tuple[Column, float]]:
        """The share of the folds that chose each attribute, highest first. Empty without a classifier."""
        if self.evaluation is None:
            return []
        names, folds = [each.name for each in self.candidates], self.evaluation.folds
        times = Counter(dict.fromkeys(names, 0))
        for fold in folds:
            times.update(names if fold.selected is None else fold.selected)
        shares = zip(self._columns(list(times)), (each / len(folds) for each in times.values()), strict=True)
        return sorted(shares, key=lambda each: -each[1])

    def directions(self, most: int | None = None) -> dict[Column, "Direction"]:
        """Which way each of the first so many selected attributes goes with the class, taken alone."""
        from workbench.analysis.direction import directions

        shown, data = self.selected[:most], self.problem.learnable
        if any(each.index is None for each in shown):  # the file's own columns speak more plainly than a step's
            data = self.prepared.through_steps(data)
        position = {each.name: j for j, each in enumerate(data.attributes)}
        found = directions(
            data.keep([position[each.name] for each in shown]), positive_class(data, self.pipeline.positive)
        )
        return dict(zip(shown, found, strict=True))

    def reduced(self) -> Dataset:
        """Every row, with the selected or new attributes, the columns that have a role, and the class last."""
        from workbench.workflows.convert import marked, require_distinct_names

        problem, prepared, last = self.problem, self.prepared, self.found.transform
        if prepared.selected and isinstance(last, Kept):
            prepared = replace(prepared, transforms=(*prepared.transforms[:-1], Kept(np.sort(last.predictors))))
        kept = prepared.apply(problem.examples)
        carried = problem.data.keep(problem.carried)
        attributes = (*carried.attributes, *kept.attributes, kept.target)
        require_distinct_names(attributes)
        comments = marked(problem.data.comments, REDUCED, self.honest_command())
        values = best_store(stacked([carried.values, kept.stored(), kept.y[None]]))
        table = replace(problem.data, attributes=attributes, values=values, comments=comments, notices=())
        return replace(table, sparse_rows=True) if problem.examples.has_kind("text").any() else table

    def honest_command(self) -> str:
        """The command that scores this selection inside each fold."""
        pipeline = self.experiment.pipeline
        if not self.assessment:  # the command names no classifier, so a wrapper must name its own
            pipeline = replace(pipeline, evaluator=pipeline.served_evaluator)
        words = pipeline_flags(pipeline, with_classifier=self.assessment is not None)
        if self.tuning:
            tuned = self.tuning.scheme
            if pipeline.cutoff is None and (tuned.positive or self.pipeline.cutoff is not None):
                words += flag_words("positive", pipeline.positive)
            words += flag_words("tune", tuned.grid) + flag_words("metric", self.tuning.metric)
            if tuned.one_se:
                words += flag_words("one_se")
        return self.experiment.command("classify", words)

    def _columns(self, names: list[str]) -> list[Column]:
        indices = {name: index for index, name in enumerate(self.problem.data.names, 1)}
        return [Column(indices.get(name), name) for name in names]


def select(
    data: Data,
    evaluator: str | Evaluator = "cfs",
    search: str | Search | None = None,
    *,
    classifier: str | Classifier | None = None,
    jobs: int | None = None,
    **options: Unpack[ExperimentOptions],
) -> Selection:
    """Select attributes on all rows. With a classifier, also cross-validate the whole pipeline.

    The arguments are the options of `wb select`; `target` is `--class`.
    """
    method = Pipeline.options()["evaluator"].convert(evaluator)
    if not isinstance(method, Evaluator):
        raise UsageError(f"select needs an evaluator. Leave out {argument('evaluator')} for cfs, or see `wb list`.")
    schemes = {"evaluator": method, "search": search, "classifier": classifier}
    with threads.using(jobs), collecting() as from_fitting:
        experiment = plan(data, schemes, method.usual_classifier, is_scored=classifier is not None, **options)
        rows = experiment.problem.learnable
        if experiment.test_file:
            experiment.test_file.require(np.ones(rows.width, bool))
        pipeline, tuning = experiment.settle()
        prepared = pipeline.prepare(rows)
        blend = assessment = None
        if pipeline.classifier.name == "auto" and prepared.train.width and not experiment.test_file:
            blend = cast("Auto", pipeline.classifier).fit(prepared.train).spelling
        chosen = pipeline.as_chosen(prepared.selected, blend) or (pipeline if tuning else None)
        if experiment.splitter:
            # With a test file the training rows are these same rows, so what was chosen on them stands.
            scheme = (chosen or pipeline) if experiment.test_file else experiment.scheme
            assessment = assess(experiment, scheme, _without_selection(experiment.scheme))
    warnings = [*experiment.problem.notices, *(assessment.notices if assessment else ()), *from_fitting]
    if prepared.candidates.width and not prepared.train.width:
        warnings.append(Note("nothing-selected", "Nothing is selected: by this method no attribute is worth keeping."))
    return Selection(experiment, pipeline, prepared, tuning, chosen, assessment, tuple(warnings))


def _without_selection(scheme: "Pipeline | Tuned") -> Classifier:
    if isinstance(scheme, Pipeline):
        return replace(scheme, evaluator=None, search=None)
    return scheme.without("evaluator", "search")
