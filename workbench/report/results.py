"""The report of any function's result, and the forms in which Python takes it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from workbench.compose.predictor import Predictions, Predictor
from workbench.report.classification import ClassificationReport
from workbench.report.comparison import ComparisonReport
from workbench.report.document import Figure, Report
from workbench.report.forest import ForestReport
from workbench.report.inspection import InspectionReport
from workbench.report.model import ModelReport
from workbench.report.outliers import OutliersReport
from workbench.report.predictions import PredictionReport
from workbench.report.render import html, json
from workbench.report.selection import SelectionReport
from workbench.workflows.classify import Classification
from workbench.workflows.compare.results import Comparison
from workbench.workflows.forest import ForestAnalysis
from workbench.workflows.inspect import Inspection
from workbench.workflows.outliers import Outliers
from workbench.workflows.select import Selection

if TYPE_CHECKING:
    import pandas as pd

_REPORTS: dict[type, Callable[[Any], Report]] = {
    Selection: SelectionReport,
    Classification: ClassificationReport,
    Predictor: lambda model: ModelReport("model", model),
    Predictions: PredictionReport,
    Comparison: ComparisonReport,
    ForestAnalysis: ForestReport,
    Outliers: OutliersReport,
    Inspection: InspectionReport,
}


def report_of(result: object) -> Report:
    return _REPORTS[type(result)](result)


def frame_of(result: object) -> "pd.DataFrame":
    import pandas as pd

    table = report_of(result).sheet().without_bars()
    rows = [[cell.value if isinstance(cell, Figure) else cell for cell in row] for row in table.rows]
    frame = pd.DataFrame(rows, columns=list(table.header))
    if isinstance(result, Predictions):  # classes that were numbers or truth values are so again
        column = 0 if result.id_name is None else 1
        frame.isetitem(column, pd.Series(result.predicted).array)
    return frame


def json_of(result: object) -> str:
    return json.render(report_of(result))


def html_of(result: object) -> str:
    return html.fragment(report_of(result))
