"""The command group, and the one place where errors become messages and exit statuses."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from workbench import __version__
from workbench.cli import lack_of_memory, streams
from workbench.runtime import address_space
from workbench.runtime.arguments import as_flags
from workbench.runtime.errors import WorkbenchError, did_you_mean

COMMANDS = ("select", "classify", "predict", "compare", "forest", "outliers", "inspect", "convert", "list")
BUG = 70


class Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"There is no command {cmd_name!r}.{did_you_mean(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"workbench.cli.commands.{cmd_name}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="wb %(version)s")
def wb() -> None:
    """Select attributes and test classifiers on ARFF and CSV files.

    \b
    Try:  wb select sample:credit-g -c j48
    """


def main(arguments: Sequence[str]) -> int:
    if "_WB_COMPLETE" in os.environ:
        import_module("workbench.cli.completion")
    try:
        with streams.showing_progress(), as_flags():
            return int(wb.main(list(arguments) or ["--help"], "wb", standalone_mode=False, obj=arguments) or 0)
    except SystemExit as finished:  # shell completion, and help into a closed pipe
        return int(finished.code or 0)
    except click.UsageError as error:
        hint = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
        streams.say(f"Error: {error.format_message()}{hint}")
        return error.exit_code
    except WorkbenchError as error:
        streams.say(f"Error: {error}")
        return error.exit_status
    except Exception as error:
        if _is_lack_of_memory(error):
            streams.say(f"Error: {lack_of_memory()}")
        elif isinstance(error, OSError):
            streams.say(f"Error: {error}.")
        else:
            sys.excepthook(type(error), error, error.__traceback__)
            if not (culprit := _users_class(error)):
                streams.say("This is a bug in wb. Please report it, with the command and the lines above.")
                return BUG
            streams.say(f"Error: {culprit} failed, as the lines above show.")
        return WorkbenchError.exit_status


def _users_class(error: Exception) -> str | None:
    """A class from outside, built on one of wb's, in whose method the error arose."""
    from traceback import walk_tb

    for frame, _ in walk_tb(error.__traceback__):
        kind = type(frame.f_locals.get("self"))
        is_ours, *above = (each.__module__.startswith("workbench.") for each in kind.__mro__)
        if not is_ours and any(above) and frame.f_globals.get("__name__") == kind.__module__:
            return f"{kind.__module__}.{kind.__name__}"
    return None


def _is_lack_of_memory(error: Exception) -> bool:
    if isinstance(error, MemoryError) or address_space.is_nearly_full():
        return True
    return "can't start new thread" in str(error) or "failed to map segment" in str(error)
