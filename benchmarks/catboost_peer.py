"""CatBoost's defaults on wb's folds: python catboost_peer.py DATA.csv PREDICTIONS.csv

Prints the log loss, and the processor seconds without imports and reading.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier

frame = pd.read_csv(sys.argv[1], na_values="?")
folds = pd.read_csv(sys.argv[2])["fold"].to_numpy()
x, y = frame.iloc[:, :-1], frame.iloc[:, -1].astype("category").cat.codes.to_numpy()
nominal = list(x.select_dtypes(exclude="number"))
x = x.assign(**{name: x[name].fillna("?").astype(str) for name in nominal})

start, predicted = time.process_time(), np.zeros((len(y), y.max() + 1))
for fold in np.unique(folds):
    is_test = folds == fold
    model = CatBoostClassifier(cat_features=nominal, verbose=0, allow_writing_files=False).fit(x[~is_test], y[~is_test])
    predicted[np.ix_(is_test, model.classes_)] = model.predict_proba(x[is_test])
log_loss = -np.log(np.maximum(predicted[np.arange(len(y)), y], 1e-6)).mean()
print(json.dumps({"log_loss": log_loss, "seconds": time.process_time() - start}))
