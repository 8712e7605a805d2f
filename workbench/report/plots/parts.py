"""The colours, labels and kinds of chart that several plots share. Names are drawn as plain text."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.report.document import Plot, text_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STRONG, FAINT, DARK = "#1f77b4", "#c4c9cf", "#444444"
MOST_LINES = 10
_MOST_BARS = 25


def on_axes(name: str, title: str, draw: "Callable[[Axes], None]") -> Plot:
    """A plot with one pair of axes."""
    return Plot(name, title, lambda canvas: draw(canvas.subplots()))


def short(text: str, most: int = 28) -> str:
    """Cut in the middle, since long names often differ only at their ends."""
    text = text_of(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[most // 2 + 1 - most :]}"


def count_along(axes: "Axes", counts: Sequence[float]) -> None:
    """Whole numbers on the x axis, which is logarithmic if they span much."""
    from matplotlib.ticker import MaxNLocator

    distinct = sorted({round(each) for each in counts})
    if distinct and distinct[0] > 0 and distinct[-1] > 10 * distinct[0] and len(distinct) < distinct[-1] / 2:
        axes.set_xscale("log")
        axes.minorticks_off()
        ticks = distinct[:1]
        for count in distinct:
            if count / ticks[-1] > (distinct[-1] / distinct[0]) ** (1 / 10):  # far enough for its label
                ticks.append(count)
        axes.set_xticks(ticks, map(str, ticks))
    elif 1 < len(distinct) <= 5 and min(np.diff(distinct)) > (distinct[-1] - distinct[0]) / 10:
        axes.set_xticks(distinct)
    else:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))


def bar_plot(
    name: str,
    title: str,
    measure: str,
    values: Sequence[tuple[str, float]],
    strong: Sequence[bool],
    errors: Sequence[float] = (),
) -> Plot:
    shown = values[:_MOST_BARS]

    def draw(axes: "Axes") -> None:
        colours = [STRONG if each else FAINT for each in strong[:_MOST_BARS]]
        lengths = [value for _, value in shown]
        axes.barh(range(len(shown)), lengths, color=colours or None, xerr=errors[:_MOST_BARS] or None, ecolor=DARK)
        axes.set_yticks(range(len(shown)), [short(label) for label, _ in shown], fontsize=9)
        axes.set(xlabel=measure, ylim=(max(len(shown), 1) - 0.4, -0.6))

    if len(shown) < len(values):
        title += f", first {len(shown)} of {len(values):,}"
    return on_axes(name, title, draw)
