"""What a random forest says about its data: its out-of-bag score, and each attribute's importance."""

from dataclasses import field, replace
from typing import Unpack

from workbench.analysis.importance import Importance, importances, rebuilt_rises
from workbench.analysis.proximity import Proximity
from workbench.classifiers.bagging import Bag
from workbench.classifiers.base import Classifier
from workbench.classifiers.forest import RandomForest
from workbench.data.classes import find_label
from workbench.data.reported import Reported
from workbench.files.tables import Data, row_names
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.notices import Notice, collecting
from workbench.runtime.records import frozen
from workbench.validation.evaluate import evaluate
from workbench.validation.evaluation import Evaluation
from workbench.workflows.resampling import Resampling, optimism


@frozen
class ForestAnalysis(Reported):
    problem: Problem = field(repr=False)
    scheme: RandomForest
    model: Bag = field(repr=False)
    oob: Evaluation = field(repr=False)
    """Out of bag; for rows with an order in time, forward in time."""
    plain_folds: Evaluation | None = field(repr=False)
    without_suspects: Evaluation | None = field(repr=False)
    importance: list[Importance] = field(repr=False)
    label: str | None
    warnings: tuple[Notice, ...]

    def proximity(self, out_of_bag: bool = False) -> Proximity:
        return Proximity(self.model, self.problem.learnable, *row_names(self.problem.data, self.problem.id), out_of_bag)


def forest(
    data: Data,
    classifier: str | Classifier = "randomforest",
    *,
    size: int | None = None,
    seed: int | None = None,
    label: str | None = None,
    rebuild: bool = False,
    jobs: int | None = None,
    **options: Unpack[DataOptions],
) -> ForestAnalysis:
    """Grow a random forest on all rows. With `label`, importance counts only the rows of that class."""
    scheme = Classifier.parse(classifier)
    if not isinstance(scheme, RandomForest):
        raise UsageError(
            f"forest analyses a randomforest, not {scheme.name}. Set its options as in randomforest:size=500."
        )
    scheme = replace(scheme, size=scheme.size if size is None else size, seed=scheme.seed if seed is None else seed)
    with threads.using(jobs), collecting() as from_fitting:
        problem = prepare(data, **options)
        rows = problem.learnable
        if label is not None and rows.is_regression:
            raise UsageError(f"{argument('label')} needs a nominal class, and {rows.target.name!r} is numeric.")
        if label is not None and not (rows.y == find_label(rows.target, label, "label")).any():
            raise DataError(f"{problem.name} has no rows of the class {label!r}.")
        model = scheme.fit(rows)
        oob = _score(scheme, problem, model)
        plain, cleared = problem.on_plain_folds(), problem.without_suspects()
        plain_folds = _score(scheme, plain) if plain else None
        without_suspects = _score(scheme, cleared) if cleared else None
        importance = importances(model, rows, label)
        if rebuild:
            rises = rebuilt_rises(scheme, rows, model.out_of_bag(rows) or oob, label)
            importance = [replace(each, rebuilt=rise) for each, rise in zip(importance, rises, strict=True)]
    importance.sort(key=lambda each: -each.permutation)
    warnings = (*problem.notices, *optimism(problem), *from_fitting)
    return ForestAnalysis(problem, scheme, model, oob, plain_folds, without_suspects, importance, label, warnings)


def _score(scheme: RandomForest, problem: Problem, model: Bag | None = None) -> Evaluation:
    """A row that is out of bag still has its neighbours in time in the bag, so there the test goes forward."""
    rows = problem.learnable
    if rows.times is not None:
        return evaluate([scheme], problem.examples, Resampling().splitter_for(problem)[0], "Testing")[0]
    if (found := (model or scheme.fit(rows)).out_of_bag(rows)) is None:
        raise DataError(f"{problem.name} has too few rows for any to be out of bag.")
    return found
