"""The parts that the reports of several commands share: the data, the schemes, and the figures of an evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.compose.pipeline import Pipeline
from workbench.problem.problem import Problem
from workbench.report.document import Block, Cell, Figure, Table, amount, fixed, number, percent
from workbench.report.gates import gates_json
from workbench.runtime.errors import counted
from workbench.validation.evaluation import Evaluation
from workbench.validation.intervals import Interval, interval, intervals_of
from workbench.validation.metrics import PER_CLASS, Metric, names_for
from workbench.validation.significance import spread
from workbench.workflows.assessment import Assessment

if TYPE_CHECKING:
    from workbench.workflows.forest import ForestAnalysis

TITLES = {
    "macro_f1": "macro F1",
    "auc": "ROC area",
    "mae": "MAE",
    "rmse": "RMSE",
    "f1": "F1",
    "mcc": "MCC",
    "roc_area": "ROC area",
    "prc_area": "PRC area",
}
_WIDEST_CONFUSION = 78  # characters
_PERCENTAGES = ("accuracy", "balanced_accuracy", "relative_absolute_error", "root_relative_squared_error")


def title_of(metric: str) -> str:
    name, colon, label = metric.partition(":")
    title = TITLES.get(name, name.replace("_", " "))
    return f"{title} of {label}" if colon else title


def figure(metric: str, value: float, deviation: float = np.nan) -> Figure:
    shown, apart = ((percent(each) if metric in _PERCENTAGES else fixed(each, 4)).text for each in (value, deviation))
    return Figure(value, shown if np.isnan(deviation) else f"{shown} ± {apart.removesuffix('%')}")


def main_metric(found: Evaluation) -> str:
    return Metric.parse(None, found.target).name


def deviation(found: Evaluation) -> float:
    """Of the main metric, over the folds."""
    if found.has_tiny_folds:
        return np.nan
    return spread(np.array([getattr(part, main_metric(found)) for part in found.by_fold()]))[1]


def data_line(problem: Problem) -> str:
    data = problem.examples
    kind = "numeric" if data.is_regression else counted(data.outputs, "value")
    target = "" if problem.target is None else f"; the class is {data.target.name!r} ({kind})"
    return f"{problem.name}: {counted(len(data), 'row')}, {counted(data.width, 'attribute')}{target}"


def data_json(problem: Problem) -> dict[str, Any]:
    return {
        "name": problem.name,
        "rows": len(problem.data),
        "predictors": problem.examples.width,
        "class": problem.name_of(problem.target),
        "left_out": _columns_json(problem, problem.left_out),
    }


def selector_text(pipeline: Pipeline) -> str:
    return f"{pipeline.served_evaluator} with {pipeline.search}" if pipeline.evaluator else ""


def steps_lines(pipeline: Pipeline) -> list[Block]:
    return [f"Steps, on the training rows alone: {', then '.join(map(str, pipeline.steps))}"] if pipeline.steps else []


def decision_lines(pipeline: Pipeline) -> list[Block]:
    lines: list[Block] = []
    if pipeline.cost:
        lines.append(f"Costs: {', '.join(pipeline.cost)}; any other mistake costs 1")
    if pipeline.cutoff is not None:
        lines.append(f"Cutoff: {pipeline.positive} is predicted from a probability of {pipeline.cutoff:g}")
    return lines


def schemes_json(pipeline: Pipeline) -> dict[str, Any]:
    return parts_json(replace(pipeline, evaluator=pipeline.served_evaluator).to_json())


def parts_json(pipeline: dict[str, Any]) -> dict[str, Any]:
    parts = {name: pipeline.get(name) for name in ("evaluator", "search", "classifier")}
    if pipeline.get("steps"):
        parts = {"steps": pipeline["steps"]} | parts
    if pipeline.get("cost"):
        parts["cost"] = pipeline["cost"]
    if pipeline.get("cutoff") is not None:
        parts |= {"positive": pipeline["positive"], "cutoff": pipeline["cutoff"]}
    return parts


def evaluation_json(found: Evaluation, asked: Metric | None = None) -> dict[str, Any]:
    labels = found.target.labels
    figures = {name: getattr(found, name) for name in names_for(found.target)}
    figures |= {f"{main_metric(found)}_std": deviation(found), "tested": found.total}
    figures["intervals"] = {name: list(bounds) for name, bounds in intervals_of(found, asked).items()}
    if not labels:
        return figures
    columns = {"label": labels, "support": found.support.tolist()} | {
        name: getattr(found, name).tolist() for name in PER_CLASS
    }
    return figures | {
        "labels": list(labels),
        "confusion": found.confusion.tolist(),
        "classes": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
        "weighted": {name: Metric(name).of(found) for name in PER_CLASS},
    }


def evaluation_sheet(found: Evaluation) -> Table:
    labels = found.target.labels
    rows: list[Sequence[Cell]] = [(name, None, getattr(found, name)) for name in names_for(found.target)]
    for name in ("support", *PER_CLASS) if labels else ():
        rows += [(name, label, value) for label, value in zip(labels, getattr(found, name).tolist(), strict=True)]
    return Table("", ("metric", "class", "value"), rows)


def interval_text(metric: str, bounds: Interval) -> Figure | None:
    if np.isnan(bounds.low):
        return None
    if metric in _PERCENTAGES:
        return Figure(np.nan, f"{100 * bounds.low:.1f} to {percent(bounds.high, 1).text}")
    return Figure(np.nan, f"{number(bounds.low, 3)} to {number(bounds.high, 3)}")


def scores_table(title: str, scores: Mapping[str, Evaluation | None], asked: Metric | None = None) -> Table:
    """A row for each evaluation that there is, with the headline figures."""
    rows: list[Sequence[Cell]] = []
    for name, found in scores.items():
        if found:
            main = Metric.parse(None, found.target)
            lead = asked or main
            others = (
                [Metric("kappa"), Metric("auc")] if found.target.has_labels else [Metric("mae"), Metric("correlation")]
            )
            others = [each for each in (main, *others) if each != lead][:2]
            cells = [figure(str(each), each.of(found)) for each in (lead, *others)]
            rows.append((name, cells[0], interval_text(lead.name, interval(found, lead)), *cells[1:]))
    return Table(title, ("", title_of(str(lead)), "95% interval", *(title_of(str(each)) for each in others)), rows)


def guard_scores(scored: "Assessment | ForestAnalysis") -> dict[str, Evaluation | None]:
    return {"on plain folds": scored.plain_folds, "without suspects": scored.without_suspects}


def summary_table(found: Evaluation, asked: Metric | None = None) -> Table:
    """Every metric."""
    main, apart, intervals = main_metric(found), deviation(found), intervals_of(found, asked)
    names = [name for name in names_for(found.target) if name != "cost" or found.costs is not None]
    rows: list[Sequence[Cell]] = [
        (
            title_of(name),
            figure(name, Metric.named(name).of(found), apart if name == main else np.nan),
            interval_text(name, intervals[name]) if name in intervals else None,
        )
        for name in dict.fromkeys([*names, *intervals])
    ]
    note = "" if np.isnan(apart) else "± is the standard deviation over the folds."
    return Table("All metrics", ("metric", "value", "95% interval"), rows, note)


def permutation_lines(assessment: Assessment) -> list[Block]:
    if (test := assessment.permutation) is None:
        return []
    as_good = round(test.p * (test.permutations + 1)) - 1
    shuffles = counted(test.permutations, "shuffle")
    return [f"Permutation test: p = {test.p:.3g}. {as_good:,} of {shuffles} of the class scored as well."]


def baseline_name(found: Evaluation) -> str:
    if found.costs is not None:
        return "cheapest class"
    return "majority class" if found.target.has_labels else "mean"


def class_tables(found: Evaluation) -> list[Block]:
    labels, repeats = found.target.labels, found.repeats
    if not labels:
        return []
    figures = np.column_stack([getattr(found, name) for name in PER_CLASS]).tolist()
    by_class: list[Sequence[Cell]] = [
        (label, amount(support / repeats), *(fixed(value, 3) for value in row))
        for label, support, row in zip(labels, found.support.tolist(), figures, strict=True)
    ]
    by_class.append(
        ("(weighted)", amount(found.total / repeats), *(fixed(Metric(name).of(found), 3) for name in PER_CLASS))
    )
    return [
        Table("By class", ("class", "rows", *map(title_of, PER_CLASS)), by_class, most_rows=30),
        _confusion(found, repeats),
    ]


def _confusion(found: Evaluation, repeats: int) -> Table:
    labels, counts = found.target.labels, found.confusion
    are_whole = not (counts % 1).any() and counts.max() < 1e15
    cells = counts.astype(int).tolist() if are_whole else [[*map(amount, row)] for row in counts.tolist()]
    header, names = list(labels), list(labels)
    longest = max(map(len, labels))
    width = longest + sum(max(len(label), 4) + 2 for label in labels)
    if width > _WIDEST_CONFUSION and longest > 3:  # numbers then head the columns, unless they would be no shorter
        header, names = [str(i + 1) for i in range(len(labels))], [f"{i + 1} {label}" for i, label in enumerate(labels)]
    summed = f"; summed over {repeats} repeats" if repeats > 1 else ""
    title = f"Confusion matrix (rows: actual, columns: predicted{summed})"
    return Table(title, ("", *header), [(name, *row) for name, row in zip(names, cells, strict=True)], most_rows=30)


def score_title(assessment: Assessment) -> str:
    experiment = assessment.experiment
    return f"{'OPTIMISTIC score' if experiment.is_optimistic else 'Score'} by {experiment.method}"


def assessment_json(assessment: Assessment) -> dict[str, Any]:
    experiment = assessment.experiment
    report: dict[str, Any] = {"setup": experiment.setup, "optimistic": experiment.is_optimistic}
    for name in ("evaluation", "all_attributes", "baseline"):
        if found := getattr(assessment, name):
            report[name] = evaluation_json(found, experiment.metric)
    report |= guards_json(experiment.problem, assessment, experiment.metric)
    if assessment.permutation:
        report["permutation"] = asdict(assessment.permutation)
    if experiment.gates:
        report["gates"] = gates_json(experiment.gates, assessment.evaluation)
    return report


def suspects_json(problem: Problem) -> list[dict[str, Any]]:
    return _columns_json(problem, problem.screening.suspects)


def guards_json(problem: Problem, scored: "Assessment | ForestAnalysis", asked: Metric | None = None) -> dict[str, Any]:
    report: dict[str, Any] = {"suspects": suspects_json(problem)}
    for name in ("plain_folds", "without_suspects"):
        if found := getattr(scored, name):
            report[name] = evaluation_json(found, asked)
    return report


def _columns_json(problem: Problem, reasons: dict[int, str]) -> list[dict[str, Any]]:
    return [{"index": i + 1, "name": problem.name_of(i), "reason": reason} for i, reason in sorted(reasons.items())]
