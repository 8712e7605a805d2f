"""What each result looks like. Names are drawn as plain text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from workbench.compose.tuning import Tuning
from workbench.report.document import text_of
from workbench.report.evaluation import selector_text, title_of
from workbench.schemes.grammar import spell
from workbench.validation.evaluation import Evaluation
from workbench.workflows.classify import Classification
from workbench.workflows.select import Selection

if TYPE_CHECKING:
    from workbench.analysis.curves import Curves
    from workbench.analysis.proximity import Proximity
    from workbench.evaluators.pca import Projection
    from workbench.workflows.compare.results import Comparison
    from workbench.workflows.forest import ForestAnalysis
    from workbench.workflows.outliers import Outliers

_MOST_BARS, _MOST_CURVES, _MOST_NEAR = 25, 10, 1500
_STRONG, _FAINT = "#1f77b4", "#c4c9cf"


def draw_selection(canvas: Canvas, result: Selection, projection: "Projection | None") -> None:
    found, selected = result.found.search, set(result.selected)
    stability = [] if projection else result.stability
    panels = iter(
        _panels(
            canvas,
            f"{result.problem.name}: {selector_text(result.pipeline)}",
            1 + bool(stability) + bool(result.tuning),
        )
    )
    axes = next(panels)
    if projection:
        places = np.arange(len(projection.shares)) + 1
        axes.bar(places, projection.shares, color=_FAINT, label="each")
        axes.plot(places, np.cumsum(projection.shares), marker=".", label="cumulative")
        _label_counts(axes, "Components", "components", "share of the variance")
        axes.legend()
    elif found:
        axes.plot([step.subset.sum() for step in found.steps], [step.merit for step in found.steps], marker="o")
        _label_counts(axes, "Steps of the search", "attributes", "merit (not a test score)")
    else:
        ranking = result.ranking or []
        _bars(
            axes,
            "Ranking (selected in blue)",
            "score",
            [(each.name, score) for each, score in ranking],
            [each in selected for each, _ in ranking],
        )
    if stability:
        shares = [(each.name, share) for each, share in stability]
        _bars(
            next(panels),
            "Stability (selected in blue)",
            "share of the folds",
            shares,
            [each in selected for each, _ in stability],
        )
    if result.tuning:
        _tuning(next(panels), result.tuning)


def draw_classification(canvas: Canvas, result: Classification, curves: "Curves | None") -> None:
    outcome = result.evaluation
    title = f"{result.problem.name}: {result.pipeline.title}, by {result.assessment.experiment.method}"
    if outcome.target.has_labels:
        panels = _panels(canvas, title, 2 + bool(result.tuning))
        _roc(panels[0], outcome)
        _confusion(panels[1], outcome)
    else:
        panels = _panels(canvas, title, 1 + (len(curves.lines) if curves else 0) + bool(result.tuning))
        panels[0].scatter(outcome.actual, outcome.predicted[:, 0], s=10, alpha=0.5, rasterized=True)
        panels[0].axline((outcome.actual[0], outcome.actual[0]), slope=1, color=_FAINT)
        panels[0].set(title="Held-out predictions", xlabel="actual", ylabel="predicted")
        for axes, (name, line) in zip(panels[1:], curves.lines.items() if curves else (), strict=False):
            assert curves
            axes.scatter(curves.x, curves.y, s=10, color=_FAINT, rasterized=True)
            axes.plot(curves.grid, line, linewidth=2)
            axes.set(
                title=_short(name, 50),
                xlabel=_short(curves.attribute)
                + (", the others at their typical values" if curves.holds_others else ""),
                ylabel=_short(outcome.target.name),
            )
    if result.tuning:
        _tuning(panels[-1], result.tuning)


def draw_comparison(canvas: Canvas, result: "Comparison", names: Sequence[str]) -> None:
    """A panel for each metric, since nominal and numeric classes have different ones."""
    metrics = list(dict.fromkeys(row[0].metric for row in result.table if row[0].metric)) or [""]
    groups = [[row for row in result.table if (row[0].metric or metrics[0]) == metric] for metric in metrics]
    canvas.set_size_inches(8, min(1 + len(groups) + len(result.table) * (0.3 + 0.18 * len(names)), 40))
    canvas.suptitle(str(result.resampling))
    panels = canvas.subplots(len(groups), squeeze=False, height_ratios=[*map(len, groups)])[:, 0]
    for axes, metric, rows in zip(panels, metrics, groups, strict=True):
        for i, column in enumerate(zip(*rows, strict=True)):
            places = np.arange(len(rows)) + 0.7 * ((i + 0.5) / len(names) - 0.5)
            means, deviations = [each.mean for each in column], np.nan_to_num([each.std for each in column])
            axes.errorbar(means, places, xerr=deviations, fmt="os^Dv"[i // 10 % 5])
        axes.set_yticks(range(len(rows)), [_short(row[0].data) for row in rows])
        axes.set_yticks(np.arange(len(rows) - 1) + 0.5, minor=True)
        axes.grid(axis="y", which="minor", color=_FAINT)
        axes.set(xlabel=f"{text_of(title_of(metric))}: mean ± standard deviation", ylim=(len(rows) - 0.5, -0.5))
    labels = [_short(name, 40) for name in names]
    canvas.legend(panels[0].containers, labels, loc="outside lower center", ncols=min(len(names), 4))


def draw_forest(canvas: Canvas, result: "ForestAnalysis", proximity: "Proximity | None") -> None:
    panels = _panels(canvas, f"{result.problem.name}: {result.scheme}", 1 + bool(proximity))
    rises = [(each.name, each.permutation) for each in result.importance]
    _bars(
        panels[0],
        "Importance",
        "rise in out-of-bag error, ± over the trees",
        rises,
        [True] * len(rises),
        [each.spread for each in result.importance],
    )
    if proximity:
        y = result.problem.learnable.y
        rows = np.argsort(y, kind="stable")[:: -(-len(y) // _MOST_NEAR)]
        shares = np.array([proximity.matrix(slice(row, row + 1))[0, rows] for row in rows])
        canvas.colorbar(
            panels[1].imshow(shares, cmap="Blues", vmin=0, vmax=max(np.quantile(shares, 0.99), 0.01)),
            label="share of the trees",
            extend="max",
        )
        panels[1].set(title="Proximity", xlabel="rows, in order of class", xticks=[], yticks=[])


def draw_outliers(canvas: Canvas, result: "Outliers") -> None:
    by_row, spread = _panels(canvas, f"{result.problem.name}: isolation forest", 2)
    by_row.scatter(np.arange(len(result.all_scores)) + 1, result.all_scores, s=8, color=_FAINT, rasterized=True)
    for each in result.scores[:5]:
        by_row.scatter(each.row, each.score, s=16, color=_STRONG)
        by_row.annotate(str(each.row), (each.row, each.score), xytext=(4, 0), textcoords="offset points", fontsize=8)
    by_row.set(title="Outlier scores", xlabel="row", ylabel="score")
    spread.hist(result.all_scores, bins=40, range=(result.all_scores.min() - 0.01, result.all_scores.max() + 0.01))
    spread.set(title="Their distribution", xlabel="score", ylabel="rows")


def _panels(canvas: Canvas, title: str, count: int) -> list[Axes]:
    canvas.set_size_inches(max(5.5 * count, 7), 5.2)
    canvas.suptitle(_short(title, 70 * count))
    return list(canvas.subplots(1, count, squeeze=False)[0])


def _short(text: str, most: int = 28) -> str:
    text = text_of(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def _label_counts(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set(title=title, xlabel=x, ylabel=y)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _bars(
    axes: Axes,
    title: str,
    measure: str,
    values: Sequence[tuple[str, float]],
    strong: Sequence[bool],
    errors: Sequence[float] = (),
) -> None:
    shown = values[:_MOST_BARS]
    colours = [_STRONG if each else _FAINT for each in strong[:_MOST_BARS]]
    axes.barh(
        range(len(shown)),
        [value for _, value in shown],
        color=colours or None,
        xerr=errors[:_MOST_BARS] or None,
        ecolor="#555",
    )
    axes.set_yticks(range(len(shown)), [_short(name) for name, _ in shown], fontsize=9)
    if len(shown) < len(values):
        title += f", first {len(shown)} of {len(values):,}"
    axes.set(title=title, xlabel=measure)
    axes.invert_yaxis()


def _tuning(axes: Axes, tuning: Tuning) -> None:
    """The score against the path with most values, a line for each setting of the others."""
    along = max(tuning.chosen, key=lambda path: len({values[path] for values, _ in tuning.candidates}), default="")
    is_numeric = all(type(values.get(along)) in (int, float) for values, _ in tuning.candidates)

    def place(values: dict[str, Any]) -> Any:
        return values[along] if is_numeric else _short(spell(values.get(along)))

    lines: dict[str, list[tuple[Any, float]]] = {}
    for values, score in tuning.candidates:
        lines.setdefault(
            ", ".join(f"{path}={spell(value)}" for path, value in values.items() if path != along), []
        ).append((place(values), score))
    for name, points in list(lines.items())[:_MOST_CURVES]:
        axes.plot(*zip(*(sorted(points) if is_numeric else points), strict=True), marker=".", label=_short(name, 40))
    axes.plot(
        place(tuning.chosen),
        tuning.candidates[tuning.best][1],
        "o",
        markersize=11,
        fillstyle="none",
        color="black",
        label="chosen",
    )
    axes.set(
        title="Tuning",
        xlabel="number of attributes" if along.endswith("top") else along,
        ylabel=f"inner {text_of(title_of(tuning.metric))}",
    )
    if type(tuning.chosen.get(along)) is int:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(fontsize=8)


def _roc(axes: Axes, outcome: Evaluation) -> None:
    axes.plot([0, 1], [0, 1], color=_FAINT, linestyle="--")
    defined = np.flatnonzero(~np.isnan(outcome.roc_area))
    lines, names = [], []
    for label in sorted(defined[np.argsort(-outcome.support[defined], kind="stable")[:_MOST_CURVES]]):
        true, false = outcome.curve(label)
        lines += axes.plot(np.append(0, false / false[-1]), np.append(0, true / true[-1]))
        names.append(f" {_short(outcome.target.labels[label])} ({outcome.roc_area[label]:.3f})")
    axes.legend(lines, names, loc="lower right", fontsize=8)
    axes.set(
        title=f"ROC, {len(lines)} largest classes" if len(lines) < len(defined) else "ROC",
        xlabel="false positive rate",
        ylabel="true positive rate",
        aspect="equal",
    )


def _confusion(axes: Axes, outcome: Evaluation) -> None:
    counts, labels = outcome.confusion, [_short(label, 18) for label in outcome.target.labels]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set(title="Confusion matrix", xlabel="predicted", ylabel="actual")
    if len(labels) <= 30:
        size = 9 if len(labels) <= 10 else 6
        axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right", fontsize=size)
        axes.set_yticks(range(len(labels)), labels, fontsize=size)
        for actual, predicted in np.argwhere(counts > 0).tolist():
            colour = "white" if shares[actual, predicted] > 0.5 else "black"
            axes.text(
                predicted,
                actual,
                f"{round(counts[actual, predicted], 1):.10g}",
                ha="center",
                va="center",
                color=colour,
                fontsize=size,
            )
