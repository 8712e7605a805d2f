"""A learning curve as a table and as JSON."""

from typing import Any

from workbench.report.document import Block, Table, amount
from workbench.report.evaluation import figure, interval_text, title_of
from workbench.workflows.assessment import Assessment


def learning_json(assessment: Assessment) -> dict[str, Any]:
    points = [vars(each) for each in assessment.learning_curve]
    return {"learning_curve": {"metric": str(assessment.experiment.metric), "points": points}} if points else {}


def learning_tables(assessment: Assessment) -> list[Block]:
    metric = assessment.experiment.metric
    rows = [
        (amount(round(each.rows)), figure(metric.name, each.score), interval_text(metric.name, each.interval))
        for each in assessment.learning_curve
    ]
    header = ("training rows", title_of(str(metric)), "95% interval")
    return [Table("Learning curve", header, rows, "Every size is tested on the same rows.")] if rows else []
