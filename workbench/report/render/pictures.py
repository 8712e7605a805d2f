"""A report's plots as pictures. matplotlib is an extra, and is imported only to draw."""

import io
import logging
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.report.document import Plot, text_of
from workbench.runtime import progress
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError, import_extra, some_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure, FigureBase

# Without dates, the same result gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None},
}
_STYLE = {"text.parse_math": False, "svg.hashsalt": "wb", "axes.spines.top": False, "axes.spines.right": False}
_FONT = "DejaVu Sans"  # comes with matplotlib
_LETTERS_PER_INCH, _TITLE_LINE = 10, 0.25


def picture_format(path: str) -> str:
    """Also finds out, before the work, whether matplotlib is there."""
    if (extension := Path(path).suffix.lower()[1:]) not in _METADATA:
        raise UsageError(f"Cannot tell the format of {path}. End its name with .png, .svg or .pdf.")
    load_matplotlib()
    return extension


def load_matplotlib() -> None:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it would remark on settings that we do not use
    try:
        import_extra("matplotlib.figure", "plots", argument("plot"))
    except UnicodeDecodeError:
        raise UsageError("matplotlib cannot read the matplotlibrc in this folder. Save that file as UTF-8.") from None


def for_browser(plot: Plot) -> bytes:
    """As SVG whose text stays text, for the browser's own fonts to show."""
    load_matplotlib()
    return _draw("", [plot], "svg", {"font.family": [_FONT, "sans-serif"], "svg.fonttype": "none"})[0]


def picture(title: str, plots: Sequence[Plot], format: str) -> bytes:
    content, text = _draw(title, plots, format, {"font.family": [_FONT]})
    fonts, missing = _fonts_for(text)
    if len(fonts) > 1:
        content, _ = _draw(title, plots, format, {"font.family": fonts})
    if missing:
        progress.announce(
            f"Warning: No font here has {some_of(sorted(missing))}, so the plot shows boxes in their place. "
            "Install one that does, such as Noto Sans for that script."
        )
    return content


def _draw(title: str, plots: Sequence[Plot], format: str, fonts: dict[str, Any]) -> tuple[bytes, str]:
    """The file, and all the text in it. The user's own matplotlib settings play no part."""
    from matplotlib import style
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    settings: Any = _STYLE | fonts
    with style.context(settings, after_reset=True), warnings.catch_warnings(action="ignore"):
        canvas, content = Figure(layout="constrained"), io.BytesIO()
        try:
            _lay_out(canvas, title, plots)
            canvas.savefig(content, format=format, dpi=120, metadata=_METADATA[format])
        except OverflowError:
            raise DataError("The values are too large to plot. Give them in other units.") from None
        return content.getvalue(), "".join(each.get_text() for each in canvas.findobj(Text))


def _lay_out(canvas: "Figure", title: str, plots: Sequence[Plot]) -> None:
    rows = _rows(plots)
    width = max(sum(plot.width for plot in row) for row in rows)
    heights = [max(plot.height for plot in row) for row in rows]
    canvas.set_size_inches(width, sum(heights) + _add_title(canvas, title, width, 12))
    grid = canvas.add_gridspec(len(rows), max(map(len, rows)), height_ratios=heights)
    for number, row in enumerate(rows):
        for place, plot in enumerate(row):
            part = canvas.add_subfigure(grid[number, :] if plot.is_wide else grid[number, place])
            _add_title(part, plot.title, plot.width, 11)
            plot.draw(part)


def _rows(plots: Sequence[Plot]) -> list[list[Plot]]:
    """A wide plot has a row to itself. The others go in threes, or four of them in a square."""
    rows: list[list[Plot]] = []
    across = 2 if len(plots) == 4 else 3
    for plot in plots:
        if not rows or plot.is_wide or rows[-1][0].is_wide or len(rows[-1]) == across:
            rows.append([])
        rows[-1].append(plot)
    return rows


def _add_title(canvas: "FigureBase", title: str, width: float, size: int) -> float:
    """Folded to the width and never cut. Returns the inches that it takes."""
    lines = textwrap.wrap(text_of(title), int(width * _LETTERS_PER_INCH), break_on_hyphens=False)
    if lines:
        canvas.suptitle("\n".join(lines), fontsize=size)
    return _TITLE_LINE * len(lines)


def _fonts_for(text: str) -> tuple[list[str], set[str]]:
    """The font families that together show the text, and the characters that no installed font has."""
    from matplotlib import font_manager

    def lacking(path: str, signs: set[str]) -> set[str]:
        font = font_manager.get_font(path)
        return {sign for sign in signs if not font.get_char_index(ord(sign))}

    families = [_FONT]
    missing = lacking(font_manager.findfont(_FONT), set(text) - {"\n"})
    if not missing:
        return families, missing
    # Not matplotlib's own list, which is cached and misses fonts installed since.
    for path in sorted(font_manager.findSystemFonts()):
        try:
            still_missing = lacking(path, missing)
            if still_missing != missing and "LastResort" not in path:  # macOS's font of boxes
                font_manager.fontManager.addfont(path)
                families.append(font_manager.get_font(path).family_name)
                missing = still_missing
        except (OSError, RuntimeError):  # a damaged font, or one of bitmaps
            continue
        if not missing:
            break
    return families, missing
