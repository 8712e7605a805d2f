from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.command import Subcommand
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, reporting
from workbench.report.inspection import ConversionReport
from workbench.workflows.convert import convert


@click.command("convert", cls=Subcommand)
@shared.data()
@click.argument("destination", type=click.Path(readable=False))
@click.option(
    "--step",
    "steps",
    metavar="SCHEME",
    multiple=True,
    shell_complete=shared.names_of("step"),
    help="A step, fitted on all rows; repeatable, in order. See `wb list`.",
)
@shared.CLASS
@click.option("--ignore", metavar="COLUMN", multiple=True, help="A column for the steps to leave as it is; repeatable.")
@shared.together(FILE, reporting(), shared.JOBS)
def command(output: Output, data: str, destination: str, **options: Any) -> None:
    """Write a file again as ARFF, CSV or Parquet, losing no cell, or through steps.

    DESTINATION ends in .arff, .csv or .tsv, with .gz after it to compress, or in .parquet.

    \b
      wb convert loans.csv loans.arff
      wb convert sample:iris binned.arff --step discretise
    """
    output.check([data], [destination])
    output.emit(ConversionReport(convert(data, destination, **options), destination))
