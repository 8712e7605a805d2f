"""Fit on the first 90% of a table's rows and predict the rest: python cliffs_peer.py LEARNER FILE

A name with a dot is scikit-learn's, and any other is wb's. The processor time leaves out imports and reading.
"""

import json
import sys
import time
from importlib import import_module
from typing import Any

import pandas as pd

OPTIONS = {
    "LogisticRegression": {"C": 5e7, "max_iter": 500},  # the same objective
    "SVC": {"kernel": "linear"},
    "KNeighborsClassifier": {"n_neighbors": 1},
}


def estimator(name: str) -> Any:
    module, _, kind = name.rpartition(".")
    if not module:
        return import_module("workbench.sklearn").Classifier(name)
    return getattr(import_module(f"sklearn.{module}"), kind)(**OPTIONS.get(kind, {}))


if __name__ == "__main__":
    learner, frame = estimator(sys.argv[1]), pd.read_csv(sys.argv[2], na_values="?")
    x, y, cut = frame.iloc[:, :-1].to_numpy(float), frame.iloc[:, -1].to_numpy(str), len(frame) * 9 // 10
    start = time.process_time()
    right = learner.fit(x[:cut], y[:cut]).predict(x[cut:]) == y[cut:]
    print(json.dumps({"seconds": time.process_time() - start, "accuracy": right.mean()}))
