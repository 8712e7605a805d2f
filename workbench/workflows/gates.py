"""Bounds that an evaluation must meet, for Makefiles and CI."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.data.dataset import Attribute
from workbench.runtime.errors import DataError, UsageError
from workbench.runtime.files import PathLike
from workbench.validation.metrics import PER_CLASS, Evaluation, Metric


@dataclass(frozen=True)
class Gate:
    metric: Metric
    bound: float
    is_minimum: bool
    baseline: float | None = None

    def passes(self, outcome: Evaluation) -> bool:
        """An undefined figure fails."""
        margin = (self.metric.of(outcome) - self.bound) * (1 if self.is_minimum else -1)
        return margin >= -1e-12 * abs(self.bound)


def bounds(minima: Sequence[str], maxima: Sequence[str], target: Attribute) -> list[Gate]:
    """Each is spelt METRIC=NUMBER."""
    gates = []
    for text, is_minimum in [*((each, True) for each in minima), *((each, False) for each in maxima)]:
        name, bound = _split(text, "--min" if is_minimum else "--max")
        gates.append(Gate(Metric.parse(name, target), bound, is_minimum))
        if not is_minimum:
            _refuse_percentage(gates[-1].metric, bound)
    return gates


@dataclass(frozen=True)
class Baseline:
    """An earlier JSON report."""

    path: str
    setup: Mapping[str, object]
    evaluation: Mapping[str, Any]
    rows: int

    @staticmethod
    def read(path: PathLike) -> "Baseline":
        try:
            report = json.loads(Path(path).read_bytes())
            return Baseline(str(path), dict(report["setup"]), dict(report["evaluation"]), int(report["data"]["rows"]))
        except OSError as error:
            raise DataError(f"Cannot read the baseline {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            raise DataError(
                f"{path} is not a report with an evaluation. Make one with wb classify -o FILE.json."
            ) from None

    def gates(
        self, drops: Sequence[str], metric: str | None, setup: Mapping[str, object], target: Attribute
    ) -> list[Gate]:
        """Each drop is NUMBER, for `metric`, or METRIC=NUMBER. For an error, a drop is a rise."""
        if changed := [
            f"{key} was {self.setup.get(key)} and is now {value}"
            for key, value in setup.items()
            if self.setup.get(key) != value
        ]:
            raise UsageError(
                f"The baseline {self.path} comes from another evaluation set-up: {'; '.join(changed)}. "
                "Evaluate both alike."
            )
        gates = []
        for text in drops or ["0"]:
            name, drop = _split(text, "--max-drop")
            wanted = Metric.parse(name or metric, target)
            _refuse_percentage(wanted, drop)
            before = self._figure(wanted)
            gates.append(Gate(wanted, before - wanted.sign * drop, wanted.sign > 0, before))
        return gates

    def _figure(self, metric: Metric) -> float:
        try:
            figures = self.evaluation["weighted"] if metric.name in PER_CLASS else self.evaluation
            if metric.label is not None:
                figures = {row["label"]: row for row in self.evaluation["classes"]}[metric.label]
            return math.nan if figures[metric.name] is None else float(figures[metric.name])
        except (LookupError, TypeError, ValueError):
            raise DataError(f"The baseline {self.path} has no figure for {metric}.") from None


def _refuse_percentage(metric: Metric, number: float) -> None:
    if metric.is_share and number > 1:
        raise UsageError(
            f"{metric} is a fraction, so a gate of {number:g} could never fail. Did you mean {number / 100:g}?"
        )


def _split(text: str, flag: str) -> tuple[str | None, float]:
    name, _, number = text.rpartition("=")
    try:
        if math.isfinite(value := float(number)) and (name or flag == "--max-drop"):
            return name or None, value
    except ValueError:
        pass
    raise UsageError(f"{flag} takes METRIC=NUMBER, as in {flag} accuracy=0.7 or {flag} recall:LABEL=0.5, not {text!r}.")
