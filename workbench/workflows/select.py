"""Select attributes on all rows; with a classifier, also test what selecting is worth."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Unpack

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.compose.choice import Choice, Chooser, Kept
from workbench.compose.pipeline import Pipeline, predict_after
from workbench.compose.tuning import Tuned, Tuning, tuned
from workbench.data.arrays import Mask
from workbench.data.dataset import Dataset
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator, quick_classifier
from workbench.files.tables import Data
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.errors import UsageError
from workbench.runtime.notices import Notice
from workbench.searches.base import Search
from workbench.validation.metrics import Evaluation, prior
from workbench.workflows.examination import Examination
from workbench.workflows.protocol import REDUCED, Protocol


class Column(NamedTuple):
    index: int  # type: ignore[assignment]
    """The position in the file, from 1."""
    name: str


@dataclass(frozen=True, eq=False)
class Assessment:
    """What selecting is worth, with the selection made anew inside each fold."""

    examination: Examination = field(repr=False)
    evaluation: Evaluation = field(repr=False)
    all_attributes: Evaluation = field(repr=False)
    baseline: Evaluation = field(repr=False)
    stability: list[tuple[Column, float]]
    """The share of the folds that chose each attribute, highest first."""


@dataclass(frozen=True, eq=False)
class Selection:
    problem: Problem = field(repr=False)
    pipeline: Pipeline
    choice: Choice = field(repr=False)
    assessment: Assessment | None = field(repr=False)
    tuning: Tuning | None = field(repr=False)

    @property
    def selected(self) -> list[Column]:
        """Best first after a ranking, else in file order. After PCA, those that the components are made from."""
        chosen = _chosen(self.choice, self.problem.examples.width)
        order = [each for each, _ in self.choice.ranking] if self.choice.ranking else range(len(chosen))
        return self.columns([each for each in order if chosen[each]])

    @property
    def ranking(self) -> list[tuple[Column, float]] | None:
        if self.choice.ranking is None:
            return None
        columns = self.columns([each for each, _ in self.choice.ranking])
        return [(column, score) for column, (_, score) in zip(columns, self.choice.ranking, strict=True)]

    @property
    def merit(self) -> float | None:
        """The search's own measure of the subset that it found. It is no estimate of accuracy."""
        return self.choice.found.best.merit if self.choice.found else None

    @property
    def evaluation(self) -> Evaluation | None:
        return self.assessment.evaluation if self.assessment else None

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return self.problem.notices + (self.assessment.examination.notices if self.assessment else ())

    def columns(self, predictors: Sequence[int]) -> list[Column]:
        return _columns(self.problem.examples, predictors)

    def reduced(self) -> Dataset:
        """Every row, with the selected or new attributes, any identifier and group, and the class last."""
        problem, step = self.problem, self.choice.step
        step = Kept(np.sort(step.predictors)) if isinstance(step, Kept) else step
        kept = step.apply(problem.examples)
        carried = problem.data.keep(sorted({each for each in (problem.id, problem.group) if each is not None}))
        attributes = (*carried.attributes, *kept.attributes, kept.target)
        if len({each.name for each in attributes}) < len(attributes):
            raise UsageError("A new attribute would have the name of another column. Rename that column.")
        # If the file was already reduced, the first selection is the one to answer for.
        comments = problem.data.comments if REDUCED in problem.data.comments else (REDUCED, self.honest_command())
        values = np.vstack([carried.values, kept.matrix(), kept.y])
        return replace(problem.data, attributes=attributes, values=values, comments=comments, notices=())

    def honest_command(self) -> str:
        """The command that scores this selection inside each fold."""
        problem, pipeline, names = self.problem, self.pipeline, self.problem.data.names
        words = ["wb", "classify", problem.path if problem.path and problem.path != "-" else "DATA"]
        words += ["--class", problem.examples.target.name] * (problem.target != len(names) - 1)
        for column, reason in problem.left_out.items():
            words += [reason, names[column]] * reason.startswith("--")
        words += ["--keep-ids"] * problem.keeps_ids + problem.reading.flags()
        base = self.tuning.scheme.base if self.tuning else pipeline
        assert isinstance(base, Pipeline) and base.selector
        words += ["-e", str(base.evaluator if self.assessment else base.selector[0]), "-s", str(base.search)]
        words += ["-c", str(base.classifier)] * bool(self.assessment)
        if self.tuning:
            words += [word for axis in self.tuning.scheme.grid for word in ("--tune", axis)]
            words += ["--metric", self.tuning.metric] + ["--as-weka"] * self.tuning.scheme.like_weka
        return shlex.join(words).replace("\n", " ")


