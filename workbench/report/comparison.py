"""The report of `wb compare`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from workbench.report import evaluation
from workbench.report.document import Block, Cell, Figure, Report, Table, fixed
from workbench.workflows.compare.comparison import Comparison, Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_MARKS = {"better": "+", "worse": "-", None: "?"}
_KEYS = ("data", "evaluator", "search", "classifier", "metric", "mean", "std", "p", "verdict", "error", "p_adjusted")
_BESIDE = {"plain_folds": "on plain folds", "without_suspects": "without suspects"}


class ComparisonReport(Report):
    def __init__(self, result: Comparison) -> None:
        self.result, self.warnings = result, result.warnings

    def json(self) -> dict[str, Any]:
        result = self.result
        return {
            "setup": asdict(result.resampling) | {"alpha": result.alpha, "baseline": result.baseline + 1},
            "schemes": [evaluation.schemes_json(each.pipeline) for each in result.table[0]],
            "results": [_result_json(each) for each in result.results],
            "standings": [
                dict(zip(_KEYS[1:4], _fields(each)[1:4], strict=True)) | asdict(standing)
                for each, standing in zip(result.table[0], result.standings, strict=True)
            ],
        }

    def blocks(self) -> list[Block]:
        result, names = self.result, self.names()
        metrics = " or ".join(dict.fromkeys(evaluation.title_of(each.metric) for each in result.results if each.metric))
        short = max(map(len, names)) <= 16
        header = names if short else [f"({i + 1})" for i in range(len(names))]
        note = (
            f"Mean ± standard deviation over the folds. + and - mark a score that is better or worse than that of "
            f"{header[result.baseline]}, by the corrected resampled t-test at p <= {result.alpha:g}"
        )
        note += ", adjusted by Holm's method." if result.is_adjusted and len(names) > 2 else "."
        if any(not each.verdict and not each.error for each in result.results):
            note += " ? marks one that could not be tested."
        title = f"{metrics[:1].upper()}{metrics[1:] or 'Scores'} by {result.resampling}"
        rows = [line for row in result.table for line in _lines(row)]
        scores = Table(title, ("data", *(cell for name in header for cell in (name, ""))), rows, note, 100)
        standings = [
            (
                name if short else f"({i + 1}) {name}",
                *([None] * 3 if i == result.baseline else [each.wins, each.ties, each.losses]),
                fixed(each.mean_rank, 2),
            )
            for i, (name, each) in enumerate(zip(names, result.standings, strict=True))
        ]
        failures = [
            (row[0].data, name, each.error)
            for row in result.table
            for name, each in zip(names, row, strict=True)
            if each.error
        ]
        blocks: list[Block] = [
            scores,
            Table(
                f"Against {names[result.baseline]}",
                ("scheme", "wins", "ties", "losses", "mean rank"),
                standings,
                most_rows=100,
            ),
        ]
        if failures:
            blocks.append(Table("Failed", ("data", "scheme", "error"), failures))
        return blocks

    def sheet(self) -> Table:
        return Table("", _KEYS, [_fields(each) for each in self.result.results])

    def draw(self, canvas: "Canvas") -> None:
        from workbench.report.plots import draw_comparison

        draw_comparison(canvas, self.result, self.names())

    def names(self) -> list[str]:
        """Where data sets have different default classifiers, a column has several."""
        columns = zip(*self.result.table, strict=True)
        return ["/".join(dict.fromkeys(each.pipeline.title for each in column)) for column in columns]


def _fields(result: Result) -> tuple[Cell, ...]:
    schemes = (
        str(each or "none") for each in (result.pipeline.evaluator, result.pipeline.search, result.pipeline.classifier)
    )
    return (
        result.data,
        *schemes,
        result.metric,
        result.mean,
        result.std,
        result.p,
        result.verdict,
        result.error,
        result.p_adjusted,
    )


def _result_json(result: Result) -> dict[str, Any]:
    beside = {key: mean for key in _BESIDE if (mean := getattr(result, key)) is not None}
    return dict(zip(_KEYS, _fields(result), strict=True)) | beside


def _lines(row: list[Result]) -> Iterator[Sequence[Cell]]:
    """A data set's scores, and under them any that the guards put beside them."""
    yield row[0].data, *(cell for each in row for cell in _score(each))
    for key, heading in _BESIDE.items():
        if getattr(row[0], key) is not None:
            others = (replace(each, mean=getattr(each, key), std=math.nan, verdict="same") for each in row)
            yield f"  {heading}", *(cell for each in others for cell in _score(each))


def _score(result: Result) -> tuple[Figure, str]:
    if result.error:
        return Figure(result.mean, "failed"), ""
    text = evaluation.figure(str(result.metric), result.mean, result.std).text.replace("%", "")
    return Figure(result.mean, text), _MARKS.get(result.verdict, "")
