"""Every build of the vectorised kernels that this CPU can run gives the same bits.

Each runs in a process of its own, as this file with the build's name for an argument.
"""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

LEVELS = ["", "x86_v3", "x86_v4"]
CLASSIFIERS = ["j48", "reptree", "randomforest:size=3", "id3", "oner", "nb", "knn:k=3,weighting=inverse"]
CLASSIFIERS += ["logistic", "svm", "svm:kernel=rbf", "svm:kernel=polynomial"]
REGRESSORS = ["reptree", "randomforest:size=3", "knn:k=3", "loess"]
RANKERS = ["infogain", "relieff"]
MERITS = ["cfs", "wrapper:classifier=nb", "wrapper:classifier=knn"]


def results():
    """On tables that reach each way of sorting, and lengths that leave a part of a vector over."""
    import numpy as np
    from helpers import examples, mixed

    from workbench.classifiers.base import Classifier
    from workbench.data.examples import Examples
    from workbench.evaluators.base import Evaluator

    random = np.random.default_rng(0)
    x = random.normal(size=(19, 333))
    x[:4], x[4:8] = x[:4].round(), np.maximum(x[4:8], 1)
    columns = {f"x{j}": column for j, column in enumerate(x)}
    classes = [str(each) for each in np.digitize(x[::3].sum(axis=0), [0, 2, 4])]
    tables = {
        "numbers": examples(**columns, y=classes),
        "weighted": examples(random.uniform(0.2, 2, 333), **columns, y=classes),
        "gaps": Examples.of(mixed(0, rows=333)),
    }
    for name, data in tables.items():
        for spelling in CLASSIFIERS:
            yield f"{spelling} on {name}", Classifier.parse(spelling).fit(data.take(slice(301))).predict(data)
        for spelling in RANKERS:
            if name != "weighted" or Evaluator.parse(spelling).accepts.weights:
                yield f"{spelling} on {name}", Evaluator.parse(spelling).scores(data)
        for spelling in MERITS:
            merit = Evaluator.parse(spelling).fit(data)
            parent, flips = np.arange(data.width) % 2 == 0, np.arange(data.width, dtype=np.int32)
            yield f"{spelling} on {name}", merit.flipped(parent, flips, len(flips))
    data = Examples.of(mixed(0, rows=333, numeric_class=True))
    for spelling in REGRESSORS:
        yield f"{spelling} on a numeric class", Classifier.parse(spelling).fit(data.take(slice(301))).predict(data)


def has_source(build):
    """A checkout can still hold the build of a kernel that is gone."""
    return (build.parents[1] / f"{build.name.partition('.')[0]}.py").exists()


def run_build(level):
    paths = os.pathsep.join([str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, __file__, level]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": paths}))


def test_all_builds_agree():
    from workbench import kernels

    levels = LEVELS[1 : LEVELS.index(kernels.level()) + 1]
    if not levels:
        pytest.skip("this CPU runs only the baseline build")
    baseline = run_build("")
    for level in levels:
        found = run_build(level)
        files = Path(kernels.__file__).parent.rglob(f"{level}/*.so")
        built = {str(path) for path in files if has_source(path)}
        assert built and not built & set(baseline["loaded"])
        assert built <= set(found["loaded"]), "`results` must use every vectorised kernel"
        assert found["digests"] == baseline["digests"]


if __name__ == "__main__":
    sys.modules["workbench.kernels.cpu"] = SimpleNamespace(level=lambda: sys.argv[1])
    digests = {name: hashlib.sha256(array.tobytes()).hexdigest() for name, array in results()}
    loaded = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    print(json.dumps({"digests": digests, "loaded": loaded}))
