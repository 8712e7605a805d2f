"""Find odd rows, and wild single cells."""

from dataclasses import field
from typing import Unpack

from workbench.analysis.extremes import ExtremeValue, extreme_values
from workbench.analysis.isolation import Outlier, isolate_rows
from workbench.data.arrays import Floats
from workbench.data.reported import Reported
from workbench.files.tables import Data, require_finite
from workbench.problem.problem import DataOptions, Problem, prepare
from workbench.runtime import threads
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.notices import Notice
from workbench.runtime.records import frozen


@frozen
class Outliers(Reported):
    problem: Problem = field(repr=False)
    size: int
    sample: int
    seed: int
    all_scores: Floats = field(repr=False)
    """In the order of the rows."""
    scores: list[Outlier] = field(repr=False)
    """Oddest first."""
    extreme_values: list[ExtremeValue]

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return self.problem.notices


def outliers(
    data: Data,
    *,
    top: int | None = None,
    size: int = 100,
    sample: int = 256,
    seed: int = 1,
    jobs: int | None = None,
    **options: Unpack[DataOptions],
) -> Outliers:
    """Score every row and list the `top` oddest, by default all. The class is left out, unless `target` is None."""
    if size < 1 or sample < 2 or (top is not None and top < 1):
        raise UsageError(
            f"{argument('size')} and {argument('top')} must be at least 1, and {argument('sample')} at least 2."
        )
    with threads.using(jobs):
        problem = prepare(data, learns_class=False, **options)
        rows = problem.examples
        require_finite(problem.data, rows.columns.tolist(), problem.name)
        if len(rows) < 2 or not rows.width:
            raise DataError(
                f"{problem.name} needs at least two rows, and a column besides the class "
                f"(or {argument('target', None)})."
            )
        sample = min(sample, len(rows))
        scores, oddest = isolate_rows(rows, size, sample, seed, top)
        return Outliers(problem, size, sample, seed, scores, oddest, extreme_values(rows))
