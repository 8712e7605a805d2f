"""The options that say how a file is read."""

from collections.abc import Sequence

import click

from workbench.cli.options import together


def _types(_context: click.Context, _parameter: click.Parameter, values: Sequence[str]) -> dict[str, str]:
    if bad := [each for each in values if "=" not in each]:
        raise click.BadParameter(f"write NAME=KIND, as in --type '{bad[0]}=nominal'.")
    return dict(each.rsplit("=", 1) for each in values)


FILE = together(
    click.option(
        "--type",
        "types",
        metavar="NAME=KIND",
        multiple=True,
        callback=_types,
        help="A column's type: numeric, nominal, string, date, date:dmy, date:mdy or date:PATTERN.",
    ),
    click.option(
        "--header/--no-header", default=None, help="Whether a CSV file's first row holds names.  [default: guessed]"
    ),
    click.option(
        "--skip", type=click.IntRange(min=0), metavar="N", help="The lines above the header.  [default: guessed]"
    ),
    click.option("--missing", metavar="WORD", multiple=True, help="Another spelling of a missing value, such as -999."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, or a zip archive's file."),
    click.option("--transpose", is_flag=True, help="Samples are columns, and the first column names the attributes."),
    click.option(
        "--join",
        type=click.Path(readable=False),
        metavar="FILE",
        help="Add this table's columns, matching rows by --id, else by the first columns.",
    ),
    click.option(
        "--no-repair",
        "repair",
        flag_value=False,
        default=True,
        help="Keep every row, and read units, stray cells and letter case as typed.",
    ),
    click.option("--separator", metavar="SIGN", help="A CSV file's separator, or tab or space."),
    click.option("--decimal", metavar="SIGN", help="A CSV file's decimal sign: . or ,"),
    click.option("--encoding", metavar="NAME", help="The file's encoding, such as windows-1252."),
)
