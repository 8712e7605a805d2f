"""Bounds that an evaluation must meet, for Makefiles and CI."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from workbench.data.dataset import Attribute
from workbench.problem.problem import Problem
from workbench.runtime.arguments import argument
from workbench.runtime.errors import DataError, UsageError, some_of
from workbench.runtime.files import PathLike
from workbench.runtime.notices import Notice
from workbench.runtime.records import record
from workbench.validation.evaluation import Evaluation
from workbench.validation.metrics import PER_CLASS, RELATIVE_ERRORS, Metric

_LARGEST_RELATIVE_ERROR = 2  # nobody asks that a model be at most three times as bad as guessing
_ROUNDING = 1e-7  # of a bound: an optimiser's last digits vary with the processor, as logistic regression's do


@record
class Gate:
    metric: Metric
    bound: float
    is_minimum: bool
    baseline: float | None = None

    def passes(self, evaluation: Evaluation) -> bool:
        """An undefined figure fails."""
        margin = self.metric.of(evaluation) - self.bound
        return (margin if self.is_minimum else -margin) >= -_ROUNDING * abs(self.bound)


def bounds(minima: Sequence[str], maxima: Sequence[str], target: Attribute, positive: str | None = None) -> list[Gate]:
    """Each is spelt METRIC=NUMBER."""
    gates = []
    for keyword, texts in (("minima", minima), ("maxima", maxima)):
        for text in texts:
            metric, bound = _parse(text, keyword, target)
            if bound > (_LARGEST_RELATIVE_ERROR if metric.name in RELATIVE_ERRORS else 1):
                _refuse_percentage(metric, bound, target)
            gates.append(Gate(metric.for_class(positive), bound, is_minimum=keyword == "minima"))
    return gates


@record
class Baseline:
    """An earlier JSON report."""

    path: str
    setup: Mapping[str, Any]
    evaluation: Mapping[str, Any]
    rows: int

    @staticmethod
    def read(path: PathLike) -> "Baseline":
        try:
            report = json.loads(Path(path).read_bytes())
            setup = dict(report["setup"])
            setup["test_columns"] = dict(setup.get("test_columns") or {})
            return Baseline(str(path), setup, dict(report["evaluation"]), int(report["data"]["rows"]))
        except OSError as error:
            raise DataError(f"Cannot read the baseline {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            raise DataError(
                f"{path} is not a report with an evaluation. `wb classify -o FILE.json` makes one."
            ) from None

    def gates(
        self, drops: Sequence[str], metric: Metric, setup: Mapping[str, Any], problem: Problem, positive: str | None
    ) -> list[Gate]:
        """Each drop is NUMBER, for `metric`, or METRIC=NUMBER. For an error, a drop is a rise."""
        if changes := list(self._changes(setup)):
            advice = "Evaluate both alike."
            if any(self.setup.get(key) != setup[key] for key in problem.screening.fold_changes):
                advice = f"A guard has changed the folds: make a new baseline, or pass {argument('plain_folds', True)}."
            raise UsageError(f"The baseline {self.path} comes from another set-up: {'; '.join(changes)}. {advice}")
        gates, target = [], problem.examples.target
        for text in drops or ["0"]:
            guarded, drop = _parse(str(text), "drops", target, metric)
            guarded = guarded.for_class(positive)
            if drop >= 1:
                _refuse_percentage(guarded, drop, target)
            before = self._figure(guarded)
            gates.append(Gate(guarded, before - guarded.sign * drop, guarded.sign > 0, before))
        return gates

    def doubts(self, rows: int) -> tuple[Notice, ...]:
        if rows == self.rows:
            return ()
        return (Notice("other-data", f"The baseline comes from other data: {self.rows:,} rows then, {rows:,} now."),)

    def _changes(self, setup: Mapping[str, Any]) -> Iterator[str]:
        for key, now in setup.items():
            then = self.setup.get(key)
            if key == "test_columns":  # a column that only one run has says nothing
                if differing := [repr(name) for name in now or () if then and then.get(name) not in (None, now[name])]:
                    yield f"the test file has other values of {some_of(differing, 3)}"
            elif then != now:
                yield f"{key} was {then} and is now {now}"

    def _figure(self, metric: Metric) -> float:
        """NaN if it was undefined, which fails its gate."""
        try:
            figures = self.evaluation["weighted"] if metric.name in PER_CLASS else self.evaluation
            if metric.label is not None:
                figures = {row["label"]: row for row in self.evaluation["classes"]}[metric.label]
            if figures[metric.name] is None:
                return math.nan
            if math.isfinite(figure := float(figures[metric.name])):
                return figure
        except (LookupError, TypeError, ValueError, OverflowError):
            pass
        raise DataError(f"The baseline {self.path} has no figure for {metric}.")


def _refuse_percentage(metric: Metric, number: float, target: Attribute) -> None:
    if metric.is_fraction(target):
        raise UsageError(f"{metric} is a fraction, not a percentage such as {number:g}. Did you mean {number / 100:g}?")


def _parse(text: str, keyword: str, target: Attribute, default: Metric | None = None) -> tuple[Metric, float]:
    name, _, spelling = text.rpartition("=")
    try:
        number = float(spelling)
    except ValueError:
        number = math.nan
    metric = Metric.parse(name, target, keyword) if name else default
    if metric is None or not math.isfinite(number):
        raise UsageError(
            f"{argument(keyword)} takes METRIC=NUMBER, as in accuracy=0.7 or recall:LABEL=0.5, not {text!r}."
        )
    return metric, number
