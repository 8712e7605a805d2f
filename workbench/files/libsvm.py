"""LIBSVM's sparse rows: the class, then `index:value` for each cell that is not 0."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.data.arrays import Floats
from workbench.data.dataset import Attribute, Dataset
from workbench.files.align import retyped
from workbench.files.options import ReadOptions
from workbench.files.source import Source, stem, unix_lines
from workbench.runtime.memory import require_memory

_NUMBER = rb"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
_ROW = re.compile(rb"%b(?:\s++\d{1,9}+:(?:%b|(?i:nan)))*+" % (_NUMBER, _NUMBER))


class SparseRows(NamedTuple):
    classes: Floats
    rows: NDArray[np.intp]
    indices: NDArray[np.intp]
    values: Floats


def read_libsvm(source: Source, options: ReadOptions) -> Dataset:
    """The column of index 7 is `att7`, and the class comes last."""
    classes, rows, indices, cells = _parse(source)
    earlier = [int(each.name[3:]) for each in options.like if re.fullmatch(r"att\d+", each.name)]
    first = min([int(indices.min(initial=1)), *earlier])
    last = max([int(indices.max(initial=0)), *earlier])  # a second file need not mention the last columns
    width = last - first + 2
    # With few rows, a column's description outweighs its values.
    size = (8 * len(classes) + 200) * width
    require_memory(size, f"{source.name}: {len(classes):,} rows of {width:,} columns", "Work on fewer rows or columns.")
    values = np.zeros((width, len(classes)))
    values[indices - first, rows], values[-1] = cells, classes
    names = [*(f"att{index}" for index in range(first, last + 1)), "class"]
    attributes = tuple(Attribute(name, spelling=options.spelling) for name in names)
    data = Dataset(stem(source.name), attributes, values, np.ones(len(classes)), (), source.notices, False)
    return retyped(data, options)


def _parse(source: Source) -> SparseRows:
    classes, pairs = [], []
    for number, line in enumerate(re.sub(rb"#.*|qid:\d+", b"", unix_lines(source.text)).split(b"\n"), 1):
        if not (line := line.strip()):
            continue
        if not _ROW.fullmatch(line):
            raise source.error(number, "a LIBSVM row is one class and pairs of index and value, as in: 1 3:0.5 7:2")
        numbers = np.array(line.replace(b":", b" ").split(), float)
        if len(set(numbers[1::2].tolist())) < len(numbers) // 2:
            raise source.error(number, "the row gives an index twice. Remove one.")
        classes.append(numbers[0])
        pairs.append(numbers[1:])
    indices, values = np.concatenate(pairs).reshape(-1, 2).T
    rows = np.repeat(np.arange(len(pairs)), [len(each) // 2 for each in pairs])
    return SparseRows(np.array(classes), rows, indices.astype(np.intp), values)
