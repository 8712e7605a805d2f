"""What a model file calls each stored type. A class can be renamed or moved; its tag never changes."""

from functools import cache
from importlib import import_module
from typing import Any

TAGS = {
    "predictor": "compose.predictor:Predictor",
    "attribute": "data.dataset:Attribute",
    "spelling": "data.dataset:Spelling",
    "encoding": "numerics.encoding:Encoding",
    "kept": "numerics.transforms:Kept",
    "bins": "numerics.discretise:Bins",
    "filled": "steps.impute:Filled",
    "counted": "steps.words:Counted",
    "vocabulary": "steps.words:Vocabulary",
    "rescaled": "steps.rescale:Rescaled",
    "decided": "compose.decided:Decided",
    "decision": "numerics.decision:DecisionRule",
    "projection": "evaluators.pca:Projection",
    "transformed": "classifiers.transformed:Transformed",
    "constant": "classifiers.zeror:Constant",
    "rule": "classifiers.oner:Rule",
    "bayes": "classifiers.bayes:BayesModel",
    "multinomial": "classifiers.multinomial:MultinomialModel",
    "neighbours": "classifiers.knn:Neighbours",
    "tree": "classifiers.trees.tree:Tree",
    "linear": "classifiers.linear:LinearModel",
    "logistic": "classifiers.logistic:LogisticModel",
    "svm": "classifiers.svm:SvmModel",
    "planes": "classifiers.svm:Planes",
    "supports": "classifiers.svm:Supports",
    "loess": "classifiers.loess:LoessModel",
    "bag": "classifiers.bagging:Bag",
    "fork": "classifiers.stump:Fork",
    "weighted_vote": "classifiers.adaboost:WeightedVote",
    "boosted": "classifiers.boosting.model:BoostedModel",
    "boosted_trees": "classifiers.boosting.trees:BoostedTrees",
    "blended": "classifiers.blend:Blended",
    "committee": "classifiers.vote:Committee",
}


@cache
def class_of(tag: str) -> Any:
    module, _, name = TAGS[tag].partition(":")
    return getattr(import_module(f"workbench.{module}"), name)


def tag_of(value: object) -> str | None:
    kind = type(value)
    path = f"{kind.__module__.removeprefix('workbench.')}:{kind.__name__}"
    return next((tag for tag, home in TAGS.items() if home == path), None)
