"""For each older format, the function that rewrites a model's description in the next."""

from collections.abc import Callable
from typing import Any

from workbench.schemes import registry
from workbench.schemes.options import Scheme

_TAGS_OF_1 = {"BayesModel": "bayes", "LogisticModel": "logistic", "SvmModel": "svm", "LoessModel": "loess"}


def _from_1(predictor: Any) -> Any:
    """Format 1 has class names for tags, a type of its own for ID3, and the scheme only in its shortest spelling."""
    with registry.built_in_only():
        pipeline: Any = Scheme.parse(predictor["scheme"])
    return _tagged(predictor) | {"scheme": {"json": pipeline.to_json()}, "title": pipeline.title}


def _tagged(value: Any) -> Any:
    if isinstance(value, list):
        return [_tagged(each) for each in value]
    if not isinstance(value, dict) or "type" not in value:
        return value
    record = {key: _tagged(each) for key, each in value.items()}
    if record["type"] == "BinnedTree":
        return {"type": "transformed", "step": record["bins"], "model": record["tree"]}
    return record | {"type": _TAGS_OF_1.get(record["type"], record["type"].lower())}


MIGRATIONS: dict[int, Callable[[Any], Any]] = {1: _from_1}
