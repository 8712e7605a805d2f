"""The reports of `wb inspect` and `wb convert`."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from workbench.analysis.summary import BINS, ColumnSummary
from workbench.data.dataset import Attribute, Dataset
from workbench.data.texts import number_text, plain_values, short_text
from workbench.report.document import Block, Cell, Figure, Report, Table, bars, percent
from workbench.report.evaluation import suspects_json
from workbench.report.rows import Rows
from workbench.runtime.errors import counted, some_of
from workbench.workflows.inspect import Inspection

_LONGEST_LABEL = 20  # characters
_ROOM_FOR_LABELS = 14  # characters, though the first label is always shown


class InspectionReport(Report):
    def __init__(self, result: Inspection) -> None:
        self.result, self.data, self.warnings = result, result.problem.data, result.warnings
        self.title = f"What {result.problem.name} holds"

    def json(self) -> dict[str, Any]:
        result, problem = self.result, self.result.problem
        report = {
            "name": problem.name,
            "rows": len(self.data),
            "schemes": {},
            "class": None if problem.target is None else problem.examples.target.name,
            "attributes": [self._column_json(each) for each in result.columns],
            "findings": [asdict(note) for note in problem.screening.notes],
            "suspects": suspects_json(problem),
            "balance": [{"label": label, "rows": rows} for label, rows in result.balance],
        }
        if result.head is not None:
            report |= {"head": result.head, "weights": self.data.weights[: len(result.head)].tolist()}
        return report

    def blocks(self) -> list[Block]:
        result, problem, data = self.result, self.result.problem, self.data
        target = "" if problem.target is None else f"; the class is {problem.examples.target.name!r}"
        weights = f", total weight {data.weights.sum():.10g}" if (data.weights != 1).any() else ""
        rows = Rows(result.columns, self._row)
        blocks: list[Block] = [
            f"{problem.name}: {counted(len(data), 'row')}, {counted(len(data.attributes), 'column')}{weights}{target}",
            Table("Columns", ("#", "name", "type", "missing", "distinct", "values", "shape"), rows, most_rows=60),
        ]
        counts = [count for _, count in result.balance]
        if total := sum(counts):
            shares = [
                (label, count, percent(count / total, 1), bar)
                for (label, count), bar in zip(result.balance, bars(counts), strict=True)
            ]
            blocks.append(Table("Class balance", ("class", "rows", "share", ""), shares))
        if left_out := [(each.attribute.name, each.left_out) for each in result.columns if each.left_out]:
            blocks.append(Table("Left out of the predictors", ("column", "reason"), left_out))
        if result.head:
            cells = [[*map(_cell, data.attributes, row)] for row in result.head]
            blocks.append(
                Table(
                    "First rows",
                    ("row", *data.names),
                    [(i, *row) for i, row in enumerate(cells, 1)],
                    most_rows=len(cells),
                )
            )
        return blocks

    def answer(self) -> list[str]:
        columns = self.result.columns
        sentences = super().answer()
        if gappy := sum(each.missing > 0 for each in columns):
            sentences.append(f"Values are missing in {counted(gappy, 'column')}.")
        if left_out := [repr(each.attribute.name) for each in columns if each.left_out]:
            sentences.append(f"Left out of the predictors: {some_of(left_out)}.")
        return sentences

    def sheet(self) -> Table:
        keys = ("index", "name", "type", "missing", "distinct", "min", "max", "mean", "left_out")
        return Table(
            "", keys, [[fields[key] for key in keys] for fields in map(self._column_json, self.result.columns)]
        )

    def _row(self, column: ColumnSummary) -> Sequence[Cell]:
        name, kind = column.attribute.name, column.attribute.kind
        return column.index, name, kind, self._missing(column), column.distinct, _values(column), _sparkline(column)

    def _missing(self, column: ColumnSummary) -> Figure:
        share = column.missing / max(len(self.data), 1)
        return Figure(share, "<1%") if 0 < share < 0.01 else percent(share, 0)

    def _column_json(self, column: ColumnSummary) -> dict[str, Any]:
        attribute = column.attribute
        numbers = (column.low, column.high, column.mean)
        figures: Sequence[Cell] = [None if math.isnan(each) else each for each in numbers]
        if attribute.kind == "date":
            figures = plain_values(attribute, np.rint(numbers))
        return {
            "index": column.index,
            "name": attribute.name,
            "type": attribute.kind,
            "labels": list(attribute.labels) if attribute.kind == "nominal" else None,
            "missing": column.missing,
            "missing_share": self._missing(column).value,
            "distinct": column.distinct,
            **dict(zip(("min", "max", "mean"), figures, strict=True)),
            "histogram": column.histogram if attribute.kind != "string" else None,
            "left_out": column.left_out,
        }


class ConversionReport(Report):
    def __init__(self, data: Dataset, path: str) -> None:
        self.data, self.path, self.warnings = data, path, data.notices
        self.title = f"{data.name} as {path}"

    def json(self) -> dict[str, Any]:
        return {"schemes": {}, "written": self.path, "rows": len(self.data), "columns": len(self.data.attributes)}

    def blocks(self) -> list[Block]:
        return [
            f"Wrote {counted(len(self.data), 'row')} and {counted(len(self.data.attributes), 'column')} to {self.path}."
        ]

    def sheet(self) -> Table:
        return Table("", ("written", "rows", "columns"), [(self.path, len(self.data), len(self.data.attributes))])


def _cell(attribute: Attribute, value: str | float | None) -> Cell:
    if value is None:
        value = "?"
    text = number_text(value) if isinstance(value, float) else value
    return Figure(math.nan, text) if attribute.kind == "numeric" else text


def _values(column: ColumnSummary) -> str:
    """The range, or the commonest labels."""
    attribute = column.attribute
    if attribute.has_labels:
        return _commonest_labels(column)
    if math.isnan(column.low):
        return ""
    return " to ".join(
        f"{end:.6g}" if attribute.kind == "numeric" else short_text(attribute, end)[:10]
        for end in (column.low, column.high)
    )


def _commonest_labels(column: ColumnSummary) -> str:
    order = np.argsort(np.negative(column.histogram), kind="stable")[: min(column.distinct, 3)]
    labels = [column.attribute.labels[i] for i in order]
    labels = [label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…" for label in labels]
    while len(labels) > 1 and len(some_of(labels)) > _ROOM_FOR_LABELS:
        labels.pop()
    if column.distinct > len(labels):
        labels.append("…")
    return some_of(labels)


def _sparkline(column: ColumnSummary) -> str:
    counts = column.histogram
    if column.attribute.has_labels:
        counts = sorted(filter(None, counts), reverse=True)[:BINS]
    if not any(counts):
        return ""
    return "".join(" ▁▂▃▄▅▆▇█"[math.ceil(8 * count / max(counts))] for count in counts)
