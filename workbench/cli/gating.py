"""The gate options of `select` and `classify`."""

from typing import Any

from workbench.cli import streams
from workbench.report.document import number
from workbench.report.evaluation import gate_row
from workbench.runtime.errors import UsageError
from workbench.validation.metrics import Evaluation
from workbench.workflows.examination import Examination
from workbench.workflows.gates import Baseline, Gate, bounds


class Gating:
    def __init__(self, options: dict[str, Any]) -> None:
        """Takes its own options out of `options`."""
        self.minima, self.maxima, self.drops, self.path = (
            options.pop(name) for name in ("minima", "maxima", "drops", "baseline")
        )
        if self.drops and not self.path:
            raise UsageError("--max-drop needs a --baseline: the JSON report of an earlier run.")
        self.metric, self.baseline = options["metric"], self.path and Baseline.read(self.path)
        self.gates: list[Gate] = []

    @property
    def is_wanted(self) -> bool:
        return bool(self.minima or self.maxima or self.path)

    def set_up(self, examination: Examination) -> None:
        """Once the data are read and before the long work, so that a misspelt gate costs no time."""
        target, rows = examination.problem.examples.target, len(examination.problem.data)
        self.gates += bounds(self.minima, self.maxima, target)
        self.gates += self.baseline.gates(self.drops, self.metric, examination.setup, target) if self.baseline else []
        if self.baseline and self.baseline.rows != rows:
            streams.say(f"Warning: The baseline comes from other data: {self.baseline.rows:,} rows then, {rows:,} now.")

    def exit_status(self, outcome: Evaluation | None) -> int:
        failed = [gate_row(gate, outcome) for gate in self.gates if not gate.passes(outcome)] if outcome else []
        for metric, value, bound, _ in failed:
            streams.say(
                f"Gate failed: {metric} is {'undefined' if value != value else number(value)}, and must be {bound}."
            )
        return int(bool(failed))
