"""Which columns hold text, and whether it is to be learnt from."""

from dataclasses import replace

import numpy as np

from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.problem.guards.identifiers import find_identifiers
from workbench.problem.guards.likeness import spread_over
from workbench.runtime.arguments import argument
from workbench.runtime.errors import some_of
from workbench.runtime.notices import Note, Notice

_FEWEST_WORDS = 3  # on average; a name or a code has fewer
_FEWEST_TEXTS = 5
_MOST_ROWS_OF_TEXT = 5  # on average; long labels that repeat more often are a survey's answers


def find_texts(data: Examples, is_asked: bool) -> tuple[list[int], list[Notice]]:
    """The columns for the words step. Unless it `is_asked` for, there are none if anything else can be learnt from."""
    labelled = {column: data.source.attributes[column] for column in data.columns[data.arities > 0].tolist()}
    texts = [
        column
        for column, attribute in labelled.items()
        if (is_asked and attribute.kind == "string") or _is_prose(attribute, len(data))
    ]
    if is_asked and not texts:
        advice = f"Mark one with {argument('types', {'COLUMN': 'string'})}."
        return [], [Notice("no-text", f"No column holds text, so the step words does nothing. {advice}")]
    if is_asked or not texts:
        return texts, []
    names, step = some_of(repr(labelled[column].name) for column in texts), argument("steps", ["words"])
    identifiers = find_identifiers(data)
    taken = identifiers.left_out.keys() if identifiers else set()
    if set(data.columns.tolist()) <= {*texts, *taken}:
        return texts, [Note("words", f"There is only the text of {names} to learn from, so it is split as by {step}.")]
    return [], [Note("text", f"To learn from the words of {names}, pass {step}.")]


def with_texts(data: Examples, texts: list[int]) -> Examples:
    """With these columns marked, so that new rows' texts are not matched to their labels."""
    if not texts:
        return data
    attributes = list(data.source.attributes)
    for column in texts:
        attributes[column] = replace(attributes[column], kind="text")
    return replace(data, source=replace(data.source, attributes=tuple(attributes)))


def _is_prose(attribute: Attribute, rows: int) -> bool:
    labels = attribute.labels
    if attribute.kind != "string" and len(labels) < max(_FEWEST_TEXTS, rows / _MOST_ROWS_OF_TEXT):
        return False
    from workbench.numerics.tokens import words_of

    some = [words_of(labels[each][:500]) for each in spread_over(len(labels), 50)]
    return bool(some) and bool(
        np.mean([sum(not any(map(str.isdigit, word)) for word in each) for each in some]) >= _FEWEST_WORDS
    )
