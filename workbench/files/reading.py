"""Open a data file of either format."""

import re

from workbench.data.dataset import Dataset
from workbench.files.options import ReadOptions
from workbench.files.source import load
from workbench.runtime.files import PathLike

_ARFF_START = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)


def read_file(path: PathLike, options: ReadOptions) -> Dataset:
    """The contents decide the format, unless the name says ARFF and some line agrees."""
    source = load(path, options.encoding)
    named_arff = source.name.lower().removesuffix(".gz").endswith(".arff")
    if _ARFF_START.match(source.text) or (
        named_arff and re.search(rb"(?i)@(relation|attribute|data)|^\s*%", source.text)
    ):
        from workbench.files.arff.reader import read_arff

        return read_arff(source, options)
    from workbench.files.csv.reader import read_csv

    return read_csv(source, options)
