from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.command import Subcommand
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, reporting
from workbench.report.outliers import OutliersReport
from workbench.workflows.outliers import outliers


@click.command("outliers", cls=Subcommand)
@shared.data()
@click.option("--top", type=shared.COUNT, metavar="N", help="List only this many rows.")
@click.option("--size", type=int, metavar="N", default=100, show_default=True, help="Trees.")
@click.option("--sample", type=int, metavar="N", default=256, show_default=True, help="Rows for each tree.")
@click.option("--seed", type=int, metavar="N", default=1, show_default=True, help="Decides the random choices.")
@shared.together(shared.ROLES, FILE, reporting(plots=True), shared.JOBS)
def command(output: Output, data: str, **options: Any) -> None:
    """Find odd rows with an isolation forest, and wild single cells.

    The class is left out. If the file has none, pass --class none.

    \b
      wb outliers sample:credit-g --top 10
    """
    output.check([data])
    output.emit(OutliersReport(outliers(data, **options)))
