"""The training and test rows of one evaluation, wherever the test rows come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from workbench.classifiers.base import Classifier, Model
from workbench.data.arrays import Floats
from workbench.data.dataset import Dataset
from workbench.data.examples import Examples
from workbench.files.tables import Data, row_names
from workbench.problem.problem import Problem
from workbench.runtime.errors import UsageError, counted
from workbench.runtime.notices import Notice
from workbench.runtime.threads import parallel_map
from workbench.validation.metrics import Evaluation
from workbench.workflows.protocol import Protocol

if TYPE_CHECKING:
    from workbench.problem.test_file import TestRows

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Examination:
    problem: Problem
    protocol: Protocol
    notices: tuple[Notice, ...]
    table: Dataset | None = None
    """With a test file: its table as read, its rows in the training file's terms, and the model to test."""
    test: "TestRows | None" = None
    model: Model | None = None

    @staticmethod
    def plan(problem: Problem, protocol: Protocol, test: "Data | None") -> "Examination":
        if test is None:
            protocol, notices = protocol.fitted_to(problem)
            return Examination(problem, protocol, tuple(notices))
        if protocol.split is not None or protocol.repeats > 1:
            raise UsageError("--test cannot go with --split or --repeats. Choose one way to evaluate.")
        from workbench.problem.test_file import read_test_file

        return Examination(problem, protocol, (), read_test_file(problem, test))

    def of(self, scheme: Classifier | None) -> "Examination":
        """Ready to run. A test file needs only the columns that the model of `scheme` uses; with no scheme, all."""
        if self.table is None:
            return self
        from workbench.problem.test_file import TestRows

        train = self.problem.learnable
        model = scheme.fit(train) if scheme else None
        test = TestRows.of(self.problem, self.table, model.uses(train.width) if model else np.ones(train.width, bool))
        return replace(self, notices=test.notices, test=test, model=model)

    def __str__(self) -> str:
        if self.test is not None:
            return f"testing on {self.test.examples.source.name} ({counted(len(self.test.examples), 'row')})"
        group = self.problem.group_name
        return str(self.protocol) + f", grouped by {group}" * (group is not None)

    @property
    def is_optimistic(self) -> bool:
        return any(notice.code == "optimistic" for notice in self.notices)

    @property
    def setup(self) -> dict[str, object]:
        """What must be equal for two scores to be compared."""
        target = self.problem.examples.target
        method = "test" if self.test is not None else "cross-validation" if self.protocol.split is None else "split"
        return {
            "method": method,
            "folds": self.protocol.folds if method == "cross-validation" else None,
            "repeats": self.protocol.repeats,
            "seed": None if method == "test" else self.protocol.seed,
            "split": self.protocol.split,
            "test": self.test.fingerprint if self.test else None,
            "group": self.problem.group_name,
            "class": target.name,
            "labels": sorted(target.labels) if target.has_labels else None,
        }

    def run(self, work: Callable[[Examples, Examples], Result]) -> dict[tuple[int, int], Result]:
        """`work(train, test)`, by repeat and fold."""
        if self.test is not None:
            return {(0, 0): work(self.problem.learnable, self.test.examples)}
        data = self.problem.examples
        results: dict[tuple[int, int], Result] = {}
        for repeat in range(repeats := self.protocol.repeats):
            label = "Testing" + f" (repeat {repeat + 1} of {repeats})" * (repeats > 1)
            done = parallel_map(lambda fold: work(*fold.of(data)), self.protocol.folds_of(data, repeat), label)
            results |= {(repeat, fold): result for fold, result in enumerate(done)}
        return results

    def outcomes(self, predictions: Sequence[Floats], train: Examples, test: Examples) -> list[Evaluation]:
        found = Evaluation.of_each(predictions, train, test)
        return [each.with_labels(self.test.target) for each in found] if self.test else found

    def row_names(self) -> tuple[str, list[str | None]]:
        """Of the table that the test rows come from."""
        if self.table is None:
            return row_names(self.problem.data, self.problem.id)
        name = self.problem.id_name
        return row_names(self.table, self.table.names.index(name) if name in self.table.names else None)
