"""Files are written whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from workbench.runtime.errors import DataError, UsageError

PathLike = str | os.PathLike[str]

_drafts: set[Path] = set()


@contextmanager
def whole_file(path: PathLike) -> Iterator[BinaryIO]:
    """Write to a draft beside `path`, which takes its place only once it is complete."""
    try:
        if _is_stream(Path(path)):
            with Path(path).open("wb") as stream:
                yield stream
            return
        final = Path(os.path.realpath(path))
        draft = final.with_name(f".wb-{os.urandom(6).hex()}.part")
        _drafts.add(draft)
        try:
            with draft.open("xb") as stream:
                yield stream
            if final.exists():
                draft.chmod(final.stat().st_mode)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from None


def discard_drafts() -> None:
    """For a process about to end at once, with writes still under way."""
    for draft in _drafts.copy():
        with suppress(OSError):  # it may be gone, and Windows cannot delete an open file
            draft.unlink()


def check_outputs(outputs: Iterable[PathLike], inputs: Iterable[PathLike] = ()) -> None:
    """Find out before the long work that its results could not be kept, or would destroy an input."""
    sources = [Path(source) for source in inputs if os.path.isfile(source)]  # noqa: PTH113 - never raises
    taken: set[Path] = set()
    for output in map(Path, outputs):
        try:
            final = Path(os.path.realpath(output))
            if _is_stream(output):
                continue
            if final.exists() and any(final.samefile(source) for source in sources):
                raise UsageError(f"{output} is an input of this command, and would be lost. Write to another file.")
            if final in taken:
                raise UsageError(f"{output} is given for two outputs. Give each its own file.")
            taken.add(final)
            obstacle = _obstacle(final)
        except OSError as error:
            obstacle = error.strerror
        if obstacle:
            raise DataError(f"Cannot write {output}: {obstacle}.")


def _obstacle(path: Path) -> str | None:
    import tempfile

    if path.is_dir():
        return "it is a folder; name a file"
    if not path.parent.is_dir():
        return f"there is no folder {path.parent}; create it first"
    if path.exists() and not os.access(path, os.W_OK):
        return "it is read-only"
    tempfile.TemporaryFile(dir=path.parent).close()
    return None


def _is_stream(path: Path) -> bool:
    """Devices and pipes, such as /dev/stdout, must be written to, not replaced."""
    return path.is_char_device() or path.is_fifo() or str(path).startswith(("/dev/std", "/dev/fd/"))
