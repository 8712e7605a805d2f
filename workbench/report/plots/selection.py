"""What a selection found, and how steady it is."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.report.document import Plot
from workbench.report.plots.parts import FAINT, bar_plot, count_along, on_axes
from workbench.report.plots.scores import assessment_plots, choice_plots
from workbench.steps.selection import SearchResult
from workbench.workflows.select import Column, Selection

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from workbench.evaluators.pca import Projection


def selection_plots(result: Selection, projection: "Projection | None") -> list[Plot]:
    selected = set(result.selected)

    def bars(name: str, title: str, measure: str, values: list[tuple[Column, float]]) -> Plot:
        named = [(column.name, value) for column, value in values]
        return bar_plot(name, f"{title} (selected in blue)", measure, named, [each in selected for each, _ in values])

    plots = []
    if projection:
        plots.append(_components(projection))
    elif result.found.search:
        plots.append(_search(result.found.search))
    elif result.ranking:
        plots.append(bars("ranking", "Ranking", "score", result.ranking))
    if not projection and (chosen := [(column, share) for column, share in result.stability if share]):
        plots.append(bars("stability", "Stability", "share of the folds", chosen))
    plots += choice_plots(result.tuning, result.found.findings)
    if result.assessment:
        plots += assessment_plots(result.assessment)
    return plots


def _components(projection: "Projection") -> Plot:
    def draw(axes: "Axes") -> None:
        places = np.arange(len(projection.shares)) + 1
        axes.bar(places, projection.shares, color=FAINT, label="each")
        axes.plot(places, np.cumsum(projection.shares), marker=".", label="cumulative")
        axes.set(xlabel="components", ylabel="share of the variance")
        count_along(axes, places.tolist())
        axes.legend()

    return on_axes("components", "Components", draw)


def _search(found: SearchResult) -> Plot:
    def draw(axes: "Axes") -> None:
        sizes = [int(step.subset.sum()) for step in found.steps]
        axes.plot(sizes, [step.merit for step in found.steps], marker="o")
        axes.set(xlabel="attributes", ylabel="merit (not a test score)")
        count_along(axes, sizes)

    return on_axes("search", "Steps of the search", draw)
