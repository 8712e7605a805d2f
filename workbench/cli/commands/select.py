from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.file_options import FILE
from workbench.cli.gating import Gating
from workbench.cli.output import Output
from workbench.report.selection import SelectionReport
from workbench.runtime.errors import UsageError
from workbench.workflows.select import select


@click.command("select")
@shared.data()
@shared.scheme("evaluator", "What attributes are worth; see `wb list`.  [default: cfs]", default="cfs")
@shared.scheme("search", "Which to try.  [default: ranker or bestfirst, whichever fits]")
@shared.scheme("classifier", "Also score the selection with this classifier, selecting anew inside each fold.")
@shared.LIMITS
@click.option("--show-steps", is_flag=True, help="List the steps of a subset search.")
@click.option("--write", metavar="FILE", help="Save the reduced data, as .arff or .csv.")
@shared.together(shared.TUNING, shared.protocol(1), shared.TEST, shared.AS_WEKA, shared.GATES)
@shared.together(shared.ROLES, FILE, shared.output(), shared.PLOT, shared.JOBS)
def command(data: str, show_steps: bool, write: str | None, **options: Any) -> int:
    """Choose the attributes that matter.

    DATA is an ARFF or CSV file (plain or gzip), - for standard input, or sample:NAME.

    \b
      wb select sample:credit-g -c j48
      wb select data.csv -e relieff --top 5 --write reduced.csv
    """
    gating = Gating(options)
    output = Output(options, [data, options["test"], gating.path], [write])
    if gating.is_wanted and not options["classifier"]:
        raise UsageError("A gate needs a score. Add a classifier, as in -c nb.")
    if write:
        from workbench.files import writing

        writing.format_of(write)
    result = select(data, before=gating.set_up, **options)
    if write:
        writing.write(result.reduced(), write)
    output.emit(SelectionReport(result, gating.gates, show_steps, write))
    return gating.exit_status(result.evaluation)
