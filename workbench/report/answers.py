"""A score in plain sentences, for a reader who will read nothing else."""

import math

from workbench.compose.pipeline import Pipeline
from workbench.problem.problem import Problem
from workbench.report.document import percent, text_of
from workbench.report.evaluation import baseline_name, figure, interval_text, permutation_lines, title_of
from workbench.runtime.errors import counted, quoted, some_of
from workbench.validation.evaluation import Evaluation
from workbench.validation.intervals import gain_interval, interval
from workbench.validation.metrics import Metric
from workbench.workflows.assessment import Assessment
from workbench.workflows.experiment import Experiment


def experiment_title(experiment: Experiment) -> str:
    tuned = "" if isinstance(experiment.scheme, Pipeline) else f", tuning {' '.join(experiment.scheme.grid)}"
    return f"{experiment.problem.name}: {experiment.pipeline.title}{tuned}, by {experiment.method}"


def score_words(found: Evaluation, metric: Metric) -> str:
    """As in "the accuracy is 70.50% (95% interval: 66.5 to 74.2%)"."""
    words = f"the {title_of(str(metric))} is {_score(found, metric)}"
    bounds = interval_text(metric.name, interval(found, metric))
    return f"{words} (95% interval: {bounds.text})" if bounds else words


def assessment_sentences(assessment: Assessment) -> list[str]:
    experiment, found = assessment.experiment, assessment.evaluation
    metric, problem = experiment.metric, experiment.problem
    sentences = [
        f"Predicting {found.target.name!r} on held-out rows, {score_words(found, metric)}. "
        + _against_baseline(assessment)
    ]
    sentences += cautions(problem, experiment.is_optimistic, assessment.without_suspects, metric)
    if (positive := assessment.positive) is not None and found.support[positive]:
        sentences.append(_on_class(found, positive))
    sentences += [each for each in permutation_lines(assessment) if isinstance(each, str)]
    if gates := experiment.gates:
        failed = [str(gate.metric) for gate in assessment.failed_gates]
        sentences.append(
            f"FAILED the gate on {some_of(failed)}." if failed else f"Passed {counted(len(gates), 'gate')}."
        )
    return sentences


def cautions(
    problem: Problem, is_optimistic: bool, without_suspects: Evaluation | None, metric: Metric | None = None
) -> list[str]:
    """What keeps a score from being taken at its word."""
    sentences = []
    if is_optimistic:
        sentences.append("This score is OPTIMISTIC: the test rows were not truly held out. The warnings say why.")
    if without_suspects:
        suspects = some_of([repr(problem.name_of(each)) for each in problem.screening.suspects])
        score = _score(without_suspects, metric or Metric.parse(None, without_suspects.target))
        sentences.append(
            f"The class is nearly decided by {suspects}, which may be a leak. Without that, the score is {score}."
        )
    return sentences


def _score(found: Evaluation, metric: Metric) -> str:
    value = metric.of(found)
    return "undefined" if math.isnan(value) else text_of(figure(metric.name, value))


def _against_baseline(assessment: Assessment) -> str:
    found, baseline, metric = assessment.evaluation, assessment.baseline, assessment.experiment.metric
    if metric.name in ("auc", "roc_area"):  # pooled over folds, the baseline's own area falls below chance
        other, (low, high) = "chance (0.5)", (end - 0.5 for end in interval(found, metric))
    else:
        other = f"always predicting the {baseline_name(baseline)} ({_score(baseline, metric)})"
        low, high = gain_interval(found, baseline, metric)
    if math.isnan(low):
        return f"Hold that against {other}."
    if low > 0:
        return f"That is better than {other}."
    return f"That is worse than {other}." if high < 0 else f"That cannot be told from {other}."


def _on_class(found: Evaluation, label: int) -> str:
    name = quoted(found.target.labels[label])
    if not found.predicted_positives[label]:
        return f"No row is predicted to be {name}."
    recall, precision = (percent(each[label], 0).text for each in (found.recall, found.precision))
    return f"Of the {name} rows, {recall} are found. Of the rows predicted to be {name}, {precision} are."
