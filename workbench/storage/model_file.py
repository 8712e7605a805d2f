"""The model file: a zip of `model.json`, which describes a tree of `Stored` values, and their arrays as `.npy`.

Reading builds only the types in `tags`, checks each field against its declared type, and never unpickles.
"""

import io
import json
import math
import zipfile
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Protocol, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from workbench import __version__
from workbench.data.stored import MAY_HAVE_GAPS, Stored, require
from workbench.runtime.errors import DataError, UsageError, quoted
from workbench.runtime.files import PathLike, whole_file
from workbench.runtime.memory import require_memory
from workbench.storage.migrations import MIGRATIONS
from workbench.storage.tags import TAGS, class_of, tag_of

FORMAT = 2


class Verifiable(Protocol):
    def verify(self) -> None: ...


Root = TypeVar("Root", bound=Verifiable)


class _NewerError(Exception):
    """The file has something that this release does not know."""


def write_model(root: Stored, path: PathLike) -> None:
    arrays: list[Any] = []

    def encoded(value: object) -> object:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return {"array": len(arrays) - 1}
        if isinstance(value, tuple):
            return [encoded(each) for each in value]
        if isinstance(value, dict):
            return {"json": value}
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if not is_dataclass(value) or not (tag := tag_of(value)):
            raise UsageError(f"{type(value).__name__} cannot be saved: a model file holds only wb's own models.")
        written = fields(value)
        if tag in ("attribute", "spelling"):  # there can be very many, so their defaults go without saying
            written = tuple(each for each in written if getattr(value, each.name) != each.default)
        return {"type": tag} | {each.name: encoded(getattr(value, each.name)) for each in written}

    description = {"format": FORMAT, "written_by": f"wb {__version__}", "model": encoded(root)}
    with whole_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        # Entries carry no date, so that the same model gives the same bytes.
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(description), zipfile.ZIP_DEFLATED, 1)
        for number, array in enumerate(arrays):
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{number}.npy"), content.getvalue(), zipfile.ZIP_DEFLATED, 1)


def read_model(path: PathLike, kind: type[Root]) -> Root:
    advice = "`wb classify --save` makes one."
    try:
        with zipfile.ZipFile(path) as archive:
            root: Root = _Decoder(archive).root(kind)
        root.verify()
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise DataError(f"Cannot read the model {path}: {error.strerror}. {advice}") from None
    except _NewerError as error:
        raise DataError(f"{path} has {error}, from a newer wb than this one ({__version__}). Upgrade wb.") from None
    except Exception as error:  # a damaged archive can make zipfile, NumPy or json raise nearly anything
        reason = "its contents cannot be read"
        if isinstance(error, DataError | zipfile.BadZipFile):
            reason = str(error).rstrip(". ")
        raise DataError(f"{path} is damaged, or is not a wb model: {reason}. {advice}") from None
    return root


class _Decoder:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        require_memory(sum(entry.file_size for entry in archive.infolist()), "unpacked, it", "")
        self.archive = archive
        self.arrays_read: set[int] = set()

    def root(self, kind: type) -> Any:
        description = json.loads(self._entry("model.json"))
        if description["format"] > FORMAT:
            raise _NewerError(f"model format {description['format']}")
        model = description["model"]
        for older in range(description["format"], FORMAT):
            model = MIGRATIONS[older](model)
        return self._value(model, kind)

    def _value(self, value: Any, kind: Any, may_have_gaps: bool = False) -> Any:
        """Raises DataError unless the value is of the declared kind."""
        kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        if isinstance(value, list):
            (sequence,) = (each for each in kinds if get_origin(each) is tuple)
            return tuple(self._value(each, get_args(sequence)[0]) for each in value)
        if isinstance(value, dict) and "json" in value:
            require(get_origin(kind) is dict, isinstance(value["json"], dict))
            return value["json"]
        if isinstance(value, dict) and "array" in value:
            array = self._array(value["array"])
            require(array.dtype.isnative, array.dtype.type in map(_scalar_type, kinds), array.ndim > 0)
            _require_finite(array[~np.isnan(array)] if may_have_gaps else array)
            return np.ascontiguousarray(array)
        if isinstance(value, dict):
            return self._record(value, kinds)
        if float in kinds and isinstance(value, int | float):
            _require_finite(np.array(float(value)))
            return float(value)
        require(any(value in get_args(each) if get_origin(each) is Literal else type(value) is each for each in kinds))
        return value

    def _record(self, record: dict[str, Any], kinds: tuple[Any, ...]) -> Any:
        """A field that the file lacks takes its default."""
        if (tag := record.pop("type")) not in TAGS:
            raise _NewerError(f"a part of the type {quoted(tag)}")
        found = class_of(tag)
        require(issubclass(found, kinds))
        declared = _fields_of(found)
        if unknown := record.keys() - declared.keys():
            raise _NewerError(f"a {tag} with the field {quoted(min(unknown))}")
        return found(**{name: self._value(value, *declared[name]) for name, value in record.items()})

    def _array(self, number: int) -> Any:
        require(number not in self.arrays_read)
        self.arrays_read.add(number)
        content = io.BytesIO(self._entry(f"{number}.npy"))
        require(np.lib.format.read_magic(content) == (1, 0))
        shape, _, dtype = np.lib.format.read_array_header_1_0(content)
        require(math.prod(shape) * dtype.itemsize <= len(content.getbuffer()))
        content.seek(0)
        return np.load(content, allow_pickle=False)

    def _entry(self, name: str) -> bytes:
        """No more is unpacked than the entry declares, which zipfile can promise only for deflate."""
        entry = self.archive.getinfo(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DataError("it is not compressed by deflate")
        with self.archive.open(entry) as stream:
            return stream.read(entry.file_size)


@cache
def _fields_of(record: Any) -> dict[str, tuple[Any, bool]]:
    """Each field's type, and whether it may have gaps."""
    types = get_type_hints(record)
    return {each.name: (types[each.name], each.metadata == MAY_HAVE_GAPS) for each in fields(record)}


def _require_finite(array: Any) -> None:
    columns = [array[name] for name in array.dtype.names] if array.dtype.names else [array]
    if not all(np.isfinite(column).all() for column in columns):
        raise DataError("some of its numbers are not finite")


def _scalar_type(kind: Any) -> Any:
    """Of an array annotation, such as float64 for `NDArray[float64]`."""
    return _scalar_type(get_args(kind)[-1]) if get_args(kind) else kind
