"""The report of `wb select`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from workbench.data.arrays import Mask
from workbench.numerics.transforms import Kept
from workbench.report import answers, evaluation
from workbench.report.choices import Choices, findings_blocks, findings_json, tuning_json, tuning_table
from workbench.report.document import Block, Cell, Command, Plot, Report, Table, bars, number, percent, text_of
from workbench.report.gates import gates_tables
from workbench.report.learning import learning_json, learning_tables
from workbench.runtime.caching import cached
from workbench.runtime.errors import counted, some_of
from workbench.steps.selection import SearchResult
from workbench.validation.intervals import Interval
from workbench.workflows.assessment import Assessment
from workbench.workflows.select import Column, Selection

if TYPE_CHECKING:
    from workbench.analysis.direction import Direction
    from workbench.evaluators.pca import Projection

_MOST_ROWS = 40


class SelectionReport(Report):
    def __init__(
        self, result: Selection, show_steps: bool = False, written: str | None = None, whole: bool = False
    ) -> None:
        """Unless the report is `whole`, directions are found only for the attributes that a cut table shows."""
        self.whole = whole
        self.result, self.warnings, self.show_steps, self.written = result, result.warnings, show_steps, written
        self.choices = Choices("select", result.experiment, result.chosen, result.assessment)
        transform = result.found.transform
        self.projection = None if isinstance(transform, Kept) else cast("Projection", transform)
        if result.assessment:
            self.title = answers.experiment_title(result.experiment)
        else:
            steps = "".join(f"{step}, then " for step in result.pipeline.steps or ())
            self.title = f"{result.problem.name}: {steps}{evaluation.selector_text(result.pipeline)}"

    @cached
    def directions(self) -> dict[Column, "Direction"]:
        if self.projection:
            return {}
        return self.result.directions(None if self.whole else _MOST_ROWS)

    def json(self) -> dict[str, Any]:
        result, found, assessment = self.result, self.result.found.search, self.result.assessment
        schemes = evaluation.schemes_json(result.pipeline)
        report: dict[str, Any] = {
            "data": evaluation.data_json(result.problem),
            "schemes": schemes if assessment else schemes | {"classifier": None},
            "selected": [{"index": index, "name": name} for index, name in result.selected],
        }
        report["directions"] = [
            column._asdict() | {"text": each.text, "class": each.label, "sign": each.sign}
            for column, each in self.directions.items()
        ]
        if (ranking := result.ranking) is not None:
            report["ranking"] = [{"index": index, "name": name, "score": score} for (index, name), score in ranking]
            for key, cells in self._remarks().items():
                for row, cell in zip(report["ranking"], cells, strict=True):
                    row[key] = cell
        if findings := result.found.findings:
            report["findings"] = findings_json(findings)
        if found:
            report |= {"merit": result.merit, "subsets_evaluated": found.evaluations}
        if found and self.show_steps:
            report["steps"] = [
                {"merit": step.merit, "subset": [each.index for each in self._members(step.subset)]}
                for step in found.steps
            ]
        if self.projection:
            names = self.projection.encoding.names(result.prepared.candidates.attributes)
            parts = zip(
                self.projection.eigenvalues, self.projection.shares.tolist(), self.projection.axes.tolist(), strict=True
            )
            report |= {
                "loadings_of": names,
                "components": [{"eigenvalue": value, "share": share, "loadings": axis} for value, share, axis in parts],
            }
        if assessment:
            report |= evaluation.assessment_json(assessment) | learning_json(assessment)
            report["selecting"] = _effect(assessment)
            report["stability_index"] = assessment.stability_index
            report["stability"] = [column._asdict() | {"share": share} for column, share in result.stability]
        report |= self.choices.json()
        if result.tuning:
            report["tuning"] = tuning_json(result.tuning)
        if self.written:
            report |= {"written": self.written, "honest_command": result.honest_command()}
        return report

    def blocks(self) -> list[Block]:
        result, assessment = self.result, self.result.assessment
        blocks: list[Block] = [evaluation.data_line(result.problem), *evaluation.steps_lines(result.pipeline)]
        blocks.append(f"Selection: {evaluation.selector_text(result.pipeline) or 'none'}")
        blocks += evaluation.decision_lines(result.experiment.pipeline)
        if self.show_steps and result.found.search:
            blocks.append(self._steps(result.found.search))
        if result.tuning:
            blocks.append(tuning_table(result.tuning))
        blocks += [*findings_blocks(result.found.findings), *self.choices.blocks()]
        blocks.append(self.sheet() if self.projection else self._attributes(self.directions))
        if self.projection and len(self.projection.axes):
            blocks += map(Table.of, self.projection.describe(result.prepared.candidates.attributes))
        if assessment:
            blocks += [
                self._scores(assessment),
                *evaluation.permutation_lines(assessment),
                *learning_tables(assessment),
                *gates_tables(assessment),
            ]
        if self.written:
            blocks += [
                f"Wrote {self.written}. A score on that file would be optimistic; for an honest one, run:",
                Command(result.honest_command()),
            ]
        return blocks

    def sheet(self) -> Table:
        return self._components(self.projection) if self.projection else self._attributes({})

    def answer(self) -> list[str]:
        result, assessment = self.result, self.result.assessment
        if self.projection:
            sentences = [f"{self.sheet().title}, with {percent(self.projection.shares.sum(), 0).text} of the variance."]
        else:
            names = some_of([repr(each.name) for each in result.selected], 10)
            sentences = [f"{self._count()}: {names}." if names else f"{self._count()}."]
        if assessment:
            sentences += [*answers.assessment_sentences(assessment), _worth(assessment)]
        return [each for each in sentences if each]

    def plots(self) -> list[Plot]:
        from workbench.report.plots.selection import selection_plots

        return selection_plots(self.result, self.projection)

    def _count(self) -> str:
        return f"Selected {len(self.result.selected):,} of {counted(len(self.result.candidates), 'attribute')}"

    def _attributes(self, directions: dict[Column, "Direction"]) -> Table:
        result, ranking, found = self.result, self.result.ranking, self.result.found.search
        selected, shares = set(result.selected), dict(result.stability)
        if ranking is not None:
            listed = [column for column, _ in ranking]
        else:
            listed = sorted(
                selected | {column for column, share in shares.items() if share},
                key=lambda each: (each not in selected, -shares.get(each, 0), each.index or 0, each.name),
            )
        columns: list[tuple[str, Sequence[Cell]]] = [
            ("index", [each.index for each in listed]),
            ("attribute", [each.name for each in listed]),
        ]
        if ranking is not None:
            scores = [score for _, score in ranking]
            columns += [("merit" if found else "score", scores), ("", bars(scores)), *self._remarks().items()]
        if ranking is not None or shares:
            columns.append(("selected", ["yes" if each in selected else "no" for each in listed]))
        if shares and result.evaluation and len(result.evaluation.folds) > 1:
            columns.append(("in folds", [percent(shares[each], 0) for each in listed]))
            if ranking is None:
                columns.append(("", bars([shares[each] for each in listed])))
        if directions:
            columns.append(("direction", [directions[each].text if each in directions else "" for each in listed]))
        note = ""
        if found:
            note = (
                f"Merit {number(found.best.merit)} after {counted(found.evaluations, 'subset')}: "
                "the search's own measure, not a test score."
            )
        if found and (joined := len(selected) - int(found.best.subset.sum())) > 0:
            note += f" Then {joined:,} more joined as locally predictive."
        header, cells = zip(*columns, strict=True)
        on_paper = max(len(selected), 20)  # the selected come first
        return Table(
            self._count(), header, list(zip(*cells, strict=True)), note, 25 if ranking else _MOST_ROWS, on_paper
        )

    def _remarks(self) -> dict[str, list[str | float]]:
        """The method's own columns, in the order of the ranking."""
        found = self.result.found
        columns = found.findings.columns if found.findings else {}
        return {name: [cells[each] for each, _ in found.ranking or ()] for name, cells in columns.items()}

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

    def _steps(self, search: SearchResult) -> Table:
        rows, before = [], np.zeros(len(self.result.candidates), bool)
        for i, step in enumerate(search.steps):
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
        scores = {
            f"{classifier}, with selection": outcome,
            **evaluation.guard_scores(assessment),
            f"{classifier}, all attributes": assessment.all_attributes,
            evaluation.baseline_name(outcome): assessment.baseline,
        }
        table = evaluation.scores_table(evaluation.score_title(assessment), scores, assessment.experiment.metric)
        return replace(table, note=_worth(assessment))

    def _members(self, subset: Mask) -> list[Column]:
        return [self.result.candidates[each] for each in np.flatnonzero(subset)]


