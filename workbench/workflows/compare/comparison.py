"""Data sets × evaluators × searches × classifiers, on shared folds."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Unpack

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.compose.pipeline import Pipeline, default_classifier
from workbench.evaluators.base import Evaluator
from workbench.files.source import stem
from workbench.files.tables import Data
from workbench.numerics.costs import Costs, cost_texts
from workbench.problem.problem import DataOptions, prepare
from workbench.runtime import threads
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError, WorkbenchError
from workbench.runtime.files import PathLike
from workbench.runtime.notices import Notice
from workbench.searches.base import Search
from workbench.steps.base import Step
from workbench.validation.evaluation import FEWEST_IN_FOLD
from workbench.validation.metrics import Metric, metric_for
from workbench.validation.significance import corrected_t_test, holm, ranks, spread
from workbench.workflows.compare.cache import Cache
from workbench.workflows.compare.schedule import score_all
from workbench.workflows.compare.tasks import Benchmark, Scores
from workbench.workflows.experiment import listed
from workbench.workflows.resampling import DEFAULT_FOLDS, Resampling, optimism

Verdict = Literal["baseline", "better", "worse", "same"]


@dataclass(frozen=True)
class Result:
    data: str
    pipeline: Pipeline
    metric: str | None = None
    mean: float = np.nan
    """Over the folds of all repeats."""
    std: float = np.nan
    p: float = np.nan
    verdict: Verdict | None = None
    """None where no test was possible."""
    error: str | None = None
    p_adjusted: float = np.nan
    """By Holm's method, among this data set's comparisons. It decides the verdict."""
    plain_folds: float | None = None
    """The mean on plain folds, if a guard changed them."""
    without_suspects: float | None = None


@dataclass(frozen=True)
class Standing:
    """One pipeline against the baseline, over the data sets."""

    wins: int
    ties: int
    losses: int
    mean_rank: float
    """Over the data sets on which every pipeline has a score."""


@dataclass(frozen=True)
class Comparison:
    table: list[list[Result]] = field(repr=False)
    """`[data set][pipeline]`."""
    baseline: int
    standings: list[Standing]
    resampling: Resampling
    alpha: float
    is_adjusted: bool
    warnings: tuple[Notice, ...]

    @property
    def results(self) -> list[Result]:
        return [result for row in self.table for result in row]


def compare(
    data: Sequence[Data],
    classifiers: Sequence[str | Classifier] = (),
    *,
    evaluators: Sequence[str | Evaluator | None] = (),
    searches: Sequence[str | Search] = (),
    steps: Sequence[str | Step] = (),
    top: int | None = None,
    threshold: float | None = None,
    cost: Costs = (),
    positive: str | None = None,
    cutoff: float | None = None,
    metric: str | None = None,
    baseline: str | int = 1,
    alpha: float = 0.05,
    folds: int = DEFAULT_FOLDS,
    repeats: int = 10,
    seed: int = 1,
    split: float | None = None,
    as_weka: bool = False,
    cache: PathLike | None = None,
    scheduler: str | None = None,
    jobs: int | None = None,
    **options: Unpack[DataOptions],
) -> Comparison:
    """Test every pipeline on every data set, and each against a baseline by the corrected resampled t-test.

    A result that fails has its `error` set, and the others go on. The arguments are the options of `wb compare`.
    """
    resampling, store = Resampling(folds, repeats, seed, split), None if cache is None else Cache(cache)
    if as_weka:
        options["plain_folds"] = True
    selections = _selections(listed(steps), listed(evaluators) or [None], listed(searches), top, threshold)
    selections = [replace(each, cost=cost_texts(cost), positive=positive, cutoff=cutoff) for each in selections]
    metric = metric_for(metric or None, selections[0].positive, bool(cost))

    def pipelines(fallback: str | Classifier) -> list[Pipeline]:
        learners = listed(classifiers) or [fallback]
        made = [replace(selection, classifier=learner) for selection in selections for learner in learners]
        return [each.as_weka() for each in made] if as_weka else made

    base, names = _baseline_among(pipelines("j48"), baseline), _names(listed(data))
    benchmarks: list[Benchmark | str] = []
    beside: dict[Benchmark, dict[str, Benchmark]] = {}
    wanted: dict[Benchmark, list[Pipeline]] = {}
    notices = []
    with threads.using(jobs):
        for name, source in zip(names, listed(data), strict=True):
            try:
                problem = prepare(source, **options)
                splitter, said = resampling.splitter_for(problem)
                benchmark = Benchmark(problem.examples, splitter, Metric.parse(metric, problem.examples.target))
                tried = pipelines(default_classifier(problem.examples))
                if cutoff is not None:
                    tried = [each.with_positive(problem.learnable) for each in tried]
            except WorkbenchError as error:
                benchmarks.append(str(error))
                continue
            benchmarks.append(benchmark)
            variants = {"plain_folds": problem.on_plain_folds(), "without_suspects": problem.without_suspects()}
            beside[benchmark] = {
                key: Benchmark(each.examples, resampling.splitter_for(each)[0], benchmark.metric)
                for key, each in variants.items()
                if each
            }
            wanted |= dict.fromkeys([benchmark, *beside[benchmark].values()], tried)
            notices += [_about(name, each) for each in (*problem.notices, *optimism(problem), *said)]
        scored = score_all(wanted, store, scheduler)
    table = []
    for name, each in zip(names, benchmarks, strict=True):
        if isinstance(each, str):
            table.append([Result(name, pipeline, error=each) for pipeline in pipelines("j48")])
            continue
        outcomes = [scored[each, pipeline] for pipeline in wanted[each]]
        row = []
        for pipeline in wanted[each]:
            means: dict[str, Any] = {key: _mean(scored[variant, pipeline]) for key, variant in beside[each].items()}
            row.append(Result(name, pipeline, str(each.metric), **means))
        table.append(_judged(row, outcomes, base, each.metric, alpha, adjusts=not as_weka))
        notices += [_about(name, notice) for notice in dict.fromkeys(_doubts(outcomes, each.metric))]
    return Comparison(table, base, _standings(table), resampling, alpha, not as_weka, tuple(notices))


def _selections(
    steps: Sequence[str | Step],
    evaluators: Sequence[str | Evaluator | None],
    searches: Sequence[str | Search],
    top: int | None,
    threshold: float | None,
) -> list[Pipeline]:
    """Each evaluator with the searches that fit it, else with its default."""
    given = [Search.parse(each) for each in searches]
    plain = [Pipeline(steps=tuple(steps) or None, evaluator=each) for each in evaluators]  # type: ignore[arg-type]
    selections = []
    for each in plain:
        fitting = [search for search in given if each.evaluator and search.of_subsets == each.evaluator.of_subsets]
        selections += [replace(each, search=search) for search in fitting] or [each]
    example = next((each for each in plain if each.evaluator), plain[0])
    for unused in set(given) - {each.search for each in selections}:
        replace(example, search=unused)  # raises, naming the pairs that make sense
    if not example.evaluator:
        example.limited(top, threshold)  # raises if there is a limit
    return [each.limited(top, threshold) if each.evaluator else each for each in selections]


def _baseline_among(pipelines: list[Pipeline], baseline: str | int) -> int:
    """By position from 1, or the first pipeline with that classifier, evaluator or search."""
    if str(baseline).isdecimal() and 1 <= int(baseline) <= len(pipelines):
        return int(baseline) - 1
    for role in ("classifier", "evaluator", "search"):
        try:
            wanted = Pipeline.options()[role].convert(str(baseline))
        except UsageError:
            continue
        parts = [getattr(each, role) for each in pipelines]
        alike = [i for i, part in enumerate(parts) if part == wanted] or [
            i for i, part in enumerate(parts) if type(part) is type(wanted) and ":" not in str(wanted)
        ]
        if alike:
            return alike[0]
    raise UsageError(
        f"{argument('baseline')} takes a position from 1 to {len(pipelines)}, or one of the schemes compared, "
        f"not {baseline!r}."
    )


def _names(data: Sequence[Data]) -> list[str]:
    """Short, unless that would make two alike."""
    if not data:
        raise UsageError("compare needs at least one data set.")
    full = [os.fspath(each) if isinstance(each, str | os.PathLike) else f"table {i}" for i, each in enumerate(data, 1)]
    short = [stem(each) for each in full]
    return [name if short.count(name) == 1 else path for name, path in zip(short, full, strict=True)]


def _about(name: str, notice: Notice) -> Notice:
    return replace(notice, message=f"{name}: {notice.message}")


def _mean(outcome: Scores | str) -> float:
    return np.nan if isinstance(outcome, str) else spread(np.array(outcome.by_fold))[0]


def _judged(
    blanks: list[Result], outcomes: list[Scores | str], base: int, metric: Metric, alpha: float, adjusts: bool
) -> list[Result]:
    """One data set's results, each tested against that at the position `base`."""
    theirs = outcomes[base]
    p, gains = np.full((2, len(outcomes)), np.nan)
    for position, ours in enumerate(outcomes):
        if position != base and isinstance(ours, Scores) and isinstance(theirs, Scores):
            by_fold = metric.sign * (np.array(ours.by_fold) - theirs.by_fold)
            p[position], gains[position] = corrected_t_test(by_fold, ours.tested / ours.trained), spread(by_fold)[0]
    results, adjusted = [], holm(p) if adjusts else p
    for position, (result, ours) in enumerate(zip(blanks, outcomes, strict=True)):
        if isinstance(ours, str):
            results.append(replace(result, error=ours))
            continue
        mean, std = spread(np.array(ours.by_fold))
        if ours.tested < FEWEST_IN_FOLD * len(ours.by_fold):
            std = np.nan
        verdict = "baseline" if position == base else _verdict(adjusted[position], gains[position], alpha)
        result = replace(result, p=float(p[position]), p_adjusted=float(adjusted[position]))
        results.append(replace(result, mean=mean, std=std, verdict=verdict))
    return results


