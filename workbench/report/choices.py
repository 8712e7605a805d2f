"""What a method found and chose for itself."""

import shlex
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from workbench.compose.pipeline import Pipeline
from workbench.report.document import Block, Cell, Command, Table, bars
from workbench.report.evaluation import figure, title_of
from workbench.schemes.grammar import spell
from workbench.schemes.options import Scheme
from workbench.steps.selection import Findings
from workbench.workflows.assessment import Assessment
from workbench.workflows.experiment import Experiment, pipeline_flags

if TYPE_CHECKING:
    from workbench.classifiers.blend import Blend
    from workbench.compose.tuning import Tuning


def findings_json(findings: Findings) -> dict[str, Any]:
    return {"summary": findings.summary, **findings.figures}


def findings_blocks(findings: Findings | None) -> list[Block]:
    return [*map(Table.of, findings.tables), findings.summary] if findings else []


def tuning_json(tuning: "Tuning") -> dict[str, Any]:
    def plain(values: dict[str, object]) -> dict[str, object]:
        return {path: str(value) if isinstance(value, Scheme | tuple) else value for path, value in values.items()}

    candidates = [{"values": plain(values), "score": score} for values, score in tuning.candidates]
    return {
        "metric": tuning.metric,
        "folds": tuning.scheme.folds,
        "chosen": plain(tuning.chosen),
        "candidates": candidates,
    }


def tuning_table(tuning: "Tuning") -> Table:
    scores = [score for _, score in tuning.candidates]
    rows: list[Sequence[Cell]] = [
        (*map(spell, values.values()), figure(tuning.metric, score), bar, "chosen" if i == tuning.best else "")
        for i, ((values, score), bar) in enumerate(zip(tuning.candidates, bars(scores), strict=True))
    ]
    chosen = ", ".join(f"{path}={spell(value)}" for path, value in tuning.chosen.items())
    note = "Inner scores chose the winner, so they flatter it. Each outer fold tuned anew."
    return Table(
        f"Tuning on all rows chose {chosen}", (*tuning.chosen, f"inner {title_of(tuning.metric)}", "", ""), rows, note
    )


def _weights(chosen: Pipeline, experiment: Experiment) -> list[Block]:
    """A blend's spelling does not name its usual members."""
    if chosen.classifier.name != "blend":
        return []
    blend = cast("Blend", chosen.classifier)
    members, weights = zip(*blend.weighted_members(experiment.problem.learnable), strict=True)
    rows = list(zip(map(str, members), weights, bars(weights), strict=True))
    return [Table("The blend on all rows", ("learner", "weight", ""), rows)]


class Choices:
    """The schemes chosen on all rows and in each fold, as commands that run them directly."""

    def __init__(
        self, verb: str, experiment: Experiment, on_all_rows: Pipeline | None, assessment: Assessment | None
    ) -> None:
        """`on_all_rows` is None if nothing was chosen there."""
        self.verb, self.experiment, self.on_all_rows, self.is_scored = verb, experiment, on_all_rows, bool(assessment)
        folds = assessment.evaluation.folds if assessment else ()
        self.by_fold = [fold.chosen for fold in folds if isinstance(fold.chosen, Pipeline)]
        if experiment.test_file and self.by_fold:  # its one fold trains on all rows
            self.on_all_rows = self.by_fold.pop()

    def json(self) -> dict[str, Any]:
        if not self.on_all_rows and not self.by_fold:
            return {}
        command = self.on_all_rows and self._command(self.on_all_rows)
        return {"chosen": {"command": command, "by_fold": [self._command(each) for each in self.by_fold]}}

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        if self.on_all_rows:
            blocks += _weights(self.on_all_rows, self.experiment)
            caution = " (its score would then be optimistic)" if self.by_fold else ""
            blocks += [f"To run that choice directly{caution}:", Command(self._command(self.on_all_rows))]
        if self.by_fold:
            counts = Counter(shlex.join(pipeline_flags(each, self.is_scored)) for each in self.by_fold)
            rows = [(count, options) for options, count in counts.most_common()]
            blocks.append(Table("Each fold chose for itself", ("folds", "chose"), rows))
        return blocks

    def _command(self, pipeline: Pipeline) -> str:
        return self.experiment.command(self.verb, pipeline_flags(pipeline, self.is_scored))
