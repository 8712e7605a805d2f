"""Copy a view's values out of the table that it looks at."""

import cython


def gather(
    values: cython.const[cython.double][:, ::1],
    columns: cython.const[cython.int][::1],
    rows: cython.const[cython.int][::1],
    out: cython.double[:, ::1],
) -> None:
    with cython.nogil:
        for j in range(columns.shape[0]):
            column = columns[j]
            for i in range(rows.shape[0]):
                out[j, i] = values[column, rows[i]]
