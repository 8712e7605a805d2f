"""Stored values as people write them."""

from collections.abc import Callable

import numpy as np

from workbench.data.arrays import Floats, Mask, label_codes
from workbench.data.dataset import Attribute
from workbench.data.times import iso_texts

_RESTORE: dict[str, Callable[[str], float]] = {
    "int": lambda label: int(label) if label.lstrip("-").isdecimal() else int(float(label)),
    "float": float,
    "bool": lambda label: label == "True",
}


def number_text(number: float) -> str:
    """The shortest spelling that reads back as the same number."""
    return repr(float(number)).removesuffix(".0").replace("inf", "Infinity")


def number_texts(numbers: Floats, missing: str) -> list[str]:
    """`number_text` of many, spelt in one call."""
    texts = _spelt(numbers)[1:-1].split(",")[: len(numbers)]
    others = np.flatnonzero(_is_unusual(numbers))
    for position, number in zip(others.tolist(), numbers[others].tolist(), strict=True):
        texts[position] = number_text(number) if number == number else missing
    return texts


def number_lines(numbers: Floats, missing: str) -> list[str]:
    """The same for `[row, column]`, with each row's joined by commas."""
    if not _is_unusual(numbers).any():
        return _spelt(numbers)[2:-2].split("],[")[: len(numbers)]
    return list(map(",".join, zip(*(number_texts(column, missing) for column in numbers.T), strict=True)))


def _spelt(numbers: Floats) -> str:
    import orjson  # ten times as quick as `repr`, with the same digits

    spelt = orjson.dumps(np.ascontiguousarray(numbers, float), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return spelt.replace(".0,", ",").replace(".0]", "]")


def _is_unusual(numbers: Floats) -> Mask:
    """orjson has its own way with exponents, and with what is no finite number."""
    sizes = np.abs(numbers)
    return np.asarray(~((sizes >= 1e-4) & (sizes < 1e16)) & (sizes != 0))


def plain_values(attribute: Attribute, values: Floats) -> list[str | float | None]:
    """Labels and dates as text, numbers as they are, None for missing."""
    if attribute.has_labels:
        labels = np.array([*attribute.labels, None], object)
        return list(labels[label_codes(values)].tolist())
    cells = iso_texts(values) if attribute.kind == "date" else values.tolist()
    return [None if missing else cell for cell, missing in zip(cells, np.isnan(values).tolist(), strict=True)]


def value_texts(attribute: Attribute, values: Floats) -> list[str | None]:
    return [number_text(cell) if isinstance(cell, float) else cell for cell in plain_values(attribute, values)]


def short_text(attribute: Attribute, value: float) -> str:
    """A threshold or a typical value, for people to read."""
    if attribute.kind == "numeric":
        return f"{value:.10g}"
    text = str(plain_values(attribute, np.array([value]))[0])
    return text.removesuffix("T00:00:00") if attribute.kind == "date" else text


def python_values(attribute: Attribute, values: Floats) -> list[str | float | None]:
    """As `plain_values`, but labels that were numbers or truth values are so again."""
    cells = plain_values(attribute, values)
    if attribute.spelling.label_type == "text" or not attribute.has_labels:
        return cells
    restore = _RESTORE[attribute.spelling.label_type]
    return [None if cell is None else restore(str(cell)) for cell in cells]
