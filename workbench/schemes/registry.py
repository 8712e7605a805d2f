"""Every scheme's names, and where it lives. A scheme's module is imported only when it is used.

Besides those built in there are the schemes of installed packages, and any class that `python:class=` names.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from workbench.runtime.errors import UsageError, did_you_mean
from workbench.runtime.progress import announce
from workbench.schemes.grammar import plain
from workbench.schemes.nearest import lacking

PYTHON = "python"
ENTRY_POINTS = "workbench.schemes"

_is_open: ContextVar[bool] = ContextVar("is_open", default=True)


class Entry(NamedTuple):
    role: str
    name: str
    path: str
    """`module:Class`; a leading dot stands for this package."""
    aliases: tuple[str, ...] = ()

    def load(self) -> Any:
        module, _, attribute = self.path.partition(":")
        return getattr(import_module(module, "workbench"), attribute)


SCHEMES = (
    Entry("step", "balance", ".steps.resample:Balance", ("ClassBalancer",)),
    Entry("step", "undersample", ".steps.resample:Undersample", ("SpreadSubsample",)),
    Entry("step", "oversample", ".steps.resample:Oversample"),
    Entry("step", "smote", ".steps.smote:Smote"),
    Entry("step", "words", ".steps.words:Words"),
    Entry("step", "discretise", ".steps.discretise:Discretise", ("Discretize",)),
    Entry("step", "impute", ".steps.impute:Impute", ("ReplaceMissingValues",)),
    Entry("step", "normalise", ".steps.rescale:Normalise", ("Normalize",)),
    Entry("step", "standardise", ".steps.rescale:Standardise", ("Standardize",)),
    Entry("evaluator", "infogain", ".evaluators.entropy:InfoGain", ("InfoGainAttributeEval",)),
    Entry("evaluator", "gainratio", ".evaluators.entropy:GainRatio", ("GainRatioAttributeEval",)),
    Entry(
        "evaluator", "symmetricaluncert", ".evaluators.entropy:SymmetricalUncert", ("SymmetricalUncertAttributeEval",)
    ),
    Entry("evaluator", "chisquared", ".evaluators.chisquared:ChiSquared", ("ChiSquaredAttributeEval",)),
    Entry("evaluator", "correlation", ".evaluators.correlation:Correlation", ("CorrelationAttributeEval",)),
    Entry("evaluator", "oner", ".evaluators.oner:OneRAccuracy", ("OneRAttributeEval",)),
    Entry("evaluator", "relieff", ".evaluators.relief:ReliefF", ("ReliefFAttributeEval",)),
    Entry("evaluator", "pca", ".evaluators.pca:PrincipalComponents", ("PrincipalComponents",)),
    Entry("evaluator", "cfs", ".evaluators.cfs:Cfs", ("CfsSubsetEval",)),
    Entry("evaluator", "wrapper", ".evaluators.wrapper:Wrapper", ("WrapperSubsetEval",)),
    Entry("evaluator", "anova", ".evaluators.anova:Anova"),
    Entry("evaluator", "mrmr", ".evaluators.forward_filters:Mrmr"),
    Entry("evaluator", "jmi", ".evaluators.forward_filters:Jmi"),
    Entry("evaluator", "cmim", ".evaluators.forward_filters:Cmim"),
    Entry("evaluator", "fcbf", ".evaluators.fcbf:Fcbf"),
    Entry("evaluator", "forest", ".evaluators.forest:ForestImportance"),
    Entry("evaluator", "boruta", ".evaluators.boruta:Boruta"),
    Entry("evaluator", "rfe", ".evaluators.rfe:Rfe"),
    Entry("evaluator", "lasso", ".evaluators.lasso:LassoSelector"),
    Entry("evaluator", "stable", ".evaluators.stable:Stable"),
    Entry("evaluator", "auto", ".compose.auto_selection:AutoSelection"),
    Entry("search", "ranker", ".searches.ranker:Ranker"),
    Entry("search", "bestfirst", ".searches.bestfirst:BestFirst"),
    Entry("search", "greedy", ".searches.greedy:GreedyStepwise", ("GreedyStepwise",)),
    Entry("search", "genetic", ".searches.genetic:Genetic", ("GeneticSearch",)),
    Entry("search", "exhaustive", ".searches.exhaustive:Exhaustive", ("ExhaustiveSearch",)),
    Entry("classifier", "zeror", ".classifiers.zeror:ZeroR"),
    Entry("classifier", "oner", ".classifiers.oner:OneR"),
    Entry("classifier", "nb", ".classifiers.bayes:NaiveBayes", ("NaiveBayes",)),
    Entry("classifier", "nbmultinomial", ".classifiers.multinomial:NaiveBayesMultinomial", ("NaiveBayesMultinomial",)),
    Entry("classifier", "knn", ".classifiers.knn:Knn", ("IBk",)),
    Entry("classifier", "id3", ".classifiers.trees.id3:Id3"),
    Entry("classifier", "j48", ".classifiers.trees.j48:J48"),
    Entry("classifier", "stump", ".classifiers.stump:Stump", ("DecisionStump",)),
    Entry("classifier", "reptree", ".classifiers.trees.reptree:RepTree"),
    Entry("classifier", "randomtree", ".classifiers.trees.randomtree:RandomTree"),
    Entry("classifier", "linear", ".classifiers.linear:Linear", ("LinearRegression",)),
    Entry("classifier", "logistic", ".classifiers.logistic:Logistic"),
    Entry("classifier", "svm", ".classifiers.svm:Svm", ("SMO",)),
    Entry("classifier", "loess", ".classifiers.loess:Loess"),
    Entry("classifier", "bagging", ".classifiers.bagging:Bagging"),
    Entry("classifier", "randomforest", ".classifiers.forest:RandomForest"),
    Entry("classifier", "adaboost", ".classifiers.adaboost:AdaBoost", ("AdaBoostM1",)),
    Entry("classifier", "boost", ".classifiers.boosting.boost:Boost"),
    Entry("classifier", "vote", ".classifiers.vote:Vote"),
    Entry("classifier", "blend", ".classifiers.blend:Blend"),
    Entry("classifier", "auto", ".compose.auto:Auto"),
    Entry("classifier", "pipeline", ".compose.pipeline:Pipeline", ("AttributeSelectedClassifier",)),
    Entry("classifier", "filtered", ".compose.pipeline:Filtered", ("FilteredClassifier",)),
    Entry("classifier", "tuned", ".compose.tuning:Tuned", ("CVParameterSelection",)),
)
_OUTSIDE = {"classifier": ".classifiers.outside:OutsideClassifier", "evaluator": ".evaluators.outside:OutsideEvaluator"}


def entries() -> list[Entry]:
    return [*SCHEMES, *_installed()] if _is_open.get() else list(SCHEMES)


def names(role: str) -> list[str]:
    return [entry.name for entry in entries() if role in (entry.role, "scheme")]


def matching(name: str) -> list[Entry]:
    """More than one only where schemes of different roles share a name. Built-in names come first."""

    wanted = plain(name)

    def is_called_so(entry: Entry) -> bool:
        return wanted in _spellings(entry)

    return [*filter(is_called_so, SCHEMES)] or [*filter(is_called_so, entries())]


def load(name: str, role: str) -> Any:
    found = matching(name)
    for entry in found:
        if role in (entry.role, "scheme"):
            return entry.load()
    if not matching(name.rpartition(".")[2]) and (advice := lacking(name)):
        raise UsageError(advice)
    hint = (
        f" That is the name of another kind of scheme: {found[0].role}." if found else did_you_mean(name, names(role))
    )
    raise UsageError(f"There is no {role} {name!r}.{hint} Choose from {', '.join(names(role))}.")


def load_class(path: str) -> Any:
    """`MODULE.NAME`, from Python's path or else the working folder."""
    module, _, name = path.rpartition(".")
    if not module or not _is_open.get():
        raise UsageError(f"Name a class of your own as in {PYTHON}:class=MODULE.NAME, not {path!r}.")
    if "" not in sys.path:
        sys.path.append("")
    try:
        return getattr(import_module(module), name)
    except Exception as error:  # importing runs the user's code
        raise UsageError(f"Cannot load {path}: {error}.") from error


