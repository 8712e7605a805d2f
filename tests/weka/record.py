"""Write figures.jsonl by running WEKA 3.9.7 on the bundled data: python record.py java -cp weka.jar"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
NOMINAL = [
    "iris",
    "weather.nominal",
    "weather.numeric",
    "contact-lenses",
    "vote",
    "labor",
    "diabetes",
    "glass",
    "soybean",
    "credit-g",
]
CLASSIFIERS = [
    "rules.ZeroR",
    "rules.OneR",
    "bayes.NaiveBayes",
    "lazy.IBk",
    "lazy.IBk -K 5 -I",
    "trees.J48",
    "trees.J48 -U",
    "trees.J48 -S -C 0.1 -M 4",
    "meta.AttributeSelectedClassifier",
]
RANKERS = [
    "InfoGainAttributeEval",
    "GainRatioAttributeEval",
    "SymmetricalUncertAttributeEval -M",
    "ReliefFAttributeEval",
    "CorrelationAttributeEval",
    "OneRAttributeEval",
]
SUBSETS = [
    ("CfsSubsetEval", "BestFirst"),
    ("CfsSubsetEval -L", "BestFirst -D 2 -P 1,2"),
    ("CfsSubsetEval", "GreedyStepwise -B"),
    ("WrapperSubsetEval -B weka.classifiers.bayes.NaiveBayes", "BestFirst"),
]
FIGURES = {
    "kappa": "Kappa statistic",
    "correlation": "Correlation coefficient",
    "mae": "Mean absolute error",
    "rmse": "Root mean squared error",
    "relative_absolute_error": "Relative absolute error",
    "root_relative_squared_error": "Root relative squared error",
}


def weka(scheme, *options):
    name, *flags = shlex.split(scheme)
    return subprocess.run(
        [*sys.argv[1:], name, *map(str, options), *flags], capture_output=True, text=True, check=True
    ).stdout


def path(data):
    return HERE.parent.parent / "datasets" / f"{data}.arff"


def classified(data, classifier):
    classifier = f"weka.classifiers.{classifier}"
    said = weka(classifier, "-t", path(data), "-v", "-o")
    found = {name: re.search(rf"{title} +(\S+)( +%)?", said) for name, title in FIGURES.items()}
    figures = {name: round(float(each[1]) / (100 if each[2] else 1), 6) for name, each in found.items() if each}
    if areas := re.search(r"Weighted Avg\..* (\S+) +(\S+) *$", said, re.MULTILINE):
        figures |= {"auc": float(areas[1]), "prc_area": float(areas[2])}
        figures["confusion"] = [
            [int(count) for count in row.split()] for row in re.findall(r"^([\d ]+)\|", said, re.MULTILINE)
        ]
    return {"data": data, "classifier": classifier, "figures": figures}


def selected(data, evaluator, search):
    evaluator, search = (f"weka.attributeSelection.{each}" for each in (evaluator, search))
    said = weka(evaluator, "-i", path(data), "-s", search)
    case = {"data": data, "evaluator": evaluator, "search": search}
    if "Ranker" in search:
        scores = re.findall(r"^ *(-?[\d.]+) +(\d+) ", said.partition("Ranked attributes:")[2], re.MULTILINE)
        return case | {"scores": [score for score, _ in sorted(scores, key=lambda pair: int(pair[1]))]}
    return case | {"selected": json.loads(f"[{re.search(r'Selected attributes: ([0-9,]*)', said)[1]}]")}


if __name__ == "__main__":
    cases = [classified(data, each) for data in NOMINAL for each in CLASSIFIERS]
    cases += [classified("cpu", each) for each in ("rules.ZeroR", "lazy.IBk", "lazy.IBk -K 5 -I")]
    cases += [selected(data, each, "Ranker") for data in NOMINAL for each in RANKERS]
    cases += [selected("cpu", each, "Ranker") for each in ("ReliefFAttributeEval", "CorrelationAttributeEval")]
    cases += [selected(data, *pair) for data in NOMINAL for pair in SUBSETS]
    (HERE / "figures.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
