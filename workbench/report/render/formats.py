"""The formats of a report. Each has a module of its name with a `render` function, imported on use."""

from importlib import import_module
from pathlib import Path

from workbench.report.document import Origin, Report
from workbench.runtime.errors import UsageError

EXTENSIONS = {".txt": "text", ".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".html": "html"}
FORMATS = tuple(EXTENSIONS.values())


def format_of(path: str) -> str:
    if (extension := Path(path).suffix.lower()) not in EXTENSIONS:
        raise UsageError(f"Cannot tell the format of {path}. End its name with {', '.join(EXTENSIONS)}.")
    return EXTENSIONS[extension]


def render(report: Report, format: str, whole: bool = False, origin: Origin | None = None) -> str:
    """As for a file. Only LaTeX and HTML ever cut a table, and not if `whole`."""
    settings = {"latex": (whole,), "html": (whole, origin)}.get(format, ())
    rendered: str = import_module(f"workbench.report.render.{format}").render(report, *settings)
    return rendered
