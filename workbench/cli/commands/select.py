from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.command import Subcommand
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, gate_status, reporting
from workbench.report.selection import SelectionReport
from workbench.workflows.select import select


@click.command("select", cls=Subcommand)
@shared.data()
@shared.scheme("evaluator", "What attributes are worth; see `wb list`.  [default: cfs]", default="cfs")
@shared.scheme("search", "Which to try.  [default: ranker or bestfirst, whichever fits]")
@shared.scheme("classifier", "Also score the selection with this classifier, selecting anew inside each fold.")
@shared.together(shared.LIMITS, shared.STEPS, shared.DECISIONS)
@click.option("--show-steps", is_flag=True, help="List the steps of a subset search.")
@click.option("--write", metavar="FILE", help="Save the reduced data, as .arff or .csv.")
@shared.together(shared.TUNING, shared.resampling(1), shared.TEST, shared.AS_WEKA, shared.GATES)
@shared.together(shared.ROLES, FILE, reporting(plots=True), shared.JOBS)
def command(output: Output, data: str, show_steps: bool, write: str | None, **options: Any) -> int:
    """Choose the attributes that matter.

    DATA is a table (CSV, ARFF, a workbook, Parquet and more), - for standard input, or sample:NAME.

    \b
      wb select sample:credit-g -c j48
      wb select data.csv -e relieff --top 5 --write reduced.csv
    """
    output.check([data, options["test"], options["baseline"]], [write])
    if write:
        from workbench.files import writing

        writing.format_of(write)
    result = select(data, **options)
    if write:
        writing.write(result.reduced(), write)
    output.emit(SelectionReport(result, show_steps, write, output.whole))
    return gate_status(result.assessment)
