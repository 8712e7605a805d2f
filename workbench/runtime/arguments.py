"""Advice names an argument as its reader would type it: as a keyword in Python, and as a flag in a shell."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

# The flags that are not simply their keyword, with hyphens for underscores.
_FLAGS = {
    "target": "class",
    "types": "type",
    "steps": "step",
    "minima": "min",
    "maxima": "max",
    "drops": "max-drop",
    "label": "for-class",
}

_in_shell: ContextVar[bool] = ContextVar("in_shell", default=False)


def argument(keyword: str, value: object = ...) -> str:
    """`argument("types", {"y": "numeric"})` is `types={'y': 'numeric'}`, or in a shell `--type y=numeric`."""
    if _in_shell.get():
        return shlex.join(flag_words(keyword, value))
    return f"`{keyword}`" if value is ... else f"{keyword}={value!r}"


def flag_words(keyword: str, value: object = ...) -> list[str]:
    """A keyword argument as the words of a command."""
    flag = _FLAGS.get(keyword, keyword.replace("_", "-"))
    if value is ... or value is True:
        return [f"--{flag}"]
    if value is False:
        return [f"--no-{flag}"]
    if isinstance(value, Mapping):
        value = [f"{key}={each}" for key, each in value.items()]
    values = value if isinstance(value, list | tuple) else [value]
    return [word for each in values for word in (f"--{flag}", "none" if each is None else str(each))]


def command_line(verb: str, path: str | None, words: list[str]) -> str:
    """A command to paste into a shell. DATA stands for a table that came from no file."""
    data = path if path and path != "-" else "DATA"
    return shlex.join(["wb", verb, data, *words]).replace("\n", " ")


@contextmanager
def as_flags() -> Iterator[None]:
    token = _in_shell.set(True)
    try:
        yield
    finally:
        _in_shell.reset(token)
