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
    click.option("--separator", metavar="SIGN", help="A CSV file's separator, or tab or space."),
    click.option("--decimal", metavar="SIGN", help="A CSV file's decimal sign: . or ,"),
    click.option("--encoding", metavar="NAME", help="The file's encoding, such as windows-1252."),
)