def outside(role: str, estimator: Any, settings: Mapping[str, str]) -> Any:
    """Another library's estimator, or its class, as a scheme."""
    if role == "scheme":
        role = "classifier" if hasattr(estimator, "predict") and not hasattr(estimator, "get_support") else "evaluator"
    if role not in _OUTSIDE:
        raise UsageError(
            f"Another library's estimator can be a classifier or an evaluator, but no {role}. "
            "Put a transformer in front of the learner, in that library's own pipeline."
        )
    return Entry(role, PYTHON, _OUTSIDE[role]).load().of(estimator, settings)


@contextmanager
def built_in_only() -> Iterator[None]:
    """For spellings that come from a file, which must never make a module load."""
    token = _is_open.set(False)
    try:
        yield
    finally:
        _is_open.reset(token)


def name_of(scheme: type) -> str:
    entry = _entry_of(scheme)
    return entry.name if entry else scheme.__name__.lower()


def is_registered(scheme: type) -> bool:
    return _entry_of(scheme) is not None


@cache
def _spellings(entry: Entry) -> set[str]:
    return {plain(name) for name in (entry.name, *entry.aliases)}


@cache
def _entry_of(scheme: type) -> Entry | None:
    path = f"{scheme.__module__}:{scheme.__name__}"
    if path.startswith("workbench."):
        return next((entry for entry in SCHEMES if f"workbench{entry.path}" == path), None)
    return next((entry for entry in _installed() if entry.load() is scheme), None)


@cache
def _installed() -> list[Entry]:
    from importlib.metadata import entry_points

    found = []
    for point in entry_points(group=ENTRY_POINTS):
        try:
            found.append(Entry(point.load().role, point.name, point.value))
        except Exception as error:  # one broken package must not take the other schemes with it
            announce(f"Warning: The installed scheme {point.name!r} cannot be loaded: {error}.")
    return found
