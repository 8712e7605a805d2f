"""Choose a ranking and a size by an inner cross-validation. It is an evaluator, so the choice is always nested."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

from workbench.classifiers.base import Classifier
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.evaluators.forward_filters import USUAL_SIZE
from workbench.evaluators.trials import Trials, ladder
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError
from workbench.schemes.options import Accepts, option
from workbench.steps.selection import Ranking, Selected
from workbench.validation.splitters import hold_out

_QUICK = {"id3", "j48", "knn", "linear", "logistic", "nb", "nbmultinomial", "oner", "randomtree", "reptree", "svm"}
"""The classifiers that can be fitted a few hundred times."""
_RELIEF_ROWS = 2000  # the most that relieff samples
_RELIEF_STEPS = 1e9  # differences between cells that it may work out
_RELIEF_CELLS = 1e8  # it makes dense copies of the table


@dataclass(frozen=True, kw_only=True)
class AutoSelection(Evaluator):
    """Try a few rankings at several sizes, and keep the smallest that is as good as the best.

    Sizes go up to top, by default 50. They are judged on shared inner folds by the squared error of the probabilities
    or numbers. A method must beat those before it by a standard error, and a size below the best must be shown to
    lose at most 2% of the baseline's error. With under 100 rows, a larger size stays unless it is clearly worse.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)
    chooses_method: ClassVar[bool] = True

    methods: tuple[Evaluator, ...] | None = option(
        None, "By default cmim, lasso and relieff, and forest for a numeric class or weighted rows."
    )
    judges: tuple[Classifier, ...] | None = option(
        None,
        "The best of these counts. By default the command's if it is quick; else a forest, a linear model and knn.",
    )
    folds: int = option(5, "Inner folds.", min=2)
    rows: int = option(3000, "Most rows to try the methods on; the one chosen then sees all.", min=10)
    seed: int = option(1, "Decides the inner folds.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for method in self.methods or ():
            method.require_ranking(self.name)

    def serving(self, classifier: Classifier) -> "AutoSelection":
        """The methods are served too, so that the one chosen is tried as it will be run."""
        methods = self.methods and tuple(each.serving(classifier) for each in self.methods)
        judges = self.judges or ((classifier,) if classifier.name in _QUICK else None)
        return replace(self, methods=methods, judges=judges)

    def usual_classifier(self, data: Examples) -> Classifier:
        return Classifier.parse("randomforest")

    def fit(self, data: Examples) -> Ranking:
        return BestOfTrials(self, data)

    def trials(self, data: Examples, top: int) -> Trials:
        methods = self.methods or _usual_methods(data)
        if len(data) > self.rows:
            data = data.take(hold_out(data, math.ceil(len(data) / self.rows), self.seed).test)
        sizes = ladder(min(top, data.width))
        return Trials.run(methods, self.judges or _usual_judges(data), sizes, data, self.folds, self.seed)


class BestOfTrials(Ranking):
    def __init__(self, auto: AutoSelection, data: Examples) -> None:
        self.auto, self.data = auto, data

    def select(self, top: int | None, threshold: float | None) -> Selected:
        if threshold is not None:
            raise UsageError(
                f"auto tries methods whose scores differ in scale, so it takes no threshold. Use {argument('top')}."
            )
        trials = self.auto.trials(self.data, top or USUAL_SIZE)
        method, size = trials.choose()
        ranking = method.fit(self.data)
        assert isinstance(ranking, Ranking)
        findings = trials.findings()
        if size == trials.sizes[-1] < self.data.width:
            findings = replace(findings, summary=f"{findings.summary} A higher {argument('top')} may do better.")
        return replace(ranking.select(size, None), findings=findings, chosen=(method, size))


def _usual_methods(data: Examples) -> list[Evaluator]:
    """They fail in different places: cmim is the best all round, lasso adds up many weak effects, and relieff finds
    attributes that matter only together.
    """
    names, is_weighted = ["cmim", "lasso"], (data.weights != 1).any()
    if not is_weighted and data.width * len(data) <= _RELIEF_CELLS:
        names.append(_bounded_relief(data))
    if is_weighted or data.is_regression:
        names.append("forest:size=100,max_depth=10")
    return [Evaluator.parse(name) for name in names]


def _bounded_relief(data: Examples) -> str:
    """Many neighbours average out the useless attributes, but too many are no longer near."""
    neighbours = min(max(len(data) // 100 * 10, 10), 100)
    steps_per_row = data.width * (neighbours * data.outputs + len(data) / 10)
    sample = min(max(int(_RELIEF_STEPS / steps_per_row) // 100 * 100, 100), _RELIEF_ROWS)
    if 2 * sample > len(data):  # sampling would save too little
        return f"relieff:k={neighbours}"
    return f"relieff:k={neighbours},sample={sample}"


def _usual_judges(data: Examples) -> list[Classifier]:
    linear = "linear:ridge=3" if data.is_regression else "logistic:ridge=3"
    return [Classifier.parse(name) for name in ("randomforest:size=25,min_leaf=2", linear, "knn:k=5")]
