"""Whether an evaluation passed its gates."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.report.document import Block, Table, number
from workbench.validation.evaluation import Evaluation
from workbench.workflows.assessment import Assessment
from workbench.workflows.gates import Gate


def gates_json(gates: Sequence[Gate], found: Evaluation) -> list[dict[str, Any]]:
    return [
        {
            "metric": str(gate.metric),
            "min" if gate.is_minimum else "max": gate.bound,
            "baseline": gate.baseline,
            "value": gate.metric.of(found),
            "passed": gate.passes(found),
        }
        for gate in gates
    ]


def _row(gate: Gate, found: Evaluation) -> tuple[str, float, str, str]:
    bound = f"at {'least' if gate.is_minimum else 'most'} {number(gate.bound)}"
    if gate.baseline is not None:
        bound += f" (baseline {number(gate.baseline)})"
    return str(gate.metric), gate.metric.of(found), bound, "passed" if gate.passes(found) else "FAILED"


def gates_tables(assessment: Assessment) -> list[Block]:
    rows = [_row(gate, assessment.evaluation) for gate in assessment.experiment.gates]
    return [Table("Gates", ("metric", "value", "must be", "result"), rows)] if rows else []


def failure_line(gate: Gate, found: Evaluation) -> str:
    metric, value, bound, _ = _row(gate, found)
    return f"Gate failed: {metric} is {'undefined' if np.isnan(value) else number(value)}, and must be {bound}."
