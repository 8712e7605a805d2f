"""What every function's result can do: show itself in a notebook, and become a table or JSON."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class Reported:
    def to_frame(self) -> "pd.DataFrame":
        """The main table, which is the one that the command writes as CSV."""
        from workbench.report.results import frame_of

        return frame_of(self)

    def to_json(self) -> str:
        """The command's JSON report."""
        from workbench.report.results import json_of

        return json_of(self)

    def _repr_html_(self) -> str:
        from workbench.report.results import html_of

        return html_of(self)
