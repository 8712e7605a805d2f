"""Scheme strings as WEKA's Explorer copies them, such as `weka.classifiers.trees.J48 -C 0.25 -M 2`.

A flag that wb lacks is accepted if it is at WEKA's default or cannot change results, and otherwise refused by name.
"""

import re
import shlex
from collections.abc import Callable, Mapping
from typing import Any

from workbench.runtime.errors import UsageError
from workbench.runtime.records import record
from workbench.schemes import registry
from workbench.schemes.grammar import DEEPEST_NESTING, KEEP_ALL
from workbench.schemes.nearest import lacking

Settings = dict[str, Any]


@record
class Flag:
    takes_value: bool
    settings: Callable[[str], Settings]
    """Raises KeyError or ValueError for a value that wb has no equivalent of."""


def to(option: str, unset: str | None = None) -> Flag:
    """The value goes to an option, unless it is WEKA's spelling of "not set"."""
    return Flag(True, lambda value: {} if _same(value, unset) else {option: value})


def sets(**settings: object) -> Flag:
    """A switch, which takes no value."""
    return Flag(False, lambda _: settings)


def among(option: str, values: Mapping[str, object]) -> Flag:
    return Flag(True, lambda value: {option: values[value.upper()]})


def only(default: str) -> Flag:
    """An option that wb lacks, and so accepts only at WEKA's default."""

    def settings(value: str) -> Settings:
        if not _same(value, default):
            raise ValueError(value)
        return {}

    return Flag(True, settings)


def _same(value: str, other: str | None) -> bool:
    try:
        return other is not None and float(value) == float(other)
    except ValueError:
        return value == other


def _start(value: str) -> Settings:
    spans = [[int(end) for end in span.split("-")] for span in value.split(",")]
    return {"start": [str(i) for span in spans for i in range(span[0], min(span[-1], 10**6) + 1)]}


def _columns(value: str) -> Settings:
    return {} if value == "first-last" else {"columns": _start(value.replace("first", "1"))["start"]}


def _neighbour_search(value: str) -> Settings:
    """The exact searches all find the same neighbours."""
    exact = r"\S*(LinearNNSearch|KDTree|BallTree|CoverTree)( -P)?( -A \"\S*EuclideanDistance( -R first-last)?\")?"
    tree_options = "" if "LinearNNSearch" in value else r"( -[SWLCB] (\"[^\"]*\"|\S+)| -N)*"
    if not re.fullmatch(exact + tree_options, " ".join(value.split())):
        raise ValueError(value)
    return {}


def _kernel(value: str) -> Settings:
    name, *words = shlex.split(value)
    name = name.rpartition(".")[2]
    flags = {"PolyKernel": {"E": to("degree"), "L": sets(offset=1)}, "RBFKernel": {"G": to("gamma")}}[name]
    settings = _settings(name, flags | {"C": IDLE, "no-checks": sets()}, words)
    if name == "RBFKernel":
        return {"kernel": "rbf", "gamma": 0.01} | settings
    return {} if float(settings.get("degree", 1)) == 1 else {"kernel": "polynomial", "offset": 0} | settings


IDLE = Flag(True, lambda _: {})
"""Takes a value, and cannot change a result."""
_EVERYWHERE = {
    "batch-size": IDLE,
    "num-decimal-places": IDLE,
    "num-slots": IDLE,
    "output-debug-info": sets(),
    "do-not-check-capabilities": sets(),
}
_ANY_NUMBER, _ANY_SCORE = KEEP_ALL
_ENTROPY = {"M": sets(missing_is_value=True)}
_RANDOM_TREE = {
    "K": to("features", "0"),
    "M": to("min_leaf"),
    "V": to("min_variance"),
    "S": to("seed"),
    "depth": to("max_depth", "0"),
    "N": only("0"),
}
_BAG = {
    "P": only("100"),
    "I": to("size"),
    "S": to("seed"),
    "O": sets(),
    "print": sets(),
    "store-out-of-bag-predictions": sets(),
    "output-out-of-bag-complexity-statistics": sets(),
}
_RULES = {"AVG": "average", "PROD": "product", "MAJ": "majority", "MIN": "minimum", "MAX": "maximum", "MED": "median"}
_METRICS = {
    "DEFAULT": None,
    "ACC": "accuracy",
    "RMSE": "rmse",
    "MAE": "mae",
    "F-MEAS": "f1",
    "AUC": "auc",
    "AUPRC": "prc_area",
    "CORR-COEFF": "correlation",
}

