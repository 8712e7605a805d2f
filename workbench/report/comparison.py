"""The report of `wb compare`."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from workbench.report import evaluation
from workbench.report.document import Block, Cell, Figure, Plot, Report, Table, amount, fixed, number
from workbench.runtime.errors import counted, some_of
from workbench.runtime.records import record
from workbench.validation.metrics import Metric
from workbench.workflows.compare.results import Comparison, Result, Scoreboard

_MARKS = {"better": "+", "worse": "-", None: "?"}
_PARTS = ("evaluator", "search", "classifier")
_FIGURES = ("metric", "mean", "std", "p", "verdict", "error", "p_adjusted", "size", "stability_index")
_VARIANTS = {"plain_folds": "on plain folds", "without_suspects": "without suspects"}
_MOST_COLUMNS, _LONGEST_HEADING = 4, 16
_FEW_DATA_SETS = 10  # Demšar (2006) trusts Friedman's chi-squared above this


@record
class _Series:
    """A figure for each pipeline, and perhaps a mark beside it."""

    heading: str
    cells: Sequence[Sequence[Cell]]
    is_variant: bool = False
    """Whether it is the series before it again, as a guard would have it scored."""


class ComparisonReport(Report):
    def __init__(self, result: Comparison) -> None:
        self.result, self.warnings = result, result.warnings
        # Where data sets have different default classifiers, a pipeline has several names.
        self.names = ["/".join(dict.fromkeys(map(_name, column))) for column in zip(*result.table, strict=True)]
        data = some_of([row[0].data for row in result.table], 3)
        # The commonest way of testing heads the report, and the key lists the data sets that were tested otherwise.
        methods = {row[0].data: row[0].method for row in result.table if row[0].method}
        usual = max(methods.values(), key=list(methods.values()).count, default=str(result.resampling))
        self.exceptions = [f"{name}: {method}" for name, method in methods.items() if method != usual]
        self.method = f"{usual}, except as noted" if self.exceptions else usual
        self.title = f"{counted(len(self.names), 'pipeline')} on {data}, by {self.method}"

    def json(self) -> dict[str, Any]:
        result, boards = self.result, self.result.scoreboards
        return {
            "setup": asdict(result.resampling) | {"alpha": result.alpha, "baseline": result.baseline + 1},
            "schemes": [evaluation.schemes_json(each.pipeline) for each in result.table[0]],
            "results": [_result_json(each) for each in result.results],
            "standings": [
                _parts(each) | asdict(board.standings[position]) | {"metric": _metric_name(board)}
                for position, each in enumerate(result.table[0])
                for board in boards
            ],
            "friedman": [{"metric": _metric_name(each)} | asdict(each.friedman) for each in boards if each.friedman],
        }

    def blocks(self) -> list[Block]:
        result = self.result
        if len(result.table) == 1:
            blocks: list[Block] = [self._on_one_data_set()]
        else:
            blocks = [*map(self._scores, result.scoreboards), *self._costs()]
        blocks += map(self._standings, result.scoreboards)
        failures = [
            (row[0].data, name, each.error)
            for row in result.table
            for name, each in zip(self.names, row, strict=True)
            if each.error
        ]
        if failures:
            blocks.append(Table("Failed", ("data", "scheme", "error"), failures))
        return blocks

    def sheet(self) -> Table:
        rows = [_fields(each) for each in self.result.results]
        header = list(dict.fromkeys(key for row in rows for key in row))
        return Table("", header, [[row.get(key) for key in header] for row in rows])

    def answer(self) -> list[str]:
        result = self.result
        sentences = [self._leader(board) for board in result.scoreboards]
        if failed := sum(bool(each.error) for row in result.table for each in row):
            sentences.append(f"{failed:,} of {counted(len(result.table) * len(self.names), 'result')} failed.")
        return [each for each in sentences if each]

    def plots(self) -> list[Plot]:
        from workbench.report.plots.comparison import comparison_plots

        boards, alpha = self.result.scoreboards, self.result.alpha
        return [plot for each in boards for plot in comparison_plots(each, self.names, _metric_title(each), alpha)]

    def _leader(self, board: Scoreboard) -> str:
        first, baseline = board.order[0], self.result.baseline
        standing, metric = board.standings[first], _metric_title(board)
        if math.isnan(standing.mean_rank):
            return ""
        equals = [self.names[i] for i, each in enumerate(board.standings) if each.mean_rank == standing.mean_rank]
        if len(board.table) == 1:
            best = board.table[0][first]
            said = (
                f"The best {metric} is {evaluation.figure(str(best.metric), best.mean).text}, by {some_of(equals, 3)}."
            )
            if first == baseline or best.verdict is None:
                return said
            verdict = "is significantly better than" if best.verdict == "better" else "cannot be told from"
            return f"{said} That {verdict} the baseline, {self.names[baseline]}."
        said = f"By {metric}, the best mean rank is {standing.mean_rank:.2f}, of {some_of(equals, 3)}."
        if first != baseline:
            record = (
                f"wins on {counted(standing.wins, 'data set')}, ties on {standing.ties} and loses on {standing.losses}"
            )
            said += f" Against the baseline, {self.names[baseline]}, {self.names[first]} {record}."
        return f"{said} {self._friedman(board)}".strip()

    @property
    def _selects(self) -> bool:
        return any(each.pipeline.evaluator for each in self.result.table[0])

    @property
    def _is_timed(self) -> bool:
        return any(each.seconds is not None for each in self.result.results)

    def _on_one_data_set(self) -> Table:
        """All its figures side by side."""
        boards, row = self.result.scoreboards, self.result.table[0]
        series = [each for board in boards for each in _score_series(_metric_title(board), board.table[0])]
        if self._selects:
            series.append(_Series("size", [[_size(each)] for each in row]))
            series.append(_Series("stability", [[fixed(each.stability_index, 2)] for each in row]))
        if self._is_timed:
            series.append(_Series("seconds", [[_seconds(each)] for each in row]))
        return self._by_pipeline(f"{row[0].data}, by {self.method}", series, self._key())

    def _scores(self, board: Scoreboard) -> Table:
        series = [each for row in board.table for each in _score_series(row[0].data, row)]
        metric = _metric_title(board)
        return self._grid(f"{metric[0].upper()}{metric[1:]} by {self.method}", series, self._key())

    def _costs(self) -> list[Table]:
        """What each pipeline takes: attributes, and time."""

        def series(cells: Callable[[Result], Sequence[Cell]]) -> list[_Series]:
            return [_Series(row[0].data, [*map(cells, row)]) for row in self.result.table]

        tables = []
        if self._selects:
            note = "The mean over the folds. In brackets the stability: 1 is always the same attributes, 0 is chance."
            tables.append(self._grid("Attributes used", series(lambda each: [_size(each), _stability(each)]), note))
        if self._is_timed:
            note = "Processor time to train and test on one fold: the median over the folds."
            tables.append(self._grid("Seconds", series(lambda each: [_seconds(each)]), note))
        return tables

    def _grid(self, title: str, series: Sequence[_Series], note: str) -> Table:
        """A row for each data set while the pipelines' names can head columns, else a row for each pipeline."""
        if len(self.names) > _MOST_COLUMNS or max(map(len, self.names)) > _LONGEST_HEADING:
            return self._by_pipeline(title, series, note)
        header = [each for name, cells in zip(self.names, series[0].cells, strict=True) for each in _over(name, cells)]
        rows = [
            [
                f"  {each.heading}" if each.is_variant else each.heading,
                *(cell for cells in each.cells for cell in cells),
            ]
            for each in series
        ]
        return Table(title, ["data", *header], rows, note, most_rows=100)

    def _by_pipeline(self, title: str, series: Sequence[_Series], note: str) -> Table:
        header, subject = ["scheme"], ""
        for each in series:
            if not each.is_variant:
                subject = each.heading
            header += _over(f"{subject} {each.heading}" if each.is_variant else subject, each.cells[0])
        rows = [[name, *(cell for each in series for cell in each.cells[i])] for i, name in enumerate(self.names)]
        return Table(title, header, rows, note, most_rows=100)

    def _key(self) -> str:
        result = self.result
        key = (
            f"Mean ± standard deviation over the folds. + and - mark a score that is better or worse than that of "
            f"{self.names[result.baseline]}, by the corrected resampled t-test at p <= {result.alpha:g}"
        )
        key += ", adjusted by Holm's method." if result.is_adjusted and len(self.names) > 2 else "."
        if any(not each.verdict and not each.error for each in result.results):
            key += " ? marks one that could not be tested."
        if self.exceptions:
            key += f" Tested otherwise: {'; '.join(self.exceptions)}."
        return key

    def _standings(self, board: Scoreboard) -> Table:
        result, rows = self.result, []
        best_rank = board.standings[board.order[0]].mean_rank
        for position in board.order:
            each = board.standings[position]
            record = (None, None, None) if position == result.baseline else (each.wins, each.ties, each.losses)
            rank = replace(fixed(each.mean_rank, 2), is_best=each.mean_rank == best_rank)
            rows.append((self.names[position], *record, rank))
        title = f"Against {self.names[result.baseline]}"
        if len(result.scoreboards) > 1:
            title += f", by {_metric_title(board)}"
        header = ("scheme", "wins", "ties", "losses", "mean rank")
        return Table(title, header, rows, self._friedman(board), most_rows=100)

    def _friedman(self, board: Scoreboard) -> str:
        if (test := board.friedman) is None:
            return ""
        said = f"Friedman's test over {counted(test.data_sets, 'data set')}: p = {test.p:.2g}"
        if test.data_sets <= _FEW_DATA_SETS:
            said += " (rough, with so few)"
        if test.p > self.result.alpha:
            return f"{said}. The ranks could differ by chance."
        return f"{said}. Mean ranks more than {test.critical_difference:.2f} apart differ, by Nemenyi's test."


