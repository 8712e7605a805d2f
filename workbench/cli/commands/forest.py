from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.command import Subcommand
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, reporting, write_text
from workbench.report.forest import ForestReport, proximity_csv
from workbench.runtime import threads
from workbench.runtime.errors import UsageError
from workbench.workflows.forest import forest


@click.command("forest", cls=Subcommand)
@shared.data()
@shared.scheme("classifier", "The forest, as in randomforest:features=3.", default="randomforest")
@click.option("--size", type=int, metavar="N", help="Trees.  [default: 100]")
@click.option("--seed", type=int, metavar="N", help="Decides the random choices.  [default: 1]")
@click.option(
    "--for-class", "label", metavar="LABEL", help="Count importance only along the paths of this class's rows."
)
@click.option("--rebuild", is_flag=True, help="Also measure importance by shuffling a column and growing a new forest.")
@click.option(
    "--proximity", metavar="FILE", help="Write, as CSV, the share of the trees in which two rows meet in a leaf."
)
@click.option(
    "--nearest", type=shared.COUNT, metavar="N", help="Write only each row's nearest few, not the full matrix."
)
@click.option("--out-of-bag", is_flag=True, help="For proximity, count only the trees that saw neither row.")
@shared.together(shared.ROLES, FILE, reporting(plots=True), shared.JOBS)
def command(
    output: Output, data: str, proximity: str | None, nearest: int | None, out_of_bag: bool, **options: Any
) -> None:
    """Out-of-bag score, importance and proximity from a random forest.

    \b
      wb forest sample:credit-g --proximity near.csv --nearest 5
    """
    output.check([data], [proximity])
    if (nearest or out_of_bag) and not proximity:
        raise UsageError("--nearest and --out-of-bag shape the proximity file. Add --proximity FILE.")
    with threads.using(options["jobs"]):
        result = forest(data, **options)
        near = result.proximity(out_of_bag) if proximity else None
        if proximity and near:
            write_text(proximity, proximity_csv(near, nearest))
        output.emit(ForestReport(result, near))
