"""A fitted pipeline with the schema that it expects: what `--save` keeps and `wb predict` runs."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from workbench.classifiers.base import Classifier, Listing, Model
from workbench.compose.pipeline import Pipeline
from workbench.data.arrays import Floats, ints
from workbench.data.dataset import Attribute, Dataset, find_column
from workbench.data.examples import Examples
from workbench.data.stored import Stored, require
from workbench.data.texts import plain_values, value_texts
from workbench.files.options import ReadOptions
from workbench.files.second_file import examples_like, open_like
from workbench.files.tables import Data, FileOptions
from workbench.runtime import threads
from workbench.runtime.errors import UsageError
from workbench.runtime.files import PathLike
from workbench.runtime.notices import Notice


@dataclass(frozen=True, eq=False)
class Predictions:
    pipeline: Pipeline
    target: Attribute
    outputs: Floats
    """`[row, label]` of probabilities; for a numeric class `[row, 0]`."""
    id_name: str | None
    ids: list[str | None]
    warnings: tuple[Notice, ...]

    @property
    def predicted(self) -> list[str | float | None]:
        return predicted_values(self.target, self.outputs)


def predicted_values(target: Attribute, outputs: Floats) -> list[str | float | None]:
    return plain_values(target, outputs.argmax(axis=1).astype(float) if target.has_labels else outputs[:, 0])


@dataclass(frozen=True, eq=False)
class Predictor(Stored):
    scheme: str
    attributes: tuple[Attribute, ...]
    target: Attribute
    model: Model
    id_name: str | None
    """The `--id` column of the training data, which is carried along if new data have it."""

    @property
    def pipeline(self) -> Pipeline:
        return Pipeline.parse(self.scheme)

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
        id = self.id_name if id is None and self.id_name in table.names else id
        if id is None:
            return Predictions(self.pipeline, self.target, outputs, None, [], examples.source.notices)
        column = find_column(table.names, id)
        ids = value_texts(table.attributes[column], table.values[column])
        return Predictions(self.pipeline, self.target, outputs, table.names[column], ids, examples.source.notices)

    def describe(self) -> list[Listing]:
        return self.model.describe(self.attributes, self.target)

    def graphviz(self) -> str | None:
        return self.model.graphviz(self.attributes, self.target)

    def save(self, path: PathLike) -> None:
        from workbench.storage.model_file import write_model

        require_savable(self.pipeline.classifier)
        write_model(self, path)

    def verify(self) -> None:
        require(*(each.has_labels or not each.labels for each in (*self.attributes, self.target)))
        require(self.pipeline, self.target.labels or not self.target.has_labels)
        self.model.verify(ints([each.arity for each in self.attributes]), self.target.arity or 1)
        columns = (*self.attributes, self.target)
        self.model.predict(Examples.of(Dataset("", columns, np.full((len(columns), 1), np.nan), np.ones(1))))


def require_savable(classifier: Classifier) -> None:
    if any(getattr(part, "ranges_grow", False) for part in classifier.parts()):
        raise UsageError("WEKA's kNN cannot be saved: its predictions depend on the rows before. Leave out --as-weka.")


def load(path: PathLike) -> Predictor:
    """Open a saved model. The file is data only: no code in it is run."""
    from workbench.storage.model_file import read_model

    return read_model(path, Predictor)


def predict(
    model: Predictor | PathLike,
    data: Data,
    *,
    id: str | int | None = None,
    jobs: int | None = None,
    **options: Unpack[FileOptions],
) -> Predictions:
    """Apply a model, or a saved one, to new rows."""
    return (model if isinstance(model, Predictor) else load(model)).predict(data, id=id, jobs=jobs, **options)
