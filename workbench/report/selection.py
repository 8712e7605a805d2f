"""The report of `wb select`."""

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.compose.choice import Kept
from workbench.report import evaluation
from workbench.report.document import Block, Cell, Report, Table, bars, number, percent
from workbench.runtime.errors import counted, some_of
from workbench.workflows.gates import Gate
from workbench.workflows.select import Assessment, Column, Selection

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

    from workbench.evaluators.pca import Projection


class SelectionReport(Report):
    def __init__(
        self, result: Selection, gates: Sequence[Gate] = (), show_steps: bool = False, written: str | None = None
    ) -> None:
        self.result, self.gates, self.show_steps, self.written, self.warnings = (
            result,
            gates,
            show_steps,
            written,
            result.warnings,
        )
        self.projection: Projection | None = None if isinstance(result.choice.step, Kept) else result.choice.step  # type: ignore[assignment]

    def json(self) -> dict[str, Any]:
        result, found, assessment = self.result, self.result.choice.found, self.result.assessment
        report: dict[str, Any] = {
            "data": evaluation.data_json(result.problem),
            "schemes": evaluation.schemes_json(result.pipeline, bool(assessment)),
            "selected": [{"index": index, "name": name} for index, name in result.selected],
        }
        if (ranking := result.ranking) is not None:
            report["ranking"] = [{"index": index, "name": name, "score": score} for (index, name), score in ranking]
        if found:
            report |= {"merit": result.merit, "subsets_evaluated": found.evaluations}
        if found and self.show_steps:
            report["steps"] = [
                {"merit": step.merit, "subset": [each.index for each in self._members(step.subset)]}
                for step in found.steps
            ]
        if self.projection:
            names = self.projection.encoding.names(result.problem.examples.attributes)
            parts = zip(
                self.projection.eigenvalues, self.projection.shares.tolist(), self.projection.axes.tolist(), strict=True
            )
            report |= {
                "loadings_of": names,
                "components": [{"eigenvalue": value, "share": share, "loadings": axis} for value, share, axis in parts],
            }
        if assessment:
            report |= {"setup": assessment.examination.setup, "optimistic": assessment.examination.is_optimistic}
            report |= {
                name: evaluation.outcome_json(getattr(assessment, name))
                for name in ("evaluation", "all_attributes", "baseline")
            }
            report["stability"] = [
                {"index": index, "name": name, "share": share} for (index, name), share in assessment.stability
            ]
            report |= {"gates": evaluation.gates_json(self.gates, assessment.evaluation)} if self.gates else {}
        report |= {"tuning": evaluation.tuning_json(result.tuning)} if result.tuning else {}
        return report | ({"written": self.written, "honest_command": result.honest_command()} if self.written else {})

    def blocks(self) -> list[Block]:
        result, assessment = self.result, self.result.assessment
        blocks: list[Block] = [
            evaluation.data_line(result.problem),
            f"Selection: {evaluation.selector_text(result.pipeline)}",
        ]
        blocks += [self._steps()] if self.show_steps and result.choice.found else []
        blocks += [evaluation.tuning_table(result.tuning)] if result.tuning else []
        blocks.append(self.sheet())
        blocks += map(
            Table.of,
            self.projection.describe(result.problem.examples.attributes)
            if self.projection and len(self.projection.axes)
            else (),
        )
        if assessment:
            blocks += [self._scores(assessment), *evaluation.gates_tables(self.gates, assessment.evaluation)]
        if self.written:
            blocks += [
                f"Wrote {self.written}. A score on that file would be optimistic; for an honest one, run:",
                f"  {result.honest_command()}",
            ]
        return blocks

    def sheet(self) -> Table:
        return self._components(self.projection) if self.projection else self._attributes()

    def draw(self, canvas: "Canvas") -> None:
        from workbench.report.plots import draw_selection

        draw_selection(canvas, self.result, self.projection)

    def _attributes(self) -> Table:
        result, ranking, found = self.result, self.result.ranking, self.result.choice.found
        selected, shares = set(result.selected), dict(result.assessment.stability) if result.assessment else {}
        if ranking is not None:
            listed = [column for column, _ in ranking]
        else:
            listed = sorted(
                selected | {column for column, share in shares.items() if share},
                key=lambda each: (each not in selected, -shares.get(each, 0), each),
            )
        columns: list[tuple[str, Sequence[Cell]]] = [
            ("index", [each.index for each in listed]),
            ("attribute", [each.name for each in listed]),
        ]
        if ranking is not None:
            scores = [score for _, score in ranking]
            columns += [("merit" if found else "score", scores), ("", bars(scores))]
        if ranking is not None or shares:
            columns.append(("selected", ["yes" if each in selected else "no" for each in listed]))
        if shares and result.assessment and len(result.assessment.evaluation.priors) > 1:
            columns.append(("in folds", [percent(shares[each], 0) for each in listed]))
            columns += [("", bars([shares[each] for each in listed]))] * (ranking is None)
        note = ""
        if found:
            note = (
                f"Merit {number(found.best.merit)} after {counted(found.evaluations, 'subset')}: "
                "the search's own measure, not a test score."
            )
        if found and (joined := len(selected) - int(found.best.subset.sum())):
            note += f" Then {joined:,} more joined as locally predictive."
        header, cells = zip(*columns, strict=True)
        title = f"Selected {len(selected):,} of {counted(result.problem.examples.width, 'attribute')}"
        return Table(title, header, list(zip(*cells, strict=True)), note, most_rows=25 if ranking else 40)

    def _components(self, projection: "Projection") -> Table:
        shares = projection.shares.tolist()
        rows = [
            (f"pc{i + 1}", value, percent(share), percent(total), bar)
            for i, (value, share, total, bar) in enumerate(
                zip(projection.eigenvalues, shares, accumulate(shares), bars(shares), strict=True)
            )
        ]
        title = f"Kept {counted(len(shares), 'component')} of {counted(len(projection.encoding.sources), 'column')}"
        return Table(title, ("component", "eigenvalue", "variance", "cumulative", ""), rows)

    def _steps(self) -> Table:
        assert self.result.choice.found
        rows, before = [], np.zeros(self.result.problem.examples.width, bool)
        for i, step in enumerate(self.result.choice.found.steps):
            changes = [
                f"{sign}{each.name}"
                for sign, mask in (("+", step.subset & ~before), ("-", before & ~step.subset))
                for each in self._members(mask)
            ]
            rows.append((i, int(step.subset.sum()), step.merit, some_of(changes) or "(empty)"))
            before = step.subset
        return Table("Steps of the search", ("step", "size", "merit", "change"), rows, most_rows=100)

    def _scores(self, assessment: Assessment) -> Table:
        outcome, classifier = assessment.evaluation, self.result.pipeline.classifier.name
        if self.result.tuning and "classifier" in self.result.tuning.chosen:
            classifier = "tuned classifier"
        metrics = ("accuracy", "kappa", "macro_f1") if outcome.target.has_labels else ("rmse", "mae", "correlation")
        compared = {
            f"{classifier}, with selection": outcome,
            f"{classifier}, all attributes": assessment.all_attributes,
            "majority class" if outcome.target.has_labels else "mean": assessment.baseline,
        }
        rows: list[Sequence[Cell]] = [
            (
                name,
                evaluation.figure(metrics[0], getattr(each, metrics[0]), evaluation.deviation(each)),
                *(getattr(each, other) for other in metrics[1:]),
            )
            for name, each in compared.items()
        ]
        note = "Each fold selected for itself. ± is the standard deviation over the folds." * (len(outcome.priors) > 1)
        return Table(
            evaluation.score_title(assessment.examination), ("", *map(evaluation.title_of, metrics)), rows, note
        )

    def _members(self, subset: Any) -> list[Column]:
        return self.result.columns(np.flatnonzero(subset).tolist())
