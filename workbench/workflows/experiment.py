"""The set-up that `select` and `classify` share. Every mistake in it is found before the long work starts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from workbench.classifiers.base import Classifier
from workbench.compose.pipeline import Pipeline, unused_options
from workbench.data.examples import Examples
from workbench.files.in_memory import is_pair
from workbench.files.tables import Data, row_names
from workbench.numerics.costs import Costs
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime.arguments import argument, command_line, flag_words
from workbench.runtime.errors import UsageError
from workbench.runtime.files import PathLike
from workbench.runtime.notices import Notice, notify
from workbench.runtime.records import frozen
from workbench.steps.base import Step
from workbench.validation.metrics import Metric, metric_for
from workbench.validation.splitters import Splitter
from workbench.workflows.gates import Baseline, Gate, bounds
from workbench.workflows.resampling import DEFAULT_FOLDS, Resampling, fold_rules, optimism

if TYPE_CHECKING:
    from workbench.compose.tuning import Tuned, Tuning
    from workbench.problem.test_file import TestFile


class ExperimentOptions(DataOptions, total=False):
    """The keyword arguments of `plan`."""

    steps: Sequence[str | Step]
    top: int | None
    threshold: float | None
    cost: Costs
    positive: str | None
    cutoff: float | None
    tune: Sequence[str]
    one_se: bool
    metric: str | None
    folds: int
    repeats: int
    seed: int
    split: float | None
    test: "Data | None"
    permutations: int
    learning_curve: bool
    as_weka: bool
    minima: Sequence[str]
    maxima: Sequence[str]
    baseline: PathLike | None
    drops: Sequence[str]


@frozen
class Experiment:
    problem: Problem
    pipeline: Pipeline
    scheme: "Pipeline | Tuned"
    """What is tested: the pipeline, or its tuning."""
    metric: Metric
    resampling: Resampling
    as_weka: bool
    permutations: int
    splitter: Splitter | None = None
    """None where nothing is scored."""
    test_file: "TestFile | None" = None
    gates: tuple[Gate, ...] = ()
    notices: tuple[Notice, ...] = ()
    has_learning_curve: bool = False

    @property
    def is_optimistic(self) -> bool:
        return bool(self.test_file.overlaps if self.test_file else self.problem.honest_commands)

    @property
    def method(self) -> str:
        """How the score is made, in words."""
        return str(self.splitter) if self.test_file else f"{self.splitter}{fold_rules(self.problem)}"

    @property
    def setup(self) -> dict[str, Any]:
        """What must be equal for two scores to be compared."""
        problem, test, asked = self.problem, self.test_file, self.resampling
        target, follow = problem.examples.target, problem.folds_follow
        if test:  # the guards do not decide which rows are tested
            follow = dict.fromkeys(follow) | {"group": problem.name_of(problem.group)}
        method = "cross-validation" if asked.split is None else "split"
        return {
            "method": "test" if test else method,
            "folds": getattr(self.splitter, "folds", None) if asked.split is None else None,
            "repeats": getattr(self.splitter, "repeats", 1),
            "seed": getattr(self.splitter, "seed", None),
            "split": asked.split,
            "test": test and test.class_checksum,
            "test_columns": test and test.column_checksums,
            **follow,
            "cost": sorted(self.pipeline.cost) if self.pipeline.cost else None,
            "class": target.name,
            "labels": sorted(target.labels) if target.has_labels else None,
        }

    def settle(self) -> tuple[Pipeline, "Tuning | None"]:
        """The pipeline for all rows, with any tuned options set."""
        if isinstance(self.scheme, Pipeline):
            return self.scheme, None
        tuning = self.scheme.search(self.problem.learnable, with_errors=True)
        return Pipeline.parse(tuning.winner), tuning

    def command(self, verb: str, flags: list[str]) -> str:
        """The command that runs the schemes in `flags` on this problem, with these costs."""
        words = self.problem.flags() + flags + flag_words("cost", self.pipeline.cost or ())
        if self.as_weka:
            words += flag_words("as_weka")
        return command_line(verb, self.problem.path, words)

    def row_names(self) -> tuple[str, list[str | None]]:
        """Of the table that the test rows come from."""
        if self.test_file is None:
            return row_names(self.problem.data, self.problem.id)
        table, name = self.test_file.table, self.problem.name_of(self.problem.id)
        return row_names(table, table.names.index(name) if name in table.names else None)


def plan(
    data: Data,
    schemes: dict[str, Any],
    fallback: Callable[[Examples], Classifier],
    is_scored: bool,
    *,
    steps: Sequence[str | Step] = (),
    top: int | None = None,
    threshold: float | None = None,
    cost: Costs = (),
    positive: str | None = None,
    cutoff: float | None = None,
    tune: Sequence[str] = (),
    one_se: bool = False,
    metric: str | None = None,
    folds: int = DEFAULT_FOLDS,
    repeats: int = 1,
    seed: int = 1,
    split: float | None = None,
    test: "Data | None" = None,
    permutations: int = 0,
    learning_curve: bool = False,
    as_weka: bool = False,
    minima: Sequence[str] = (),
    maxima: Sequence[str] = (),
    baseline: PathLike | None = None,
    drops: Sequence[str] = (),
    **options: Unpack[DataOptions],
) -> Experiment:
    """`schemes` are a pipeline's evaluator, search and classifier. If the classifier is None, `fallback` gives one."""
    if not is_scored:
        _refuse_without_score(
            tune=tune,
            test=test is not None,
            split=split,
            minima=minima,
            maxima=maxima,
            baseline=baseline,
            permutations=permutations,
            cost=cost,
            cutoff=cutoff is not None,
            learning_curve=learning_curve,
        )
    if not 0 <= permutations <= 100_000:
        raise UsageError(f"{argument('permutations')} must be from 0 to 100,000.")
    if one_se and not tune:
        raise UsageError(f"{argument('one_se')} needs an option to tune, as in {argument('tune', 'k=1..15:2')}.")
    if drops and not baseline:
        raise UsageError(f"{argument('drops')} needs {argument('baseline')}: the JSON report of an earlier run.")
    resampling = Resampling(folds, repeats, seed, split)
    earlier = Baseline.read(baseline) if baseline else None

    parts = schemes if schemes["classifier"] is not None else schemes | {"classifier": "zeror"}  # until the fallback
    pipeline = Pipeline(steps=tuple(listed(steps)) or None, **parts).limited(top, threshold)
    pipeline = pipeline.deciding(cost, positive, cutoff)
    positive = pipeline.positive  # as text, even if a number was given
    metric = metric_for(metric, positive, bool(cost))

    if as_weka:
        options["plain_folds"] = True
    problem = prepare(data, steps=pipeline.steps or (), **options)
    pipeline = pipeline.with_words(problem.examples)
    if schemes["classifier"] is None:
        pipeline = replace(pipeline, classifier=fallback(problem.examples))
    if as_weka:
        pipeline = pipeline.as_weka()
    pipeline = pipeline.with_positive(problem.learnable)
    given = {("search", "top"): top, ("search", "threshold"): threshold, ("cutoff",): cutoff}
    scheme = _tuned(pipeline, listed(tune), one_se, metric, positive, as_weka, given)
    scheme.check(problem.learnable)
    target = problem.examples.target
    experiment = Experiment(problem, pipeline, scheme, Metric.parse(metric, target), resampling, as_weka, permutations)
    for notice in unused_options([scheme]):
        notify(notice)
    if not is_scored:
        _warn_without_score(
            pipeline, metric=(metric, None), folds=(folds, DEFAULT_FOLDS), repeats=(repeats, 1), seed=(seed, 1)
        )
        return experiment

    experiment = _with_splitter(experiment) if test is None else _with_test_file(experiment, test)
    gates, notices = bounds(listed(minima), listed(maxima), target, positive), experiment.notices
    if earlier:
        gates += earlier.gates(listed(drops), experiment.metric, experiment.setup, problem, positive)
        notices += earlier.doubts(len(problem.data))
    return replace(experiment, gates=tuple(gates), notices=notices, has_learning_curve=learning_curve)


