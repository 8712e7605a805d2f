"""Where a command's results go. Every destination is checked before the work starts."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from workbench.cli import streams
from workbench.report.document import Report
from workbench.report.render.formats import format_of, render
from workbench.runtime.files import check_outputs, whole_file
from workbench.runtime.notices import Note


class Output:
    def __init__(
        self, options: dict[str, Any], reads: Sequence[str | None] = (), writes: Sequence[str | None] = ()
    ) -> None:
        """Takes its own options out of `options`, which leaves the library's. `writes` are the command's other
        files.
        """
        self.format, self.whole, self.plot = options.pop("format"), options.pop("whole"), options.pop("plot", None)
        self.files = [(path, format_of(path)) for path in options.pop("files")]
        if self.plot:
            from workbench.report.render.pictures import picture_format

            self.plot_format = picture_format(self.plot)
        outputs = [*(path for path, _ in self.files), self.plot, *writes]
        inputs = ["/dev/stdin" if path == "-" else path for path in reads if path]
        check_outputs([path for path in outputs if path is not None], inputs)

    def emit(self, report: Report) -> None:
        for notice in report.warnings:
            if not isinstance(notice, Note):
                streams.say(f"Warning: {notice.message}")
            elif self.format in ("json", "csv"):
                streams.say(f"Note: {notice.message}")
        for path, format in self.files:
            write_text(path, [render(report, format)])
        if self.plot:
            from workbench.report.render.pictures import picture

            content = picture(report, self.plot_format)
            with whole_file(self.plot) as stream:
                stream.write(content)
        on_terminal = streams.is_terminal(sys.stdout)
        width = max(shutil.get_terminal_size().columns, 40) if on_terminal else 80
        colour = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        streams.print_result(render(report, self.format, width, colour, self.whole))


def write_text(path: str, pieces: Iterable[str]) -> None:
    with whole_file(path) as stream:
        stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
