import io
import json
import pickle
import zipfile
from itertools import product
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


# Every other damage must be refused. These leave a sound model, which must then predict.
STILL_A_MODEL = {
    ("bag.seeds", "a number too large"),  # any seed will do
    ("bins.cuts", "axis 0 cut short"),  # of an attribute that the model never tests
    ("kept.predictors", "axis 0 cut short"),  # likewise
    ("loess.axes", "axis 0 cut short"),  # a polynomial in fewer terms
}


def damages(array):
    """The array cut short along each axis, and with one whole number of each field too large or too small."""
    for axis in np.flatnonzero(array.shape):
        yield f"axis {axis} cut short", np.delete(array, -1, axis)
    for field in array.dtype.names or [...]:
        if array.size and array[field].dtype.kind == "i":
            for position, (size, value) in product({0, array.size - 1}, [("large", 10**6), ("small", -(10**6))]):
                wild = array.copy()
                wild[field].flat[position] = value
                yield f"{'a number' if field is ... else field} too {size}", wild


def arrays_in(value, name=""):
    """The number of each array in a model's description, and its type and field."""
    if isinstance(value, list):
        for each in value:
            yield from arrays_in(each, name)
    elif isinstance(value, dict) and "array" in value:
        yield value["array"], name
    elif isinstance(value, dict):
        for field, each in value.items():
            yield from arrays_in(each, f"{value.get('type')}.{field}")


@pytest.mark.parametrize("path", KEPT, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_arrays_that_do_not_fit_never_reach_a_kernel(path):
    workbench.load(path).save("current.wb")  # so that the names are today's
    with zipfile.ZipFile("current.wb") as archive:
        names = dict(arrays_in(json.loads(archive.read("model.json"))["model"]))
        arrays = {number: np.load(io.BytesIO(archive.read(f"{number}.npy"))) for number in names}
    assert arrays
    data = workbench.read(f"sample:{json.loads(path.with_suffix('.json').read_text())['data']}")
    accepted = []
    for number, array in arrays.items():
        for damage, changed in damages(array):
            np.save(content := io.BytesIO(), changed)
            try:
                model = workbench.load(rewritten("current.wb", {f"{number}.npy": content.getvalue()}))
            except workbench.DataError:
                continue
            if (names[number], damage) in STILL_A_MODEL:
                assert np.isfinite(model.predict(data).outputs).all()
            else:
                accepted.append(f"{names[number]}: {damage}")
    assert not accepted, "\n".join(accepted)
