"""The parts that the reports of several commands share: the data, the schemes, and the figures of an evaluation."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.compose.pipeline import Pipeline
from workbench.compose.tuning import Tuning
from workbench.problem.problem import Problem
from workbench.report.document import Block, Cell, Figure, Table, amount, bars, fixed, number, percent
from workbench.runtime.errors import counted
from workbench.schemes.grammar import spell
from workbench.schemes.options import Scheme
from workbench.validation.metrics import NOMINAL, NUMERIC, PER_CLASS, Evaluation, Metric
from workbench.validation.significance import spread
from workbench.workflows.examination import Examination
from workbench.workflows.gates import Gate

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
_PERCENTAGES = ("accuracy", "balanced_accuracy", "relative_absolute_error", "root_relative_squared_error")


def title_of(metric: str) -> str:
    name, colon, label = metric.partition(":")
    return TITLES.get(name, name.replace("_", " ")) + f" of {label}" * bool(colon)


def figure(metric: str, value: float, deviation: float = np.nan) -> Figure:
    shown, apart = ((percent(each) if metric in _PERCENTAGES else fixed(each, 4)).text for each in (value, deviation))
    return Figure(value, shown if np.isnan(deviation) else f"{shown} ± {apart.removesuffix('%')}")


def main_metric(outcome: Evaluation) -> str:
    return Metric.parse(None, outcome.target).name


def deviation(outcome: Evaluation) -> float:
    """Of the main metric, over the folds."""
    return spread(np.array([getattr(part, main_metric(outcome)) for part in outcome.parts()]))[1]


def data_line(problem: Problem) -> str:
    data = problem.examples
    kind = "numeric" if data.is_regression else counted(data.outputs, "value")
    target = "" if problem.target is None else f"; the class is {data.target.name!r} ({kind})"
    return f"{problem.name}: {counted(len(data), 'row')}, {counted(data.width, 'attribute')}{target}"


def data_json(problem: Problem) -> dict[str, Any]:
    names = problem.data.names
    return {
        "name": problem.name,
        "rows": len(problem.data),
        "predictors": problem.examples.width,
        "class": None if problem.target is None else names[problem.target],
        "left_out": [
            {"index": i + 1, "name": names[i], "reason": reason} for i, reason in sorted(problem.left_out.items())
        ],
    }


def selector_text(pipeline: Pipeline) -> str:
    return f"{pipeline.selector[0]} with {pipeline.search}" if pipeline.selector else ""


def schemes_json(pipeline: Pipeline, with_classifier: bool = True) -> dict[str, Any]:
    evaluator, search = (each.to_json() for each in pipeline.selector) if pipeline.selector else (None, None)
    return {
        "evaluator": evaluator,
        "search": search,
        "classifier": pipeline.classifier.to_json() if with_classifier else None,
    }


def outcome_json(outcome: Evaluation) -> dict[str, Any]:
    labels = outcome.target.labels
    figures = {name: getattr(outcome, name) for name in (NOMINAL if labels else NUMERIC)}
    figures |= {f"{main_metric(outcome)}_std": deviation(outcome), "tested": outcome.total}
    if not labels:
        return figures
    columns = {"label": labels, "support": outcome.support.tolist()} | {
        name: getattr(outcome, name).tolist() for name in PER_CLASS
    }
    return figures | {
        "labels": list(labels),
        "confusion": outcome.confusion.tolist(),
        "classes": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
        "weighted": {name: Metric(name).of(outcome) for name in PER_CLASS},
    }


def outcome_sheet(outcome: Evaluation) -> Table:
    labels = outcome.target.labels
    rows: list[Sequence[Cell]] = [(name, None, getattr(outcome, name)) for name in (NOMINAL if labels else NUMERIC)]
    for name in ("support", *PER_CLASS) if labels else ():
        rows += [(name, label, value) for label, value in zip(labels, getattr(outcome, name).tolist(), strict=True)]
    return Table("", ("metric", "class", "value"), rows)


def outcome_tables(outcome: Evaluation, title: str, repeats: int = 1) -> list[Block]:
    labels, main, apart = outcome.target.labels, main_metric(outcome), deviation(outcome)
    rows = [
        (title_of(name), figure(name, getattr(outcome, name), apart if name == main else np.nan))
        for name in (NOMINAL if labels else NUMERIC)
    ]
    summary = Table(
        title, ("metric", "value"), rows, "± is the standard deviation over the folds." * (not np.isnan(apart))
    )
    if not labels:
        return [summary]
    figures = np.column_stack([getattr(outcome, name) for name in PER_CLASS]).tolist()
    by_class: list[Sequence[Cell]] = [
        (label, amount(support / repeats), *(fixed(value, 3) for value in row))
        for label, support, row in zip(labels, outcome.support.tolist(), figures, strict=True)
    ]
    by_class.append(
        ("(weighted)", amount(outcome.total / repeats), *(fixed(Metric(name).of(outcome), 3) for name in PER_CLASS))
    )
    return [
        summary,
        Table("By class", ("class", "rows", *map(title_of, PER_CLASS)), by_class, most_rows=30),
        _confusion(outcome, repeats),
    ]


def _confusion(outcome: Evaluation, repeats: int) -> Table:
    labels, counts = outcome.target.labels, outcome.confusion
    cells = (
        counts.astype(int).tolist()
        if not (counts % 1).any() and counts.max() < 1e15
        else [[*map(amount, row)] for row in counts.tolist()]
    )
    header, names = list(labels), list(labels)
    if sum(max(len(label), 4) + 2 for label in labels) + max(map(len, labels)) > 78 and max(map(len, labels)) > 3:
        header, names = [str(i + 1) for i in range(len(labels))], [f"{i + 1} {label}" for i, label in enumerate(labels)]
    title = (
        "Confusion matrix (rows: actual, columns: predicted" + f"; summed over {repeats} repeats" * (repeats > 1) + ")"
    )
    return Table(title, ("", *header), [(name, *row) for name, row in zip(names, cells, strict=True)], most_rows=30)


def score_title(examination: Examination) -> str:
    return f"{'OPTIMISTIC score' if examination.is_optimistic else 'Score'} by {examination}"


def tuning_json(tuning: Tuning) -> dict[str, Any]:
    def plain(values: dict[str, object]) -> dict[str, object]:
        return {path: str(value) if isinstance(value, Scheme | tuple) else value for path, value in values.items()}

    candidates = [{"values": plain(values), "score": score} for values, score in tuning.candidates]
    return {
        "metric": tuning.metric,
        "folds": tuning.scheme.folds,
        "chosen": plain(tuning.chosen),
        "candidates": candidates,
    }


def tuning_table(tuning: Tuning) -> Table:
    scores = [score for _, score in tuning.candidates]
    rows: list[Sequence[Cell]] = [
        (*map(spell, values.values()), figure(tuning.metric, score), bar, "chosen" * (i == tuning.best))
        for i, ((values, score), bar) in enumerate(zip(tuning.candidates, bars(scores), strict=True))
    ]
    chosen = ", ".join(f"{path}={spell(value)}" for path, value in tuning.chosen.items())
    note = "Inner scores chose the winner, so they flatter it. Each outer fold tuned anew."
    return Table(
        f"Tuning on all rows chose {chosen}", (*tuning.chosen, f"inner {title_of(tuning.metric)}", "", ""), rows, note
    )


def gates_json(gates: Sequence[Gate], outcome: Evaluation) -> list[dict[str, Any]]:
    return [
        {
            "metric": str(gate.metric),
            "min" if gate.is_minimum else "max": gate.bound,
            "baseline": gate.baseline,
            "value": gate.metric.of(outcome),
            "passed": gate.passes(outcome),
        }
        for gate in gates
    ]


def gate_row(gate: Gate, outcome: Evaluation) -> tuple[str, float, str, str]:
    bound = f"at {'least' if gate.is_minimum else 'most'} {number(gate.bound)}"
    bound += "" if gate.baseline is None else f" (baseline {number(gate.baseline)})"
    return str(gate.metric), gate.metric.of(outcome), bound, "passed" if gate.passes(outcome) else "FAILED"


def gates_tables(gates: Sequence[Gate], outcome: Evaluation) -> list[Block]:
    return (
        [Table("Gates", ("metric", "value", "must be", "result"), [gate_row(gate, outcome) for gate in gates])]
        if gates
        else []
    )
