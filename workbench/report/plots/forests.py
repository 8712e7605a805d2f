"""What a random forest and an isolation forest say about the data."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.report.document import Plot
from workbench.report.plots.parts import FAINT, STRONG, bar_plot, on_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from workbench.analysis.proximity import Proximity
    from workbench.workflows.forest import ForestAnalysis
    from workbench.workflows.outliers import Outliers

_MOST_NEAR, _NAMED_OUTLIERS = 1500, 5


def importance_plot(result: "ForestAnalysis") -> Plot:
    rises = [(each.name, each.permutation) for each in result.importance]
    measure, spreads = "rise in out-of-bag error, ± over the trees", [each.spread for each in result.importance]
    return bar_plot("importance", "Importance", measure, rises, [True for _ in rises], spreads)


def proximity_plot(result: "ForestAnalysis", proximity: "Proximity") -> Plot:
    def draw(axes: "Axes") -> None:
        y = result.problem.learnable.y
        rows = np.argsort(y, kind="stable")[:: -(-len(y) // _MOST_NEAR)]
        shares = np.array([proximity.matrix(slice(row, row + 1))[0, rows] for row in rows])
        image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=max(np.quantile(shares, 0.99), 0.01))
        axes.figure.colorbar(image, label="share of the trees", extend="max")
        axes.set(xlabel="rows, in order of class", xticks=[], yticks=[])

    return on_axes("proximity", "Proximity", draw)


def outlier_plots(result: "Outliers") -> list[Plot]:
    scores = result.all_scores

    def by_row(axes: "Axes") -> None:
        axes.scatter(np.arange(len(scores)) + 1, scores, s=8, color=FAINT, rasterized=True)
        for each in result.scores[:_NAMED_OUTLIERS]:
            axes.scatter(each.row, each.score, s=16, color=STRONG)
            axes.annotate(str(each.row), (each.row, each.score), xytext=(4, 0), textcoords="offset points", fontsize=8)
        axes.set(xlabel="row", ylabel="score")

    def distribution(axes: "Axes") -> None:
        axes.hist(scores, bins=40, range=(scores.min() - 0.01, scores.max() + 0.01))
        axes.set(xlabel="score", ylabel="rows")

    return [on_axes("scores", "Outlier scores", by_row), on_axes("distribution", "Their distribution", distribution)]
