"""--config: a command's options from a TOML file, each as if it had been typed."""

import tomllib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import click

from workbench.runtime.errors import UsageError, did_you_mean


def read_config(
    path: str, parameters: Sequence[click.Parameter], typed: Collection[click.Parameter]
) -> tuple[list[str], dict[str, Any]]:
    """The words for the options that were not `typed`, and the defaults of the arguments, such as `data`."""
    try:
        settings = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not TOML in UTF-8: {error}.") from None
    known = {name: each for each in parameters if each.expose_value for name in _names(each)}
    words: list[str] = []
    arguments: dict[str, Any] = {}
    keys: dict[click.Parameter, str] = {}
    for key, value in settings.items():
        name = key.replace("_", "-")
        if (parameter := known.get(name)) is None:
            hint = did_you_mean(name, known) or " Keys are the long options that --help lists, without the dashes."
            raise UsageError(f"In {path}, {key!r} is no option of this command.{hint}")
        if keys.setdefault(parameter, key) != key:
            raise UsageError(f"In {path}, {keys[parameter]!r} and {key!r} are the same option. Keep one.")
        where = f"In {path}, {key!r}"
        if isinstance(parameter, click.Argument):
            texts = _texts(value, parameter.nargs != 1, where)
            arguments[str(parameter.name)] = texts[0] if parameter.nargs == 1 else texts
        elif parameter in typed:
            continue
        elif isinstance(parameter, click.Option) and parameter.is_flag:
            words += _switch(parameter, name, value, where)
        else:
            words += [f"{_flags(parameter)[0]}={text}" for text in _texts(value, parameter.multiple, where)]
    return words, arguments


def _flags(parameter: click.Parameter) -> list[str]:
    return [each for each in (*parameter.opts, *parameter.secondary_opts) if each.startswith("--")]


def _names(parameter: click.Parameter) -> list[str]:
    """Its long flags, and its name in Python."""
    return [*(each.removeprefix("--") for each in _flags(parameter)), str(parameter.name).replace("_", "-")]


def _switch(option: click.Option, name: str, value: object, where: str) -> list[str]:
    if not isinstance(value, bool):
        raise UsageError(f"{where} must be true or false, without quotes.")
    is_on = value != name.startswith("no-")
    return [flag for flag in _flags(option) if flag.startswith("--no-") != is_on]


def _texts(value: object, takes_several: bool, where: str) -> list[str]:
    """A table stands for a list of NAME=VALUE."""
    if not isinstance(value, list | dict):
        return [_text(value, where)]
    if not takes_several:
        raise UsageError(f"{where} takes one value.")
    if isinstance(value, list):
        return [_text(each, where) for each in value]
    return [f"{name}={','.join(_texts(each, isinstance(each, list), where))}" for name, each in value.items()]


def _text(value: object, where: str) -> str:
    if isinstance(value, list | dict):
        raise UsageError(f"{where} is nested too deeply.")
    return str(value).lower() if isinstance(value, bool) else str(value)
