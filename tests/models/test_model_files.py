import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import workbench
from workbench.schemes.registry import SCHEMES

HERE = Path(__file__).parent
KEPT = sorted(HERE.glob("format-*/*.wb"))


def rewritten(path, changes):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile("changed.wb", "w") as archive:
        for name, content in (entries | changes).items():
            archive.writestr(name, content)
    return "changed.wb"


@pytest.mark.parametrize("path", KEPT, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_file_predicts_as_it_did(path):
    recorded = json.loads(path.with_suffix(".json").read_text())
    outputs = workbench.predict(path, f"sample:{recorded['data']}").outputs
    assert outputs[:20] == pytest.approx(np.array(recorded["outputs"]), rel=1e-9, abs=1e-12)


def test_every_scheme_has_a_kept_file():
    assert {entry.name for entry in SCHEMES} <= {path.stem.partition("-")[2] for path in KEPT}


def test_a_newer_format_asks_for_an_upgrade():
    newer = rewritten(KEPT[0], {"model.json": b'{"format": 99}'})
    with pytest.raises(workbench.DataError, match="format 99.*Upgrade"):
        workbench.load(newer)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_loading_runs_no_code():
    np.save(trapped := io.BytesIO(), np.array([Trap()]))
    Path("pickled.wb").write_bytes(pickle.dumps(Trap()))
    for path in ("pickled.wb", rewritten(KEPT[0], {"0.npy": trapped.getvalue()})):
        with pytest.raises(workbench.DataError, match="damaged"):
            workbench.load(path)
    assert not Path("sprung").exists()


@pytest.mark.parametrize("seed", range(40))
def test_damaged_bytes_are_refused_or_harmless(seed):
    random, path = np.random.default_rng(seed), HERE / "format-1/classifier-j48.wb"
    content = bytearray(path.read_bytes())
    content[random.integers(len(content))] ^= 1 << random.integers(8)
    Path("damaged.wb").write_bytes(content[: None if seed % 4 else random.integers(len(content))])
    try:
        outputs = workbench.predict("damaged.wb", "sample:labor").outputs
    except workbench.DataError as error:
        assert "damaged.wb" in str(error)
    else:
        assert np.array_equal(outputs, workbench.predict(path, "sample:labor").outputs)


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_arrays_that_do_not_fit_never_reach_a_kernel(path):
    """Each array in turn is cut short, or has its whole numbers put out of range."""
    with zipfile.ZipFile(path) as archive:
        arrays = {name: np.load(io.BytesIO(archive.read(name))) for name in archive.namelist() if name.endswith(".npy")}
    data, refused = workbench.read(f"sample:{json.loads(path.with_suffix('.json').read_text())['data']}"), 0
    for name, array in arrays.items():
        wild = array.copy()
        for column in [wild[each] for each in wild.dtype.names or ()] or [wild]:
            column[...] = 10**6 if column.dtype.kind == "i" else column
        for changed in (array[:-1], wild):
            np.save(content := io.BytesIO(), changed)
            try:
                outputs = workbench.predict(rewritten(path, {name: content.getvalue()}), data).outputs
                assert len(outputs) == len(data)
            except workbench.DataError:
                refused += 1
    assert refused
