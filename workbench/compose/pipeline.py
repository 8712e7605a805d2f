"""An evaluator, a search and a classifier as one classifier, so that selection can only be learnt inside a fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from workbench.classifiers.base import Classifier, Listing, Model, predict_each
from workbench.compose.choice import Chooser
from workbench.data.arrays import Floats, Ints, Mask
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator, SubsetEvaluator, Transform
from workbench.runtime.errors import UsageError
from workbench.schemes import registry
from workbench.schemes.options import Accepts, option
from workbench.searches.base import Search, SubsetSearch


def fits(evaluator: Evaluator, search: Search) -> bool:
    return isinstance(evaluator, SubsetEvaluator) == isinstance(search, SubsetSearch)


def _mismatch(evaluator: Evaluator, search: Search) -> UsageError:
    searches = [name for name in registry.names("search") if fits(evaluator, Search.parse(name))]
    evaluators = [name for name in registry.names("evaluator") if fits(Evaluator.parse(name), search)]
    scored = "subsets" if isinstance(evaluator, SubsetEvaluator) else "single attributes"
    return UsageError(
        f"{evaluator.name} scores {scored}, which {search.name} cannot use. "
        f"{evaluator.name} goes with {', '.join(searches)}; {search.name} goes with {', '.join(evaluators)}."
    )


def default_classifier(data: Examples) -> Classifier:
    return Classifier.parse("reptree" if data.is_regression else "j48")


@dataclass(frozen=True, kw_only=True)
class Pipeline(Classifier):
    """Select attributes, then classify, both on the training rows alone.

    This is what -e, -s and -c make together. As a scheme it can be an ensemble's member.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    evaluator: Evaluator | None = option("cfs", "The evaluator, or none.")
    search: Search | None = option(None, "By default ranker or bestfirst, whichever fits the evaluator.")
    classifier: Classifier = option("j48", "The classifier; also a wrapper's, unless it names its own.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.evaluator is None:
            if self.search is not None:
                raise UsageError("A search, --top and --threshold need an evaluator. Add one, as in -e infogain.")
        elif self.search is None:
            object.__setattr__(
                self, "search", Search.parse("bestfirst" if isinstance(self.evaluator, SubsetEvaluator) else "ranker")
            )
        elif not fits(self.evaluator, self.search):
            raise _mismatch(self.evaluator, self.search)

    @property
    def selector(self) -> tuple[Evaluator, Search] | None:
        """Pipelines with equal selectors choose the same attributes."""
        if self.evaluator is None or self.search is None:
            return None
        return self.evaluator.serving(self.classifier), self.search

    @staticmethod
    def of(
        evaluator: Any, search: Any, classifier: Any, top: int | None, threshold: float | None, as_weka: bool
    ) -> "Pipeline":
        """From a command's options: schemes or their spellings, and the limits that go to the search."""
        pipeline = Pipeline(evaluator=evaluator, search=search, classifier=classifier)
        limits: dict[str, Any] = {
            name: value for name, value in (("top", top), ("threshold", threshold)) if value is not None
        }
        if limits:
            found = pipeline.search or Search.parse("ranker")
            if limits.keys() - found.options().keys():
                raise UsageError(
                    f"--threshold cuts a ranking, but {found.name} finds a subset. Use --top, "
                    "or an evaluator such as infogain."
                )
            pipeline = replace(pipeline, search=replace(found, **limits))
        return pipeline.as_weka() if as_weka else pipeline

    def refuse(self, data: Examples) -> None:
        if self.selector:
            self.selector[0].check(data)

    def fit(self, data: Examples) -> Model:
        if self.selector is None:
            return self.classifier.fit(data)
        step = Chooser(data).choose(*self.selector).step
        selected = step.apply(data)
        return Transformed(step, _learner(self.classifier, selected).fit(selected))

    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Floats]:
        """One evaluation of the attributes serves every search, and one selection every classifier."""
        chooser = Chooser(train)
        predictions: dict[Pipeline, Floats] = {}
        for selector in dict.fromkeys(variant.selector for variant in variants):
            sharing = [variant for variant in variants if variant.selector == selector]
            step = chooser.choose(*selector).step if selector else None
            predictions.update(
                zip(sharing, predict_after(step, [each.classifier for each in sharing], train, test), strict=True)
            )
        return [predictions[variant] for variant in variants]


def predict_after(
    step: Transform | None, classifiers: Sequence[Classifier], train: Examples, test: Examples
) -> list[Floats]:
    """What each classifier predicts behind a step that was fitted on `train`."""
    if step is None:
        return predict_each(classifiers, train, test)
    train = step.apply(train)
    return predict_each([_learner(each, train) for each in classifiers], train, step.apply(test))


def _learner(classifier: Classifier, selected: Examples) -> Classifier:
    """An empty selection predicts as ZeroR."""
    return classifier if selected.width else Classifier.parse("zeror")


@dataclass(frozen=True, eq=False)
class Transformed(Model):
    step: Transform
    model: Model

    def predict(self, data: Examples) -> Floats:
        return self.model.predict(self.step.apply(data))

    def describe(self, attributes: Sequence[Attribute], target: Attribute) -> list[Listing]:
        return [*self.step.describe(attributes), *self.model.describe(self.step.attributes(attributes), target)]

    def graphviz(self, attributes: Sequence[Attribute], target: Attribute) -> str | None:
        return self.model.graphviz(self.step.attributes(attributes), target)

    def verify(self, arities: Ints, outputs: int) -> None:
        self.model.verify(self.step.verify(arities), outputs)

    def uses(self, width: int) -> Mask:
        return self.step.uses(width, self.model.uses(self.step.width))
