"""The report of `wb outliers`."""

from dataclasses import asdict
from typing import Any

from workbench.data.texts import number_text
from workbench.files.tables import row_names
from workbench.report import evaluation
from workbench.report.document import Bar, Block, Cell, Figure, Plot, Report, Table, fixed
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted, some_of
from workbench.workflows.outliers import Outliers


class OutliersReport(Report):
    def __init__(self, result: Outliers) -> None:
        self.result, self.warnings = result, result.warnings
        problem = result.problem
        self.title = f"{problem.name}: isolation forest"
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
            *self._codes(),
        ]

    def _codes(self) -> list[str]:
        """A far value that comes again and again is seldom a measurement."""
        data, sentences = self.result.problem.data, []
        for name, value in dict.fromkeys((each.name, each.value) for each in self.result.extreme_values):
            if isinstance(value, float) and (count := int((data.values[data.names.index(name)] == value).sum())) > 2:
                text = number_text(value)
                advice = f"If that means missing, pass {argument('missing', [text])}."
                sentences.append(f"{name!r} is {text} in {counted(count, 'row')}. {advice}")
        return sentences

    def sheet(self) -> Table:
        scores = self.result.scores
        rows = [(*self._row(each.row), each.score, Bar(each.score), ", ".join(each.attributes)) for each in scores]
        most = 10 if len(scores) == len(self.result.all_scores) else len(scores)
        return Table(
            "Oddest rows",
            (*self._heading(), "score", "", "isolated by"),
            rows,
            "Ordinary rows score about 0.5 or less.",
            most_rows=most,
            paper_rows=max(most, 25),
        )

    def answer(self) -> list[str]:
        result, oddest = self.result, self.result.scores[0]
        name = f" ({self.ids[oddest.row - 1]})" if self.id_name else ""
        sentences = [
            f"The oddest of {counted(len(result.all_scores), 'row')} is row {oddest.row}{name}, with a score of "
            f"{oddest.score:.2f}. Ordinary rows score about 0.5 or less."
        ]
        if cells := [f"{each.name!r} in row {each.row}" for each in result.extreme_values]:
            sentences.append(f"Far outside its column: {some_of(cells)}.")
        return sentences + self._codes()

    def plots(self) -> list[Plot]:
        from workbench.report.plots.forests import outlier_plots

        return outlier_plots(self.result)

    def _heading(self) -> list[str]:
        return ["row", self.id_name] if self.id_name else ["row"]

    def _row(self, row: int) -> list[Cell]:
        return [row, self.ids[row - 1]] if self.id_name else [row]
