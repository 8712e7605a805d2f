"""A report's plot as a file. matplotlib is an extra, and is imported only here and in `plots`."""

import io
import logging
import warnings
from pathlib import Path
from typing import Any

from workbench.report.document import Report
from workbench.runtime import progress
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError, import_extra, some_of

# Without dates, the same result gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE = {"text.parse_math": False, "svg.hashsalt": "wb", "axes.spines.top": False, "axes.spines.right": False}
_FONT = "DejaVu Sans"  # comes with matplotlib


def picture_format(path: str) -> str:
    """Also finds out, before the work, whether matplotlib is there."""
    if (extension := Path(path).suffix.lower()[1:]) not in _METADATA:
        raise UsageError(f"Cannot tell the format of {path}. End its name with .png, .svg or .pdf.")
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it would remark on settings that we do not use
    try:
        import_extra("matplotlib.figure", "plots", argument("plot"))
    except UnicodeDecodeError:
        raise UsageError("matplotlib cannot read the matplotlibrc in this folder. Save that file as UTF-8.") from None
    return extension


def picture(report: Report, format: str) -> bytes:
    content, text = _draw(report, format, [_FONT])
    fonts, missing = _fonts_for(text)
    if len(fonts) > 1:
        content, _ = _draw(report, format, fonts)
    if missing:
        progress.announce(
            f"Warning: No font here has {some_of(sorted(missing))}, so the plot shows boxes in their place. "
            "Install one that does, such as Noto Sans for that script."
        )
    return content


def _draw(report: Report, format: str, fonts: list[str]) -> tuple[bytes, str]:
    """The file, and all the text in it. The user's own matplotlib settings play no part."""
    from matplotlib import style
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    settings: Any = {**_STYLE, "font.family": fonts}
    with style.context(settings, after_reset=True), warnings.catch_warnings(action="ignore"):
        canvas, content = Figure(layout="constrained"), io.BytesIO()
        try:
            report.draw(canvas)
            canvas.savefig(content, format=format, dpi=120, metadata=_METADATA[format])
        except OverflowError:
            raise DataError("The values are too large to plot. Give them in other units.") from None
        return content.getvalue(), "".join(each.get_text() for each in canvas.findobj(Text))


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
