from typing import Any

import click

from workbench.classifiers.base import Classifier
from workbench.cli import options as shared
from workbench.cli.file_options import FILE
from workbench.cli.gating import Gating
from workbench.cli.output import Output, write_text
from workbench.compose.predictor import require_savable
from workbench.report.classification import ClassificationReport, HeldOutReport
from workbench.report.render.formats import format_of, render
from workbench.runtime import threads
from workbench.runtime.errors import UsageError
from workbench.workflows.classify import classify


@click.command("classify")
@shared.data()
@shared.scheme(
    "classifier", "The classifier or regressor; see `wb list`.  [default: j48, or reptree for a numeric class]"
)
@shared.scheme("evaluator", "Select attributes first, inside each fold.")
@shared.scheme("search", "The evaluator's search.  [default: ranker or bestfirst, whichever fits]")
@shared.LIMITS
@click.option("--show-model", is_flag=True, help="Print the model, fitted on all rows.")
@click.option("--graphviz", metavar="FILE", help="Write that model's tree in the DOT language.")
@click.option("--save", metavar="FILE", help="Save that model, for `wb predict`.")
@click.option("--predictions", metavar="FILE", help="Write each row's held-out prediction and fold, as .csv.")
@shared.together(shared.TUNING, shared.protocol(1), shared.TEST, shared.AS_WEKA, shared.GATES)
@shared.together(shared.ROLES, FILE, shared.output(), shared.PLOT, shared.JOBS)
def command(
    data: str, show_model: bool, graphviz: str | None, save: str | None, predictions: str | None, **options: Any
) -> int:
    """Test a classifier by cross-validation.

    DATA is an ARFF or CSV file (plain or gzip), - for standard input, or sample:NAME.

    \b
      wb classify sample:iris -c j48 --show-model
      wb classify loans.csv --class default -e infogain --top 8 --save model.wb
    """
    gating = Gating(options)
    output = Output(options, [data, options["test"], gating.path], [graphviz, save, predictions])
    held_out_format = predictions and format_of(predictions)
    if save and options["classifier"]:
        classifier = Classifier.parse(options["classifier"])
        require_savable(classifier.as_weka() if options["as_weka"] else classifier)
    with threads.using(options["jobs"]):
        result = classify(data, before=gating.set_up, **options)
        if graphviz:
            if (drawing := result.model.graphviz()) is None:
                raise UsageError(f"--graphviz draws a tree, and {result.final.classifier.name} made none. Try -c j48.")
            write_text(graphviz, [drawing])
        if save:
            result.model.save(save)
        if predictions and held_out_format:
            write_text(predictions, [render(HeldOutReport(result), held_out_format)])
        output.emit(ClassificationReport(result, gating.gates, show_model))
    return gating.exit_status(result.evaluation)
