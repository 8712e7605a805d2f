"""What cannot fit is refused before it is built, and long lines take no longer than their length."""

import gzip
import resource
import time
from contextlib import suppress

import pytest
from helpers import run

import workbench
from workbench.files import containers
from workbench.runtime import memory

WIDE = "@relation r\n" + "".join(f"@attribute a{column} real\n" for column in range(10_000)) + "@data\n"
ARFF = "@relation r\n@attribute a real\n@data\n"


def test_sparse_rows_are_refused_only_where_a_dense_copy_is_asked_for(read, monkeypatch):
    monkeypatch.setattr(memory, "usable_memory", lambda: 2**34)
    data = read(WIDE + "{}\n" * 300_000)
    assert data.values.shape == (10_000, 300_000)
    with pytest.raises(
        workbench.DataError, match=r"300,000 rows of 10,000 sparse columns would take 22,888 MB.* 4,096"
    ):
        data.to_frame()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_too_much_text(pack, read, monkeypatch):
    monkeypatch.setattr(containers, "usable_memory", lambda: 2**23)
    with pytest.raises(workbench.DataError, match="more than 2 MB of text"):
        read(pack(b"1,2\n" * 2**20))


def test_the_limit_follows_ulimit(saved):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))

    done = run("inspect", saved(WIDE + ",".join("1" * 10_000) + "\n" + "{}\n" * 10_000), "--jobs", 1, preexec_fn=limit)
    assert done.status == 3
    assert "the limit here is 512 MB" in done.err


def test_a_damaged_gzip(read):
    with pytest.raises(workbench.DataError, match="damaged gzip"):
        read(gzip.compress(b"a,b\n1,2\n")[:-6])


@pytest.mark.parametrize("start", ["", "a,b\n'x',", 'a;b\n"x";', ARFF, "@relation r\n@attribute a "])
@pytest.mark.parametrize("piece", ["1", " ", "\\'", '"', '" ', "1.", ",111", "%"])
def test_a_long_line_is_not_quadratic(start, piece, read):
    """Quadratic work on this line would take tens of seconds."""
    began = time.thread_time()
    with suppress(workbench.WorkbenchError):
        read(start + piece * (60_000 // len(piece)) + "x\n")
    assert time.thread_time() - began < 3
