"""Data sets × evaluators × searches × sizes × classifiers, on shared folds."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from workbench.classifiers.base import Classifier
from workbench.compose.pipeline import Pipeline, unused_options
from workbench.evaluators.base import Evaluator
from workbench.files.source import stem
from workbench.files.tables import Data
from workbench.numerics.costs import Costs
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError, WorkbenchError
from workbench.runtime.files import PathLike
from workbench.runtime.notices import Notice
from workbench.runtime.records import record
from workbench.searches.base import Search
from workbench.steps.base import Step
from workbench.validation.metrics import Metric, metric_for
from workbench.workflows.compare.cache import Cache
from workbench.workflows.compare.judging import doubts, judged, mean_of, scoreboard
from workbench.workflows.compare.pipelines import baseline_among, selections, usual_learners
from workbench.workflows.compare.results import Comparison, Result
from workbench.workflows.compare.schedule import Scored, score_all
from workbench.workflows.compare.tasks import Benchmark, Failure, Outcomes
from workbench.workflows.experiment import listed
from workbench.workflows.resampling import DEFAULT_FOLDS, Resampling, fold_rules, optimism


def compare(
    data: Sequence[Data],
    classifiers: Sequence[str | Classifier] = (),
    *,
    evaluators: Sequence[str | Evaluator | None] = (),
    searches: Sequence[str | Search] = (),
    steps: Sequence[str | Step] = (),
    top: int | Sequence[int] | None = None,
    threshold: float | None = None,
    cost: Costs = (),
    positive: str | None = None,
    cutoff: float | None = None,
    metric: str | Sequence[str] | None = None,
    baseline: str | int = 1,
    alpha: float = 0.05,
    folds: int = DEFAULT_FOLDS,
    repeats: int = 10,
    seed: int = 1,
    split: float | None = None,
    as_weka: bool = False,
    timing: bool = False,
    cache: PathLike | None = None,
    scheduler: str | None = None,
    jobs: int | None = None,
    **options: Unpack[DataOptions],
) -> Comparison:
    """Test every pipeline on every data set, and each against a baseline by the corrected resampled t-test.

    A result that fails has its `error` set, and the others go on. The arguments are the options of `wb compare`.
    """
    if not 0 <= alpha <= 1:
        raise UsageError(f"{argument('alpha')} is a level of significance from 0 to 1, such as 0.05, not {alpha:g}.")
    resampling = Resampling(folds, repeats, seed, split)
    store = None if cache is None else Cache(cache)
    if as_weka:
        options["plain_folds"] = True
    tops = list(dict.fromkeys(listed(top))) or [None]
    selecting = selections(listed(steps), listed(evaluators) or [None], listed(searches), tops, threshold)
    selecting = [each.deciding(cost, positive, cutoff) for each in selecting]
    named = (metric_for(each or None, selecting[0].positive, bool(cost)) for each in listed(metric) or [None])
    metrics = list(dict.fromkeys(named))

    def pipelines(is_regression: bool = False) -> list[Pipeline]:
        learners = listed(classifiers) or usual_learners(is_regression, any(each.evaluator for each in selecting))
        made = [
            replace(selection, classifier=Classifier.parse(learner)) for selection in selecting for learner in learners
        ]
        return [each.as_weka() for each in made] if as_weka else made

    names, notices = _names(listed(data)), unused_options(pipelines())
    either_kind = [pipelines(), pipelines(is_regression=True)]
    baseline_among(either_kind, baseline)  # refuses a slip before any data are read
    plans: list[_DataSetPlan | Failure] = []
    with threads.using(jobs):
        for name, source in zip(names, listed(data), strict=True):
            try:
                problem = prepare(source, steps=selecting[0].steps or (), **options)
                tried = [each.with_words(problem.examples) for each in pipelines(problem.examples.is_regression)]
                if cutoff is not None:
                    tried = [each.with_positive(problem.learnable) for each in tried]
                plan, about_folds = _DataSetPlan.on(problem, tried, resampling, metrics, timing)
            except WorkbenchError as error:
                plans.append(Failure(str(error)))
                continue
            plans.append(plan)
            notices += [_about(name, each) for each in (*problem.notices, *optimism(problem), *about_folds)]
        usable = [each for each in plans if isinstance(each, _DataSetPlan)]
        base = baseline_among([each.pipelines for each in usable] or either_kind, baseline)
        wanted = {benchmark: each.pipelines for each in usable for benchmark in (each.main, *each.variants.values())}
        scored = score_all(wanted, store, scheduler)

    tables: list[list[list[Result]]] = [[] for _ in metrics]  # [metric][data set][pipeline]
    for name, each in zip(names, plans, strict=True):
        if isinstance(each, Failure):
            for table, asked in zip(tables, metrics, strict=True):
                table.append([Result(name, pipeline, asked, error=each.message) for pipeline in pipelines()])
            continue
        outcomes = each.outcomes(scored)
        for table, measure in zip(tables, each.main.metrics, strict=True):
            table.append(
                judged(each.unscored_results(name, measure, scored), outcomes, measure, base, alpha, not as_weka)
            )
        notices += [_about(name, notice) for notice in dict.fromkeys(doubts(outcomes, each.main.metrics))]
    boards = [scoreboard(asked, table, alpha) for asked, table in zip(metrics, tables, strict=True)]
    return Comparison(boards, base, resampling, alpha, not as_weka, tuple(notices))


@record
class _DataSetPlan:
    """The pipelines on one data set."""

    pipelines: list[Pipeline]
    main: Benchmark
    variants: dict[str, Benchmark]
    """Those that the guards ask for, by the field of `Result` that takes their mean."""
    method: str

    @staticmethod
    def on(
        problem: Problem, pipelines: list[Pipeline], resampling: Resampling, metrics: list[str | None], timing: bool
    ) -> tuple["_DataSetPlan", list[Notice]]:
        splitter, notices = resampling.splitter_for(problem)
        parsed = tuple(Metric.parse(each, problem.examples.target) for each in metrics)
        problems = {"plain_folds": problem.on_plain_folds(), "without_suspects": problem.without_suspects()}
        variants = {
            key: Benchmark(each.examples, resampling.splitter_for(each)[0], parsed)
            for key, each in problems.items()
            if each
        }
        main = Benchmark(problem.examples, splitter, parsed, timing)
        return _DataSetPlan(pipelines, main, variants, f"{splitter}{fold_rules(problem)}"), notices

    def outcomes(self, scored: Scored) -> Outcomes:
        return [scored[self.main, pipeline] for pipeline in self.pipelines]

    def unscored_results(self, name: str, metric: Metric, scored: Scored) -> list[Result]:
        """Results that hold only the method and the means of the variants."""
        results = []
        for pipeline in self.pipelines:
            means: dict[str, Any] = {
                key: mean_of(scored[each, pipeline], metric) for key, each in self.variants.items()
            }
            results.append(Result(name, pipeline, str(metric), method=self.method, **means))
        return results


def _names(data: Sequence[Data]) -> list[str]:
    """Short, unless that would make two alike."""
    if not data:
        raise UsageError("compare needs at least one data set.")
    full = [os.fspath(each) if isinstance(each, str | os.PathLike) else f"table {i}" for i, each in enumerate(data, 1)]
    short = [stem(each) for each in full]
    return [name if short.count(name) == 1 else path for name, path in zip(short, full, strict=True)]


def _about(name: str, notice: Notice) -> Notice:
    return replace(notice, message=f"{name}: {notice.message}")
