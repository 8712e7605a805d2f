"""Parquet, through pyarrow and a data frame. Its columns have types, so nothing is guessed."""

import json
from dataclasses import replace
from io import BytesIO
from typing import IO

from workbench.data.dataset import Dataset
from workbench.files.containers import check_size
from workbench.files.frames import from_frame, to_frame
from workbench.files.options import ReadOptions
from workbench.files.retyping import retyped
from workbench.files.source import stem
from workbench.runtime.errors import DataError, import_extra
from workbench.runtime.memory import require_memory

_COMMENTS = b"wb.comments"


def read_parquet(name: str, content: bytes, options: ReadOptions) -> Dataset:
    arrow = import_extra("pyarrow", "parquet", "Reading Parquet")
    parquet = import_extra("pyarrow.parquet", "parquet", "Reading Parquet")
    try:
        file = parquet.ParquetFile(BytesIO(content))
        about = file.metadata
        size = f"{name}: {about.num_rows:,} rows of {about.num_columns:,} columns"
        require_memory(8 * about.num_rows * about.num_columns, size, "Work on fewer rows or columns.")
        check_size(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)), name)
        table = file.read(use_threads=False)
        frame = table.to_pandas(use_threads=False, integer_object_nulls=True)
        comments = tuple(map(str, json.loads((table.schema.metadata or {}).get(_COMMENTS, "[]"))))
    except (arrow.ArrowException, OSError, ValueError) as error:
        raise DataError(f"{name} is a damaged Parquet file: {error}") from None
    if named := [level for level in frame.index.names if level is not None and level not in frame.columns]:
        frame = frame.reset_index(named)
    return retyped(replace(from_frame(frame, stem(name)), comments=comments), options)


def write_parquet(data: Dataset, stream: IO[bytes]) -> None:
    arrow = import_extra("pyarrow", "parquet", "Writing Parquet")
    parquet = import_extra("pyarrow.parquet", "parquet", "Writing Parquet")
    table = arrow.Table.from_pandas(to_frame(data), preserve_index=False)
    metadata = {**table.schema.metadata, _COMMENTS: json.dumps(data.comments)}
    parquet.write_table(table.replace_schema_metadata(metadata), stream)