def select(
    data: Data,
    evaluator: str | Evaluator = "cfs",
    search: str | Search | None = None,
    *,
    classifier: str | Classifier | None = None,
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
) -> Selection:
    """Select attributes on all rows. With a classifier, also cross-validate the whole pipeline.

    The arguments are the options of `wb select`; `target` is `--class`. `before` is as in `classify`.
    """
    protocol = Protocol(folds, repeats, seed, split)
    pipeline = Pipeline.of(evaluator, search, classifier or "zeror", top, threshold, as_weka)
    if pipeline.evaluator is None:
        raise UsageError("select needs an evaluator. Leave out -e for cfs, or see wb list.")
    if classifier is None and (tune or test is not None or split is not None):
        raise UsageError("--tune, --test and --split need a classifier to score. Add one, as in -c nb.")
    with threads.using(jobs):
        problem = prepare(data, **options)
        rows = problem.learnable
        if classifier is None:
            pipeline = Pipeline.of(evaluator, search, quick_classifier(rows), top, threshold, as_weka)
        scheme = tuned(pipeline, tune, metric, as_weka)
        scheme.check(rows)
        examination = Examination.plan(problem, protocol, test).of(None) if classifier else None
        if examination:
            before(examination)
        pipeline, tuning = _settled(scheme, rows)
        choice = _choose(pipeline, rows)
        return Selection(problem, pipeline, choice, _assess(scheme, examination) if examination else None, tuning)


def _settled(scheme: Classifier, data: Examples) -> tuple[Pipeline, Tuning | None]:
    """The pipeline itself, or the candidate that tuning on these rows chooses."""
    tuning = scheme.search(data) if isinstance(scheme, Tuned) else None
    return Pipeline.parse(tuning.winner if tuning else scheme), tuning


def _choose(pipeline: Pipeline, data: Examples) -> Choice:
    return (
        Chooser(data).choose(*pipeline.selector)
        if pipeline.selector
        else Choice(Kept(np.arange(data.width, dtype=np.int32)))
    )


def _assess(scheme: Classifier, examination: Examination) -> Assessment:
    def examine(train: Examples, test: Examples) -> tuple[list[Evaluation], Mask]:
        pipeline, tuning = _settled(scheme, train)
        choice = _choose(pipeline, train)
        alone = Pipeline(evaluator=None, classifier=Pipeline.parse(tuning.scheme.base if tuning else scheme).classifier)
        predictions = [
            *predict_after(choice.step, [pipeline.classifier], train, test),
            (tuning.scheme.within("classifier", alone) if tuning else alone).fit(train).predict(test),
            np.tile(prior(train), (len(test), 1)),
        ]
        return examination.outcomes(predictions, train, test), _chosen(choice, train.width)

    outcomes, chosen = zip(*examination.run(examine).values(), strict=True)
    shares = np.mean(chosen, axis=0)
    order = np.argsort(-shares, kind="stable").tolist()
    stability = list(zip(_columns(examination.problem.examples, order), shares[order].tolist(), strict=True))
    with_selection, without, baseline = map(Evaluation.pooled, zip(*outcomes, strict=True))
    return Assessment(examination, with_selection, without, baseline, stability)


def _chosen(choice: Choice, width: int) -> Mask:
    return choice.step.uses(width, np.ones(choice.step.width, bool))


def _columns(data: Examples, predictors: Sequence[int]) -> list[Column]:
    return [
        Column(column + 1, data.source.attributes[column].name) for column in data.columns[list(predictors)].tolist()
    ]