def _effect(assessment: Assessment) -> str | None:
    gain = assessment.gain
    if gain is None or np.isnan(gain.low):
        return None
    if gain.low > 0:
        return "helped"
    return "hurt" if gain.high < 0 else "no difference"


def _worth(assessment: Assessment) -> str:
    return " ".join(filter(None, [_verdict(assessment), _stability(assessment)]))


def _verdict(assessment: Assessment) -> str:
    effect, gain, metric = _effect(assessment), assessment.gain, assessment.experiment.metric
    if effect is None or gain is None:
        return ""
    if gain.low == gain.high == 0:
        return f"Selecting made no difference to the {evaluation.title_of(str(metric))}."
    ends = sorted(metric.sign * end + 0.0 for end in gain)  # adding 0 turns −0 into 0
    change = evaluation.interval_text(metric.name, Interval(*ends))
    verdict = "made no difference that can be told" if effect == "no difference" else effect
    return f"Selecting {verdict}: the change in {evaluation.title_of(str(metric))} is {text_of(change)}."


def _stability(assessment: Assessment) -> str:
    if len(assessment.evaluation.folds) < 2:
        return ""
    if np.isnan(index := assessment.stability_index):
        return "Each fold selected for itself."
    return f"Each fold selected for itself, with a stability of {index:.2f} (1 is always the same, 0 is chance)."
