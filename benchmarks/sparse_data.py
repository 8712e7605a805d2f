"""Time wb on words and on many labels, beside scikit-learn's sparse pipelines: python sparse_data.py [PEER_PYTHON]

It needs an otherwise idle machine.
"""

import json
import subprocess
import sys
from pathlib import Path

from measure import PEERS, SCRATCH, WB, median_of_three, once, row, table
from race import percent, run_wb

HERE = Path(__file__).resolve().parent
AGAINST_PEER = [
    ("postcodes.csv", "classify -c logistic --keep postcode"),
    ("texts.csv", "classify --step words -e chisquared --top 1000 -c nbmultinomial"),
]
ON_WIDE_TABLE = [
    "select -e infogain",
    "classify -c nbmultinomial",
    "classify -e infogain -c j48",
    "classify -e chisquared --top 1000 -c logistic",
    "classify -c svm",
]


def generated(name: str) -> Path:
    if not (SCRATCH / name).exists():
        subprocess.run([sys.executable, HERE / "sparse_tables.py", SCRATCH / name], check=True)
    return SCRATCH / name


def against_peer(python: Path) -> None:
    """Whole processes. scikit-learn gets the better of one core and all."""
    table("Job", "Data", "scikit-learn s", "wb s", "Ratio", "scikit-learn MB", "wb MB", "scikit-learn %", "wb %")
    for name, job in AGAINST_PEER:
        path, folds = generated(name), SCRATCH / "folds.csv"
        once(WB, "classify", path, "-c", "zeror", "--predictions", folds)
        theirs = min(median_of_three(python, HERE / "sparse_peer.py", path, folds, jobs) for jobs in (1, -1))
        ours, accuracy = run_wb(job, path)
        times = (f"{theirs.seconds:.2f}", f"{ours.seconds:.2f}", f"{theirs.seconds / ours.seconds:.1f}")
        accuracies = (percent(json.loads(theirs.output)["accuracy"]), percent(accuracy))
        row(f"`{job}`", name, *times, round(theirs.megabytes), round(ours.megabytes), *accuracies)


def on_wide_table() -> None:
    table("Job on 20,000 × 200,000", "s", "MB")
    for job in ON_WIDE_TABLE:
        run = once(WB, *job.split(), generated("words.arff"))
        row(f"`{job}`", f"{run.seconds:.1f}", round(run.megabytes))


if __name__ == "__main__":
    SCRATCH.mkdir(parents=True, exist_ok=True)
    against_peer(Path(sys.argv[1]) if sys.argv[1:] else PEERS / "bin/python")
    on_wide_table()
