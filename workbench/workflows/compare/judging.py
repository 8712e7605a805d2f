"""From the scores of folds to verdicts within a data set, and to standings across them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.runtime.arguments import argument
from workbench.runtime.notices import Notice
from workbench.validation.evaluation import FEWEST_IN_FOLD
from workbench.validation.metrics import Metric
from workbench.validation.significance import corrected_t_test, friedman_test, holm, ranks, spread
from workbench.workflows.compare.results import Result, Scoreboard, Standing, Verdict
from workbench.workflows.compare.tasks import Failure, Outcomes, Scores


def mean_of(outcome: Scores | Failure, metric: Metric) -> float:
    return np.nan if isinstance(outcome, Failure) else spread(outcome.of(metric))[0]


def judged(
    unscored: Sequence[Result], outcomes: Outcomes, metric: Metric, base: int, alpha: float, adjusts: bool
) -> list[Result]:
    """One data set's results, each tested against that at the position `base`."""
    theirs = outcomes[base]
    p, gains = np.full((2, len(outcomes)), np.nan)
    for position, ours in enumerate(outcomes):
        if position != base and isinstance(ours, Scores) and isinstance(theirs, Scores):
            by_fold = metric.sign * (ours.of(metric) - theirs.of(metric))
            p[position], gains[position] = corrected_t_test(by_fold, ours.tested / ours.trained), spread(by_fold)[0]
    results, adjusted = [], holm(p) if adjusts else p
    for position, (result, ours) in enumerate(zip(unscored, outcomes, strict=True)):
        if isinstance(ours, Failure):
            results.append(replace(result, error=ours.message))
            continue
        verdict = "baseline" if position == base else _verdict(adjusted[position], gains[position], alpha)
        tested = replace(result, p=float(p[position]), p_adjusted=float(adjusted[position]), verdict=verdict)
        results.append(_with_scores(tested, ours, metric))
    return results


def doubts(outcomes: Outcomes, metrics: Sequence[Metric]) -> Iterator[Notice]:
    for position, scores in enumerate(outcomes, 1):
        if isinstance(scores, Failure):
            continue
        yield from scores.notices
        for metric in metrics:
            total, defined = len(scores.sizes), int(np.isfinite(scores.of(metric)).sum())
            if defined < total:
                message = f"{metric} of scheme {position} is defined in only {defined} of {total} folds"
                yield Notice("undefined-score", f"{message}; the rest are left out.")
            elif total == 1:
                yield Notice("no-test", f"one split allows no test of significance. Raise {argument('repeats')}.")


def scoreboard(metric: str | None, table: list[list[Result]], alpha: float) -> Scoreboard:
    complete = [row for row in table if not any(np.isnan(result.mean) for result in row)]
    places = [ranks(np.array([each.mean * Metric.named(str(each.metric)).sign for each in row])) for row in complete]
    mean_ranks = np.mean(places, axis=0).tolist() if places else [np.nan] * len(table[0])
    standings = []
    for position, rank in enumerate(mean_ranks):
        verdicts = [row[position].verdict for row in table]
        standings.append(Standing(verdicts.count("better"), verdicts.count("same"), verdicts.count("worse"), rank))
    friedman = friedman_test(np.array(places), alpha) if len(places) > 1 and len(standings) > 2 else None
    return Scoreboard(metric, table, standings, friedman)


def _with_scores(result: Result, scores: Scores, metric: Metric) -> Result:
    mean, std = spread(scores.of(metric))
    return replace(
        result,
        mean=mean,
        std=np.nan if scores.tested < FEWEST_IN_FOLD * len(scores.sizes) else std,
        by_fold=tuple(scores.by_fold[str(metric)]),
        size=float(np.mean(scores.sizes)),
        stability_index=scores.selections.stability_index,
        seconds=float(np.median(scores.seconds)) if scores.seconds else None,
    )


def _verdict(p: float, gain: float, alpha: float) -> Verdict | None:
    if np.isnan(p):
        return None
    if p > alpha:
        return "same"
    return "better" if gain > 0 else "worse"