FLAGS: dict[str, dict[str, Flag]] = {
    "InfoGainAttributeEval": _ENTROPY,
    "GainRatioAttributeEval": _ENTROPY,
    "ChiSquaredAttributeEval": _ENTROPY,
    "SymmetricalUncertAttributeEval": _ENTROPY,
    "CorrelationAttributeEval": {"D": sets()},
    "OneRAttributeEval": {"S": to("seed"), "F": to("folds"), "B": to("bucket"), "D": sets(on_training=True)},
    "ReliefFAttributeEval": {
        "M": to("sample", "-1"),
        "D": to("seed"),
        "K": to("k"),
        "W": sets(by_distance=True),
        "A": to("sigma"),
    },
    "PrincipalComponents": {"R": to("variance"), "A": IDLE, "C": sets(matrix="covariance"), "O": sets(original=True)},
    "CfsSubsetEval": _ENTROPY | {"L": sets(locally_predictive=False), "Z": sets(), "P": IDLE, "E": IDLE, "D": sets()},
    "WrapperSubsetEval": {
        "B": to("classifier"),
        "F": to("folds"),
        "T": to("agreement"),
        "R": to("seed"),
        "E": among("metric", _METRICS),
    },
    "Ranker": {"T": to("threshold"), "N": to("top", "-1")},
    "BestFirst": {
        "D": among("direction", {"0": "backward", "1": "forward", "2": "bidirectional"}),
        "N": to("patience"),
        "P": Flag(True, _start),
        "S": IDLE,
    },
    "GreedyStepwise": {
        "B": sets(direction="backward"),
        "C": sets(conservative=True),
        "R": sets(rank=True),
        "P": Flag(True, _start),
        "N": to("top", "-1"),
        "T": only(str(_ANY_SCORE)),
        "D": sets(),
    },
    "GeneticSearch": {
        "Z": to("population"),
        "G": to("generations"),
        "C": to("crossover"),
        "M": to("mutation"),
        "S": to("seed"),
        "P": Flag(True, _start),
        "R": IDLE,
    },
    "ExhaustiveSearch": {"V": sets()},
    "ZeroR": {},
    "OneR": {"B": to("bucket")},
    "NaiveBayes": {"O": sets()},
    "NaiveBayesMultinomial": {},
    "IBk": {
        "K": to("k"),
        "I": sets(weighting="inverse"),
        "F": sets(weighting="similarity"),
        "W": only("0"),
        "A": Flag(True, _neighbour_search),
        "E": sets(),
    },
    "Id3": {},
    "DecisionStump": {},
    "J48": {
        "C": to("confidence"),
        "M": to("min_leaf"),
        "U": sets(prune=False),
        "S": sets(raising=False),
        "L": sets(),
        "Q": IDLE,
        "N": only("3"),
    },
    "REPTree": {
        "M": to("min_leaf"),
        "V": to("min_variance"),
        "N": to("folds"),
        "S": to("seed"),
        "L": to("max_depth", "-1"),
        "P": sets(prune=False),
        "I": only("0"),
    },
    "RandomTree": _RANDOM_TREE,
    "RandomForest": _BAG | _RANDOM_TREE | {"attribute-importance": sets()},
    "LinearRegression": {
        "S": among("eliminate", {"0": True, "1": False}),
        "R": to("ridge"),
        "C": sets(),
        "minimal": sets(),
        "additional-stats": sets(),
    },
    "Logistic": {"R": to("ridge"), "M": to("iterations", "-1"), "C": sets()},
    "SMO": {
        "C": to("c"),
        "L": to("tolerance"),
        "K": Flag(True, _kernel),
        "N": only("0"),
        "P": only("1e-12"),
        "V": IDLE,
        "W": IDLE,
        "calibrator": IDLE,
        "no-checks": sets(),
    },
    "Bagging": _BAG | {"W": to("base"), "represent-copies-using-weights": sets()},
    "AdaBoostM1": {"P": to("percent"), "Q": sets(resample=True), "S": to("seed"), "I": to("size"), "W": to("base")},
    "Vote": {
        "B": Flag(True, lambda value: {"members": [value]}),
        "R": among("rule", _RULES),
        "S": IDLE,
        "do-not-print": sets(),
    },
    "FilteredClassifier": {
        "F": Flag(True, lambda value: {"steps": _filters(value)}),
        "W": to("classifier"),
        "S": IDLE,
        "doNotCheckForModifiedClassAttribute": sets(),
    },
    "Discretize": {
        "R": Flag(True, _columns),
        "B": to("bins"),
        "F": sets(method="frequency"),
        "M": only("-1"),
        "Y": sets(),
        "precision": IDLE,
    },
    "ReplaceMissingValues": {},
    "Normalize": {"S": to("scale"), "T": to("start")},
    "Standardize": {},
    "ClassBalancer": {"num-intervals": IDLE},
    "SpreadSubsample": {"M": to("ratio"), "X": only("0"), "S": to("seed")},
    "SMOTE": {"C": only("0"), "K": to("k"), "P": to("percent"), "S": to("seed")},
    "AttributeSelectedClassifier": {"E": to("evaluator"), "S": to("search"), "W": to("classifier")},
    "CVParameterSelection": {
        "P": Flag(True, lambda value: {"grid": [value]}),
        "X": to("folds"),
        "S": to("seed"),
        "W": to("base"),
    },
}
_INNER = {
    "WrapperSubsetEval": "classifier",
    "Bagging": "base",
    "AdaBoostM1": "base",
    "AttributeSelectedClassifier": "classifier",
    "FilteredClassifier": "classifier",
    "CVParameterSelection": "base",
}


