"""Time wb beside WEKA 3.9.7 and the fastest Python tools. It needs Java, and an otherwise idle machine."""

import argparse
import json
import re
import shlex
import sys
from pathlib import Path
from statistics import geometric_mean

from measure import PEERS, SCRATCH, WB, Run, generated, median_of_three, once, row, table

# Rows, numeric attributes, nominal attributes, classes and traits. The UCI sets have stand-ins of their shape.
SHAPES = {
    "tall": (200_000, 40, 10, 4),
    "wide": (300, 10_000, 0, 2),
    "mixed": (10_000, 20, 20, 3, "gaps"),
    "letter": (20_000, 16, 0, 26, "coarse"),
    "spambase": (4601, 57, 0, 2, "zeros"),
    "waveform5000": (5000, 40, 0, 3),
    "segment": (2310, 19, 0, 7),
    "optdigits": (5620, 64, 0, 10, "coarse"),
    "iris": (150, 4, 0, 3),
}
A, C = "weka.attributeSelection.", "weka.classifiers."
WRAPPER = f"{A}WrapperSubsetEval -B {C}"
AGAINST_WEKA = [
    ("tall", "select -e infogain", f"{A}InfoGainAttributeEval -s {A}Ranker"),
    ("tall.csv", "select -e infogain", f"{A}InfoGainAttributeEval -s {A}Ranker"),
    ("wide", "select -e infogain", f"{A}InfoGainAttributeEval -s {A}Ranker"),
    ("tall", "select -e cfs", f"{A}CfsSubsetEval -s {A}BestFirst"),
    ("wide", "select -e cfs", f"{A}CfsSubsetEval -s {A}BestFirst"),
    ("waveform5000", "select -e relieff", f"{A}ReliefFAttributeEval -s {A}Ranker"),
    ("wide", "select -e relieff", f"{A}ReliefFAttributeEval -s {A}Ranker"),
    ("mixed", "select -e relieff", f"{A}ReliefFAttributeEval -s {A}Ranker"),
    ("waveform5000", "select -e wrapper:classifier=nb", f"{WRAPPER}bayes.NaiveBayes -s {A}BestFirst"),
    ("segment", "select -e wrapper:classifier=knn -s greedy", f"{WRAPPER}lazy.IBk -s {A}GreedyStepwise"),
    ("segment", "select -e wrapper:classifier=j48 -s greedy", f"{WRAPPER}trees.J48 -s {A}GreedyStepwise"),
    ("letter", "classify -c j48", f"{C}trees.J48"),
    ("mixed", "classify -c j48", f"{C}trees.J48"),
    ("letter", "classify -c knn", f"{C}lazy.IBk"),
    ("mixed", "classify -c knn:k=5", f"{C}lazy.IBk -K 5"),
    ("tall", "classify -c nb", f"{C}bayes.NaiveBayes"),
    ("optdigits", "classify -e cfs -c j48", f"{C}meta.AttributeSelectedClassifier"),
    ("letter", "classify -c randomforest", f"{C}trees.RandomForest -num-slots 0"),
    ("spambase", "classify -c randomforest", f"{C}trees.RandomForest -num-slots 0"),
    ("waveform5000", "classify -c logistic", f"{C}functions.Logistic"),
    ("letter", "classify -c svm", f"{C}functions.SMO"),
    ("iris", "classify -c j48", f"{C}trees.J48"),
]
AGAINST_PYTHON = [
    ("letter", "forest", "classify -c randomforest", ["sklearnex"]),
    ("spambase", "forest", "classify -c randomforest", ["sklearnex", "sklearn"]),
    ("letter", "knn", "classify -c knn", ["sklearnex", "sklearn"]),
    ("letter", "tree", "classify -c j48", ["sklearn"]),
    ("waveform5000", "relieff", "select -e relieff", ["fast_select"]),
    ("waveform5000", "logistic", "classify -c logistic", ["sklearnex", "sklearn"]),
    ("letter", "svm", "classify -c svm", ["sklearn"]),
]


def locate(name: str, folder: Path | None) -> Path:
    stem, _, extension = name.partition(".")
    real = folder.resolve() / f"{stem}.arff" if folder else None
    return real if real and real.exists() else generated(extension or "arff", *SHAPES[stem])


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.2f}"


def run_wb(job: str, path: Path) -> tuple[Run, float | None]:
    run = median_of_three(WB, *job.split(), path, "--format", "json")
    return run, json.loads(run.output).get("evaluation", {}).get("accuracy")


def against_weka(folder: Path | None) -> None:
    table("Job", "Data", "WEKA s", "wb s", "Ratio", "WEKA MB", "wb MB", "WEKA %", "wb %")
    java = ["java", "-Xmx16g", "--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", f"{PEERS}/weka/weka/lib/*"]
    ratios = []
    for data, job, words in AGAINST_WEKA:
        path, (scheme, *options) = locate(data, folder), shlex.split(words)
        weka = once(*java, scheme, *(["-t", path, "-v", "-o"] if scheme.startswith(C) else ["-i", path]), *options)
        found = re.search(r"Correctly Classified Instances +\S+ +(\S+)|Selected attributes", weka.output)
        if not found and not weka.was_stopped:
            sys.exit(f"WEKA gave no result for {words}")
        ours, accuracy = run_wb(job, path)
        ratios.append(weka.seconds / ours.seconds)
        above = "> " * weka.was_stopped
        times = (f"{above}{weka.seconds:.2f}", f"{ours.seconds:.2f}", f"{above}{ratios[-1]:.1f}")
        theirs = float(found[1]) / 100 if found and found[1] else None
        row(f"`{job}`", data, *times, round(weka.megabytes), round(ours.megabytes), percent(theirs), percent(accuracy))
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f}")


def against_python(folder: Path | None) -> None:
    table("Job", "Data", "Peer", "Peer s", "wb s", "Ratio", "Warm peer s", "Warm wb s", "Warm ratio", "Peer %", "wb %")
    for data, job, command, tools in AGAINST_PYTHON:
        path, rows, folds = locate(data, folder), SCRATCH / "rows.csv", SCRATCH / "folds.csv"
        once(WB, "convert", path, rows)
        once(WB, "classify", rows, "-c", "zeror", "--predictions", folds)
        script = Path(__file__).with_name("peer.py").resolve()
        ours, accuracy = run_wb(command, rows)
        warm = json.loads(once(sys.executable, script, "wb", job, rows, folds, 3).output)["seconds"]
        for tool in tools:
            peer = [PEERS / "bin/python", script, tool, job, rows, folds]
            theirs = json.loads(once(*peer, 3).output)  # first, so that any cache of compiled code is filled
            pairs = ((once(*peer, 1).seconds, ours.seconds), (theirs["seconds"], warm))
            times = [text for a, b in pairs for text in (f"{a:.2f}", f"{b:.2f}", f"{a / b:.1f}")]
            row(job, data, tool, *times, percent(theirs["accuracy"]), percent(accuracy))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder with the UCI sets as ARFF, in place of their stand-ins")
    parser.add_argument("--only", choices=["weka", "python"])
    arguments = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    if arguments.only != "python":
        against_weka(arguments.data)
    if arguments.only != "weka":
        against_python(arguments.data)
