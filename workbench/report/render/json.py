"""Reports as strict JSON, in ASCII, so that no terminal acts on it and any program can read it.

orjson and msgspec would not do: both pass on control characters above U+007F, and refuse a file name that is not UTF-8.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from workbench.report.document import Report

SCHEMA = 1
_MOST_LINES_IN_A_LIST = 1000
_STRICT = json.JSONEncoder(allow_nan=False, check_circular=False)


def render(report: Report) -> str:
    content = {"schema": SCHEMA, **report.json(), "warnings": [asdict(each) for each in report.warnings]}
    return "".join(_laid_out(content, "")) + "\n"


def _laid_out(value: Any, indent: str) -> Iterator[str]:
    """A line for each key, and for each row of a short list. Anything else takes one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        separator = "{"
        for key, each in value.items():
            yield f"{separator}\n{inner}{json.dumps(key)}: "
            yield from _laid_out(each, inner)
            separator = ","
        yield f"\n{indent}}}"
    elif isinstance(value, list) and 0 < len(value) <= _MOST_LINES_IN_A_LIST and isinstance(value[0], dict | list):
        rows = ",\n".join(inner + _one_line(row) for row in value)
        yield f"[\n{rows}\n{indent}]"
    else:
        yield _one_line(value)


def _one_line(value: Any) -> str:
    try:
        return _STRICT.encode(value)
    except ValueError:  # rare, so the slow walk is not made first
        return json.dumps(_with_nulls(value))


def _with_nulls(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _with_nulls(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_with_nulls(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