def pipeline_flags(pipeline: Pipeline, with_classifier: bool) -> list[str]:
    """Its schemes and its cutoff, as words of a command."""
    words, search = flag_words("steps", pipeline.steps or ()), pipeline.search
    if pipeline.evaluator and search:
        words += ["-e", str(pipeline.evaluator)]
        is_only_top = str(search) == f"ranker:top={search.top}"
        words += flag_words("top", search.top) if is_only_top else ["-s", str(search)]
    if with_classifier:
        words += ["-c", str(pipeline.classifier)]
    if pipeline.cutoff is not None:
        words += flag_words("positive", pipeline.positive or ()) + flag_words("cutoff", pipeline.cutoff)
    return words


def listed(given: Any) -> Sequence[Any]:
    """One path, table or scheme stands for a list of one."""
    return given if isinstance(given, list | tuple) and not is_pair(given) else [given]


def _refuse_without_score(**given: object) -> None:
    for keyword, value in given.items():
        if value:
            raise UsageError(
                f"{argument(keyword)} needs a score. Add a classifier, as in {argument('classifier', 'nb')}."
            )


def _warn_without_score(pipeline: Pipeline, **values_and_defaults: tuple[object, object]) -> None:
    """These options are easily taken for the evaluator's own. They are not refused, since 0.1.0 accepted them."""
    for keyword, (value, default) in values_and_defaults.items():
        if value != default:
            message = f"{argument(keyword, value)} plays no part without {argument('classifier')}."
            if pipeline.evaluator and keyword in pipeline.evaluator.options():
                message += f" To set the evaluator's own, use {pipeline.evaluator.name}:{keyword}={value}."
            notify(Notice("unused-option", message))


