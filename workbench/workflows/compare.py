"""Data sets × evaluators × searches × classifiers, on shared folds."""

import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Unpack

import numpy as np

from workbench.classifiers.base import Classifier
from workbench.compose.pipeline import Pipeline, default_classifier, fits
from workbench.data.arrays import Floats
from workbench.evaluators.base import Evaluator
from workbench.files.source import stem
from workbench.files.tables import Data
from workbench.problem.problem import DataOptions, prepare
from workbench.runtime import threads
from workbench.runtime.errors import UsageError, WorkbenchError
from workbench.runtime.files import PathLike
from workbench.runtime.notices import Notice
from workbench.searches.base import Search
from workbench.validation.metrics import NOMINAL, NUMERIC, PER_CLASS, Metric
from workbench.validation.significance import corrected_t_test, ranks, spread
from workbench.workflows.cells import Cell, CellCache, Scores, run_here
from workbench.workflows.protocol import Protocol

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


@dataclass(frozen=True)
class Standing:
    """One pipeline against the baseline, over the data sets."""

    wins: int
    ties: int
    losses: int
    mean_rank: float
    """Over the data sets on which every cell has a score."""


@dataclass(frozen=True)
class Comparison:
    table: list[list[Result]] = field(repr=False)
    """`[data set][pipeline]`."""
    baseline: int
    standings: list[Standing]
    protocol: Protocol
    alpha: float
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
    top: int | None = None,
    threshold: float | None = None,
    metric: str | None = None,
    baseline: str | int = 1,
    alpha: float = 0.05,
    folds: int = 10,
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

    A cell that fails has its `error` set, and the others go on. The arguments are the options of `wb compare`.
    """
    protocol, store = Protocol(folds, repeats, seed, split), CellCache(cache)
    data, classifiers, evaluators, searches = map(_listed, (data, classifiers, evaluators, searches))
    selectors = _selectors(evaluators or [None], searches)
    if (top or threshold is not None) and not any(evaluator for evaluator, _ in selectors):
        raise UsageError("--top and --threshold need an evaluator. Add one, as in -e infogain.")
    if metric and metric.partition(":")[0].lower().replace("-", "_") not in (known := {*NOMINAL, *NUMERIC, *PER_CLASS}):
        raise UsageError(f"There is no metric {metric!r}. Choose from {', '.join(sorted(known))}.")

    def pipelines(fallback: str | Classifier) -> list[Pipeline]:
        return [
            Pipeline.of(evaluator, search, classifier, *((top, threshold) if evaluator else (None, None)), as_weka)
            for (evaluator, search), classifier in itertools.product(selectors, classifiers or [fallback])
        ]

    base = _baseline_among(pipelines("j48"), baseline)
    names, notices = _names(data), []
    rows: list[list[Cell | Result]] = []
    with threads.using(jobs):
        for name, source in zip(names, data, strict=True):
            try:
                problem = prepare(source, **options)
                fitted, said = protocol.fitted_to(problem)
                measure = Metric.parse(metric, problem.examples.target)
            except WorkbenchError as error:
                rows.append([Result(name, each, error=str(error)) for each in pipelines("j48")])
                continue
            notices += [replace(each, message=f"{name}: {each.message}") for each in (*problem.notices, *said)]
            rows.append(
                [
                    Cell(problem.examples, each, fitted, measure)
                    for each in pipelines(default_classifier(problem.examples))
                ]
            )
        scores = _run([cell for row in rows for cell in row if isinstance(cell, Cell)], store, scheduler)
    table = [
        [_judged(name, cell, row[base], scores, alpha) for cell in row] for name, row in zip(names, rows, strict=True)
    ]
    for name, row in zip(names, rows, strict=True):
        notices += _doubts(name, row, scores)
    return Comparison(table, base, _standings(table), protocol, alpha, tuple(notices))


def _listed(given: Any) -> Sequence[Any]:
    """One path, table or scheme stands for a list of one."""
    return given if isinstance(given, list | tuple) else [given]


def _run(cells: list[Cell], store: CellCache, scheduler: str | None) -> dict[Cell, Scores | str]:
    known: dict[Cell, Scores | str] = {cell: found for cell in cells if (found := store.get(cell))}
    waiting = [cell for cell in cells if cell not in known]
    if scheduler:
        from workbench.workflows.cluster import run_on_cluster

    for cell, outcome in run_on_cluster(waiting, scheduler) if scheduler else run_here(waiting):
        known[cell] = outcome
        if isinstance(outcome, Scores):
            store.put(cell, outcome)
    return known


def _selectors(
    evaluators: Sequence[str | Evaluator | None], searches: Sequence[str | Search]
) -> list[tuple[Evaluator | None, Search | None]]:
    """Each evaluator with the searches that fit it, else with its default."""
    given = [Search.parse(each) for each in searches]
    parsed = [Pipeline(evaluator=each).evaluator for each in evaluators]  # type: ignore[arg-type]
    pairs: list[tuple[Evaluator | None, Search | None]] = []
    for evaluator in parsed:
        pairs += [(evaluator, search) for search in given if evaluator and fits(evaluator, search)] or [
            (evaluator, None)
        ]
    for unused in (search for search in given if search not in (each for _, each in pairs)):
        Pipeline(evaluator=next(filter(None, parsed), None), search=unused)  # raises, naming the pairs that make sense
    return pairs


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
        f"--baseline takes a position from 1 to {len(pipelines)}, or one of the schemes compared, not {baseline!r}."
    )


def _names(data: Sequence[Data]) -> list[str]:
    """Short, unless that would make two alike."""
    if not data:
        raise UsageError("compare needs at least one data set.")
    full = [os.fspath(each) if isinstance(each, str | os.PathLike) else f"table {i}" for i, each in enumerate(data, 1)]
    short = [stem(each) for each in full]
    return [name if short.count(name) == 1 else path for name, path in zip(short, full, strict=True)]


def _judged(
    name: str, cell: Cell | Result, base: Cell | Result, scores: dict[Cell, Scores | str], alpha: float
) -> Result:
    if isinstance(cell, Result):
        return cell
    ours, theirs = scores[cell], scores[base] if isinstance(base, Cell) else None
    if isinstance(ours, str):
        return Result(name, cell.pipeline, str(cell.metric), error=ours)
    figures = (name, cell.pipeline, str(cell.metric), *spread(np.array(ours.by_fold)))
    if cell is base or not isinstance(theirs, Scores):
        return Result(*figures, verdict="baseline" if cell is base else None)
    differences: Floats = cell.metric.sign * (np.array(ours.by_fold) - theirs.by_fold)
    p = corrected_t_test(differences, ours.test_to_train)
    if np.isnan(p):
        return Result(*figures)
    return Result(*figures, p, "same" if p > alpha else "better" if spread(differences)[0] > 0 else "worse")


def _doubts(name: str, row: list[Cell | Result], scores: dict[Cell, Scores | str]) -> Iterator[Notice]:
    for position, cell in enumerate(row, 1):
        if isinstance(cell, Cell) and isinstance(found := scores[cell], Scores):
            total, defined = len(found.by_fold), int(np.isfinite(found.by_fold).sum())
            if defined < total:
                message = (
                    f"{cell.metric} of scheme {position} is defined in only {defined} of {total} folds; "
                    "the rest are left out."
                )
                yield Notice("undefined-score", f"{name}: {message}")
            elif total == position == 1:
                yield Notice("no-test", f"{name}: one split allows no test of significance. Raise --repeats.")


def _standings(table: list[list[Result]]) -> list[Standing]:
    complete = [row for row in table if not any(np.isnan(result.mean) for result in row)]
    places = [ranks(np.array([result.mean * Metric(str(result.metric)).sign for result in row])) for row in complete]
    mean_ranks = np.mean(places, axis=0).tolist() if places else [np.nan] * len(table[0])
    return [
        Standing(*(sum(row[i].verdict == verdict for row in table) for verdict in ("better", "same", "worse")), rank)  # type: ignore[call-arg]
        for i, rank in enumerate(mean_ranks)
    ]
