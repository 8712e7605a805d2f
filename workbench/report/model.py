"""The report of `wb inspect` on a saved model."""

from typing import Any

from workbench.compose.predictor import Predictor
from workbench.data.dataset import Attribute
from workbench.report.document import Block, Report, Table
from workbench.report.evaluation import parts_json
from workbench.runtime.errors import counted, some_of


class ModelReport(Report):
    def __init__(self, path: str, model: Predictor) -> None:
        self.path, self.model, self.title = path, model, f"{path}: {model.title}"
        used = model.model.uses(len(model.attributes))
        self.needed = [each for each, is_used in zip(model.attributes, used, strict=True) if is_used]

    def json(self) -> dict[str, Any]:
        return {
            "schemes": parts_json(self.model.scheme),
            "class": self.model.target.name,
            "labels": list(self.model.target.labels),
            "id": self.model.id_name,
            "attributes": [
                {"name": each.name, "type": each.kind, "labels": list(each.labels) or None, "read_as": _spelt(each)}
                for each in self.needed
            ],
        }

    def blocks(self) -> list[Block]:
        model, target = self.model, self.model.target
        values = some_of(target.labels) if target.has_labels else target.kind
        heading = (
            f"{self.path}: {model.title}, which predicts {target.name!r} ({values}) "
            f"from {len(self.needed):,} of {counted(len(model.attributes), 'column')}"
        )
        return [heading, self.sheet(), *map(Table.of, model.describe())]

    def sheet(self) -> Table:
        rows = [(each.name, each.kind, some_of(each.labels, 4) or _spelt(each)) for each in self.needed]
        return Table("Columns that new rows need", ("name", "type", "values"), rows, most_rows=60)


def _spelt(attribute: Attribute) -> str:
    """What the model remembers of how its training file wrote this column."""
    spelling, facts = attribute.spelling, []
    if attribute.date_format:
        facts.append(attribute.date_format)
    if spelling.unit:
        facts.append(f"in {spelling.unit}")
    if spelling.decimal == ",":
        facts.append("decimal comma")
    if spelling.missing:
        facts.append(f"missing if {some_of(spelling.missing)}")
    return "; ".join(facts)
