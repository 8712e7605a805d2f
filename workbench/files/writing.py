"""Write a data set as ARFF, CSV or Parquet, so that it reads back the same."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from workbench.data.arrays import Floats, ints, label_codes
from workbench.data.dataset import Dataset
from workbench.data.sparse import SparseColumns
from workbench.data.stores import cut
from workbench.data.texts import number_text, number_texts
from workbench.data.times import finest_unit, iso_texts
from workbench.files import dates
from workbench.files.arff.header import MEKA_OPTION, meka_labels
from workbench.files.arff.tokens import quote
from workbench.files.columns import type_argument
from workbench.files.csv.dialect import needs_quotes_to_survive
from workbench.files.marks import honest_commands
from workbench.files.numbers import is_missing_word, looks_numeric
from workbench.runtime import progress
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError, quoted
from workbench.runtime.files import PathLike, whole_file
from workbench.runtime.notices import Notice
from workbench.runtime.threads import blocks

_SEPARATORS = {"csv": ",", "tsv": "\t"}


def format_of(path: PathLike, data: Dataset | None = None) -> str:
    """`arff`, `csv`, `tsv` or `parquet`, by the extension; refuses one that would lose the weights."""
    name = str(path).lower()
    extension = Path(name.removesuffix(".gz")).suffix[1:]
    if extension not in ("arff", *_SEPARATORS) and not name.endswith(".parquet"):
        raise UsageError(
            f"Cannot tell the format of {path}. End its name with .arff, .csv or .tsv, perhaps with .gz, "
            "or with .parquet."
        )
    if extension in _SEPARATORS and data is not None and (data.weights != 1).any():
        raise DataError(f"The rows have weights, which {path} could not keep. Write an .arff file.")
    return extension


def write(data: Dataset, path: PathLike) -> None:
    """In the format of the extension: .arff, .csv or .tsv, with .gz after it to compress, or .parquet."""
    import gzip

    extension = format_of(path, data)
    _require_every_cell(data, path)
    with whole_file(path) as stream:
        if extension == "parquet":
            from workbench.files.parquet import write_parquet

            write_parquet(data, stream)
        elif str(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed:
                compressed.writelines(map(str.encode, render(data, extension)))
        else:
            stream.writelines(map(str.encode, render(data, extension)))


def left_behind(data: Dataset, path: PathLike) -> list[Notice]:
    """Warnings of what the table says about itself, and the written file will not."""
    notices, extension = [], format_of(path)
    if extension in _SEPARATORS and honest_commands(data.comments):
        message = (
            f"The table was changed with the class in view, which {path} cannot record. "
            "Scores on it will be optimistic, with no warning. Write .arff or .parquet to keep the mark."
        )
        notices.append(Notice("mark-lost", message))
    if extension == "arff" and meka_labels(data.name, data.attributes):
        return notices
    options = []
    if data.target and data.target != data.names[-1]:
        options.append(argument("target", data.target))
    if set_aside := [name for name in data.set_aside if name != data.target]:
        options.append(argument("ignore", set_aside if len(set_aside) <= 8 else ...))
    if options:
        message = f"{path} does not record the roles of its columns. Read it with {' and '.join(options)}."
        notices.append(Notice("roles-lost", message))
    return notices


def _require_every_cell(data: Dataset, path: PathLike) -> None:
    for attribute in data.attributes:
        if unread := attribute.spelling.unread:
            advice = f"Pass {type_argument(attribute.name, 'string')} to keep the text"
            if not unread[0].lstrip("+-").isdecimal():
                advice += f", or {argument('missing', list(unread))} to write gaps"
            raise DataError(f"{path} would lose cells of {attribute.name!r}, such as {quoted(unread[0])}. {advice}.")


def render(data: Dataset, extension: str) -> Iterator[str]:
    return _arff(data) if extension == "arff" else _csv(data, _SEPARATORS[extension])


def csv_cell(text: str, force: bool = False) -> str:
    """Quoted wherever a reader might otherwise split it, trim it or take it for missing."""
    if force or not text or needs_quotes_to_survive(text) or re.search(r"""[,;|"\t\r\n]|^['#@%\ufeff]""", text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _arff(data: Dataset) -> Iterator[str]:
    yield "".join(f"% {line}".rstrip() + "\n" for comment in data.comments for line in comment.splitlines() or [""])
    relation = data.name
    if not data.set_aside.keys() >= {*meka_labels(relation, data.attributes)}:  # MEKA's labels have moved or gone
        relation = MEKA_OPTION.sub(r"\1", relation)
    yield f"@relation {quote(relation)}\n\n"
    for column, attribute in enumerate(data.attributes):
        kind: str = "string" if attribute.kind == "text" else attribute.kind
        if kind == "nominal":
            kind = "{" + ",".join(map(quote, attribute.labels)) + "}"
        # Java has no pattern for microseconds. Under the default one it passes over the decimals, and we read them.
        elif kind == "date" and finest_unit(data.values[column]) == "ms":
            kind += " \"yyyy-MM-dd'T'HH:mm:ss.SSS\""
        weight = "" if attribute.weight == 1 else f" {{{number_text(attribute.weight)}}}"
        yield f"@attribute {quote(attribute.name)} {kind}{weight}\n"
    yield "\n@data\n"
    yield from _rows(data, _sparse_lines(data) if data.sparse_rows else _dense_lines(data, ",", quote, "?"))


def _csv(data: Dataset, separator: str) -> Iterator[str]:
    # Names that could pass for values are all quoted, which marks the line as a header.
    doubtful = any(
        looks_numeric(each.name)
        or is_missing_word(each.name)
        or each.name in each.labels
        or any(dates.spellings(each.name))
        for each in data.attributes
    ) or any(name != name.strip() for name in data.names)
    yield separator.join(csv_cell(name, doubtful) for name in data.names) + "\n"
    # A row with no values would be skipped as empty, so its gaps are spelt out.
    is_empty = np.ones(len(data), bool)
    for column in range(len(data.attributes)):
        is_empty &= np.isnan(data.values[column])
        if not is_empty.any():
            break
    yield from _rows(data, _dense_lines(data, separator, csv_cell, "?" if is_empty.any() else ""))


def _rows(data: Dataset, lines_of: Callable[[slice], Iterable[str]]) -> Iterator[str]:
    width = 100 if data.sparse_rows and isinstance(data.values, SparseColumns) else len(data.attributes)
    pieces = blocks(len(data), width, max(2e5, 200 * width), max(2e5, 200 * width))
    with progress.task("Writing", len(pieces)) as task:
        for rows in pieces:
            lines = lines_of(rows)
            if (data.weights[rows] != 1).any():
                weights = data.weights[rows].tolist()
                lines = (
                    line if w == 1 else f"{line},{{{number_text(w)}}}" for line, w in zip(lines, weights, strict=True)
                )
            yield "\n".join(itertools.chain(lines, [""]))
            task.done += 1


def _dense_lines(
    data: Dataset, separator: str, spell: Callable[[str], str], missing: str
) -> Callable[[slice], Iterable[str]]:
    spellers = [_speller(data, column, spell, missing) for column in range(len(data.attributes))]

    def lines(rows: slice) -> Iterable[str]:
        values = cut(data.values, ints(np.arange(len(spellers))), ints(np.arange(rows.start, rows.stop)))
        columns = (speller(column, rows) for speller, column in zip(spellers, values, strict=True))
        return map(separator.join, zip(*columns, strict=True))

    return lines


def _sparse_lines(data: Dataset) -> Callable[[slice], Iterable[str]]:
    """Strings and dates are never left out, since programs disagree on what that means."""
    cells = SparseColumns.of(data.values)
    columns, rows, texts = [cells.columns], [cells.rows], [np.array(number_texts(cells.numbers, "?"), object)]
    is_kept = np.ones(len(cells.rows), bool)
    for column, attribute in enumerate(data.attributes):
        if attribute.kind == "numeric":
            continue
        own = slice(*cells.starts[column : column + 2])
        if attribute.kind == "nominal":
            texts[0][own] = _speller(data, column, quote, "?")(cells.numbers[own], own)
        else:
            is_kept[own] = False
            columns.append(np.full(len(data), column, np.int32))
            rows.append(np.arange(len(data), dtype=np.int32))
            texts.append(np.array(_speller(data, column, quote, "?")(cells[column], slice(None)), object))
    all_columns, all_rows, all_texts = (
        np.concatenate([each[0][is_kept], *each[1:]]) for each in (columns, rows, texts)
    )
    order = np.lexsort((all_columns, all_rows))
    starts = np.searchsorted(all_rows[order], np.arange(len(data) + 1)).tolist()

    def lines(block: slice) -> Iterator[str]:
        for start, stop in itertools.pairwise(starts[block.start : block.stop + 1]):
            pairs = zip(all_columns[order[start:stop]].tolist(), all_texts[order[start:stop]], strict=True)
            yield "{" + ",".join(f"{column} {text}" for column, text in pairs) + "}"

    return lines


def _speller(
    data: Dataset, column: int, spell: Callable[[str], str], missing: str
) -> Callable[[Floats, slice], list[str]]:
    """A function of some of the column's values, and of the rows that they are from."""
    attribute = data.attributes[column]
    if attribute.has_labels:
        labels = np.array([*map(spell, attribute.labels), missing], object)
        return lambda values, _: labels[label_codes(values)].tolist()
    if attribute.kind == "date":  # the whole column decides how fine they are
        texts = [missing if text == "NaT" else text for text in iso_texts(data.values[column])]
        return lambda _, rows: texts[rows]
    return lambda values, _: number_texts(values, missing)
