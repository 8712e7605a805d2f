"""A sparse pipeline of scikit-learn's on wb's folds: python sparse_peer.py DATA.csv FOLDS.csv JOBS

Prints the seconds, which leave out imports and reading, and the accuracy.
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

if __name__ == "__main__":
    frame, folds = pd.read_csv(sys.argv[1]), PredefinedSplit(pd.read_csv(sys.argv[2])["fold"])
    y = frame.pop("class").astype("category").cat.codes
    if Path(sys.argv[1]).stem == "texts":
        x, pipeline = (
            frame["text"],
            make_pipeline(CountVectorizer(min_df=2), SelectKBest(chi2, k=1000), MultinomialNB()),
        )
    else:
        encoder = make_column_transformer(
            (OneHotEncoder(handle_unknown="ignore"), ["postcode"]), remainder=StandardScaler(), sparse_threshold=1
        )
        x, pipeline = frame, make_pipeline(encoder, LogisticRegression())
    start = time.perf_counter()
    predicted = cross_val_predict(pipeline, x, y, cv=folds, n_jobs=int(sys.argv[3]))
    print(json.dumps({"seconds": time.perf_counter() - start, "accuracy": (predicted == y).mean()}))
