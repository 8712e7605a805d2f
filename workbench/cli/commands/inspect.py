from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.command import Subcommand
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, reporting
from workbench.files.containers import is_model_file
from workbench.report.inspection import InspectionReport
from workbench.workflows.inspect import inspect


@click.command("inspect", cls=Subcommand)
@shared.data()
@click.option("--head", type=click.IntRange(min=0), metavar="N", help="Also show the first rows, as they were read.")
@shared.together(shared.ROLES, FILE, reporting(), shared.JOBS)
def command(output: Output, data: str, **options: Any) -> None:
    """Show how a file is read, and what would be left out; or describe a saved model.

    \b
      wb inspect sample:labor --head 5
    """
    output.check([data])
    if is_model_file(data):
        from workbench.compose.predictor import load
        from workbench.report.model import ModelReport

        output.emit(ModelReport(data, load(data)))
    else:
        output.emit(InspectionReport(inspect(data, **options)))
