"""The errors that users are meant to see. Each says what went wrong, where, and what to do next."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any


class WorkbenchError(Exception):
    exit_status = 3


class UsageError(WorkbenchError):
    """An option or a scheme that makes no sense."""

    exit_status = 2


class DataError(WorkbenchError):
    """A data or model file that cannot be read, used or written."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no choice is close."""
    from difflib import get_close_matches

    spellings = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), spellings, n=1)
    return f" Did you mean {spellings[close[0]]!r}?" if close else ""


def some_of(words: Iterable[str], most: int = 8) -> str:
    """A list short enough for a message."""
    words = list(words)
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith(("s", "ch")) else "s")


def import_extra(module: str, extra: str, feature: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise UsageError(f"{feature} needs {package}. Install it with: pip install 'wb-workbench[{extra}]'") from None
