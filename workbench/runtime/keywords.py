"""A mistyped keyword argument is refused at once, with the name that was probably meant."""

import inspect
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from typing import Any, TypeVar, cast, get_args

from workbench.runtime.errors import UsageError, did_you_mean, some_of

Function = TypeVar("Function", bound=Callable[..., Any])

# What scikit-learn calls them.
_OTHER_NAMES = {
    "n_jobs": "jobs",
    "random_state": "seed",
    "cv": "folds",
    "scoring": "metric",
    "estimator": "classifier",
    "groups": "group",
    "sample_weight": "weight",
    "k": "top",
    "n_features_to_select": "top",
    "n_estimators": "size",
    "n_neighbors": "k",
}


class KeywordError(UsageError, TypeError):
    """Python raises a TypeError for the same mistake."""


def check_keywords(owner: str, given: Iterable[str], known: Collection[str]) -> None:
    for keyword in given:
        if keyword in known:
            continue
        if keyword in ("X", "y") and "data" in known:
            hint = " Give X and y as one pair: (X, y)."
        elif _OTHER_NAMES.get(keyword) in known:
            hint = f" Did you mean {_OTHER_NAMES[keyword]!r}?"
        else:
            hint = did_you_mean(keyword, known) or f" It takes {some_of(known, 60) or 'none'}."
        raise KeywordError(f"{owner}() has no keyword {keyword!r}.{hint}")


def with_checked_keywords(function: Function) -> Function:
    """Any `**options` are declared as `Unpack` of a `TypedDict`."""
    known: list[str] = []
    for each in inspect.signature(function).parameters.values():
        known += get_args(each.annotation)[0].__annotations__ if each.kind is each.VAR_KEYWORD else [each.name]

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        check_keywords(function.__name__, keywords, known)
        return function(*arguments, **keywords)

    return cast(Function, checked)
