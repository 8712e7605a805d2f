"""Where a command's results go. Every destination is checked before the work starts."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

from workbench.cli import options, streams
from workbench.report.document import Report
from workbench.report.render.formats import format_of, render
from workbench.runtime.files import check_outputs, whole_file
from workbench.runtime.notices import Note

if TYPE_CHECKING:
    from workbench.workflows.assessment import Assessment


class Output:
    def __init__(self, format: str, files: Sequence[str], whole: bool, plot: str | None = None) -> None:
        self.format, self.whole, self.plot = format, whole, plot
        self.joined: str | None = None
        """The file of --join, which any command may read."""
        self.files = [(path, format_of(path)) for path in files]
        if self.plot:
            from workbench.report.render.pictures import picture_format

            self.plot_format = picture_format(self.plot)

    def check(self, reads: Sequence[str | None] = (), writes: Sequence[str | None] = ()) -> None:
        """`writes` are the command's other files."""
        outputs = [*(path for path, _ in self.files), self.plot, *writes]
        inputs = ["/dev/stdin" if path == "-" else path for path in (*reads, self.joined) if path]
        check_outputs([path for path in outputs if path is not None], inputs)

    def emit(self, report: Report) -> None:
        for notice in report.warnings:
            if not isinstance(notice, Note):
                streams.say(f"Warning: {notice.message}")
            elif self.format in ("json", "csv"):
                streams.say(f"Note: {notice.message}")
        for path, format in self.files:
            write_text(path, [render(report, format, self.whole)])
        if self.plot:
            from workbench.report.render.pictures import picture

            content = picture(report, self.plot_format)
            with whole_file(self.plot) as stream:
                stream.write(content)
        streams.print_result(self._text(report) if self.format == "text" else render(report, self.format, self.whole))

    def _text(self, report: Report) -> str:
        from workbench.report.render import text

        on_terminal = streams.is_terminal(sys.stdout)
        width = max(shutil.get_terminal_size().columns, 40) if on_terminal else 80
        colour = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return text.render(report, width, colour, self.whole)


def reporting(default_format: str = "text", plots: bool = False) -> Callable[[Any], Any]:
    """Gives a command the options that say where its report goes, and passes them to it as one `output`."""

    def decorate(command: Callable[..., Any]) -> Any:
        @wraps(command)
        def with_output(format: str, files: Sequence[str], whole: bool, plot: str | None = None, **rest: Any) -> Any:
            output = Output(format, files, whole, plot)
            output.joined = rest.get("join")
            return command(output=output, **rest)

        declared = [options.output(default_format), options.PLOT] if plots else [options.output(default_format)]
        return options.together(*declared)(with_output)

    return decorate


def gate_status(assessment: "Assessment | None") -> int:
    """Names each gate that failed. The exit status is 1 if any did."""
    if assessment is None or not assessment.failed_gates:
        return 0
    from workbench.report.evaluation import failure_line

    for gate in assessment.failed_gates:
        streams.say(failure_line(gate, assessment.evaluation))
    return 1


def write_text(path: str, pieces: Iterable[str]) -> None:
    with whole_file(path) as stream:
        stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
