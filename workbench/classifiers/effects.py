"""A linear model's coefficients as people read them: largest first, and for the positive class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.arrays import Floats
from workbench.data.dataset import YEAR, Attribute
from workbench.data.stored import Listing
from workbench.numerics.encoding import Encoding


@dataclass(frozen=True, slots=True)
class WithPositive(Attribute):
    """A nominal class with the position of its positive label, which a model is given to describe itself."""

    positive: int | None = None


def positive_of(target: Attribute) -> int | None:
    return target.positive if isinstance(target, WithPositive) else None


def speaks_of(target: Attribute, one: int, other: int) -> bool:
    """Whether an effect between two classes is told for the first: it is positive, or else later in the alphabet."""
    if positive_of(target) in (one, other):
        return positive_of(target) == one
    return target.labels[one] > target.labels[other]


def contrasts(target: Attribute, present: Sequence[int]) -> list[tuple[int, int]]:
    """Pairs of positions in `present`: the positive class against each other, or else each against a reference.

    The reference is the first in the alphabet, so that the order of the rows turns no sign.
    """
    order = sorted(range(len(present)), key=lambda each: target.labels[present[each]])
    positive = positive_of(target)
    if positive is not None and positive in present:
        own = present.index(positive)
        return [(own, other) for other in order if other != own]
    return [(other, order[0]) for other in order[1:]]


def effects(
    title: str,
    encoding: Encoding,
    attributes: Sequence[Attribute],
    slopes: Floats,
    intercept: float,
    *,
    scaled: str = "standardised",
    are_log_odds: bool = False,
) -> Listing:
    """One linear function of the encoded columns. `scaled` says what the encoding's scale makes of a slope.

    Beside that stands the coefficient in the attribute's own unit, or for a date, per year.
    """
    is_date = np.array([attributes[j].kind == "date" for j in encoding.sources.tolist()], bool)
    names = [
        f"{name} (per year)" if date else name for name, date in zip(encoding.names(attributes), is_date, strict=True)
    ]
    with np.errstate(all="ignore"):
        own = slopes / encoding.scales * np.where(is_date, YEAR, 1)
        columns = {scaled: slopes, "coefficient": own}
        if are_log_odds:
            columns |= {"odds ratio": np.exp(own), "per SD": np.exp(slopes)}
        constant = float(intercept - slopes @ (encoding.centres / encoding.scales))
    figures = np.column_stack(list(columns.values())).tolist()
    sizes = [float(f"{abs(slope):.9g}") for slope in slopes]  # rounded, so that equal effects go by name
    order = sorted(range(len(names)), key=lambda j: (-sizes[j], names[j]))
    rows: list[tuple[str | float, ...]] = [(names[j], *figures[j]) for j in order]
    rows.append(("(intercept)", *(constant if heading == "coefficient" else "" for heading in columns)))
    return Listing(title, ("attribute", *columns), rows)


def log_odds_effects(
    encoding: Encoding,
    attributes: Sequence[Attribute],
    target: Attribute,
    present: Sequence[int],
    slopes: Floats,
    intercepts: Floats,
) -> list[Listing]:
    """From `slopes[class, column]` of the log-odds of each class present against the last."""
    slopes, intercepts = np.vstack([slopes, np.zeros(slopes.shape[1])]), np.append(intercepts, 0)
    labels = [target.labels[each] for each in present]
    if len(labels) == 1:
        return [Listing("Logistic regression", (), [(f"Always {labels[0]}, the only class in training.",)])]
    return [
        effects(
            f"Effects on the log-odds of {labels[a]} against {labels[b]}, largest first",
            encoding,
            attributes,
            slopes[a] - slopes[b],
            intercepts[a] - intercepts[b],
            are_log_odds=True,
        )
        for a, b in contrasts(target, present)
    ]
