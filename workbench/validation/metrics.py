"""The figures of an evaluation by name, as options and gates spell them."""

from workbench.data.classes import find_label
from workbench.data.dataset import Attribute
from workbench.runtime.errors import UsageError, did_you_mean
from workbench.runtime.records import record
from workbench.validation.evaluation import Evaluation

RELATIVE_ERRORS = ("relative_absolute_error", "root_relative_squared_error")
ERRORS = ("mae", "rmse", *RELATIVE_ERRORS)
LOSSES = ("cost", "log_loss", *ERRORS)
NOMINAL = ("accuracy", "kappa", "macro_f1", "balanced_accuracy", "auc", *LOSSES)
NUMERIC = ("correlation", *ERRORS)
PER_CLASS = ("precision", "recall", "f1", "mcc", "roc_area", "prc_area")


@record
class Metric:
    """One figure of an evaluation, named as in `accuracy` or, for one class, `recall:bad`."""

    name: str
    label: str | None = None

    @staticmethod
    def parse(text: str | None, target: Attribute, keyword: str = "metric") -> "Metric":
        """No text means accuracy, or RMSE for a numeric class. `keyword` is the argument that it came in."""
        if text is None:
            return Metric("accuracy" if target.has_labels else "rmse")
        metric = Metric.named(text)
        if metric.name not in ((*NOMINAL, *PER_CLASS) if target.has_labels else NUMERIC):
            raise UsageError(f"The metric {text!r} does not suit the class {target.name!r}. {_choices(target)}")
        if metric.label is not None:
            find_label(target, metric.label, keyword)
        return metric

    @staticmethod
    def named(text: str) -> "Metric":
        """Checks as much as can be checked without the data."""
        name, colon, label = text.partition(":")
        name = name.strip().lower().replace("-", "_")
        if name == "auc" and colon:
            name = "roc_area"
        known = PER_CLASS if colon else (*NOMINAL, *NUMERIC, *PER_CLASS)
        if name not in known:
            raise UsageError(f"There is no metric {text!r}.{did_you_mean(name, known)} {_choices(None)}")
        return Metric(name, label if colon else None)

    def for_class(self, positive: str | None) -> "Metric":
        """A per-class figure that names no class speaks of the positive one, if there is one."""
        return Metric(self.name, positive) if self.name in PER_CLASS and self.label is None else self

    def __str__(self) -> str:
        return self.name if self.label is None else f"{self.name}:{self.label}"

    @property
    def is_area(self) -> bool:
        """Whether it judges how the rows are ranked."""
        return self.name in ("auc", "roc_area", "prc_area")

    def is_fraction(self, target: Attribute) -> bool:
        """Whether it has no unit, so that people may think of it as a percentage."""
        if self.name in ("mae", "rmse"):
            return target.has_labels
        return self.name not in ("cost", "log_loss")

    @property
    def sign(self) -> int:
        """1 if higher is better, -1 if lower is."""
        return -1 if self.name in LOSSES else 1

    def of(self, evaluation: Evaluation) -> float:
        """A per-class figure without a label is the average by class weight."""
        figure = getattr(evaluation, self.name)
        if self.name not in PER_CLASS:
            return float(figure)
        if self.label is None:
            return evaluation.weighted(figure)
        return float(figure[evaluation.target.labels.index(self.label)])


def metric_for(text: str | None, positive: str | None, has_costs: bool) -> str | None:
    """The metric that a command is judged by: where costs are given, by default their mean."""
    if text is None:
        return "cost" if has_costs else None
    return str(Metric.named(text).for_class(positive))


def names_for(target: Attribute) -> tuple[str, ...]:
    """The figures of a whole evaluation, as reports list them."""
    return NOMINAL if target.has_labels else NUMERIC


def _choices(target: Attribute | None) -> str:
    names = ", ".join(names_for(target) if target else dict.fromkeys(NOMINAL + NUMERIC))
    if target and not target.has_labels:
        return f"Choose from {names}."
    return f"Choose from {names}; or for one class, as in recall:LABEL, from {', '.join(PER_CLASS)}."
