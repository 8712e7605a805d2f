"""Pipelines side by side. Each plot has the width of a page, and the pipelines' names are written out."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.report.document import Plot, text_of
from workbench.report.evaluation import title_of
from workbench.report.plots.parts import DARK, FAINT, STRONG, count_along, short
from workbench.validation.metrics import Metric
from workbench.validation.significance import Friedman
from workbench.workflows.compare.results import Result, Scoreboard

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase as Canvas

_PAGE_WIDTH, _LINE_HEIGHT, _TALLEST = 8.0, 0.16, 60.0  # inches
_LONGEST_NAME, _ACROSS = 44, 3
_SIZE_IN_NAME = re.compile(r" top \d+(?= )|[:,]top=\d+")


def comparison_plots(board: Scoreboard, names: Sequence[str], metric: str, alpha: float) -> list[Plot]:
    rows = [row for row in board.table if not all(math.isnan(each.mean) for each in row)]
    plots = [_scores(rows, names, metric)] if rows else []
    if rows and len({each.pipeline.search.top for each in rows[0] if each.pipeline.search}) > 1:
        plots.append(_against_size(rows, names, metric))
    if board.friedman:
        plots.append(_critical_difference(board, board.friedman, names, metric, alpha))
    return plots


def _scores(rows: Sequence[Sequence[Result]], names: Sequence[str], metric: str) -> Plot:
    def draw(canvas: "Canvas") -> None:
        for number, (axes, row) in enumerate(zip(_panel_each(canvas, rows), rows, strict=True)):
            means, places = np.array([each.mean for each in row]), np.arange(len(row))
            merits = Metric.named(str(row[0].metric)).sign * means
            axes.errorbar(means, places, xerr=np.nan_to_num([each.std for each in row]), fmt="none", color=FAINT)
            colours = [STRONG if each == np.nanmax(merits) else DARK for each in merits]
            axes.scatter(means, places, s=np.where(merits == np.nanmax(merits), 45, 12), c=colours, zorder=3)
            labels = [short(name, _LONGEST_NAME) for name in names] if number % _ACROSS == 0 else []
            axes.set_yticks(places, labels)
            axes.set_ylim(len(row) - 0.5, -0.5)
            axes.locator_params("x", nbins=4)

    title = f"Mean {metric} ± standard deviation over the folds (best in blue)"
    return Plot("scores", title, draw, _PAGE_WIDTH, _height(rows, 0.6 + _LINE_HEIGHT * len(names)))


def _against_size(rows: Sequence[Sequence[Result]], names: Sequence[str], metric: str) -> Plot:
    families: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        families.setdefault(_SIZE_IN_NAME.sub("", name), []).append(position)
    labels = [short(name, 2 * _LONGEST_NAME) for name in families]
    across = max(1, min(len(labels), 4, 110 // (max(map(len, labels)) + 8)))

    def draw(canvas: "Canvas") -> None:
        panels = _panel_each(canvas, rows)
        for axes, row in zip(panels, rows, strict=True):
            lines, all_sizes = [], []
            for number, positions in enumerate(families.values()):
                colour, marker = f"C{number % 10}", "os^Dv"[number // 10 % 5]
                if not row[positions[0]].pipeline.evaluator:
                    lines.append(axes.axhline(row[positions[0]].mean, color=colour, linestyle="--", linewidth=1))
                    continue
                sizes, means, spreads = np.array(sorted((row[i].size, row[i].mean, row[i].std) for i in positions)).T
                all_sizes += sizes[~np.isnan(sizes)].tolist()
                places = sizes * (1 + 0.06 * ((number + 0.5) / len(families) - 0.5))  # so that the bars all show
                axes.errorbar(places, means, np.nan_to_num(spreads), fmt="none", color=colour, linewidth=0.7, alpha=0.5)
                lines += axes.plot(places, means, color=colour, marker=marker, markersize=3, linewidth=1.2)
            count_along(axes, all_sizes)
            axes.set_xlabel("attributes", fontsize=8)
        canvas.legend(lines, labels, loc="outside lower center", ncols=across, fontsize=8, frameon=False)

    height = _height(rows, 2.2 if len(rows) > 1 else 3.6) + 0.2 * math.ceil(len(labels) / across)
    return Plot("sizes", f"Mean {metric} against size, ± standard deviation over the folds", draw, _PAGE_WIDTH, height)


def _critical_difference(board: Scoreboard, test: Friedman, names: Sequence[str], metric: str, alpha: float) -> Plot:
    """Demšar's (2006) diagram."""
    ranks, count = [board.standings[each].mean_rank for each in board.order], len(names)
    # Nemenyi's test follows only where Friedman's has found a difference.
    joined = _runs_within(ranks, test.critical_difference if test.p <= alpha else math.inf)
    first_name, half = 1 + 0.5 * len(joined), math.ceil(count / 2)

    def draw(canvas: "Canvas") -> None:
        axes = canvas.subplots()
        for place, (position, rank) in enumerate(zip(board.order, ranks, strict=True)):
            is_left = place < half
            depth, edge = first_name + min(place, count - 1 - place), 1 if is_left else count
            axes.plot([rank, rank, edge], [0, depth, depth], color=DARK, linewidth=0.7, clip_on=False)
            axes.annotate(
                f"{short(names[position], _LONGEST_NAME - 10)} ({rank:.2f})",
                (edge, depth),
                xytext=(-4 if is_left else 4, 0),
                textcoords="offset points",
                ha="right" if is_left else "left",
                va="center",
                fontsize=8,
            )
        for level, (low, high) in enumerate(joined, 1):
            axes.plot([low, high], [level / 2, level / 2], color=STRONG, linewidth=3, clip_on=False)
        reach = min(1 + test.critical_difference, count)
        axes.plot([1, reach], [-1.9, -1.9], color=DARK, marker="|", linewidth=1, clip_on=False)
        axes.text(1, -2.3, f"critical difference: {test.critical_difference:.2f}", fontsize=8)
        axes.set(xlim=(1, count), ylim=(first_name + half - 0.5, -3.1), yticks=[])
        axes.set_xticks(range(1, count + 1, math.ceil(count / 18)))
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set(visible=True, position=("data", 0))
        axes.tick_params(top=True, labeltop=True, bottom=False, labelbottom=False, labelsize=8)
        axes.set_xlabel(f"A bar joins those that cannot be told apart. Friedman's p = {test.p:.2g}", fontsize=8)

    height = min(0.7 + 0.19 * (first_name + half + 3), _TALLEST)
    return Plot("ranks", f"Mean rank by {metric} over {test.data_sets} data sets", draw, _PAGE_WIDTH, height)