def _tuned(
    pipeline: Pipeline,
    grid: Sequence[str],
    one_se: bool,
    metric: str | None,
    positive: str | None,
    as_weka: bool,
    given: dict[tuple[str, ...], float | None],
) -> "Pipeline | Tuned":
    if not grid:
        return pipeline
    from workbench.compose.tuning import Tuned

    tuned = Tuned(base=pipeline, grid=tuple(grid), one_se=one_se, metric=metric, positive=positive, like_weka=as_weka)
    for path, value in given.items():
        if value is not None and tuned.tunes(*path):
            raise UsageError(f"{argument(path[-1], value)} is also tuned. Give it one way.")
    if tuned.tunes("cost"):
        raise UsageError(
            f"Costs are facts of the problem, and cannot be tuned. Try {argument('tune', 'cutoff=0.1..0.9:0.1')}."
        )
    return tuned


def _with_splitter(experiment: Experiment) -> Experiment:
    splitter, notices = experiment.resampling.splitter_for(experiment.problem)
    return replace(experiment, splitter=splitter, notices=(*optimism(experiment.problem), *notices))


def _with_test_file(experiment: Experiment, source: Data) -> Experiment:
    from workbench.problem.test_file import TestFile

    asked = experiment.resampling
    if asked.split is not None or asked.repeats > 1:
        raise UsageError(
            f"{argument('test')} cannot go with {argument('split')} or {argument('repeats')}. Choose one way to test."
        )
    test = TestFile.read(experiment.problem, source)
    flattering = (Notice("optimistic", f"This score is optimistic: {each}.") for each in test.overlaps)
    notices = (*test.notices, *flattering, *asked.unused_folds("test"))
    return replace(experiment, splitter=test.splitter, test_file=test, notices=notices)
