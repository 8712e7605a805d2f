"""How schemes are spelt: `name`, or `name:key=value,key=value`.

A value may be a scheme, in parentheses if it has options, or a list joined by `+`. Quotes keep these signs plain.
"""

import re
import sys
from collections.abc import Mapping

from workbench.runtime.errors import UsageError

DEEPEST_NESTING = 20
KEEP_ALL = (2**31 - 1, -sys.float_info.max)
"""The top and the threshold that set no limit, which WEKA's strings spell out."""

# A quote opens only at the start of a value, so that O'Brien needs none. Inside quotes, a quote is doubled.
_TOKEN = re.compile(r"""(?<![^=+,(\s])(?:'(?:[^']|'')*'|"(?:[^"]|"")*")|.""", re.DOTALL)


class Source(str):
    """A piece of a spelling, whose quotes are still to be removed."""


def plain(name: str) -> str:
    """Names ignore case, hyphens and underscores."""
    return re.sub(r"[-_\s]", "", name).lower()


def bare(text: str) -> str:
    """A scheme's spelling without the parentheses or quotes around it."""
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
    return unquote(text)


def is_wekas(text: str) -> bool:
    """Whether a bare spelling is a string that WEKA's Explorer copied."""
    return bool(re.match(r"weka\.|[\w.]+\s+-", text))


def read(text: str) -> tuple[str, dict[str, Source]]:
    """The name in a bare spelling, and its settings as yet unconverted."""
    name, _, rest = text.partition(":")
    settings: dict[str, Source] = {}
    for setting in split(rest, ","):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or not value:
            raise UsageError(f"In {text!r}, {key!r} needs a value. Write options as {name}:key=value,key=value.")
        if plain(key) in map(plain, settings):
            raise UsageError(f"In {text!r}, {key!r} is set twice. A nested scheme with options goes in parentheses.")
        settings[key] = Source(value)
    return name.strip(), settings


def split(text: str, sign: str) -> list[Source]:
    """Split at each `sign` outside quotes and parentheses."""
    pieces, depth = [""], 0
    for token in _TOKEN.findall(text):
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
        if depth > DEEPEST_NESTING:
            raise UsageError(f"Schemes can be nested {DEEPEST_NESTING} deep at most.")
        if depth < 0:
            break
        if token == sign and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += token
    if depth:
        raise UsageError(f"The parentheses in {text!r} do not match. Quote a name that holds one.")
    return [Source(piece.strip()) for piece in pieces if piece.strip()]


def unquote(text: str) -> str:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1].replace(text[0] * 2, text[0])
    return str.__str__(text)  # a plain str, even of a Source


def write(name: str, settings: Mapping[str, object]) -> str:
    options = ",".join(f"{key}={spell(value)}" for key, value in settings.items())
    return f"{name}:{options}" if options else name


def spell(value: object) -> str:
    """One option's value, as `read` expects it."""
    if isinstance(value, tuple):
        return "+".join(map(spell, value)) if value else "none"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace("e+", "e")
    if isinstance(value, str):
        is_plain = re.fullmatch(r"[^\s:,=+()'\"]+", value) and value.lower() != "none"
        return value if is_plain else '"' + value.replace('"', '""') + '"'
    return f"({value})" if ":" in str(value) else str(value)
