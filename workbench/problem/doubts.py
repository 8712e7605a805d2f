"""What a reader should know about the rows and the class, though nothing can be done about it."""

from collections.abc import Iterator

import numpy as np

from workbench.data.examples import Examples
from workbench.problem.guards.identifiers import are_nearly_all_distinct
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted
from workbench.runtime.notices import Note, Notice


def doubts(examples: Examples) -> Iterator[Notice]:
    y, name = examples.y[examples.is_usable], examples.target.name
    if unlabelled := int(np.isnan(examples.y).sum()):
        yield Note("unlabelled", f"Left out {counted(unlabelled, 'row')} with no value of the class {name!r}.")
    if any(each.weight != 1 for each in examples.source.attributes):
        yield Notice("attribute-weights", "Attribute weights are kept in written files, but no scheme uses them.")
    if not examples.width:
        yield Notice("no-predictors", "No column is left to learn from, so every classifier is as ZeroR.")
    if len(y) and y.min() == y.max():
        yield Notice("one-class", f"The class {name!r} has only one value, so there is nothing to learn.")
    elif not examples.is_regression and are_nearly_all_distinct(y):
        message = f"Nearly every row has its own value of the class {name!r}. Is {argument('target')} right?"
        yield Notice("class-identifier", message)
