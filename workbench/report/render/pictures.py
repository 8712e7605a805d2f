"""A report's plot as a file. matplotlib is an extra, and is imported only here and in `plots`."""

import io
import warnings
from pathlib import Path

from workbench.report.document import Report
from workbench.runtime.errors import DataError, UsageError, import_extra

# Without dates, the same result gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE = {"text.parse_math": False, "svg.hashsalt": "wb", "axes.spines.top": False, "axes.spines.right": False}


def picture_format(path: str) -> str:
    """Also finds out, before the work, whether matplotlib is there."""
    if (extension := Path(path).suffix.lower()[1:]) not in _METADATA:
        raise UsageError(f"Cannot tell the format of {path}. End its name with .png, .svg or .pdf.")
    import_extra("matplotlib.figure", "plots", "--plot")
    return extension


def picture(report: Report, format: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):  # type: ignore[arg-type]
        canvas, content = Figure(layout="constrained"), io.BytesIO()
        try:
            report.draw(canvas)
            canvas.savefig(content, format=format, dpi=120, metadata=_METADATA[format])
        except OverflowError:
            raise DataError("The values are too large to plot. Give them in other units.") from None
    return content.getvalue()
