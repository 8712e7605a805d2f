from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from sparse_tables import awkward, everything_sparse

import workbench
from workbench import Attribute, Dataset
from workbench.data.sparse import SparseColumns
from workbench.workflows.convert import convert

HEADER = "@relation r\n@attribute n real\n@attribute l {a,'b,}'}\n@attribute s string\n@attribute d date\n@data\n"


@pytest.mark.parametrize("seed", range(4))
def test_sparse_rows_are_written_back_so(seed):
    table = replace(awkward(seed, weighted=seed % 2), sparse_rows=True)
    workbench.write(table, "one.arff")
    with everything_sparse():
        convert("one.arff", "two.arff")
    assert Path("one.arff").read_text() == Path("two.arff").read_text()
    assert Path("two.arff").read_text().partition("@data\n")[2].startswith("{")
    again = workbench.read("two.arff")
    assert np.array_equal(again.values, table.values, equal_nan=True)
    assert np.array_equal(again.weights, table.weights)


@pytest.mark.parametrize("types", [{}, {"n": "nominal", "l": "string"}])
@pytest.mark.parametrize("missing", [[], ["0", "a"]])
def test_every_spelling_of_a_row(read, columns, types, missing):
    sparse = "{0 5, 2 x}\n% note\n\n { } \n{3 2020-01-02T00:00:00,1 'b,}' ,0 ?}, {2}\n7,a,y,?\n{0 '1e999' 2 x}\n"
    epoch = "1970-01-01T00:00:00"
    dense = f"5,a,x,{epoch}\n0,a,'',{epoch}\n?,'b,}}','',2020-01-02T00:00:00,{{2}}\n7,a,y,?\n'1e999',a,x,{epoch}\n"
    sparse, dense = (rows.replace("1e999", "Infinity") for rows in (sparse, dense))
    found, expected = (read(HEADER + rows, types=types, missing=missing) for rows in (sparse, dense))
    assert columns(found) == columns(expected)
    assert found.attributes == expected.attributes
    assert found.weights.tolist() == [1, 1, 2, 1, 1]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("{0 1, 0 2}", "an index twice"),
        ("{4 1}", "not from 0 to 3"),
        ("{99999999999999999999 1}", "not from 0 to 3"),
        ("{0}", "needs pairs"),
        ("{0 }", "needs pairs"),
        ("{0 1", "brace"),
        ("{1 c}", "not a value of 'l'"),
        ("{0 1x}", "not a number"),
    ],
)
def test_a_bad_row_is_named(read, row, fault):
    with pytest.raises(workbench.DataError, match=f"line 10: .*{fault}"):
        read(HEADER + "{0 1}\n\n{}\n" + row + "\n{0 2}\n")


def test_a_cell_that_is_left_out_can_be_at_fault(read):
    with pytest.raises(workbench.DataError, match=r"line 7: 'a' is not a number"):
        read("@relation r\n@attribute l {a,1}\n@attribute n real\n@data\n{0 1}\n%\n{1 3}\n", types={"l": "numeric"})


def test_the_data_choose_the_store(read):
    header = "@relation r\n" + "".join(f"@attribute a{column} real\n" for column in range(1500)) + "@data\n"
    assert isinstance(read(header + ("1" + ",0" * 1499 + "\n") * 1500).values, SparseColumns)
    assert isinstance(read(header + "{0 1}\n" * 10).values, np.ndarray)
    assert isinstance(read("1 1:2 99999:3\n" * 100).values, SparseColumns)


def test_a_scipy_matrix_passes_for_an_array():
    matrix = scipy.sparse.coo_array(([1, 2, 0, np.nan, 4], ([0, 0, 1, 2, 2], [1, 1, 0, 3, 0])), shape=(3, 4))
    values, expected = Dataset("m", tuple(map(Attribute, "abc")), matrix, np.ones(4)).values, matrix.toarray()
    assert isinstance(values, SparseColumns)
    uses = [
        lambda x: x[-1],
        lambda x: x[0, 1:],
        lambda x: x[::-1, [0, 1]],
        lambda x: x[[2, 0]],
        lambda x: x[[0, 2], [1, 0]],
        lambda x: x.T.sum(axis=0),
        lambda x: 2 * x > 1,
        np.isnan,
        list,
    ]
    for use in uses:
        assert np.array_equal(use(values), use(expected), equal_nan=True)
