"""A fitted pipeline with the schema that it expects: what `--save` keeps and `wb predict` runs."""

from dataclasses import field, replace
from typing import Any, Unpack

import numpy as np

from workbench.classifiers.base import Model
from workbench.compose.drift import drift_warnings, usual_ranges
from workbench.compose.pipeline import Pipeline
from workbench.data.arrays import Floats, Ints, ints
from workbench.data.classes import positive_class
from workbench.data.dataset import Attribute, Dataset, find_column
from workbench.data.examples import Examples
from workbench.data.reported import Reported
from workbench.data.stored import MAY_HAVE_GAPS, Listing, Stored, require
from workbench.data.texts import plain_values, python_values, value_texts
from workbench.files.options import ReadOptions
from workbench.files.second_file import examples_like, open_like
from workbench.files.tables import Data, FileOptions
from workbench.runtime import threads
from workbench.runtime.errors import UsageError
from workbench.runtime.files import PathLike
from workbench.runtime.keywords import with_checked_keywords
from workbench.runtime.notices import Notice
from workbench.runtime.records import frozen


@frozen
class Predictions(Reported):
    model: "Predictor" = field(repr=False)
    outputs: Floats
    """`[row, label]` of probabilities; for a numeric class `[row, 0]`."""
    id_name: str | None
    ids: list[str | None]
    warnings: tuple[Notice, ...]
    decisions: Ints
    """The position of each row's predicted label, which under costs or a cutoff need not be the most probable."""

    @property
    def target(self) -> Attribute:
        return self.model.target

    @property
    def predicted(self) -> list[str | float | None]:
        """Classes that were whole numbers or truth values are so again."""
        return python_values(self.target, _stored_values(self.target, self.outputs, self.decisions))


def predicted_values(target: Attribute, outputs: Floats, decisions: Ints) -> list[str | float | None]:
    return plain_values(target, _stored_values(target, outputs, decisions))


def _stored_values(target: Attribute, outputs: Floats, decisions: Ints) -> Floats:
    return decisions.astype(float) if target.has_labels else outputs[:, 0]


@frozen
class Predictor(Stored, Reported):
    title: str
    scheme: dict[str, Any]
    """The pipeline with all its options. It is a record for people, and is never turned into a scheme again."""
    attributes: tuple[Attribute, ...]
    target: Attribute
    model: Model
    id_name: str | None
    """The training data's identifier column, which is carried along if new data have it."""
    obstacle_to_saving: str | None = None
    ranges: Floats | None = field(default=None, metadata=MAY_HAVE_GAPS)
    """The `usual_ranges` of the training rows."""
    positive: int | None = None
    """The label that the model's effects speak of."""

    @staticmethod
    def of(pipeline: Pipeline, model: Model, train: Examples, id_name: str | None) -> "Predictor":
        scheme = replace(pipeline, evaluator=pipeline.served_evaluator).to_json()
        obstacle = obstacle_to_saving(pipeline)
        ranges = usual_ranges(train, model.uses(train.width))
        positive = positive_class(train, pipeline.positive)
        # The training texts are no part of a model.
        attributes = tuple(replace(each, labels=()) if each.kind == "text" else each for each in train.attributes)
        return Predictor(pipeline.title, scheme, attributes, train.target, model, id_name, obstacle, ranges, positive)

    @with_checked_keywords
    def predict(
        self, data: Data, *, id: str | int | None = None, jobs: int | None = None, **options: Unpack[FileOptions]
    ) -> Predictions:
        """Only the columns that the model uses are needed, in any order. Rows keep their order."""
        used = self.model.uses(len(self.attributes))
        like = [each for each, needed in zip(self.attributes, used, strict=True) if needed]
        like += [Attribute(self.id_name, "string")] if self.id_name else []
        with threads.using(jobs):
            table = open_like(data, like, ReadOptions(**options, verbatim=() if id is None else (id,)))
            examples = examples_like(table, self.attributes, used, self.target, labelled=False)
            outputs = self.model.predict(examples)
            drift = [] if self.ranges is None else drift_warnings(examples, self.ranges)
        rule = self.model.decision_rule
        outputs, decisions = rule.probabilities(outputs), rule.decide(outputs)
        notices = (*examples.source.notices, *drift)
        id = self.id_name if id is None and self.id_name in table.names else id
        if id is None:
            return Predictions(self, outputs, None, [], notices, decisions)
        column = find_column(table.names, id)
        ids = value_texts(table.attributes[column], table.values[column])
        return Predictions(self, outputs, table.names[column], ids, notices, decisions)

    def describe(self) -> list[Listing]:
        from workbench.classifiers.effects import WithPositive

        target = self.target
        if self.positive is not None:
            target = WithPositive(target.name, target.kind, target.labels, positive=self.positive)
        return self.model.describe(self.attributes, target)

    def graphviz(self) -> str | None:
        return self.model.graphviz(self.attributes, self.target)

    def save(self, path: PathLike) -> None:
        from workbench.storage.model_file import write_model

        if self.obstacle_to_saving:
            raise UsageError(self.obstacle_to_saving)
        write_model(self, path)

    def verify(self) -> None:
        require(*(each.has_labels or not each.labels for each in (*self.attributes, self.target)))
        require(self.target.labels or not self.target.has_labels)
        require(self.ranges is None or self.ranges.shape == (len(self.attributes), 4))
        self.model.verify(ints([each.arity for each in self.attributes]), self.target.arity or 1)
        columns = (*self.attributes, self.target)
        self.model.predict(Examples.of(Dataset("", columns, np.full((len(columns), 1), np.nan), np.ones(1))))


def obstacle_to_saving(pipeline: Pipeline) -> str | None:
    """An evaluator or a search is never an obstacle, since only the columns that they chose are saved."""
    parts = replace(pipeline, evaluator=None, search=None).parts()
    return next(filter(None, (part.obstacle_to_saving() for part in parts)), None)


def load(path: PathLike) -> Predictor:
    """Open a saved model. The file is data only: no code in it is run."""
    from workbench.storage.model_file import read_model

    return read_model(path, Predictor)
