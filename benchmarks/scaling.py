"""Time each job at a usual size, at ten times the rows and at ten times the columns: python scaling.py [WORD]"""

import shlex
import sys

from measure import WB, generated, once, row, table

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
MILLION = ["select -e infogain", "select -e cfs", "classify -c nb", "classify -c j48"]


def measured(job: str, *shape: object) -> str:
    path = generated(*map(str, shape))
    if job.startswith("predict"):
        once(WB, "classify", path, "-c", "j48", "--folds", 2, "--save", "model.wb")
    run = once(WB, *shlex.split(job.format(shlex.quote(str(path)))), *[path] * ("{}" not in job))
    return f"{'> ' * run.was_stopped}{run.seconds:.2f} s, {run.megabytes:.0f} MB"


if __name__ == "__main__":
    word = "".join(sys.argv[1:])
    table("Job", "Table", "Usual", "10 × rows", "10 × columns")
    for job, (extension, rows, numeric, nominal, classes, *traits) in (each for each in JOBS if word in each[0]):
        sizes = [(rows, numeric, nominal), (10 * rows, numeric, nominal), (rows, 10 * numeric, 10 * nominal)]
        described = [f"{rows:,} × {numeric + nominal}", f"{classes} classes" if classes else "numeric class", *traits]
        times = (measured(job, extension, *size, classes, *traits) for size in sizes)
        row(f"`{job.replace('{} ', '')}`", ", ".join(described), *times)
    table("Job", "1,000,000 × 50")
    for job in (each for each in MILLION if word in each or word == "million"):
        row(f"`{job}`", measured(job, "arff", 1_000_000, 40, 10, 4))