def _name(result: Result) -> str:
    return re.sub(r"\branker:top=(\d+) ", r"top \1 ", result.pipeline.title)


def _metric_names(board: Scoreboard) -> list[str]:
    """Nominal and numeric classes have different defaults."""
    return list(dict.fromkeys(row[0].metric for row in board.table if row[0].metric))


def _metric_name(board: Scoreboard) -> str | None:
    names = _metric_names(board)
    return names[0] if len(names) == 1 else None


def _metric_title(board: Scoreboard) -> str:
    return " or ".join(map(evaluation.title_of, _metric_names(board))) or "score"


def _over(heading: str, cells: Sequence[Cell]) -> list[str]:
    """A mark has no heading of its own."""
    return [heading, *("" for _ in cells[1:])]


def _parts(result: Result) -> dict[str, Any]:
    return {name: str(getattr(result.pipeline, name) or "none") for name in _PARTS}


def _fields(result: Result) -> dict[str, Any]:
    fields = {"data": result.data, **_parts(result), **{name: getattr(result, name) for name in _FIGURES}}
    return fields if result.seconds is None else fields | {"seconds": result.seconds}


def _result_json(result: Result) -> dict[str, Any]:
    variants = {key: mean for key in _VARIANTS if (mean := getattr(result, key)) is not None}
    return _fields(result) | variants | {"by_fold": result.by_fold, "method": result.method}


