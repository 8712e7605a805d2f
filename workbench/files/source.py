"""From a path, standard input or a sample's name to text in UTF-8."""

import codecs
import os
import re
import sys
from dataclasses import dataclass
from io import BufferedIOBase, BytesIO
from pathlib import Path

from workbench.runtime.errors import DataError, UsageError, did_you_mean
from workbench.runtime.files import PathLike
from workbench.runtime.memory import usable_memory
from workbench.runtime.notices import Note, Notice

LARGEST_TEXT = 2**31

_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or an Excel workbook",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF file",
    b"\xfd7zXZ": "compressed with xz",
    b"BZh91AY": "compressed with bzip2",
}


@dataclass(frozen=True)
class Source:
    name: str
    text: bytes
    """UTF-8, ending with a newline."""
    notices: tuple[Notice, ...] = ()

    def error(self, line: int, message: str) -> DataError:
        return DataError(f"{self.name}, line {line}: {message}")


def samples() -> dict[str, Path]:
    """The bundled data sets. An ARFF file goes by its stem, a CSV file by its whole name."""
    from workbench import datasets  # type: ignore[attr-defined]

    folder = Path(datasets.__file__).parent
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".arff", ".csv"))
    return {path.name.removesuffix(".arff"): path for path in paths}


def stem(name: str) -> str:
    """What a data set is called in a table."""
    return re.sub(r"(?i)(\.(arff|csv|tsv|txt|data))?(\.gz)?$", "", Path(name.removeprefix("sample:")).name) or name


def load(path: PathLike, encoding: str | None) -> Source:
    name = "standard input" if str(path) == "-" else os.fspath(path)
    content = _contents(os.fspath(path), name)
    if content.startswith(b"\x1f\x8b"):
        content = _gunzip(content, name)
    for magic, what in _OTHER_FORMATS.items():
        if content.startswith(magic):
            raise DataError(f"{name} is {what}. Save or unpack it as CSV or ARFF.")
    notices = []
    if encoding or not content.isascii():
        used = encoding or _detect(content)
        content = _as_utf8(content, used, name)
        if not encoding and not used.upper().startswith("UTF"):
            notices.append(Note("encoding", f"Read {name} as {used}. If letters look wrong, pass --encoding."))
    if (zero := content.find(b"\0")) >= 0:
        line = content.count(b"\n", 0, zero) + 1
        raise DataError(
            f"{name}, line {line}: there is a zero byte. If this is text, pass --encoding, as in utf-16-le."
        )
    return Source(name, content if content.endswith(b"\n") else content + b"\n", tuple(notices))


def unix_lines(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _contents(path: str, name: str) -> bytes:
    if path.startswith("sample:"):
        wanted, known = path.removeprefix("sample:").lower().removesuffix(".arff"), samples()
        if wanted not in known:
            raise UsageError(
                f"There is no sample {wanted!r}.{did_you_mean(wanted, known)} Choose from {', '.join(known)}."
            )
        path = str(known[wanted])
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as stream:
            size = os.fstat(stream.fileno()).st_size
            _check_size(size, name)
            return _drain(stream, name, size + 1)
    except FileNotFoundError:
        bundled = f" The bundled one is sample:{stem(path)}." if stem(path) in samples() else ""
        nearby = did_you_mean(Path(path).name, (each.name for each in Path(path).parent.glob("*")))
        raise DataError(f"There is no file {name}.{nearby or bundled}") from None
    except OSError as error:
        raise DataError(f"Cannot read {name}: {error.strerror or error}.") from None


def _gunzip(content: bytes, name: str) -> bytes:
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=BytesIO(content)) as stream:
            if len(content) * 1000 > _limit():  # it could be too large: measure it before keeping any
                _check_size(stream.seek(_limit() + 1), name)
                stream.seek(0)
            return _drain(stream, name, 0)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{name} is a damaged gzip file: {error}.") from None


def _drain(stream: BufferedIOBase, name: str, expected: int) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(max(expected - size, 2**20)):
        pieces.append(piece)
        size += len(piece)
        _check_size(size, name)
    return b"".join(pieces)


def _limit() -> int:
    return min(LARGEST_TEXT, usable_memory() // 4)


def _check_size(size: int, name: str) -> None:
    if size > 2**20 and size > _limit():
        raise DataError(
            f"{name} holds more than {_limit() // 2**20:,} MB of text, the limit here (a quarter of the memory, "
            f"and {LARGEST_TEXT // 2**30} GB at most). Work on a sample of its rows."
        )


def _detect(content: bytes) -> str:
    import cchardet

    # Detection is slow, so it is shown 64 kB from the line with the first byte beyond ASCII.
    window = 2**16
    block = next(start for start in range(0, len(content), window) if not content[start : start + window].isascii())
    first = block + len(content[block : block + window].decode("ascii", "replace").partition("\ufffd")[0])
    start = max(content.rfind(b"\n", 0, max(first - 200, 0)) + 1, first - 1000)
    shown = content[start : start + window]
    return str(cchardet.detect(shown[: shown.rfind(b"\n", first - start) + 1] or shown)["encoding"] or "UTF-8")


def _as_utf8(content: bytes, encoding: str, name: str) -> bytes:
    try:
        return content.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except LookupError:
        raise UsageError(f"{name}: the encoding {encoding!r} is unknown. Try --encoding windows-1252.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(
            f"{name}, line {line}: this is not {encoding} text. Name its encoding, as in --encoding windows-1252."
        ) from None
