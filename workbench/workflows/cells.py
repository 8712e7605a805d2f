"""The work of a comparison: a cell is one pipeline on one data set. Finished cells can be kept on disk."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from workbench import __version__
from workbench.compose.choice import Chooser
from workbench.compose.pipeline import Pipeline, predict_after
from workbench.data.examples import Examples
from workbench.evaluators.base import Evaluator, Transform
from workbench.runtime import progress
from workbench.runtime.errors import DataError, WorkbenchError
from workbench.runtime.files import PathLike, check_outputs, whole_file
from workbench.runtime.threads import parallel_map
from workbench.searches.base import Search
from workbench.validation.folds import Fold
from workbench.validation.metrics import Evaluation, Metric
from workbench.workflows.protocol import Protocol

Steps = Sequence[Transform | None]
Repeat = list[tuple[float, int, int]]
"""For each fold: the score, and the numbers of test and of training rows."""


@dataclass(frozen=True, eq=False)
class Cell:
    data: Examples
    pipeline: Pipeline
    protocol: Protocol
    metric: Metric


@dataclass(frozen=True)
class Scores:
    by_fold: list[float]
    test_to_train: float

    @staticmethod
    def of(repeats: Sequence[Repeat]) -> "Scores":
        scores, tested, trained = zip(*(fold for repeat in repeats for fold in repeat), strict=True)
        return Scores(list(scores), sum(tested) / sum(trained))


def select_repeat(data: Examples, selector: tuple[Evaluator, Search] | None, protocol: Protocol, repeat: int) -> Steps:
    """The selection of each fold, for every classifier to share."""
    if selector is None:
        return [None] * protocol.folds
    selector[0].check(data.usable())
    return parallel_map(
        lambda fold: Chooser(data.take(fold.train)).choose(*selector).step, protocol.folds_of(data, repeat)
    )


def score_repeat(
    data: Examples, pipeline: Pipeline, protocol: Protocol, metric: Metric, repeat: int, steps: Steps
) -> Repeat:
    def score(task: tuple[Fold, Transform | None]) -> tuple[float, int, int]:
        train, test = task[0].of(data)
        (predicted,) = predict_after(task[1], [pipeline.classifier], train, test)
        return metric.of(Evaluation.of(predicted, train, test)), len(test), len(train)

    pipeline.check(data.usable())
    return parallel_map(score, zip(protocol.folds_of(data, repeat), steps, strict=False))


def run_here(cells: Sequence[Cell]) -> Iterator[tuple[Cell, Scores | str]]:
    """Each cell as it finishes, with its scores or what went wrong."""
    selections: dict[object, Steps] = {}
    with progress.task("Comparing", sum(cell.protocol.repeats for cell in cells)) as task:
        for cell, before in zip(cells, [None, *cells], strict=False):
            if before and before.data is not cell.data:
                selections.clear()
            repeats, selector = [], cell.pipeline.selector
            try:
                for repeat in range(cell.protocol.repeats):
                    if (selector, repeat) not in selections:
                        selections[selector, repeat] = select_repeat(cell.data, selector, cell.protocol, repeat)
                    repeats.append(
                        score_repeat(
                            cell.data, cell.pipeline, cell.protocol, cell.metric, repeat, selections[selector, repeat]
                        )
                    )
                    task.done += 1
            except (WorkbenchError, MemoryError) as error:
                yield cell, str(error) or "There was not enough memory."
            else:
                yield cell, Scores.of(repeats)


class CellCache:
    """A file for each finished cell, named by a hash of all that decides its scores."""

    def __init__(self, folder: PathLike | None) -> None:
        self.folder = None if folder is None else Path(folder)
        self._digests: dict[Examples, str] = {}
        if self.folder:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise DataError(f"Cannot use {folder} as a cache: {error.strerror}.") from None
            check_outputs([self.folder / "cell.json"])

    def get(self, cell: Cell) -> Scores | None:
        """A file that cannot be read is a cell to run again."""
        try:
            stored = json.loads(self._path(self.folder, cell).read_bytes()) if self.folder else {}
            return Scores([float(score) for score in stored["by_fold"]], float(stored["test_to_train"]))
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def put(self, cell: Cell, scores: Scores) -> None:
        if self.folder:
            with whole_file(self._path(self.folder, cell)) as stream:
                stream.write(json.dumps(asdict(scores)).encode())

    def _path(self, folder: Path, cell: Cell) -> Path:
        data = cell.data
        if data not in self._digests:
            digest = hashlib.sha256(repr((data.source.attributes, data.target, data.source.values.shape)).encode())
            for array in (data.source.values, data.columns, data.y, data.weights, data.groups):
                digest.update(b"none" if array is None else array.data)
            self._digests[data] = digest.hexdigest()
        key = [__version__, self._digests[data], cell.pipeline.to_json(), asdict(cell.protocol), str(cell.metric)]
        return folder / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]}.json"
