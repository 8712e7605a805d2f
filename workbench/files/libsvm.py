"""LIBSVM's sparse rows: the class, then `index:value` for each cell that is not 0."""

import re

import numpy as np

from workbench.data.arrays import Floats, Ints
from workbench.data.dataset import Attribute, Dataset
from workbench.data.sparse import SparseColumns
from workbench.files.options import ReadOptions
from workbench.files.retyping import retyped
from workbench.files.rows import Block
from workbench.files.source import Source, stem, unix_lines
from workbench.kernels.scan import Scanner
from workbench.runtime.memory import require_memory

_BYTES_OF_COLUMN = 200  # for its description


def read_libsvm(source: Source, options: ReadOptions) -> Dataset:
    """The column of index 7 is `att7`, and the class comes last."""
    indices, rows, numbers = _cells(source)
    is_class = indices < 0
    earlier = [int(each.name[3:]) for each in options.like if re.fullmatch(r"att\d+", each.name)]
    first = min([int(indices[~is_class].min(initial=1)), *earlier])
    last = max([int(indices.max(initial=0)), *earlier])  # a second file need not mention the last columns
    width, length = last - first + 2, int(is_class.sum())
    require_memory(_BYTES_OF_COLUMN * width, f"{source.name}: {width:,} columns", "Number the columns without gaps.")
    values = SparseColumns.of_cells(np.where(is_class, width - 1, indices - first), rows, numbers, (width, length))
    names, spelling = [*(f"att{index}" for index in range(first, last + 1)), "class"], options.spelling
    attributes = tuple(Attribute(name, spelling=spelling) for name in names)
    data = Dataset(
        stem(source.name),
        attributes,
        values,
        np.ones(length),
        notices=source.notices,
        types_declared=False,
        sparse_rows=True,
    )
    return retyped(data, options)


def _cells(source: Source) -> tuple[Ints, Ints, Floats]:
    """The index, row and number of each. A class has the index -1."""
    text = unix_lines(source.text).replace(b"\t", b" ")
    if b"#" in text or b"qid:" in text:
        text = re.sub(rb"#.*|qid:\d+", b"", text)
    whole, scanner = Block(text, 0, len(text), b" "), Scanner(text, 0, len(text), b" ", b"", ".", False)
    misfit, indices, rows, numbers = scanner.scan_libsvm(text.count(b":") + text.count(b"\n"))
    if misfit >= 0:
        message = "a LIBSVM row is one class and pairs of index and value, as in: 1 3:0.5 7:2"
        raise source.error(whole.line_at(misfit), message)
    places = rows.astype(np.int64) << 32 | (indices + 1)  # row and index as one number, which sorts by both
    if (np.diff(places) <= 0).any():
        places.sort()
        if len(repeated := places[1:][np.diff(places) == 0]):
            raise source.error(whole.line_of_row(repeated[0] >> 32), "the row gives an index twice. Remove one.")
    return indices, rows, numbers
