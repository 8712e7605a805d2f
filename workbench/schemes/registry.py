"""Every scheme's names, and where it lives. A scheme's module is imported only when it is used."""

from importlib import import_module
from typing import Any, NamedTuple

from workbench.runtime.errors import UsageError, did_you_mean
from workbench.schemes.grammar import plain


class Entry(NamedTuple):
    role: str
    name: str
    path: str
    aliases: tuple[str, ...] = ()

    def load(self) -> Any:
        module, _, attribute = self.path.partition(":")
        return getattr(import_module(f"workbench.{module}"), attribute)


SCHEMES = (
    Entry("evaluator", "infogain", "evaluators.entropy:InfoGain", ("InfoGainAttributeEval",)),
    Entry("evaluator", "gainratio", "evaluators.entropy:GainRatio", ("GainRatioAttributeEval",)),
    Entry(
        "evaluator", "symmetricaluncert", "evaluators.entropy:SymmetricalUncert", ("SymmetricalUncertAttributeEval",)
    ),
    Entry("evaluator", "correlation", "evaluators.correlation:Correlation", ("CorrelationAttributeEval",)),
    Entry("evaluator", "oner", "evaluators.oner:OneRAccuracy", ("OneRAttributeEval",)),
    Entry("evaluator", "relieff", "evaluators.relief:ReliefF", ("ReliefFAttributeEval",)),
    Entry("evaluator", "pca", "evaluators.pca:PrincipalComponents", ("PrincipalComponents",)),
    Entry("evaluator", "cfs", "evaluators.cfs:Cfs", ("CfsSubsetEval",)),
    Entry("evaluator", "wrapper", "evaluators.wrapper:Wrapper", ("WrapperSubsetEval",)),
    Entry("search", "ranker", "searches.ranker:Ranker"),
    Entry("search", "bestfirst", "searches.bestfirst:BestFirst"),
    Entry("search", "greedy", "searches.greedy:GreedyStepwise", ("GreedyStepwise",)),
    Entry("search", "genetic", "searches.genetic:Genetic", ("GeneticSearch",)),
    Entry("search", "exhaustive", "searches.exhaustive:Exhaustive", ("ExhaustiveSearch",)),
    Entry("classifier", "zeror", "classifiers.zeror:ZeroR"),
    Entry("classifier", "oner", "classifiers.oner:OneR"),
    Entry("classifier", "nb", "classifiers.bayes:NaiveBayes", ("NaiveBayes",)),
    Entry("classifier", "knn", "classifiers.knn:Knn", ("IBk",)),
    Entry("classifier", "id3", "classifiers.trees.id3:Id3"),
    Entry("classifier", "j48", "classifiers.trees.j48:J48"),
    Entry("classifier", "reptree", "classifiers.trees.reptree:RepTree"),
    Entry("classifier", "randomtree", "classifiers.trees.randomtree:RandomTree"),
    Entry("classifier", "logistic", "classifiers.logistic:Logistic"),
    Entry("classifier", "svm", "classifiers.svm:Svm", ("SMO",)),
    Entry("classifier", "loess", "classifiers.loess:Loess"),
    Entry("classifier", "bagging", "classifiers.bagging:Bagging"),
    Entry("classifier", "randomforest", "classifiers.forest:RandomForest"),
    Entry("classifier", "vote", "classifiers.vote:Vote"),
    Entry("classifier", "pipeline", "compose.pipeline:Pipeline", ("AttributeSelectedClassifier",)),
    Entry("classifier", "tuned", "compose.tuning:Tuned", ("CVParameterSelection",)),
)


def names(role: str) -> list[str]:
    return [entry.name for entry in SCHEMES if role in (entry.role, "scheme")]


def matching(name: str) -> list[Entry]:
    """More than one only where an evaluator and a classifier share a name."""
    return [entry for entry in SCHEMES if plain(name) in map(plain, (entry.name, *entry.aliases))]


def load(name: str, role: str) -> Any:
    entries = matching(name)
    for entry in entries:
        if role in (entry.role, "scheme"):
            return entry.load()
    hint = f" It goes after --{entries[0].role}." if entries else did_you_mean(name, names(role))
    raise UsageError(f"There is no {role} {name!r}.{hint} Choose from {', '.join(names(role))}.")


def name_of(scheme: type) -> str:
    path = f"{scheme.__module__.removeprefix('workbench.')}:{scheme.__name__}"
    return next((entry.name for entry in SCHEMES if entry.path == path), scheme.__name__.lower())
