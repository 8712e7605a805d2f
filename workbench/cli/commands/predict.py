from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.file_options import FILE
from workbench.cli.output import Output
from workbench.compose.predictor import predict
from workbench.report.classification import PredictionReport


@click.command("predict")
@click.argument("model", type=click.Path(readable=False))
@shared.data()
@shared.together(shared.ID, FILE, shared.output("csv"), shared.JOBS)
def command(model: str, data: str, **options: Any) -> None:
    """Apply a saved model to new rows.

    MODEL comes from `wb classify --save`. DATA needs only the columns that it uses, in any order.

    \b
      wb predict model.wb new.csv -o predictions.csv
    """
    output = Output(options, [model, data])
    output.emit(PredictionReport(predict(model, data, **options)))
