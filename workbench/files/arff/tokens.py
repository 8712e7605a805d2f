"""ARFF's words. Blanks and commas part them, `%` starts a comment, and liac-arff undoes quotes and escapes."""

import re
from collections.abc import Iterable

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BARE = r"""[^\x00- ,{}%'"][^\x00- ,{}%]*"""
_TOKEN = re.compile(rf"""{_BARE}|{_QUOTED}|[{{}}]|%.*|['"]""", re.DOTALL)

VALUE = re.compile(f"{_BARE}|{_QUOTED}".encode())


def tokens(line: str) -> list[str]:
    """Values keep their quotes. Raises ValueError at a quote that is not closed."""
    found: list[str] = _TOKEN.findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    if "'" in found or '"' in found:
        raise ValueError("a quote is opened but not closed. Close it, or write \\' for a quote inside a value.")
    return found


def unquote(words: Iterable[str]) -> list[str]:
    """What each of these tokens says."""
    words = list(words)
    escaped = [word for word in words if word[0] in "'\"" and "\\" in word]
    decoded = dict(zip(escaped, _unescape(escaped), strict=True))
    return [word if word[0] not in "'\"" else decoded.get(word, word[1:-1]) for word in words]


def quote(text: str) -> str:
    """The token that reads back as this text."""
    if text != "?" and re.fullmatch(r"""[^\s\x00- ,{}%'"\\@\ufeff]+""", text):
        return text
    import arff

    # liac-arff quotes only some of the texts that need it; a blank in front makes it quote them all.
    return "'" + str(arff.encode_string(" " + text))[2:]


def _unescape(words: list[str]) -> list[str]:
    if not words:
        return []
    import arff

    def spelt_for_liac(escape: re.Match[str]) -> str:
        octal, sign = escape.groups()
        if octal:
            return f"\\u{int(octal, 8):04x}"
        return escape[0] if sign in "\\'\"tnrbf%" else sign  # WEKA reads an unknown escape as the bare sign

    rows = [re.sub(r"\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.))", spelt_for_liac, word) for word in words]
    return [row[0] for row in arff.load(["@relation r", "@attribute a string", "@data", *rows])["data"]]
