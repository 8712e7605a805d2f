"""Finished scores on disk: a file for each pipeline and data set, named by a hash of all that decides them."""

import hashlib
import json
import math
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workbench import __version__
from workbench.compose.pipeline import Pipeline
from workbench.data.stores import arrays_of
from workbench.runtime.errors import DataError
from workbench.runtime.files import PathLike, check_outputs, whole_file
from workbench.runtime.notices import Notice
from workbench.validation.stability import Selections
from workbench.workflows.compare.tasks import Benchmark, Scores


class Cache:
    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self._digests: dict[Benchmark, str] = {}
        self._fold_counts: dict[Benchmark, int] = {}
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise DataError(f"Cannot use {folder} as a cache: {error.strerror}.") from None
        check_outputs([self.folder / "scores.json"])

    def get(self, benchmark: Benchmark, pipeline: Pipeline) -> Scores | None:
        """A file that is missing or damaged means that the work is done again."""
        try:
            scores = _parsed(json.loads(self._path(benchmark, pipeline).read_bytes()), benchmark)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            return None
        lists, count = [scores.sizes, *scores.by_fold.values()], self._fold_count(benchmark)
        is_whole = all(len(each) == count and not any(map(math.isinf, each)) for each in lists)
        return scores if is_whole and min(scores.tested, scores.trained) > 0 else None

    def put(self, benchmark: Benchmark, pipeline: Pipeline, scores: Scores) -> None:
        with whole_file(self._path(benchmark, pipeline)) as stream:
            stream.write(json.dumps(asdict(scores)).encode())

    def _fold_count(self, benchmark: Benchmark) -> int:
        if benchmark not in self._fold_counts:
            repeats = benchmark.splitter.each_repeat()
            self._fold_counts[benchmark] = sum(len(each.splits(benchmark.data)) for each in repeats)
        return self._fold_counts[benchmark]

    def _path(self, benchmark: Benchmark, pipeline: Pipeline) -> Path:
        if benchmark not in self._digests:
            data = benchmark.data
            digest = hashlib.sha256(repr((data.source.attributes, data.target, data.source.values.shape)).encode())
            for array in (*arrays_of(data.source.values), data.columns, data.y, data.weights, data.groups, data.times):
                digest.update(b"none" if array is None else array.data)
            self._digests[benchmark] = digest.hexdigest()
        key = [__version__, self._digests[benchmark], repr(benchmark.splitter), str(benchmark.is_timed)]
        key += sorted(map(str, benchmark.metrics))
        key += [json.dumps(pipeline.to_json()), *_outside_code(pipeline)]
        return self.folder / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]}.json"


def _parsed(stored: Any, benchmark: Benchmark) -> Scores:
    chosen = stored["selections"]
    times = {name: int(count) for name, count in chosen["times"].items()}
    return Scores(
        {metric: [*map(float, stored["by_fold"][metric])] for metric in map(str, benchmark.metrics)},
        [*map(float, stored["sizes"])],
        Selections(times, int(chosen["folds"]), int(chosen["candidates"])),
        [*map(float, stored["seconds"])],
        int(stored["tested"]),
        int(stored["trained"]),
        tuple(Notice(str(each["code"]), str(each["message"])) for each in stored["notices"]),
    )


def _outside_code(pipeline: Pipeline) -> list[str]:
    """The version and the source of each module that wb's version does not vouch for."""
    code = []
    for name in sorted({name for part in pipeline.parts() for name in part.modules()}):
        package = name.partition(".")[0]
        if package != "workbench" and package not in sys.stdlib_module_names:
            code.append(str(getattr(sys.modules.get(package), "__version__", "")))
            file = getattr(sys.modules.get(name), "__file__", None)
            # A scheme typed into a notebook has no file, so its scores are never found again.
            code.append(Path(file).read_text("latin-1") if file and Path(file).is_file() else os.urandom(16).hex())
    return code
