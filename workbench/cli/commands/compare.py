from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli import streams
from workbench.cli.command import Subcommand
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, reporting
from workbench.report.comparison import ComparisonReport
from workbench.runtime.errors import DataError
from workbench.workflows.compare.comparison import compare


@click.command("compare", cls=Subcommand)
@shared.data(nargs=-1, required=True)
@shared.scheme("classifier", "A classifier; repeatable. By default six, or with -e one.", "classifiers")
@shared.scheme("evaluator", "An evaluator, or none; repeatable.", "evaluators")
@shared.scheme("search", "A search, for the evaluators that it fits; repeatable.", "searches")
@click.option(
    "--top", type=shared.COUNT, metavar="N", multiple=True, help="Keep at most this many attributes; repeatable."
)
@shared.together(shared.THRESHOLD, shared.STEPS, shared.DECISIONS)
@click.option(
    "--metric",
    metavar="NAME",
    multiple=True,
    help="What to compare; repeatable.  [default: accuracy, or rmse for a numeric class]",
)
@click.option(
    "--baseline",
    metavar="WHICH",
    default="1",
    show_default=True,
    help="What to test the others against: a position or a scheme.",
)
@click.option(
    "--alpha",
    type=click.FloatRange(0, 1),
    metavar="P",
    default=0.05,
    help="The level of significance.  [default: 0.05]",
)
@click.option("--timing", is_flag=True, help="Also time each pipeline. They then share no work, so it takes longer.")
@click.option("--cache", metavar="DIR", help="Keep finished cells there, and do not run them again.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the cells on this Dask cluster.")
@shared.together(shared.resampling(10), shared.AS_WEKA, shared.ROLES, FILE, reporting(plots=True), shared.JOBS)
def command(output: Output, data: tuple[str, ...], **options: Any) -> int:
    """Compare schemes across data sets, with a significance test.

    Every evaluator, search, size and classifier meets every data set, on the same folds.

    \b
      wb compare *.arff -c j48 -c nb -e none -e cfs -o table.tex
      wb compare *.arff -e relieff -e infogain --top 5 --top 20 --metric auc
    """
    output.check(data)
    result = compare(data, **options)
    output.emit(ComparisonReport(result))
    failures = dict.fromkeys(f"Error: {each.data}: {each.error}" for each in result.results if each.error)
    for message in failures:
        streams.say(message)
    return DataError.exit_status if failures else 0
