"""The reports of `wb classify` and `wb predict`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.compose.predictor import Predictions, predicted_values
from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute
from workbench.data.texts import plain_values
from workbench.report import evaluation
from workbench.report.document import Block, Cell, Report, Table
from workbench.runtime.errors import counted
from workbench.workflows.classify import Classification
from workbench.workflows.gates import Gate

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


class ClassificationReport(Report):
    def __init__(self, result: Classification, gates: Sequence[Gate] = (), show_model: bool = False) -> None:
        self.result, self.gates, self.show_model, self.warnings = result, gates, show_model, result.warnings

    def json(self) -> dict[str, Any]:
        result = self.result
        report = {
            "data": evaluation.data_json(result.problem),
            "schemes": evaluation.schemes_json(result.pipeline),
            "setup": result.examination.setup,
            "optimistic": result.examination.is_optimistic,
            "evaluation": evaluation.outcome_json(result.evaluation),
            "oob": result.out_of_bag and evaluation.outcome_json(result.out_of_bag),
            "tuning": result.tuning and evaluation.tuning_json(result.tuning),
            "gates": evaluation.gates_json(self.gates, result.evaluation) or None,
            "model": [vars(listing) for listing in result.model.describe()] if self.show_model else None,
        }
        return {key: value for key, value in report.items() if value is not None}

    def blocks(self) -> list[Block]:
        result, selector = self.result, evaluation.selector_text(self.result.pipeline)
        blocks: list[Block] = [evaluation.data_line(result.problem), f"Classifier: {result.pipeline.classifier}"]
        blocks += [f"Selection, on the training rows alone: {selector}"] * bool(selector)
        if result.out_of_bag:
            metric = evaluation.main_metric(result.out_of_bag)
            blocks.append(
                f"Out-of-bag {evaluation.title_of(metric)}: "
                f"{evaluation.figure(metric, getattr(result.out_of_bag, metric)).text}"
            )
        blocks += map(Table.of, result.model.describe() if self.show_model else ())
        blocks += [evaluation.tuning_table(result.tuning)] if result.tuning else []
        blocks += evaluation.outcome_tables(
            result.evaluation, evaluation.score_title(result.examination), result.examination.protocol.repeats
        )
        return blocks + evaluation.gates_tables(self.gates, result.evaluation)

    def sheet(self) -> Table:
        return evaluation.outcome_sheet(self.result.evaluation)

    def draw(self, canvas: "Canvas") -> None:
        from workbench.report.plots import draw_classification

        draw_classification(canvas, self.result)


class HeldOutReport(Report):
    """Each row's prediction by the model that did not see it, in the order of the file."""

    verbatim = True

    def __init__(self, result: Classification) -> None:
        self.result = result

    def json(self) -> dict[str, Any]:
        table = self.sheet()
        return {"predictions": [dict(zip(table.header, row, strict=True)) for row in table.rows]}

    def blocks(self) -> list[Block]:
        result, outcome = self.result, self.result.evaluation
        sizes = [count for count, _ in outcome.priors]
        repeats, folds = (np.repeat(each, sizes) + 1 for each in zip(*result.folds, strict=True))
        order = np.lexsort((result.rows, repeats))
        heading, names = result.examination.row_names()
        columns: list[tuple[str, Sequence[Cell]]] = [(heading, [names[row] for row in result.rows[order].tolist()])]
        columns += [("repeat", repeats[order].tolist())] * (result.examination.protocol.repeats > 1)
        columns += [("fold", folds[order].tolist()), ("actual", plain_values(outcome.target, outcome.actual[order]))]
        return [_table(columns, outcome.target, outcome.predicted[order])]


class PredictionReport(Report):
    verbatim = True

    def __init__(self, result: Predictions) -> None:
        self.result, self.warnings = result, result.warnings

    def json(self) -> dict[str, Any]:
        result, labels = self.result, self.result.target.labels
        rows = [
            {"predicted": predicted, "probabilities": probabilities if labels else None}
            for predicted, probabilities in zip(result.predicted, result.outputs.tolist(), strict=True)
        ]
        rows = [{"id": name} | row for name, row in zip(result.ids, rows, strict=True)] if result.id_name else rows
        return {
            "schemes": evaluation.schemes_json(result.pipeline),
            "class": result.target.name,
            "labels": list(labels),
            "predictions": rows,
        }

    def blocks(self) -> list[Block]:
        result = self.result
        heading = (
            f"{result.target.name}, predicted for {counted(len(result.outputs), 'row')} by {result.pipeline.classifier}"
        )
        return [
            heading,
            _table([(result.id_name, result.ids)] if result.id_name else [], result.target, result.outputs),
        ]


def _table(leading: Sequence[tuple[str, Sequence[Cell]]], target: Attribute, outputs: Floats) -> Table:
    columns = [*leading, ("predicted", predicted_values(target, outputs))]
    columns += [(f"p_{label}", outputs[:, i].tolist()) for i, label in enumerate(target.labels)]
    header, cells = zip(*columns, strict=True)
    return Table("", header, list(zip(*cells, strict=True)))
