from typing import Any

import click

from workbench.classifiers.base import Classifier
from workbench.cli import options as shared
from workbench.cli import streams
from workbench.cli.command import Subcommand
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, gate_status, reporting, write_text
from workbench.compose.pipeline import Pipeline
from workbench.report.classification import ClassificationReport
from workbench.report.render.formats import format_of, render
from workbench.runtime.errors import UsageError
from workbench.workflows.classify import classify


@click.command("classify", cls=Subcommand)
@shared.data()
@shared.scheme(
    "classifier", "The classifier or regressor; see `wb list`.  [default: j48, or reptree for a numeric class]"
)
@shared.scheme("evaluator", "Select attributes first, inside each fold.")
@shared.scheme("search", "The evaluator's search.  [default: ranker or bestfirst, whichever fits]")
@shared.together(shared.LIMITS, shared.STEPS, shared.DECISIONS)
@click.option("--show-model", is_flag=True, help="Print the model, fitted on all rows.")
@click.option("--graphviz", metavar="FILE", help="Write that model's tree in the DOT language.")
@click.option("--save", metavar="FILE", help="Save that model for `wb predict`, unless a gate fails.")
@click.option("--predictions", metavar="FILE", help="Write each row's held-out prediction and fold, as .csv.")
@shared.together(shared.TUNING, shared.resampling(1), shared.TEST, shared.AS_WEKA, shared.GATES)
@shared.together(shared.ROLES, FILE, reporting(plots=True), shared.JOBS)
def command(
    output: Output,
    data: str,
    show_model: bool,
    graphviz: str | None,
    save: str | None,
    predictions: str | None,
    **options: Any,
) -> int:
    """Test a classifier by cross-validation.

    DATA is a table (CSV, ARFF, a workbook, Parquet and more), - for standard input, or sample:NAME.

    \b
      wb classify sample:iris -c j48 --show-model
      wb classify loans.csv --class default -e infogain --top 8 --save model.wb
    """
    output.check([data, options["test"], options["baseline"]], [graphviz, save, predictions])
    held_out_format = predictions and format_of(predictions)
    if save:
        _require_savable(options)
    result = classify(data, **options)
    if graphviz:
        if (drawing := result.model.graphviz()) is None:
            raise UsageError(f"--graphviz draws a tree, and {result.final.classifier.name} made none. Try -c j48.")
        write_text(graphviz, [drawing])
    if save and not result.assessment.failed_gates:
        result.model.save(save)
    if predictions and held_out_format:
        from workbench.report.predictions import HeldOutReport

        write_text(predictions, [render(HeldOutReport(result), held_out_format)])
    listings = result.model.describe() if show_model else None
    out_of_bag = result.out_of_bag if result.final.classifier.name == "bagging" else None
    output.emit(ClassificationReport(result, listings, out_of_bag, result.curves() if output.draws else None))
    status = gate_status(result.assessment)
    if save and status:
        streams.say(f"The model was not saved, and {save} is as it was.")
    return status


def _require_savable(options: dict[str, Any]) -> None:
    """Before any work, and for each classifier that tuning might choose."""
    from workbench.compose.grid import values_in
    from workbench.compose.predictor import obstacle_to_saving

    learners = [options["classifier"] or "zeror"]
    for path, _, values in (axis.partition("=") for axis in options["tune"]):
        if path.strip() == "classifier":
            learners = values_in(path, values)
    for learner in map(Classifier.parse, learners):
        asked = Pipeline(steps=options["steps"] or None, evaluator=None, classifier=learner)
        if obstacle := obstacle_to_saving(asked.as_weka() if options["as_weka"] else asked):
            raise UsageError(obstacle)
