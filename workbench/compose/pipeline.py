"""Steps, a selection and a classifier as one classifier, so that each can only be learnt inside a fold."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeVar

from workbench.classifiers.base import Classifier, Model
from workbench.classifiers.transformed import Transformed
from workbench.compose.decided import Decided
from workbench.data.arrays import ints
from workbench.data.classes import find_label, positive_class
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator
from workbench.numerics.costs import Costs, class_shift, cost_matrix, cost_texts, split_cost
from workbench.numerics.decision import DecisionRule
from workbench.numerics.transforms import Kept, Transform
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError, some_of
from workbench.runtime.notices import Notice
from workbench.runtime.records import frozen
from workbench.schemes import registry
from workbench.schemes.grammar import KEEP_ALL
from workbench.schemes.options import Accepts, Scheme, option
from workbench.searches.base import Search
from workbench.steps.base import Step, require_words_first
from workbench.steps.selection import Selected
from workbench.validation.evaluate import predict_each
from workbench.validation.evaluation import Prediction

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, kw_only=True)
class Pipeline(Classifier):
    """Run any steps, select attributes, then classify, all on the training rows alone.

    This is what --step, -e, -s, -c, --cost and --cutoff make together. As a scheme it can be an ensemble's member,
    though vote, blend and auto take only its probabilities, and not its costs or cutoff; vote, as it was trained.
    Elkan (2001), The foundations of cost-sensitive learning.
    """

    accepts: ClassVar[Accepts] = Accepts(numeric_class=True)

    steps: tuple[Step, ...] | None = option(None, "What changes the rows or the columns first, in order.")
    evaluator: Evaluator | None = option("cfs", "The evaluator, or none.")
    search: Search | None = option(None, "By default ranker or bestfirst, whichever fits the evaluator.")
    classifier: Classifier = option("j48", "The classifier; also a wrapper's, unless it names its own.")
    cost: tuple[str, ...] | None = option(None, "Decide by least expected cost: LABEL=X or ACTUAL:PREDICTED=X.")
    positive: str | None = option(None, "The class that a cutoff and effects speak of; by default the rarer of two.")
    cutoff: float | None = option(None, "The probability from which it is predicted, whatever the costs.", min=0, max=1)
    true_shares: bool = option(
        True, "After resampling, bring the probabilities back to the true class shares.", as_weka=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for text in self.cost or ():
            split_cost(text)
        if self.evaluator is None:
            if self.search is not None:
                raise _needs_evaluator("A search")
        elif self.search is None:
            object.__setattr__(self, "search", _default_search(self.evaluator))
        elif self.evaluator.of_subsets != self.search.of_subsets:
            raise _mismatch(self.evaluator, self.search)

    @property
    def served_evaluator(self) -> Evaluator | None:
        """Set up for the classifier, and for the costs if it can judge by them."""
        served = self.evaluator and self.evaluator.serving(self.classifier)
        if served and self.cost and "cost" in served.options() and not vars(served)["cost"]:
            return served.with_option("cost", self.cost)
        return served

    @property
    def baseline(self) -> Classifier:
        """The best that can be done without attributes: the majority class or the mean, or the cheapest class."""
        zeror = Classifier.parse("zeror")
        return Pipeline(evaluator=None, classifier=zeror, cost=self.cost) if self.cost else zeror

    @property
    def title(self) -> str:
        """Its parts in order, without a search that goes without saying."""
        search = None if self.evaluator and self.search == _default_search(self.evaluator) else self.search
        words = [str(part) for part in (*(self.steps or ()), self.evaluator, search, self.classifier) if part]
        if self.cutoff is not None:
            words.append(f"(cutoff {self.cutoff:g})")
        elif self.cost:
            words.append(f"(cost {', '.join(self.cost)})")
        return " ".join(words)

    def deciding(self, cost: Costs, positive: str | None, cutoff: float | None) -> "Pipeline":
        """With a command's costs and cutoff. A positive class that it names is also that of a wrapper's metric."""
        pipeline = replace(self, cost=cost_texts(cost), positive=positive, cutoff=cutoff)
        return pipeline.for_class(pipeline.positive)

    def for_class(self, positive: str | None) -> "Pipeline":
        """With a wrapper's per-class metric made that of this class, unless it names one."""
        if self.evaluator is None or positive is None:
            return self
        return replace(self, evaluator=self.evaluator.for_class(positive))

    def with_positive(self, data: Examples) -> "Pipeline":
        """With the positive class settled, so that every fold speaks of the same one."""
        positive = positive_class(data, self.positive)
        return self if positive is None else replace(self, positive=data.target.labels[positive])

    def with_words(self, data: Examples) -> "Pipeline":
        """With the step that the data's text needs, if it lacks that."""
        steps = self.steps or ()
        if any(step.reads_text for step in steps) or not data.has_kind("text").any():
            return self
        return replace(self, steps=(Step.parse("words"), *steps))

    def limited(self, top: int | None, threshold: float | None) -> "Pipeline":
        """With these limits passed to the search."""
        search = self.search
        for name, value in (("top", top), ("threshold", threshold)):
            if value is None:
                continue
            if search is None:
                raise _needs_evaluator(argument(name))
            if name not in search.options():
                raise UsageError(
                    f"{argument(name)} cuts a ranking, but {search.name} finds a subset. "
                    f"Use {argument('top')}, or an evaluator such as infogain."
                )
            if getattr(search, name) not in (None, value, *KEEP_ALL):
                raise UsageError(f"The search {search} and {argument(name, value)} disagree. Give one of them.")
            search = search.with_option(name, value)
        return replace(self, search=search)

    def with_option(self, name: str, value: Any) -> Self:
        """A new evaluator that the search does not fit gets its own default search, with the same top."""
        if name != "evaluator" or self.search is None:
            return super().with_option(name, value)
        fresh = replace(self, evaluator=value, search=None)
        if fresh.search is None:
            return fresh
        if fresh.search.of_subsets == self.search.of_subsets:
            return replace(fresh, search=self.search)
        return replace(fresh, search=replace(fresh.search, top=self.search.top))

    def parts_behind_steps(self) -> Iterator[Scheme]:
        if self.steps:
            for each in (*self.steps[1:], self.evaluator, self.search, self.classifier):
                yield from each.parts() if each else ()

    def refuse(self, data: Examples) -> None:
        for name in ("cost", "positive", "cutoff"):
            if data.is_regression and getattr(self, name) is not None:
                raise UsageError(
                    f"{argument(name)} needs a nominal class, and {data.target.name!r} is numeric. "
                    f"Leave it out, or pass {argument('types', {data.target.name: 'nominal'})}."
                )
        if self.positive is not None:
            find_label(data.target, self.positive, "positive")
        require_words_first(self.steps or (), data)
        self._rule(data, data)  # refuses costs or a cutoff that do not fit the class
        if not self.steps and (evaluator := self.served_evaluator):
            evaluator.check(data)

    def prepare(self, train: Examples) -> "Prepared":
        _, prepared = next(_prepare_each([self], train))
        return prepared

    def fit(self, data: Examples) -> Model:
        prepared = self.prepare(data)
        model = prepared.learner(self.classifier).fit(prepared.train)
        for transform in reversed(prepared.transforms):
            model = Transformed(transform, model)
        rule = self._rule(data, prepared.train)
        return model if rule.is_plain else Decided(rule, model)

    @classmethod
    def predict_each(cls, variants: Sequence[Self], train: Examples, test: Examples) -> list[Prediction]:
        predictions: dict[Pipeline, Prediction] = {}
        for sharing, prepared in _prepare_each(variants, train):
            learners = [prepared.learner(each.classifier) for each in sharing]
            names = prepared.selected_names()
            made = predict_each(learners, prepared.train, prepared.apply(test))
            for pipeline, found in zip(sharing, made, strict=True):
                if names is not None:
                    found = replace(found, selected=names, candidates=prepared.candidates.width)
                elif found.selected is None:
                    found = replace(found, candidates=prepared.train.width)
                found = replace(found, chosen=pipeline.as_chosen(prepared.selected, found.chosen))
                predictions[pipeline] = replace(found, rule=pipeline._rule(train, prepared.train).around(found.rule))
        return [predictions[variant] for variant in variants]

    def as_chosen(self, selected: Selected | None, classifier: object = None) -> "Pipeline | None":
        """With what its evaluator and its classifier chose in their place. None if neither chose among schemes."""
        parts: dict[str, Any] = {}
        if selected and selected.chosen:
            evaluator, top = selected.chosen
            parts |= {"evaluator": evaluator, "search": f"ranker:top={top}"}
        if classifier is not None:
            parts["classifier"] = classifier
        return replace(self, **parts) if parts else None

    def _rule(self, train: Examples, resampled: Examples) -> DecisionRule:
        needs_true_shares = self.true_shares or self.cost or self.cutoff is not None
        shift = class_shift(train, resampled) if needs_true_shares else None
        costs = cost_matrix(self.cost, train.target) if self.cost else None
        if self.cutoff is None:
            return DecisionRule(shift, costs)
        if (positive := positive_class(train, self.positive)) is None:
            raise UsageError(
                f"{argument('cutoff')} needs to know which class it is for. "
                f"Name one of {some_of(train.target.labels)} with {argument('positive')}."
            )
        return DecisionRule(shift, costs, positive, self.cutoff)


