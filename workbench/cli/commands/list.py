import click

from workbench.cli.command import Subcommand
from workbench.cli.output import Output, reporting
from workbench.report.catalogue import CatalogueReport
from workbench.schemes import registry


def _complete(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in dict.fromkeys(registry.names("scheme")) if name.startswith(start.lower())]


@click.command("list", cls=Subcommand)
@click.argument("name", required=False, shell_complete=_complete)
@reporting()
def command(output: Output, name: str | None) -> None:
    """List the schemes, or one scheme's options.

    \b
      wb list
      wb list j48
    """
    output.check()
    output.emit(CatalogueReport(name))
