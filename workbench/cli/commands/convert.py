from dataclasses import replace
from typing import Any

import click

from workbench.cli import options as shared
from workbench.cli.file_options import FILE
from workbench.cli.output import Output, reporting
from workbench.files.options import ReadOptions
from workbench.files.tables import open_table
from workbench.files.writing import format_of, left_behind, write
from workbench.report.inspection import ConversionReport
from workbench.runtime import threads


@click.command("convert", cls=shared.OnceEach)
@shared.data()
@click.argument("destination", type=click.Path(readable=False))
@shared.together(FILE, reporting(), shared.JOBS)
def command(output: Output, data: str, destination: str, jobs: int | None, **options: Any) -> None:
    """Write a file again as ARFF, CSV or Parquet, losing no cell.

    DESTINATION ends in .arff, .csv or .tsv, with .gz after it to compress, or in .parquet.

    \b
      wb convert loans.csv loans.arff
    """
    output.check([data], [destination])
    format_of(destination)
    with threads.using(jobs):
        table = open_table(data, ReadOptions(**options, lossless=True))
        write(table, destination)
    table = replace(table, notices=(*table.notices, *left_behind(table, destination)))
    output.emit(ConversionReport(table, destination))