@dataclass(frozen=True, kw_only=True)
class Filtered(Pipeline):
    """A pipeline that by default discretises, and selects nothing."""

    steps: tuple[Step, ...] | None = option("discretise", "What changes the rows or the columns first, in order.")
    evaluator: Evaluator | None = option(None, "The evaluator, or none.")


@frozen
class Prepared:
    """A pipeline fitted up to its classifier."""

    candidates: Examples
    """The training rows after the steps, before the selection."""
    selected: Selected | None
    train: Examples
    transforms: tuple[Transform, ...]

    def apply(self, data: Examples) -> Examples:
        for transform in self.transforms:
            data = transform.apply(data)
        return data

    def through_steps(self, data: Examples) -> Examples:
        """Any rows, with the columns of the `candidates`."""
        return replace(self, transforms=self.transforms[:-1] if self.selected else self.transforms).apply(data)

    def learner(self, classifier: Classifier) -> Classifier:
        """An empty selection predicts as ZeroR."""
        return Classifier.parse("zeror") if self.selected and not self.train.width else classifier

    def selected_names(self) -> tuple[str, ...] | None:
        if self.selected is None:
            return None
        kept = self.candidates.columns[self.selected.uses(self.candidates.width)]
        return tuple(self.candidates.source.attributes[column].name for column in kept.tolist())


