from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.command import Subcommand
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, reporting
from workbench.report.predictions import PredictionReport
from workbench.workflows.predict import predict


@click.command("predict", cls=Subcommand)
@click.argument("model", type=click.Path(readable=False))
@shared.data()
@shared.together(shared.ID, FILE, reporting("csv"), shared.JOBS)
def command(output: Output, model: str, data: str, **options: Any) -> None:
    """Apply a saved model to new rows.

    MODEL comes from `wb classify --save`. DATA needs only the columns that it uses, in any order.

    \b
      wb predict model.wb new.csv -o predictions.csv
    """
    output.check([model, data])
    output.emit(PredictionReport(predict(model, data, **options)))