def _score_series(heading: str, row: Sequence[Result]) -> list[_Series]:
    """A data set's scores, and after them any that the guards put beside them."""
    series = [_Series(heading, _score_cells(row))]
    for key, variant in _VARIANTS.items():
        if getattr(row[0], key) is not None:
            others = [replace(each, mean=getattr(each, key), std=math.nan, verdict="same") for each in row]
            series.append(_Series(variant, _score_cells(others), is_variant=True))
    return series


def _score_cells(row: Sequence[Result]) -> list[tuple[Figure, str]]:
    """Every score that reads as the best one does counts as best."""
    metric = str(row[0].metric)
    means = [each.mean for each in row if not math.isnan(each.mean)]
    best = None
    if len(means) > 1:
        best = evaluation.figure(metric, max(means) if Metric.named(metric).sign > 0 else min(means)).text
    cells = []
    for each in row:
        if each.error:
            cells.append((Figure(each.mean, "failed"), ""))
            continue
        text = evaluation.figure(metric, each.mean, each.std).text.replace("%", "")
        is_best = evaluation.figure(metric, each.mean).text == best
        cells.append((Figure(each.mean, text, is_best), _MARKS.get(each.verdict, "")))
    return cells


def _size(result: Result) -> Figure:
    return fixed(result.size, 1) if result.size % 1 else amount(result.size)


def _stability(result: Result) -> str:
    return "" if math.isnan(result.stability_index) else f"({number(round(result.stability_index, 2), 2)})"


def _seconds(result: Result) -> Figure:
    return fixed(math.nan if result.seconds is None else result.seconds, 4)
