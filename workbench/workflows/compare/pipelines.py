"""Which pipelines a comparison holds, and which of them is the baseline."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.compose.pipeline import Pipeline
from workbench.evaluators.base import Evaluator
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError
from workbench.searches.base import Search
from workbench.steps.base import Step

# The first is the default of `classify`, and the baseline. The lists are equally long, so that one table holds both.
_FOR_CLASSES = ("j48", "nb", "logistic:ridge=1", "knn:k=5", "randomforest", "boost")
_FOR_NUMBERS = ("reptree", "zeror", "linear", "knn:k=5", "randomforest", "boost")


def usual_learners(is_regression: bool, with_selection: bool) -> Sequence[str]:
    """One learner of each family; or where the question is which selection is best, just the first."""
    learners = _FOR_NUMBERS if is_regression else _FOR_CLASSES
    return learners[:1] if with_selection else learners


def selections(
    steps: Sequence[str | Step],
    evaluators: Sequence[str | Evaluator | None],
    searches: Sequence[str | Search],
    tops: Sequence[int | None],
    threshold: float | None,
) -> list[Pipeline]:
    """Each evaluator with the searches that fit it, else with its default, and then at each size."""
    given = [Search.parse(each) for each in searches]
    plain = [Pipeline(steps=tuple(steps) or None, evaluator=each) for each in evaluators]  # type: ignore[arg-type]
    paired = []
    for each in plain:
        fitting = [search for search in given if each.evaluator and search.of_subsets == each.evaluator.of_subsets]
        paired += [replace(each, search=search) for search in fitting] or [each]
    example = next((each for each in plain if each.evaluator), plain[0])
    for unused in set(given) - {each.search for each in paired}:
        replace(example, search=unused)  # raises, naming the pairs that make sense
    if not example.evaluator:
        example.limited(tops[0], threshold)  # raises if there is a limit
    limited = []
    for each in paired:
        limited += [each.limited(top, threshold) for top in tops] if each.evaluator else [each]
    return limited


def baseline_among(by_data_set: Sequence[list[Pipeline]], baseline: str | int) -> int:
    """By position from 1, or the first pipeline with that classifier, evaluator or search on any data set."""
    count, pipelines = len(by_data_set[0]), [each for row in by_data_set for each in row]
    if str(baseline).isdecimal() and 1 <= int(baseline) <= count:
        return int(baseline) - 1
    for role in ("classifier", "evaluator", "search"):
        try:
            wanted = Pipeline.options()[role].convert(str(baseline))
        except UsageError:
            continue
        parts = [getattr(each, role) for each in pipelines]
        if wanted in parts:
            return parts.index(wanted) % count
        kinds = [type(part) for part in parts]
        if type(wanted) in kinds and ":" not in str(wanted):  # a bare name matches whatever the options
            return kinds.index(type(wanted)) % count
    raise UsageError(
        f"{argument('baseline')} takes a position from 1 to {count}, or one of the schemes compared, not {baseline!r}."
    )
