"""Where a command's results go. Every destination is checked before the work starts."""

import os
import shlex
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli import options, streams
from workbench.report.document import Origin, Report
from workbench.report.render.formats import format_of, render
from workbench.runtime.errors import UsageError
from workbench.runtime.files import check_outputs, whole_file
from workbench.runtime.notices import Note

if TYPE_CHECKING:
    from workbench.workflows.assessment import Assessment


class Output:
    def __init__(
        self, format: str, files: Sequence[str], whole: bool, plot: str | None, figures: Sequence[str]
    ) -> None:
        self.format, self.whole, self.plot, self.figures = format, whole, plot, figures
        self.origin: Origin | None = None
        self.joined: str | None = None
        """The file of --join, which any command may read."""
        self.files = [(path, format_of(path)) for path in files]
        if figures and not plot:
            raise UsageError("--figure chooses what --plot draws. Add --plot FILE.")
        if self.plot:
            from workbench.report.render.pictures import picture_format

            self.plot_format = picture_format(self.plot)

    @property
    def has_page(self) -> bool:
        return "html" in (self.format, *(format for _, format in self.files))

    @property
    def draws(self) -> bool:
        return bool(self.plot) or self.has_page

    def check(self, reads: Sequence[str | None] = (), writes: Sequence[str | None] = ()) -> None:
        """`writes` are the command's other files."""
        outputs = [*(path for path, _ in self.files), self.plot, *writes]
        inputs = ["/dev/stdin" if path == "-" else path for path in (*reads, self.joined) if path]
        check_outputs([path for path in outputs if path is not None], inputs)
        if self.has_page:
            context = click.get_current_context()
            checksums = {path: _checksum(path) for path in (*reads, self.joined, context.meta.get("config")) if path}
            self.origin = Origin(shlex.join(["wb", *context.obj]), checksums)

    def emit(self, report: Report) -> None:
        for notice in report.warnings:
            if not isinstance(notice, Note):
                streams.say(f"Warning: {notice.message}")
            elif self.format in ("json", "csv"):
                streams.say(f"Note: {notice.message}")
        for path, format in self.files:
            write_text(path, [self._rendered(report, format)])
        try:
            if self.plot:
                self._draw(report, self.plot)
        finally:  # a figure that cannot be drawn must not lose the result
            streams.print_result(self._text(report) if self.format == "text" else self._rendered(report, self.format))

    def _rendered(self, report: Report, format: str) -> str:
        return render(report, format, self.whole, self.origin)

    def _draw(self, report: Report, path: str) -> None:
        from workbench.report.render.pictures import picture

        plots = report.plots()
        names = dict.fromkeys(plot.name for plot in plots)
        if absent := [name for name in self.figures if name not in names]:
            raise UsageError(f"This result has no figure {absent[0]!r}. It has {', '.join(names) or 'none'}.")
        if not plots:
            streams.say(f"Warning: There is nothing to draw, so {path} was not written.")
            return
        chosen = [plot for plot in plots if plot.name in (self.figures or names)]
        content = picture(report.title, chosen, self.plot_format)
        with whole_file(path) as stream:
            stream.write(content)

    def _text(self, report: Report) -> str:
        from workbench.report.render import text

        on_terminal = streams.is_terminal(sys.stdout)
        width = max(streams.terminal_width(), 40) if on_terminal else 80
        colour = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return text.render(report, width, colour, self.whole)


def reporting(default_format: str = "text", plots: bool = False) -> Callable[[Any], Any]:
    """Gives a command the options that say where its report goes, and passes them to it as one `output`."""

    def decorate(command: Callable[..., Any]) -> Any:
        @wraps(command)
        def with_output(
            format: str,
            files: Sequence[str],
            whole: bool,
            plot: str | None = None,
            figures: Sequence[str] = (),
            **rest: Any,
        ) -> Any:
            output = Output(format, files, whole, plot, figures)
            output.joined = rest.get("join")
            return command(output=output, **rest)

        declared = (
            [options.output(default_format), options.PLOT, options.FIGURE]
            if plots
            else [options.output(default_format)]
        )
        return options.together(*declared)(with_output)

    return decorate


def gate_status(assessment: "Assessment | None") -> int:
    """Names each gate that failed. The exit status is 1 if any did."""
    if assessment is None or not assessment.failed_gates:
        return 0
    from workbench.report.gates import failure_line

    for gate in assessment.failed_gates:
        streams.say(failure_line(gate, assessment.evaluation))
    return 1


def _checksum(path: str) -> str:
    import hashlib

    from workbench.files.source import samples

    file = Path(path)
    if path.startswith("sample:"):
        file = samples().get(path.removeprefix("sample:").lower().removesuffix(".arff"), file)
    try:
        if path == "-" or not stat.S_ISREG(file.stat().st_mode):
            return "not known, since a pipe can be read only once"
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:  # the reader will say what is wrong
        return "not known"


def write_text(path: str, pieces: Iterable[str]) -> None:
    with whole_file(path) as stream:
        stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
