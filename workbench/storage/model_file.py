"""The model file: a zip of `model.json`, which describes a tree of `Stored` values, and their arrays as `.npy`.

Reading builds only registered `Stored` classes, checks each field against its declared type, and never unpickles.
"""

import io
import json
import math
import zipfile
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, Literal, Protocol, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from workbench import __version__
from workbench.data.dataset import Attribute
from workbench.data.stored import Stored, require
from workbench.runtime.errors import DataError
from workbench.runtime.files import PathLike, whole_file
from workbench.runtime.memory import require_memory
from workbench.schemes.registry import SCHEMES

FORMAT = 1


class Verifiable(Protocol):
    def verify(self) -> None: ...


Root = TypeVar("Root", bound=Verifiable)


def write_model(root: Stored, path: PathLike) -> None:
    arrays: list[Any] = []

    def encoded(value: object) -> object:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return {"array": len(arrays) - 1}
        if isinstance(value, tuple):
            return [encoded(each) for each in value]
        if is_dataclass(value):
            return {"type": type(value).__name__} | {
                each.name: encoded(getattr(value, each.name)) for each in fields(value)
            }
        return value.item() if isinstance(value, np.generic) else value

    description = {"format": FORMAT, "written_by": f"wb {__version__}", "model": encoded(root)}
    with whole_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        # Entries carry no date, so that the same model gives the same bytes.
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(description), zipfile.ZIP_DEFLATED, 1)
        for number, array in enumerate(arrays):
            np.save(content := io.BytesIO(), array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{number}.npy"), content.getvalue(), zipfile.ZIP_DEFLATED, 1)


def read_model(path: PathLike, kind: type[Root]) -> Root:
    try:
        with zipfile.ZipFile(path) as archive:
            require_memory(sum(entry.file_size for entry in archive.infolist()), "unpacked, it", "")
            description = json.loads(archive.read("model.json"))
            if description["format"] <= FORMAT:
                root: Root = _Decoder(archive).decoded(description["model"], kind)
                root.verify()
                return root
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise DataError(f"Cannot read the model {path}: {error.strerror}. Make one with wb classify --save.") from None
    except Exception as error:  # a damaged archive can make zipfile, NumPy or json raise nearly anything
        reason = (
            str(error).rstrip(". ")
            if isinstance(error, DataError | zipfile.BadZipFile)
            else "its contents cannot be read"
        )
        raise DataError(
            f"{path} is damaged, or is not a wb model: {reason}. Make one with wb classify --save."
        ) from None
    raise DataError(
        f"{path} has model format {description['format']}, from a newer wb; this one (wb {__version__}) reads "
        f"formats up to {FORMAT}. Upgrade wb."
    )


class _Decoder:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.hints: dict[type, dict[str, Any]] = {}
        self.arrays_read: set[int] = set()

    def decoded(self, value: Any, kind: Any) -> Any:
        """Raises DataError unless the value is of the declared kind."""
        origin, arguments = get_origin(kind), get_args(kind)
        if isinstance(value, dict) and "array" in value:
            array = self._array(value["array"])
            require(array.dtype.isnative, array.dtype.type is _scalar_type(kind), array.ndim > 0)
            return np.ascontiguousarray(array)
        if isinstance(value, list):
            require(origin is tuple)
            return tuple(self.decoded(each, arguments[0]) for each in value)
        if isinstance(value, dict):
            found = self._class(value["type"])
            require(issubclass(found, kind))
            if found not in self.hints:
                self.hints[found] = get_type_hints(found)
            return found(
                **{each.name: self.decoded(value[each.name], self.hints[found][each.name]) for each in fields(found)}
            )
        if origin is Literal:
            require(value in arguments)
        else:
            require(origin in (None, UnionType), isinstance(value, kind) or (kind is float and isinstance(value, int)))
        return float(value) if kind is float else value

    def _array(self, number: int) -> Any:
        require(number not in self.arrays_read)
        self.arrays_read.add(number)
        content = io.BytesIO(self.archive.read(f"{number}.npy"))
        require(np.lib.format.read_magic(content) == (1, 0))
        shape, _, dtype = np.lib.format.read_array_header_1_0(content)
        require(math.prod(shape) * dtype.itemsize <= len(content.getbuffer()))
        content.seek(0)
        return np.load(content, allow_pickle=False)

    @staticmethod
    def _class(name: str) -> Any:
        """Scheme modules are imported, which registers their models, only until the name is known."""
        if name == "Attribute":
            return Attribute
        for entry in sorted(SCHEMES, key=lambda entry: entry.role != "classifier"):
            if name in Stored.kinds:
                break
            entry.load()
        return Stored.kinds[name]


def _scalar_type(kind: Any) -> Any:
    """Of an array annotation, such as float64 for `NDArray[float64]`."""
    return _scalar_type(get_args(kind)[-1]) if get_args(kind) else kind
