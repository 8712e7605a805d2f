"""How good held-out predictions are, and what made them better."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.compose.tuning import Tuning
from workbench.data.arrays import Floats, ratio
from workbench.report.document import Plot, text_of
from workbench.report.evaluation import baseline_name, title_of
from workbench.report.plots.parts import DARK, FAINT, MOST_LINES, STRONG, count_along, on_axes, short
from workbench.schemes.grammar import spell
from workbench.steps.selection import Findings
from workbench.validation.evaluation import Evaluation
from workbench.validation.intervals import roc_band
from workbench.workflows.assessment import Assessment

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from workbench.analysis.curves import Curves

_MOST_LABELLED_CLASSES = 30


def assessment_plots(assessment: Assessment) -> list[Plot]:
    found, positive = assessment.evaluation, assessment.positive
    if found.target.has_labels:
        defined = np.flatnonzero(~np.isnan(found.roc_area))
        labels = sorted(defined[np.argsort(-found.support[defined], kind="stable")[:MOST_LINES]].tolist())
        whose = f", {len(labels)} largest classes" if len(labels) < len(defined) else ""
        if positive is not None and positive in defined:
            labels, whose = [positive], f" for {short(found.target.labels[positive])}"
        plots = [_roc(found, labels, whose), _precision_and_recall(found, labels, whose)] if labels else []
        plots.append(_confusion(found))
    else:
        plots = [_predictions(found)]
    if assessment.learning_curve:
        plots.append(_learning(assessment))
    return plots


def curve_plots(curves: "Curves", target: str) -> list[Plot]:
    def of(name: str, line: Floats) -> Plot:
        def draw(axes: "Axes") -> None:
            axes.scatter(curves.x, curves.y, s=10, color=FAINT, rasterized=True)
            axes.plot(curves.grid, line, linewidth=2)
            others = ", the others at their typical values" if curves.holds_others else ""
            axes.set(xlabel=short(curves.attribute) + others, ylabel=short(target))

        return on_axes("fit", name, draw)

    return [of(name, line) for name, line in curves.lines.items()]


def choice_plots(tuning: Tuning | None, findings: Findings | None) -> list[Plot]:
    """The inner scores behind any choice that was made on all rows."""
    plots = [_tuning(tuning)] if tuning else []
    if findings and "trials" in findings.figures:
        plots.append(_trials(findings.figures))
    return plots


def _trials(figures: Mapping[str, Any]) -> Plot:
    """Of `-e auto` or rfe."""

    def draw(axes: "Axes") -> None:
        trials, method, top = figures["trials"], figures["method"], figures["top"]
        sizes = trials["sizes"]
        for name, scores in trials["scores"].items():
            axes.errorbar(sizes, scores, trials["errors"][name], marker=".", elinewidth=0.8, label=short(name, 40))
        _mark_chosen(axes, top, trials["scores"][method][sizes.index(top)])
        measure = "Brier score" if trials["metric"] == "brier" else "RMSE"
        axes.set(xlabel="number of attributes", ylabel=f"inner {measure} ± standard error")
        count_along(axes, sizes)

    return on_axes("sizes", "Methods and sizes tried (lower is better)", draw)


def _mark_chosen(axes: "Axes", place: Any, score: float) -> None:
    axes.plot(place, score, "o", markersize=11, fillstyle="none", color="black", label="chosen")
    axes.legend(fontsize=8)


def _tuning(tuning: Tuning) -> Plot:
    """The score against the path with most values, a line for each setting of the others."""
    settings = [values for values, _ in tuning.candidates]
    along = max(tuning.chosen, key=lambda path: len({values[path] for values in settings}), default="")
    is_numeric = all(type(values.get(along)) in (int, float) for values in settings)

    def place(values: dict[str, Any]) -> Any:
        return values[along] if is_numeric else short(spell(values.get(along)))

    lines: dict[str, list[tuple[Any, float, float]]] = {}
    for (values, score), error in zip(tuning.candidates, tuning.errors, strict=True):
        name = ", ".join(f"{path}={spell(value)}" for path, value in values.items() if path != along)
        lines.setdefault(name, []).append((place(values), score, error))

    def draw(axes: "Axes") -> None:
        for name, points in list(lines.items())[:MOST_LINES]:
            places, scores, errors = zip(*(sorted(points) if is_numeric else points), strict=True)
            axes.errorbar(places, scores, errors, marker=".", elinewidth=0.8, label=short(name, 40))
        _mark_chosen(axes, place(tuning.chosen), tuning.candidates[tuning.best][1])
        axes.set_xlabel("number of attributes" if along.endswith("top") else text_of(along))
        axes.set_ylabel(f"inner {text_of(title_of(tuning.metric))} ± standard error")
        if all(type(values.get(along)) is int for values in settings):
            count_along(axes, [*map(place, settings)])

    return on_axes("tuning", "Tuning", draw)


def _roc(found: Evaluation, labels: Sequence[int], whose: str) -> Plot:
    def draw(axes: "Axes") -> None:
        axes.plot([0, 1], [0, 1], color=FAINT, linestyle="--")
        for label in labels:
            true, false = found.curve(label)
            name = _legend_entry(found, label, found.roc_area[label])
            axes.plot(np.append(0, false / false[-1]), np.append(0, true / true[-1]), label=name)
        if len(labels) == 1:
            (label,) = labels
            axes.fill_between(*roc_band(found, label), color=STRONG, alpha=0.18, linewidth=0, label="95% band")
            false_positives = found.predicted_positives[label] - found.true_positives[label]
            false_alarms = false_positives / (found.total - found.support[label])
            axes.plot(false_alarms, found.recall[label], "o", color=DARK, label="as predicted")
        _unit_square(axes, "false positive rate", "true positive rate", "lower right")

    return on_axes("roc", f"ROC{whose}", draw)


def _precision_and_recall(found: Evaluation, labels: Sequence[int], whose: str) -> Plot:
    def draw(axes: "Axes") -> None:
        for label in labels:
            true, false = found.curve(label)
            precision, name = ratio(true, true + false), _legend_entry(found, label, found.prc_area[label])
            # Steps, as the area is summed: a straight line between two points would claim too much.
            axes.step(np.append(0, true / true[-1]), np.append(precision[0], precision), where="pre", label=name)
        if len(labels) == 1:
            (label,) = labels
            axes.axhline(found.support[label] / found.total, color=FAINT, linestyle="--", label="chance")
            axes.plot(found.recall[label], found.precision[label], "o", color=DARK, label="as predicted")
        _unit_square(axes, "recall", "precision", "best")

    return on_axes("precision", f"Precision and recall{whose}", draw)


def _legend_entry(found: Evaluation, label: int, area: float) -> str:
    """The space in front keeps matplotlib from hiding a name that starts with an underscore."""
    return f" {short(found.target.labels[label], 22)} (area {area:.3f})"


def _unit_square(axes: "Axes", x: str, y: str, legend_at: Any) -> None:
    axes.set(xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    axes.legend(loc=legend_at, fontsize=8)


def _confusion(found: Evaluation) -> Plot:
    def draw(axes: "Axes") -> None:
        counts, labels = found.confusion, [short(label, 18) for label in found.target.labels]
        shares = ratio(counts, counts.sum(axis=1, keepdims=True), 0)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        axes.set(xlabel="predicted", ylabel="actual")
        if len(labels) > _MOST_LABELLED_CLASSES:
            return
        size = 9 if len(labels) <= 10 else 6
        axes.set_xticks(range(len(labels)), labels, fontsize=size)
        if len(labels) * max(map(len, labels)) > 32:  # they would not fit side by side
            for label in axes.get_xticklabels():
                label.set(rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(labels)), labels, fontsize=size)
        for actual, predicted in np.argwhere(counts > 0).tolist():
            colour = "white" if shares[actual, predicted] > 0.5 else "black"
            count = f"{round(counts[actual, predicted], 1):.10g}"
            axes.text(predicted, actual, count, ha="center", va="center", color=colour, fontsize=size)

    summed = f", summed over {found.repeats} repeats" if found.repeats > 1 else ""
    return on_axes("confusion", f"Confusion matrix{summed}", draw)


def _predictions(found: Evaluation) -> Plot:
    def draw(axes: "Axes") -> None:
        axes.scatter(found.actual, found.predicted[:, 0], s=10, alpha=0.5, rasterized=True)
        axes.axline((found.actual[0], found.actual[0]), slope=1, color=FAINT)
        axes.set(xlabel="actual", ylabel="predicted")

    return on_axes("predictions", "Held-out predictions", draw)


def _learning(assessment: Assessment) -> Plot:
    def draw(axes: "Axes") -> None:
        metric, points = assessment.experiment.metric, assessment.learning_curve
        rows = [each.rows for each in points]
        axes.plot(rows, [each.score for each in points], marker="o", label="held out")
        lows, highs = zip(*(each.interval for each in points), strict=True)
        axes.fill_between(rows, lows, highs, color=STRONG, alpha=0.18, linewidth=0, label="95% interval")
        baseline = assessment.baseline
        axes.axhline(metric.of(baseline), color=FAINT, linestyle="--", label=baseline_name(baseline))
        axes.set(xlabel="training rows", ylabel=text_of(title_of(str(metric))), xlim=(0, None))
        axes.legend(fontsize=8)

    return on_axes("learning", "Learning curve", draw)
