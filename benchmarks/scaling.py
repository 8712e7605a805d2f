"""Time each job at a usual size, at ten times the rows and at ten times the columns: python scaling.py [WORD]"""

import json
import shlex
import sys
from pathlib import Path

from measure import LIMIT, WB, generated, once, row, table

from workbench.runtime.arguments import flag_words

# A job, and its table: extension, rows, numeric attributes, nominal attributes, classes and traits.
USUAL = ("arff", 2000, 15, 5, 3, "gaps")
LONG = ("arff", 20_000, 15, 5, 3, "gaps")
JOBS = [
    ("select -e wrapper -c nb", USUAL),
    ("select -e cfs -s bestfirst:direction=backward", USUAL),
    ("select -e wrapper -s greedy:direction=backward", USUAL),
    ("select -e oner", USUAL),
    ("select -e pca", ("arff", 300, 1000, 0, 2)),
    ("select -e cfs", ("arff", 2000, 15, 5, 0, "gaps")),
    ("compare -c j48 -c nb -e none -e cfs", USUAL),
    ("classify -c knn -e infogain --tune top=1..10 --tune k=1..9:2", ("arff", 1000, 15, 5, 3)),
    ("classify -c logistic", USUAL),
    ("classify -c svm", USUAL),
    ("classify -c svm:kernel=rbf", ("arff", 1000, 15, 5, 3)),
    ("classify -c loess", ("arff", 1000, 5, 0, 0)),
    ("classify -c reptree", ("arff", 20_000, 15, 5, 0)),
    ("classify -c j48", ("arff", 5000, 20, 0, 300)),
    ("classify -c nb -e cfs", ("arff", 5000, 0, 20, 3, "labels")),
    ("forest --proximity near.csv --nearest 5", USUAL),
    ("outliers --top 10", LONG),
    ("predict model.wb", LONG),
    ("convert {} out.csv", LONG),
    ("inspect", LONG),
    ("inspect", ("arff", 5000, 500, 0, 2, "sparse")),
    ("inspect", ("csv", 20_000, 15, 5, 3, "gaps", "quotes")),
]
# These also run from Python. Their table has 1,000 rows, 15 numeric and 5 nominal attributes, 3 classes and gaps.
METHODS: list[tuple[str, dict[str, object]]] = [
    *(("select", {"evaluator": name}) for name in ("chisquared", "anova", "mrmr", "jmi", "cmim", "fcbf")),
    *(("select", {"evaluator": name}) for name in ("forest", "boruta", "rfe", "lasso", "stable", "auto")),
    *(("classify", {"classifier": name}) for name in ("nbmultinomial", "adaboost", "logistic:lasso=1")),
    *(("classify", {"classifier": name, "folds": 3}) for name in ("boost", "auto")),
    ("classify", {"classifier": "nb", "steps": ["smote"]}),
    ("classify", {"classifier": "nb", "permutations": 20}),
]
MILLION = ["select -e infogain", "select -e cfs", "classify -c nb", "classify -c j48"]


def measured(job: str, *shape: object) -> str:
    path = generated(*map(str, shape))
    if job.startswith("predict"):
        once(WB, "classify", path, "-c", "j48", "--folds", 2, "--save", "model.wb")
    run = once(WB, *shlex.split(job.format(shlex.quote(str(path)))), *[path] * ("{}" not in job))
    return f"{'> ' * run.was_stopped}{run.seconds:.2f} s, {run.megabytes:.0f} MB"


def both_ways(verb: str, keywords: dict[str, object], *shape: object) -> str:
    path, script = generated(*map(str, shape)), Path(__file__).with_name("in_python.py").resolve()
    command = once(WB, verb, path, *flags(keywords))
    call = once(sys.executable, script, path, verb, json.dumps(keywords))
    return f"{command.seconds:.2f} ({float(call.output or LIMIT):.2f}) s, {command.megabytes:.0f} MB"


def flags(keywords: dict[str, object]) -> list[str]:
    return [word for keyword, value in keywords.items() for word in flag_words(keyword, value)]


if __name__ == "__main__":
    word = "".join(sys.argv[1:])
    table("Job", "Table", "Usual", "10 × rows", "10 × columns")
    for job, (extension, rows, numeric, nominal, classes, *traits) in (each for each in JOBS if word in each[0]):
        sizes = [(rows, numeric, nominal), (10 * rows, numeric, nominal), (rows, 10 * numeric, 10 * nominal)]
        described = [f"{rows:,} × {numeric + nominal}", f"{classes} classes" if classes else "numeric class", *traits]
        times = (measured(job, extension, *size, classes, *traits) for size in sizes)
        row(f"`{job.replace('{} ', '')}`", ", ".join(described), *times)
    table("Job", "Usual", "10 × rows", "10 × columns")
    for verb, keywords in METHODS:
        if word in (job := " ".join([verb, *flags(keywords)])):
            sizes = [(1000, 15, 5), (10_000, 15, 5), (1000, 150, 50)]
            row(f"`{job}`", *(both_ways(verb, keywords, "arff", *size, 3, "gaps") for size in sizes))
    table("Job", "1,000,000 × 50")
    for job in (each for each in MILLION if word in each or word == "million"):
        row(f"`{job}`", measured(job, "arff", 1_000_000, 40, 10, 4))
