import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT

import workbench


@pytest.fixture
def entries():
    workbench.classify("sample:labor", "vote:members=nb+logistic+j48", folds=2).model.save("model.wb")
    with zipfile.ZipFile("model.wb") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def load(entries, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("changed.wb", "w", compression) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return workbench.load("changed.wb")


def described(entries, change):
    description = json.loads(entries["model.json"])
    change(description["model"])
    return entries | {"model.json": json.dumps(description)}


def test_a_file_has_tags_and_every_option(entries):
    model = json.loads(entries["model.json"])["model"]
    assert [each["type"] for each in model["model"]["members"]] == ["bayes", "logistic", "tree"]
    assert model["scheme"]["json"]["classifier"]["members"][2]["confidence"] == 0.25


def test_a_field_that_a_file_lacks_takes_its_default(entries):
    assert load(described(entries, lambda model: model.pop("ranges"))).ranges is None


@pytest.mark.parametrize("change", [{"colour": 1}, {"model": {"type": "os:system"}}])
def test_what_only_a_newer_release_knows_asks_for_an_upgrade(entries, change):
    with pytest.raises(workbench.DataError, match="Upgrade"):
        load(described(entries, lambda model: model.update(change)))


def test_loading_imports_no_module_that_a_file_names():
    Path("planted.py").write_text("")
    with zipfile.ZipFile(ROOT / "tests/models/format-1/classifier-j48.wb") as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with pytest.raises(workbench.DataError, match="damaged"):
        load(described(entries, lambda model: model.update(scheme="python:class=planted.Trap")))
    assert "planted" not in sys.modules


@pytest.mark.parametrize("wild", [np.nan, np.inf])
def test_a_number_that_is_not_finite_is_damage(entries, wild):
    gappy = json.loads(entries["model.json"])["model"]["ranges"]["array"]
    arrays = {
        name: np.load(io.BytesIO(each)) for name, each in entries.items() if name not in ("model.json", f"{gappy}.npy")
    }
    floats = {name: array for name, array in arrays.items() if array.dtype == float}
    assert floats
    for name, array in floats.items():
        array.flat[-1] = wild
        np.save(content := io.BytesIO(), array)
        with pytest.raises(workbench.DataError, match="not finite"):
            load(entries | {name: content.getvalue()})


@pytest.mark.parametrize("compression", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_compression_whose_size_cannot_be_bounded_is_refused(entries, compression):
    with pytest.raises(workbench.DataError, match="deflate"):
        load(entries, compression)
