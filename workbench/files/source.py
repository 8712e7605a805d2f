"""What a table is called, and its bytes as text in UTF-8."""

import codecs
import itertools
import re
from pathlib import Path

from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.notices import Note, Notice
from workbench.runtime.records import record

TABLE_SUFFIX = r"\.(arff|csv|tsv|tab|xls[xmb]?|ods|parquet|libsvm|svm|data?|txt)"
PACKED_SUFFIX = r"\.(gz|bz2|xz|zip)"

_WORD_BEYOND_ASCII = rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][\x40-\x7b\x7d-\xff]*+"


@record
class Source:
    name: str
    text: bytes
    """UTF-8, ending with a newline."""
    notices: tuple[Notice, ...] = ()
    line_is: str = "line"
    """What a line of the text is in the user's file: a `line`, a workbook's `row`, or a transposed `column`."""

    def at(self, line: int, message: str) -> str:
        return f"{self.name}, {self.line_is} {line}: {message}"

    def error(self, line: int, message: str) -> DataError:
        return DataError(self.at(line, message))


def samples() -> dict[str, Path]:
    """The bundled data sets. An ARFF file goes by its stem, a CSV file by its whole name."""
    from workbench import datasets

    folder = Path(datasets.__file__).parent
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".arff", ".csv"))
    return {path.name.removesuffix(".arff"): path for path in paths}


def stem(name: str) -> str:
    """What a data set is called in a table."""
    return re.sub(rf"(?i)({TABLE_SUFFIX})?({PACKED_SUFFIX})?$", "", Path(name.removeprefix("sample:")).name) or name


def decode(name: str, content: bytes, encoding: str | None) -> Source:
    notices = []
    if encoding or not content.isascii():
        used = encoding or _detect(content)
        content = _as_utf8(content, used, name)
        if not encoding and not used.upper().startswith("UTF"):
            notices.append(
                Note("encoding", f"Read {name} as {used}. If letters look wrong, pass {argument('encoding')}.")
            )
    if (zero := content.find(b"\0")) >= 0:
        line = content.count(b"\n", 0, zero) + 1
        raise DataError(
            f"{name}, line {line}: there is a zero byte. If this is text, name its encoding, "
            f"as in {argument('encoding', 'utf-16-le')}."
        )
    return Source(name, content if content.endswith(b"\n") else content + b"\n", tuple(notices))


def unix_lines(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def line_start(text: bytes, lines_above: int) -> int:
    """The offset of a line, under any kind of line end."""
    start = 0
    for end in itertools.islice(re.finditer(rb"\r\n?|\n", text), lines_above):
        start = end.end()
    return start


def _detect(content: bytes) -> str:
    """Digits and lone signs, such as £, say nothing of a language, so the detector is shown only words."""
    import chardet

    window = 2**16
    block = next(start for start in range(0, len(content), window) if not content[start : start + window].isascii())
    words = re.compile(_WORD_BEYOND_ASCII).findall(content, max(block - 100, 0), block + 2 * window)
    shown = b" ".join(word for word in words[:2000] if len(word) > 1)
    if b"\0" in content[:100]:  # UTF-16 cannot be cut into words, and starts with a mark
        shown = content[:window]
    era = chardet.EncodingEra.MODERN_WEB
    guess = chardet.detect(shown, encoding_era=era, prefer_superset=True, empty_input_encoding="cp1252")
    return guess["encoding"] or "UTF-8"


def _as_utf8(content: bytes, encoding: str, name: str) -> bytes:
    example = argument("encoding", "windows-1252")
    try:
        return content.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except LookupError:
        raise UsageError(f"{name}: the encoding {encoding!r} is unknown. Try {example}.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(
            f"{name}, line {line}: this is not {encoding} text. Name its encoding, as in {example}."
        ) from None
