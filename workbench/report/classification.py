"""The report of `wb classify`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from workbench.data.stored import Listing
from workbench.report import answers, evaluation
from workbench.report.choices import Choices, findings_blocks, findings_json, tuning_json, tuning_table
from workbench.report.document import Block, Plot, Report, Table
from workbench.report.gates import gates_tables
from workbench.report.learning import learning_json, learning_tables
from workbench.validation.evaluation import Evaluation
from workbench.workflows.classify import Classification

if TYPE_CHECKING:
    from workbench.analysis.curves import Curves


class ClassificationReport(Report):
    def __init__(
        self,
        result: Classification,
        listings: Sequence[Listing] | None = None,
        out_of_bag: Evaluation | None = None,
        curves: "Curves | None" = None,
    ) -> None:
        """The other arguments are what was asked of the model fitted on all rows."""
        self.result, self.warnings = result, result.warnings
        self.title = answers.experiment_title(result.assessment.experiment)
        self.listings, self.out_of_bag, self.curves = listings, out_of_bag, curves
        self.findings = result.selected.findings if result.selected else None
        chosen = result.final if result.tuning or result.final != result.pipeline else None
        self.choices = Choices("classify", result.assessment.experiment, chosen, result.assessment)

    def json(self) -> dict[str, Any]:
        result = self.result
        report: dict[str, Any] = {
            "data": evaluation.data_json(result.problem),
            "schemes": evaluation.schemes_json(result.pipeline),
        }
        report |= evaluation.assessment_json(result.assessment) | learning_json(result.assessment) | self.choices.json()
        extras = {
            "oob": self.out_of_bag and evaluation.evaluation_json(self.out_of_bag),
            "tuning": result.tuning and tuning_json(result.tuning),
            "findings": self.findings and findings_json(self.findings),
            "model": None if self.listings is None else [vars(listing) for listing in self.listings],
        }
        return report | {key: value for key, value in extras.items() if value is not None}

    def blocks(self) -> list[Block]:
        result, assessment = self.result, self.result.assessment
        blocks: list[Block] = [evaluation.data_line(result.problem), f"Classifier: {result.pipeline.classifier}"]
        blocks += evaluation.steps_lines(result.pipeline)
        if result.pipeline.evaluator:
            blocks.append(f"Selection, on the training rows alone: {evaluation.selector_text(result.pipeline)}")
        blocks += evaluation.decision_lines(result.pipeline)
        if self.out_of_bag:
            main = evaluation.main_metric(self.out_of_bag)
            score = evaluation.figure(main, getattr(self.out_of_bag, main))
            blocks.append(f"Out-of-bag {evaluation.title_of(main)}: {score.text}")
        blocks += map(Table.of, self.listings or ())
        if result.tuning:
            blocks.append(tuning_table(result.tuning))
        blocks += [*findings_blocks(self.findings), *self.choices.blocks()]
        scores = {result.pipeline.classifier.name: result.evaluation, **evaluation.guard_scores(assessment)}
        scores[evaluation.baseline_name(result.evaluation)] = assessment.baseline
        metric = assessment.experiment.metric
        blocks.append(evaluation.scores_table(evaluation.score_title(assessment), scores, metric))
        blocks += [*evaluation.permutation_lines(assessment), evaluation.summary_table(result.evaluation, metric)]
        blocks += [*evaluation.class_tables(result.evaluation), *learning_tables(assessment)]
        return blocks + gates_tables(assessment)

    def sheet(self) -> Table:
        return evaluation.evaluation_sheet(self.result.evaluation)

    def answer(self) -> list[str]:
        return answers.assessment_sentences(self.result.assessment)

    def plots(self) -> list[Plot]:
        from workbench.report.plots.scores import assessment_plots, choice_plots, curve_plots

        plots = assessment_plots(self.result.assessment)
        if self.curves:
            plots += curve_plots(self.curves, self.result.evaluation.target.name)
        return plots + choice_plots(self.result.tuning, self.findings)
