"""The report of `wb outliers`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from workbench.files.tables import row_names
from workbench.report import evaluation
from workbench.report.document import Bar, Block, Cell, Figure, Report, Table, fixed
from workbench.workflows.outliers import Outliers

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


class OutliersReport(Report):
    def __init__(self, result: Outliers) -> None:
        self.result, self.warnings = result, result.warnings
        problem = result.problem
        self.id_name = problem.name_of(problem.id)
        self.ids = row_names(problem.data, problem.id)[1] if self.id_name else []

    def json(self) -> dict[str, Any]:
        def with_id(fields: dict[str, Any]) -> dict[str, Any]:
            return fields | {"id": self.ids[fields["row"] - 1]} if self.id_name else fields

        result = self.result
        return {
            "data": evaluation.data_json(result.problem),
            "schemes": {
                "detector": {
                    "name": "isolationforest",
                    "size": result.size,
                    "sample": result.sample,
                    "seed": result.seed,
                }
            },
            "scores": [
                with_id({"row": each.row, "score": each.score, "attributes": each.attributes}) for each in result.scores
            ],
            "extreme_values": [with_id(asdict(each)) for each in result.extreme_values],
        }

    def blocks(self) -> list[Block]:
        def shown(value: str | float | None) -> Cell:
            return Figure(value, f"{value:.10g}") if isinstance(value, float) else value

        result = self.result
        rows = [
            (*self._row(each.row), each.name, shown(each.value), shown(each.median), fixed(each.distance, 1))
            for each in result.extreme_values
        ]
        note = "Distance is from the median, in robust standard deviations."
        extremes = Table(
            "Cells far outside their columns",
            (*self._heading(), "attribute", "value", "median", "distance"),
            rows,
            note,
        )
        forest = f"Isolation forest: {result.size} trees of {result.sample} rows"
        if result.problem.target is not None:
            forest += ", without the class"
        return [
            evaluation.data_line(result.problem),
            forest,
            self.sheet(),
            extremes if rows else "No single cell lies far outside its column.",
        ]

    def sheet(self) -> Table:
        scores = self.result.scores
        rows = [(*self._row(each.row), each.score, Bar(each.score), ", ".join(each.attributes)) for each in scores]
        most = 10 if len(scores) == len(self.result.all_scores) else len(scores)
        return Table(
            "Oddest rows",
            (*self._heading(), "score", "", "isolated by"),
            rows,
            "Ordinary rows score about 0.5 or less.",
            most,
        )

    def draw(self, canvas: "Canvas") -> None:
        from workbench.report.plots import draw_outliers

        draw_outliers(canvas, self.result)

    def _heading(self) -> list[str]:
        return ["row", self.id_name] if self.id_name else ["row"]

    def _row(self, row: int) -> list[Cell]:
        return [row, self.ids[row - 1]] if self.id_name else [row]
