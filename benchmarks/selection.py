"""The selectors on wide tables: their speed and auto's error beside Python's tools, and each method's error."""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import numpy as np
from measure import PEERS, SCRATCH, generated, row, table

import workbench

HERE = Path(__file__).parent
TOP, FOLDS = 50, 5
# Rows, numeric attributes, nominal attributes, classes and traits of the stand-in for each public set.
SHAPES = {
    "colon": (62, 2000, 0, 2, "coarse"),
    "leukemia": (72, 7070, 0, 2, "coarse"),
    "glioma": (50, 4434, 0, 4),
    "arcene": (200, 10_000, 0, 2),
    "tr11": (414, 6429, 0, 9, "sparse"),
    "dexter": (600, 20_000, 0, 2, "sparse"),
    "pcmac": (1943, 3289, 0, 2, "sparse"),
    "madelon": (2600, 500, 0, 2),
    "gametes": (1600, 1000, 0, 2, "coarse"),
}
# The data, wb's evaluator and top, and the peer's job in selection_peer.py.
RACES = [
    ("arcene", "mrmr:measure=f", TOP, "mrmrs"),
    ("madelon", "mrmr:measure=f", TOP, "mrmrs"),
    ("colon", "mrmr", TOP, "fast-select"),
    ("madelon", "forest", 20, "sklearn forest"),
    ("madelon", "boruta", None, "Boruta"),
    ("arcene", "rfe:classifier=svm", TOP, "sklearn RFE"),
    ("arcene", "lasso", None, "sklearn lasso"),
]
METHODS = [
    "anova",
    "infogain",
    "cfs",
    "fcbf",
    "mrmr",
    "mrmr:measure=f",
    "jmi",
    "cmim",
    "relieff",
    "forest:size=100",
    "lasso",
    "rfe:step=0.1",
]
AS_GIVEN = {"keep_ids": True, "plain_folds": True}


def locate(name: str, folder: Path | None) -> tuple[str, Path]:
    """Its title and its file."""
    for path in (folder / f"{name}.arff", folder / f"{name}.arff.gz") if folder else ():
        if path.exists():
            return name, path
    return f"{name} (generated)", generated("arff", *SHAPES[name])


def in_peer(python: Path, job: str, path: Path, folds: np.ndarray | None = None) -> dict[str, float]:
    examples = workbench.select(path, "anova", **AS_GIVEN).problem.learnable
    arrays = SCRATCH / "wide.npz"
    np.savez(arrays, x=examples.matrix().T, y=examples.classes, folds=[] if folds is None else folds)
    done = subprocess.run([python, HERE / "selection_peer.py", job, arrays], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def timed(work: Callable[..., object], *arguments: object, **options: object) -> tuple[float, float]:
    """Seconds by the clock, and of the processor."""
    start = np.array([time.perf_counter(), time.process_time()])
    work(*arguments, **options)
    return tuple([time.perf_counter(), time.process_time()] - start)


def speed(files: dict[str, tuple[str, Path]], python: Path) -> None:
    table("Evaluator", "Data", "Peer", "Peer s", "wb s", "Ratio", "Peer CPU s", "wb CPU s", "CPU ratio")
    for name, evaluator, top, job in RACES:
        if name not in files:
            continue
        title, path = files[name]
        # Each call gets a new table, so that nothing is reused from the last.
        ours = min(timed(workbench.select, workbench.read(path), evaluator, top=top, keep_ids=True) for _ in range(3))
        theirs = in_peer(python, job, path)
        pairs = zip((theirs["seconds"], theirs["cpu"]), ours, strict=True)
        row(
            f"`{evaluator}`", title, job, *(text for a, b in pairs for text in (f"{a:.3f}", f"{b:.3f}", f"{a / b:.1f}"))
        )


def auto(files: dict[str, tuple[str, Path]], python: Path) -> None:
    table("Data", "auto % wrong", "Attributes", "CPU s", "Peer % wrong", "Peer CPU s")
    results = []
    for title, path in files.values():
        data, start = workbench.read(path), time.process_time()
        found = workbench.classify(data, "auto", evaluator="auto", top=TOP, folds=FOLDS, **AS_GIVEN).evaluation
        seconds, folds = time.process_time() - start, np.empty(len(data), int)
        folds[found.rows] = np.repeat(np.arange(FOLDS), [fold.tested for fold in found.folds])
        peer = in_peer(python, "sklearn pipeline", path, folds)
        size = fmean(len(fold.selected) for fold in found.folds)
        results.append((100 - 100 * found.accuracy, size, seconds, 100 * peer["error"], peer["cpu"]))
        row(title, *(f"{each:.1f}" for each in results[-1]))
    row("mean", *(f"{each:.1f}" for each in np.mean(results, axis=0)))


def methods(files: dict[str, tuple[str, Path]], python: Path) -> None:
    table(f"% wrong, by a forest on at most {TOP}", *(title for title, _ in files.values()), "mean", "CPU s")
    tables = [workbench.read(path) for _, path in files.values()]
    for method in METHODS:
        start, options = time.process_time(), {"evaluator": method, "top": TOP, "folds": FOLDS} | AS_GIVEN
        errors = [
            100 - 100 * workbench.classify(each, "randomforest", **options).evaluation.accuracy for each in tables
        ]
        row(f"`{method}`", *(f"{each:.1f}" for each in (*errors, fmean(errors))), f"{time.process_time() - start:.0f}")


if __name__ == "__main__":
    parts = {each.__name__: each for each in (speed, auto, methods)}
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--data", type=Path, help="a folder with the public sets as ARFF, in place of their stand-ins")
    parser.add_argument("--part", choices=parts, action="append", help="only this table; repeatable")
    parser.add_argument("--set", choices=SHAPES, action="append", help="only this data set; repeatable")
    parser.add_argument("--python", type=Path, default=PEERS / "bin/python", help="one with the peers")
    arguments, _ = parser.parse_known_args()  # make passes the other benchmarks' options too
    SCRATCH.mkdir(parents=True, exist_ok=True)
    located = {name: locate(name, arguments.data) for name in arguments.set or SHAPES}
    for part in arguments.part or parts:
        parts[part](located, arguments.python)
