"""The class that figures and effects speak of."""

from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.runtime.arguments import argument
from workbench.runtime.errors import UsageError, did_you_mean, quoted, some_of


def find_label(target: Attribute, label: str, keyword: str) -> int:
    """The position of a label that the argument `keyword` names."""
    if label not in target.labels:
        hint = did_you_mean(label, target.labels) or f" Its values are {some_of(target.labels)}."
        raise UsageError(f"{argument(keyword)}: {quoted(label)} is not a value of the class {target.name!r}.{hint}")
    return target.labels.index(label)


def positive_class(data: Examples, label: str | None = None) -> int | None:
    """The class named, or else the rarer of two; None if there are more.

    A tie goes to the later in the alphabet, such as yes or 1, so that the order of the rows decides nothing.
    """
    if label is not None:
        return find_label(data.target, label, "positive")
    if data.is_regression:
        return None
    totals, labels = data.usable().class_weights(), data.target.labels
    present = [0, 1] if len(labels) == 2 else totals.nonzero()[0].tolist()
    if len(present) != 2:
        return None
    earlier, later = sorted(present, key=labels.__getitem__)
    return earlier if totals[earlier] < totals[later] * (1 - 1e-9) else later