def translate(text: str) -> tuple[str, Settings]:
    """A name that the registry knows, and that scheme's settings."""
    try:
        path, *words = shlex.split(text)
    except ValueError as error:
        raise UsageError(f"Cannot read the WEKA scheme {text!r}: {str(error).lower()}.") from None
    if words.count("--") > DEEPEST_NESTING:
        raise UsageError(f"Schemes can be nested {DEEPEST_NESTING} deep at most.")
    name = _class_name(path)
    end = words.index("--") if "--" in words else len(words)
    own, inner = words[:end], words[end + 1 :]
    settings = _settings(name, FLAGS[name], own)
    if inner:
        if _INNER.get(name) not in settings:
            raise UsageError(f"In {name}, the options after -- need a classifier to belong to.")
        settings[_INNER[name]] += " " + shlex.join(inner)
    if name == "Discretize" and "unsupervised" in path:
        settings.setdefault("method", "width")
    return name, _completed(name, settings)


def _filters(text: str) -> list[str]:
    """One filter, or those of a MultiFilter in order."""
    path, *words = shlex.split(text)
    if path.rpartition(".")[2] != "MultiFilter":
        return [] if path.endswith("AllFilter") else [text]
    flags = {"F": Flag(True, lambda value: {"steps": _filters(value)}), "S": IDLE}
    return list(_settings("MultiFilter", flags, words).get("steps", []))


def _class_name(path: str) -> str:
    name = path.rpartition(".")[2]
    for known in FLAGS:
        if known.lower() == name.lower():
            return known
    if not registry.matching(name) and (advice := lacking(path)):
        raise UsageError(advice)
    hint = " wb's own names take options as in knn:k=3." if registry.matching(name) else " `wb list` shows what it has."
    raise UsageError(f"wb has no scheme for WEKA's {name}.{hint}")


def _settings(name: str, flags: Mapping[str, Flag], words: list[str]) -> Settings:
    settings: Settings = {}
    remaining = iter(words)
    for word in remaining:
        flag = (_EVERYWHERE | dict(flags)).get(word[1:]) if word.startswith("-") else None
        value = next(remaining, None) if flag and flag.takes_value else ""
        if value is None:
            raise UsageError(f"{name}'s {word} needs a value.")
        try:
            if flag is None:
                raise KeyError(word)
            for key, new in flag.settings(value).items():
                settings[key] = settings.get(key, []) + new if isinstance(new, list) else new
        except (KeyError, ValueError):
            given = f"{word} {value}".strip()
            raise UsageError(
                f"wb has no equivalent of {name}'s {given}. Remove it, or see `wb list` for what can be set."
            ) from None
    return settings


def _completed(name: str, settings: Settings) -> Settings:
    """Where flags depend on each other, or WEKA's default is not wb's."""
    if name == "ReliefFAttributeEval":
        sigma = settings.pop("sigma", 2)
        settings["sigma"] = sigma if settings.pop("by_distance", False) else None
    elif name == "OneRAttributeEval" and settings.pop("on_training", False):
        settings["folds"] = 1
    elif name == "Ranker":
        settings = {"top": settings["top"]} if "top" in settings else {"threshold": _ANY_SCORE} | settings
    elif name == "GreedyStepwise":
        top = settings.pop("top", _ANY_NUMBER)
        settings["top"] = top if settings.get("rank") else None
    elif name == "SpreadSubsample" and _same(settings.get("ratio", "0"), "0"):
        raise UsageError("SpreadSubsample drops no row without a spread. Give one, as in -M 1.")
    elif name == "SMOTE":
        settings.setdefault("percent", 100)
    elif name == "LinearRegression":
        settings.setdefault("eliminate", True)
    elif name == "Vote":
        settings.setdefault("members", ["zeror"])
    elif name == "CVParameterSelection":
        base = settings.setdefault("base", "weka.classifiers.rules.ZeroR")
        settings["grid"] = [_axis(_class_name(base.split()[0]), each) for each in settings.get("grid", [])]
    return settings


def _axis(name: str, text: str) -> str:
    """From WEKA's "FLAG LOWER UPPER STEPS [R]" to PATH=VALUES."""
    try:
        flag, lower, upper, steps, *rounded = text.split()
        (option,) = FLAGS[name][flag].settings("2")
        count = min(int(float(steps)), 10**5)
        values = [float(lower) + i * (float(upper) - float(lower)) / max(count - 1, 1) for i in range(count)]
        return f"{option}={','.join(f'{round(value) if rounded else value:.12g}' for value in values)}"
    except (KeyError, ValueError, OverflowError):
        raise UsageError(
            f"wb cannot tune {name} by -P {text!r}. Give a numeric flag, two bounds and the steps."
        ) from None
