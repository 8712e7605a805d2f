"""Time start-up, and the awkward tables on which a method can be far slower than usual."""

import json
import sys
from pathlib import Path
from statistics import median

from measure import PEERS, SCRATCH, WB, generated, once, row, table

# A learner, scikit-learn's like it, and the table: rows, numeric and nominal attributes, classes and traits.
LEARNERS = [
    ("randomforest", "ensemble.RandomForestClassifier", (5000, 20, 0, 3, "holes")),
    ("logistic", "linear_model.LogisticRegression", (20_000, 20, 0, 1000, "clusters")),
    ("svm", "svm.SVC", (20_000, 20, 0, 1000, "clusters")),
    ("knn", "neighbors.KNeighborsClassifier", (200_000, 6, 0, 2, "bits")),
]
JOBS = [
    ("select -e wrapper:classifier=randomforest -s greedy --top 2", (2000, 20, 0, 3)),
    ("inspect", (200, 100_000, 0, 2)),
    ("inspect", (200_000, 2, 0, 2, "dates")),
    ("predict model.wb", (1_000_000, 20, 0, 3)),
]


def start_up() -> None:
    """The commands take turns, so that a slow spell of the machine falls on all alike."""
    commands = {
        "python -c 'import numpy'": [sys.executable, "-c", "import numpy"],
        "wb --version": [WB, "--version"],
        "wb select sample:iris -e infogain": [WB, "select", "sample:iris", "-e", "infogain"],
        "wb classify sample:iris": [WB, "classify", "sample:iris"],
    }
    rounds = [[once(*command).seconds for command in commands.values()] for _ in range(31)]
    medians = list(map(median, zip(*rounds, strict=True)))
    table("Command", "s", "Of numpy's import")
    for name, seconds in zip(commands, medians, strict=True):
        row(f"`{name}`", f"{seconds:.3f}", f"{seconds / medians[0]:.2f}")


def described(rows: int, numeric: int, nominal: int, classes: int, *traits: str) -> str:
    return ", ".join([f"{rows:,} × {numeric + nominal:,}", f"{classes:,} classes", *traits])


def beside_scikit_learn() -> None:
    table("Learner", "Table", "scikit-learn CPU s", "wb CPU s", "Ratio", "scikit-learn %", "wb %")
    script = Path(__file__).with_name("cliffs_peer.py").resolve()
    for learner, peer, shape in LEARNERS:
        path = generated("csv", *shape)
        pythons = ((PEERS / "bin/python", peer), (sys.executable, learner))
        theirs, ours = (json.loads(once(python, script, name, path).output) for python, name in pythons)
        times = (theirs["seconds"], ours["seconds"], theirs["seconds"] / ours["seconds"])
        shares = (100 * theirs["accuracy"], 100 * ours["accuracy"])
        row(f"`{learner}`", described(*shape), *(f"{each:.2f}" for each in (*times, *shares)))


def alone() -> None:
    table("Job", "Table", "s", "CPU s", "MB")
    once(WB, "classify", generated("csv", 20_000, 20, 0, 3), "--folds", 2, "--save", "model.wb")
    for job, shape in JOBS:
        run = once(WB, *job.split(), generated("csv", *shape))
        row(f"`{job}`", described(*shape), f"{run.seconds:.2f}", f"{run.processor:.2f}", round(run.megabytes))


if __name__ == "__main__":
    SCRATCH.mkdir(parents=True, exist_ok=True)
    start_up()
    beside_scikit_learn()
    alone()
