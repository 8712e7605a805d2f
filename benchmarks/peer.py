"""One job in one Python tool: python peer.py TOOL JOB DATA.csv FOLDS.csv RUNS

Prints the seconds of the quickest run, which leave out imports and reading, and the accuracy.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

OURS = {"forest": "randomforest", "knn": "knn", "tree": "j48", "logistic": "logistic", "svm": "svm"}
THEIRS = {
    "forest": ("ensemble", "RandomForestClassifier", {"n_estimators": 100, "n_jobs": -1, "random_state": 1}),
    "knn": ("neighbors", "KNeighborsClassifier", {"n_neighbors": 1, "n_jobs": -1, "algorithm": "brute"}),
    "tree": ("tree", "DecisionTreeClassifier", {"criterion": "entropy", "random_state": 1}),
    "logistic": ("linear_model", "LogisticRegression", {"C": 5e7, "max_iter": 500}),
    "svm": ("svm", "SVC", {"kernel": "linear"}),
}


def in_wb(job: str, frame: pd.DataFrame) -> Callable[[], float | None]:
    import workbench

    if job == "relieff":
        return lambda: workbench.select(frame, "relieff").merit
    return lambda: workbench.classify(frame, OURS[job]).evaluation.accuracy


def in_peer(tool: str, job: str, frame: pd.DataFrame, folds: Any) -> Callable[[], float | None]:
    x, y = frame.iloc[:, :-1].to_numpy(float), frame.iloc[:, -1].cat.codes.to_numpy()
    if job == "relieff":
        relief = import_module(tool).ReliefF(n_neighbors=10, backend="cpu")
        return lambda: relief.fit(x, y) and None
    module, name, options = THEIRS[job]
    learner = getattr(import_module(f"{tool}.{module}"), name)

    def right_in(fold: int) -> int:
        train, test = x[folds != fold], x[folds == fold]
        if job in ("knn", "svm", "logistic"):  # scaled as wb scales them
            shift, scale = (train.mean(0), train.std(0)) if job == "logistic" else (train.min(0), np.ptp(train, 0))
            train, test = ((each - shift) / np.where(scale, scale, 1) for each in (train, test))
        return int((learner(**options).fit(train, y[folds != fold]).predict(test) == y[folds == fold]).sum())

    def cross_validate() -> float:
        if tool == "sklearn" and job in ("tree", "svm", "logistic"):  # quickest with a core for each fold
            from joblib import Parallel, delayed
            from threadpoolctl import threadpool_limits

            with threadpool_limits(1):
                return sum(Parallel(-1, prefer="threads")(delayed(right_in)(fold) for fold in range(1, 11))) / len(y)
        return sum(map(right_in, range(1, 11))) / len(y)

    return cross_validate


if __name__ == "__main__":
    tool, job, data, folds, runs = sys.argv[1:]
    frame = pd.read_csv(data)
    frame = frame.astype({frame.columns[-1]: "category"})
    work = in_wb(job, frame) if tool == "wb" else in_peer(tool, job, frame, pd.read_csv(folds)["fold"].to_numpy())
    times = []
    for _ in range(int(runs)):
        start = time.perf_counter()
        accuracy = work()
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), "accuracy": accuracy}))