def _verdict(p: float, gain: float, alpha: float) -> Verdict | None:
    if np.isnan(p):
        return None
    if p > alpha:
        return "same"
    return "better" if gain > 0 else "worse"


def _doubts(outcomes: list[Scores | str], metric: Metric) -> Iterator[Notice]:
    for position, scores in enumerate(outcomes, 1):
        if isinstance(scores, str):
            continue
        yield from scores.notices
        total, defined = len(scores.by_fold), int(np.isfinite(scores.by_fold).sum())
        if defined < total:
            message = f"{metric} of scheme {position} is defined in only {defined} of {total} folds"
            yield Notice("undefined-score", f"{message}; the rest are left out.")
        elif total == 1:
            yield Notice("no-test", f"one split allows no test of significance. Raise {argument('repeats')}.")


def _standings(table: list[list[Result]]) -> list[Standing]:
    complete = [row for row in table if not any(np.isnan(result.mean) for result in row)]
    places = [ranks(np.array([each.mean * Metric.named(str(each.metric)).sign for each in row])) for row in complete]
    mean_ranks = np.mean(places, axis=0).tolist() if places else [np.nan] * len(table[0])
    standings = []
    for position, rank in enumerate(mean_ranks):
        verdicts = [row[position].verdict for row in table]
        standings.append(Standing(verdicts.count("better"), verdicts.count("same"), verdicts.count("worse"), rank))
    return standings
