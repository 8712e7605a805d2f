"""The errors that users are meant to see. Each says what went wrong, where, and what to do next."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

LONGEST_MESSAGE = 1000
"""A last resort, for a message that holds a user's text without `quoted`."""


class WorkbenchError(Exception):
    exit_status = 3

    def __init__(self, message: str) -> None:
        super().__init__(shortened(message, LONGEST_MESSAGE))


class UsageError(WorkbenchError):
    """An option or a scheme that makes no sense."""

    exit_status = 2


class DataError(WorkbenchError):
    """A data or model file that cannot be read, used or written."""


def shortened(text: str, most: int = 80) -> str:
    """Cut in the middle, since names often differ at their ends, and a message ends with what to do."""
    if len(text) <= most:
        return text
    kept = (most - 3) // 2
    return f"{text[:kept]}...{text[-kept:]}"


def quoted(text: str) -> str:
    """A cell, a label or a name as a message shows it."""
    return repr(shortened(text))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no choice is close."""
    from difflib import get_close_matches

    spellings = {shortened(choice).casefold(): choice for choice in choices}
    close = get_close_matches(shortened(word).casefold(), spellings, n=1)
    return f" Did you mean {quoted(spellings[close[0]])}?" if close else ""


def some_of(words: Iterable[str], most: int = 8) -> str:
    """A list short enough for a message."""
    words = list(words)
    listed = ", ".join(shortened(word, 100) for word in words[:most])
    if len(words) > most:
        return f"{listed} and {len(words) - most:,} more"
    return listed


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith(("s", "ch")) else "s"
    return f"{number:,} {noun}{ending}"


def import_extra(module: str, extra: str, feature: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        package = module.partition(".")[0]
        raise UsageError(f"{feature} needs {package}. Install it with: pip install 'wb-workbench[{extra}]'") from None
