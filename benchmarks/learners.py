"""Log loss and processor time of wb's best learners beside CatBoost's defaults, on the same five folds."""

import argparse
import csv
import json
import math
import resource
import subprocess
from pathlib import Path
from statistics import fmean, geometric_mean

from measure import SCRATCH, WB, generated, row, table

HERE = Path(__file__).parent
LEARNERS = ("randomforest", "boost", "auto")
BUNDLED = ("diabetes", "credit-g", "ionosphere", "glass", "vote")
# Rows, numeric attributes, nominal attributes, classes and traits, for the sizes that no bundled set has.
SHAPES = {"zeros": (4601, 57, 0, 2, "zeros"), "classes": (2310, 19, 0, 7), "mixed": (5000, 15, 4, 2, "gaps")}
FLOOR = 0.02  # added to both losses of a ratio, so that nearly solved sets do not decide the mean


def output_of(*command: object) -> str:
    return subprocess.run([*map(str, command)], check=True, capture_output=True, text=True).stdout


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def in_wb(learner: str, data: Path, predictions: Path) -> tuple[float, float]:
    start = processor_seconds()
    options = ("--folds", 5, "--plain-folds", "--keep-ids", "--predictions", predictions)
    output_of(WB, "classify", data, "-c", learner, *options)
    with predictions.open(encoding="utf-8") as lines:
        losses = [-math.log(max(float(each[f"p_{each['actual']}"]), 1e-6)) for each in csv.DictReader(lines)]
    return fmean(losses), processor_seconds() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these tables")
    parser.add_argument("--python", default=HERE.parent / ".venv-peers/bin/python", help="one that has CatBoost")
    args = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    predictions, results = SCRATCH / "predictions.csv", []
    table("log loss (processor seconds)", *LEARNERS, "CatBoost")
    for name in args.names or (*BUNDLED, *SHAPES):
        if name in SHAPES:
            data = generated("csv", *SHAPES[name])
        else:
            output_of(WB, "convert", f"sample:{name}", data := SCRATCH / f"{name}.csv")
        found = [in_wb(learner, data, predictions) for learner in LEARNERS]
        peer = json.loads(output_of(args.python, HERE / "catboost_peer.py", data, predictions))
        found.append((peer["log_loss"], peer["seconds"]))
        row(f"{name} (generated)" if name in SHAPES else name, *(f"{loss:.3f} ({cpu:.1f})" for loss, cpu in found))
        results.append(found)
    by_learner = list(zip(*results, strict=True))
    peers, cells = by_learner[-1], []
    for own in by_learner:
        ratios = [(loss + FLOOR) / (peer + FLOOR) for (loss, _), (peer, _) in zip(own, peers, strict=True)]
        time_ratio = sum(cpu for _, cpu in own) / sum(cpu for _, cpu in peers)
        cells.append(f"{geometric_mean(ratios):.2f} ({time_ratio:.2f})")
    row("of CatBoost's", *cells)


if __name__ == "__main__":
    main()
