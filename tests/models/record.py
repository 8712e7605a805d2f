"""Add a model file and its predictions for each scheme that has none: python record.py

Files already here were saved by a release, and must keep opening: never record them again.
"""

import json
from pathlib import Path

import workbench
from workbench.schemes.registry import SCHEMES
from workbench.storage.model_file import FORMAT

NUMERIC = ["loess", "linear", "knn", "reptree", "randomforest:size=3", "zeror", "vote:members=knn+reptree,rule=median"]
VARIANTS = ["svm:kernel=rbf", "pipeline:evaluator=(pca:original=true),classifier=nb"]

if __name__ == "__main__":
    folder = Path(__file__).parent / f"format-{FORMAT}"
    folder.mkdir(exist_ok=True)
    cases = {f"numeric-{each.partition(':')[0]}": ("cpu", {"classifier": each}) for each in NUMERIC}
    cases |= {f"variant-{each.partition(':')[0]}": ("labor", {"classifier": each}) for each in VARIANTS}
    for entry in SCHEMES:
        spelling = entry.name + ":size=3" * ("size" in entry.load().options())
        if entry.role == "classifier" and entry.name in ("auto", "blend"):
            spelling += ":members=nb+stump"  # the usual ones would fill the file with hundreds of arrays
        evaluator = {"evaluator": "infogain" if entry.name == "ranker" else "cfs"} if entry.role == "search" else {}
        keyword = "steps" if entry.role == "step" else entry.role
        if entry.load().accepts.nominal_class:
            cases[f"{entry.role}-{entry.name}"] = ("labor", {keyword: spelling} | evaluator)
    for name, (data, options) in cases.items():
        if not (path := folder / f"{name}.wb").exists():
            model = workbench.classify(f"sample:{data}", folds=2, **options).model
            model.save(path)
            outputs = model.predict(f"sample:{data}").outputs[:20].tolist()
            path.with_suffix(".json").write_text(json.dumps({"data": data, "outputs": outputs}) + "\n")
