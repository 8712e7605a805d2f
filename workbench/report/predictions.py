"""A prediction for each row: by `wb predict`, or held out by `wb classify`."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.compose.predictor import Predictions, predicted_values
from workbench.data.arrays import Floats, Ints
from workbench.data.dataset import Attribute
from workbench.data.texts import plain_values
from workbench.report import answers, evaluation
from workbench.report.document import Block, Cell, Report, Table
from workbench.report.rows import ByColumn
from workbench.runtime.errors import counted, quoted, some_of

if TYPE_CHECKING:
    from workbench.workflows.classify import Classification


class HeldOutReport(Report):
    """Each row's prediction by the model that did not see it, in the order of the file."""

    verbatim = True

    def __init__(self, result: "Classification") -> None:
        self.result, self.title = result, answers.experiment_title(result.assessment.experiment)

    def json(self) -> dict[str, Any]:
        table = self.sheet()
        return {"predictions": [dict(zip(table.header, row, strict=True)) for row in table.rows]}

    def blocks(self) -> list[Block]:
        found = self.result.evaluation
        repeat_of = np.array([fold.repeat for fold in found.folds])
        number_of = np.arange(len(repeat_of)) - np.searchsorted(repeat_of, repeat_of)
        repeats, folds = (np.repeat(each + 1, [fold.tested for fold in found.folds]) for each in (repeat_of, number_of))
        order = np.lexsort((found.rows, repeats))
        heading, names = self.result.assessment.experiment.row_names()
        columns: list[tuple[str, Sequence[Cell]]] = [(heading, [names[row] for row in found.rows[order].tolist()])]
        if found.repeats > 1:
            columns.append(("repeat", repeats[order].tolist()))
        columns += [("fold", folds[order].tolist()), ("actual", plain_values(found.target, found.actual[order]))]
        return [_table(columns, found.target, found.predicted[order], found.decisions[order])]


class PredictionReport(Report):
    verbatim = True

    def __init__(self, result: Predictions) -> None:
        self.result, self.warnings = result, result.warnings
        self.title = f"Predictions of {result.target.name}"

    def answer(self) -> list[str]:
        sentences, labels = [self._heading()], self.result.target.labels
        if labels and len(self.result.outputs):
            counts = Counter(self.result.decisions.tolist()).most_common()
            tallies = [f"{quoted(labels[label])} for {count:,}" for label, count in counts]
            sentences.append(f"Predicted: {some_of(tallies)}.")
        return sentences

    def json(self) -> dict[str, Any]:
        result, labels = self.result, self.result.target.labels
        as_text = predicted_values(result.target, result.outputs, result.decisions)
        rows = [
            {"predicted": predicted, "probabilities": probabilities if labels else None}
            for predicted, probabilities in zip(as_text, result.outputs.tolist(), strict=True)
        ]
        rows = [{"id": name} | row for name, row in zip(result.ids, rows, strict=True)] if result.id_name else rows
        return {
            "schemes": evaluation.parts_json(result.model.scheme),
            "class": result.target.name,
            "labels": list(labels),
            "predictions": rows,
        }

    def blocks(self) -> list[Block]:
        result = self.result
        table = self.sheet()
        if not result.id_name:  # a page can be sorted, and its rows must still be known
            rows = [(number, *row) for number, row in enumerate(table.rows, 1)]
            table = Table("", ("row", *table.header), rows)
        return [self._heading(), table]

    def _heading(self) -> str:
        result = self.result
        return f"{result.target.name}, predicted for {counted(len(result.outputs), 'row')} by {result.model.title}"

    def sheet(self) -> Table:
        result = self.result
        leading = [(result.id_name, result.ids)] if result.id_name else []
        return _table(leading, result.target, result.outputs, result.decisions)


def _table(leading: Sequence[tuple[str, Sequence[Cell]]], target: Attribute, outputs: Floats, decisions: Ints) -> Table:
    columns: list[tuple[str, Sequence[Cell] | Floats]] = [*leading]
    if target.kind == "numeric":
        columns.append(("predicted", outputs[:, 0]))
    else:
        columns.append(("predicted", predicted_values(target, outputs, decisions)))
    columns += [(f"p_{label}", outputs[:, i]) for i, label in enumerate(target.labels)]
    header, cells = zip(*columns, strict=True)
    return Table("", header, ByColumn(cells))
