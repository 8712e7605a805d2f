"""The bytes of a table: from a path, standard input or a sample's name, and out of any compression."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from workbench.files.source import PACKED_SUFFIX, TABLE_SUFFIX, samples, stem
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError, did_you_mean, some_of
from workbench.runtime.files import PathLike
from workbench.runtime.memory import usable_memory

LARGEST_TEXT = 2**31
ZIP = b"PK\x03\x04"

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh[1-9]1AY": "bz2", b"\xfd7zXZ": "lzma"}


class Contents(NamedTuple):
    name: str
    content: bytes
    member: str = ""
    """The file that was taken from a zip archive."""


def unpack(path: PathLike, member: str | None) -> Contents:
    name = "standard input" if str(path) == "-" else os.fspath(path)
    content, taken = _contents(os.fspath(path), name), ""
    if content.startswith(ZIP):
        content, taken = _unzip(content, name, member)
    for magic, module in _COMPRESSIONS.items():
        if re.match(magic, content):
            return Contents(name, _decompress(content, name, module), taken)
    return Contents(name, content, taken)


def is_model_file(path: PathLike) -> bool:
    if not Path(path).is_file():  # a pipe can be read only once
        return False
    with suppress(OSError), Path(path).open("rb") as stream:
        start = stream.read(40)
        return start.startswith(ZIP) and start.endswith(b"model.json")  # the name of the archive's first entry
    return False


def check_size(size: int, name: str) -> None:
    if size > 2**20 and size > _limit():
        raise DataError(
            f"{name} holds more than {_limit() // 2**20:,} MB of text, the limit here (a quarter of the memory, "
            f"and {LARGEST_TEXT // 2**30} GB at most). Work on a sample of its rows."
        )


def _limit() -> int:
    return min(LARGEST_TEXT, usable_memory() // 4)


def _contents(path: str, name: str) -> bytes:
    if path.startswith("sample:"):
        wanted, known = path.removeprefix("sample:").lower().removesuffix(".arff"), samples()
        if wanted not in known:
            raise UsageError(
                f"There is no sample {wanted!r}.{did_you_mean(wanted, known)} Choose from {', '.join(known)}."
            )
        path = str(known[wanted])
    if path == "-" and sys.stdin is None:
        raise DataError("Cannot read standard input: it is closed.")
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as stream:
            size = os.fstat(stream.fileno()).st_size
            check_size(size, name)
            return _drain(stream, name, size + 1)
    except FileNotFoundError:
        bundled = f" The bundled one is sample:{stem(path)}." if stem(path) in samples() else ""
        nearby = did_you_mean(Path(path).name, (each.name for each in Path(path).parent.glob("*")))
        raise DataError(f"There is no file {name}.{nearby or bundled}") from None
    except OSError as error:
        raise DataError(f"Cannot read {name}: {error.strerror or error}.") from None


def _decompress(content: bytes, name: str, module: str) -> bytes:
    import lzma
    import zlib

    open_stream: Callable[[BytesIO], IO[bytes]] = import_module(module).open
    try:
        with open_stream(BytesIO(content)) as stream:
            start = stream.read(min(20 * len(content) + 2**20, _limit()))
            if stream.read(1):  # it is packed unusually well: measure it before keeping more
                del start
                check_size(stream.seek(_limit() + 1), name)
                stream.seek(0)
                return _drain(stream, name, 0)
            return start
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        kind = {"bz2": "bzip2", "lzma": "xz"}.get(module, module)
        raise DataError(f"{name} is a damaged {kind} file: {error}.") from None


def _unzip(content: bytes, name: str, wanted: str | None) -> tuple[bytes, str]:
    """The archive's one table, and its name. A workbook is a zip archive too, and is returned whole."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            files = [each.filename for each in archive.infolist() if not each.is_dir()]
            if any(each.startswith("xl/") or each == "content.xml" for each in files):
                return content, ""
            entry = archive.getinfo(_table_among(files, name, wanted))
            check_size(entry.file_size, name)
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack unbounded
                raise NotImplementedError("its compression method is unusual")
            with archive.open(entry) as stream:
                return stream.read(entry.file_size + 1), entry.filename
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise DataError(
            f"Cannot open {name} as a zip archive or a workbook: {error}. Unpack or save it again."
        ) from None


def _table_among(files: list[str], name: str, wanted: str | None) -> str:
    if chosen := [each for each in files if wanted in (each, PurePosixPath(each).name)]:
        return chosen[0]
    if "model.json" in files:
        raise DataError(f"{name} is a saved model, not a table.")
    files = [each for each in files if not re.search(r"(?i)(^|/)(__MACOSX/|\.|readme|licen[cs]e)", each)]
    tables = [each for each in files if re.search(rf"(?i){TABLE_SUFFIX}({PACKED_SUFFIX})?$", each)]
    tables = [each for each in tables if not each.lower().endswith(".txt")] or tables or files
    if len(tables) != 1:
        raise DataError(f"{name} holds {some_of(tables) or 'no table'}. Name the one to read with {argument('sheet')}.")
    return tables[0]


def _drain(stream: IO[bytes], name: str, expected: int) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(max(expected - size, 2**20)):
        pieces.append(piece)
        size += len(piece)
        check_size(size, name)
    return b"".join(pieces)