def _runs_within(ranks: Sequence[float], reach: float) -> list[tuple[float, float]]:
    """The ends of each longest run of the sorted ranks that spans no more than `reach`."""
    runs, furthest = [], 0
    for first, low in enumerate(ranks):
        last = max(place for place, rank in enumerate(ranks) if rank - low <= reach)
        if last > max(first, furthest):
            runs.append((low, ranks[last]))
            furthest = last
    return runs


def _panel_each(canvas: "Canvas", rows: Sequence[Sequence[Result]]) -> "list[Axes]":
    """A panel for each data set. Its metric is named if they differ, as for nominal and numeric classes."""
    grid = canvas.add_gridspec(math.ceil(len(rows) / _ACROSS), min(len(rows), _ACROSS))
    is_mixed, panels = len({row[0].metric for row in rows}) > 1, []
    for number, row in enumerate(rows):
        axes = canvas.add_subplot(grid[number])
        metric = f" ({text_of(title_of(str(row[0].metric)))})" if is_mixed else ""
        axes.set_title(short(row[0].data, 20) + metric, fontsize=9)
        axes.tick_params(labelsize=8)
        panels.append(axes)
    return panels


def _height(rows: Sequence[object], each: float) -> float:
    return min(0.4 + each * math.ceil(len(rows) / _ACROSS), _TALLEST)
