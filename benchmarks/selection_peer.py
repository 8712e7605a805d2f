"""One selection job in a Python tool: python selection_peer.py JOB ARRAYS.npz

Prints the seconds, by the clock and of the processor, of the quickest of up to three calls on loaded data.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
import polars as pl
from boruta import BorutaPy
from fast_select import mRMR
from mrmrs import mrmr
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import minmax_scale, scale
from sklearn.svm import SVC

TOP = 50
ENOUGH = 30  # seconds, after which a job is not called again


def forest(**options: int) -> RandomForestClassifier:
    return RandomForestClassifier(n_jobs=-1, random_state=0, **options)


def jobs(x: np.ndarray, y: np.ndarray, folds: np.ndarray) -> dict[str, Callable[[], object]]:
    frame, target = pl.from_numpy(x, orient="row"), pl.Series("y", y)
    lasso = LogisticRegressionCV(Cs=np.geomspace(0.01, 3, 20), cv=5, l1_ratios=[1], solver="liblinear")
    by_importance = SelectFromModel(forest(n_estimators=300), threshold=-np.inf, max_features=TOP)
    pipeline = make_pipeline(by_importance, forest(n_estimators=300))
    return {
        "mrmrs": lambda: mrmr(frame, target, TOP, "classification"),
        "fast-select": lambda: mRMR(TOP, backend="cpu").fit((x - x.min()).astype(int), y),
        "sklearn forest": lambda: forest(n_estimators=500).fit(x, y).feature_importances_,
        "Boruta": lambda: BorutaPy(forest(max_depth=7), n_estimators="auto", random_state=0).fit(x, y),
        "sklearn RFE": lambda: RFE(SVC(kernel="linear"), n_features_to_select=TOP, step=0.02).fit(minmax_scale(x), y),
        "sklearn lasso": lambda: lasso.fit(scale(x), y),
        "sklearn pipeline": lambda: cross_val_predict(pipeline, x, y, cv=PredefinedSplit(folds)),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    arrays = dict(np.load(sys.argv[2]))
    job, is_scored, runs = jobs(**arrays)[sys.argv[1]], len(arrays["folds"]) > 0, []
    while len(runs) < (1 if is_scored else 3) and sum(seconds for seconds, _ in runs) < ENOUGH:
        clock, processor = time.perf_counter(), time.process_time()
        result = job()
        runs.append((time.perf_counter() - clock, time.process_time() - processor))
    seconds, cpu = min(runs)
    print(json.dumps({"seconds": seconds, "cpu": cpu, "error": np.mean(result != arrays["y"]) if is_scored else None}))