def unused_options(schemes: Iterable[Scheme]) -> list[Notice]:
    """A notice for each option that is set but belongs to another mode, as a scheme's `idle_options` declares.

    A grid may cross the modes, so there is none if another of the schemes uses that setting.
    """
    parts = dict.fromkeys(part for scheme in schemes for part in scheme.parts())
    idle = {part: part.idle_options() for part in parts if hasattr(part, "idle_options")}
    used = {(part.name, name, getattr(part, name)) for part in idle for name in part.options().keys() - idle[part]}
    notices = [
        Notice("unused-option", f"{part.name}: {name} plays no part with {mode}.")
        for part, modes in idle.items()
        for name, mode in modes.items()
        if (value := getattr(part, name)) != part.options()[name].default and (part.name, name, value) not in used
    ]
    return list(dict.fromkeys(notices))


def default_classifier(data: Examples) -> Classifier:
    return Classifier.parse("reptree" if data.is_regression else "j48")


def _prepare_each(pipelines: Sequence[Pipeline], train: Examples) -> Iterator[tuple[list[Pipeline], Prepared]]:
    """Each fit is made once: one run of the steps serves every evaluator, and one evaluator every search."""
    for steps, same_steps in grouped(pipelines, lambda each: each.steps):
        data, transforms = train, []
        for step in steps or ():
            step.check(data)
            data, transform = step.run(data)
            if transform:
                transforms.append(transform)
        if steps:
            for pipeline in same_steps:
                replace(pipeline, steps=None).check(data)
        for evaluator, same_evaluator in grouped(same_steps, lambda each: each.served_evaluator):
            fitted = evaluator.fit(data) if evaluator and data.width else None
            for search, sharing in grouped(same_evaluator, lambda each: each.search):
                if search is None:
                    yield sharing, Prepared(data, None, data, tuple(transforms))
                    continue
                selected = search.select(fitted, data) if fitted else Selected(Kept(ints([])))
                kept = selected.transform
                yield sharing, Prepared(data, selected, kept.apply(data), (*transforms, kept))


def grouped(pipelines: Sequence[Pipeline], key: Callable[[Pipeline], Key]) -> list[tuple[Key, list[Pipeline]]]:
    groups: dict[Key, list[Pipeline]] = {}
    for pipeline in pipelines:
        groups.setdefault(key(pipeline), []).append(pipeline)
    return list(groups.items())


def _default_search(evaluator: Evaluator) -> Search:
    return Search.parse("bestfirst" if evaluator.of_subsets else "ranker")


def _needs_evaluator(what: str) -> UsageError:
    return UsageError(f"{what} needs an evaluator. Add one, as in {argument('evaluator', 'infogain')}.")


def _mismatch(evaluator: Evaluator, search: Search) -> UsageError:
    def names(role: str, of_subsets: bool) -> str:
        return ", ".join(name for name in registry.names(role) if registry.load(name, role).of_subsets == of_subsets)

    return UsageError(
        f"{evaluator.name} scores {'subsets' if evaluator.of_subsets else 'single attributes'}, which {search.name} "
        f"cannot use. {evaluator.name} goes with {names('search', evaluator.of_subsets)}; "
        f"{search.name} goes with {names('evaluator', search.of_subsets)}."
    )
