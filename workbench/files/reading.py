"""Open a data file of any format. Its contents decide which."""

import re
from dataclasses import replace

from workbench.data.dataset import Dataset
from workbench.files.containers import ZIP, unpack
from workbench.files.options import ReadOptions
from workbench.files.source import Source, decode
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.files import PathLike
from workbench.runtime.notices import Note

_WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")
_OTHER_FORMATS = {b"%PDF-": "a PDF file", b"SQLite format 3\0": "a database", b"$FL2@": "an SPSS file"}
_ARFF_START = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_LIBSVM_START = (
    rb"(?:\s*+(?:#[^\n]*+|[-+.\d]++[ \t\r]*+)\n)*+\s*+[-+.,\deE]++(?:[ \t]++(?:\d++|qid):[-+.\deE]++)++[ \t]*+[#\r\n]"
)


def read_file(path: PathLike, options: ReadOptions) -> Dataset:
    name, content, member = unpack(path, options.sheet)
    is_workbook = content.startswith(_WORKBOOKS)
    if options.sheet and not (is_workbook or member or options.like):
        raise UsageError(f"{name} is neither a workbook nor a zip archive, so {argument('sheet')} does not apply.")
    for magic, what in _OTHER_FORMATS.items():
        if content.startswith(magic):
            raise DataError(f"{name} is {what}. Save its table as CSV.")
    if is_workbook:
        from workbench.files.workbook import read_workbook

        is_for_archive = bool(member) and member.endswith(options.sheet or "")
        data = read_workbook(name, content, replace(options, sheet=None) if is_for_archive else options)
    elif content.startswith(b"PAR1\x15"):
        from workbench.files.parquet import read_parquet

        data = read_parquet(name, content, options)
    else:
        source = decode(name, content, options.encoding)
        del content  # a decoded copy may have replaced it
        data = _read_text(source, member or name, options)
    if member:
        return replace(data, notices=(Note("archive", f"Read {member} from {name}."), *data.notices))
    return data


def _read_text(source: Source, file_name: str, options: ReadOptions) -> Dataset:
    is_named_arff = re.search(r"(?i)\.arff(\.\w+)?$", file_name)
    if _ARFF_START.match(source.text) or (
        is_named_arff and re.search(rb"(?i)@(relation|attribute|data)|^\s*%", source.text)
    ):
        from workbench.files.arff.reader import read_arff

        return read_arff(source, options)
    if not options.separator and b":" in source.text[: 2**16] and re.match(_LIBSVM_START, source.text):
        from workbench.files.libsvm import read_libsvm

        return read_libsvm(source, options)
    from workbench.files.csv.reader import read_csv

    return read_csv(source, options)
