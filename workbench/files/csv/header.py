"""Whether a row holds names, more of the header, or values."""

import re

import numpy as np

from workbench.files.csv.values import (
    COLUMNS_JUDGED,
    Rows,
    cell_at,
    holds_labels,
    is_value,
    recurring,
    value_columns,
)
from workbench.files.numbers import form_of, is_missing_word, is_stray, looks_numeric, number_in

_MOST_EXTRA_HEADERS = 4


def is_data(first: list[str], body: Rows) -> bool:
    """Whether a first row holds values rather than names."""
    if not body:
        return all(map(looks_numeric, first))
    if not first[0] and len(body) > 1 and all(row[0] == str(count) for count, row in enumerate(body)):
        return False  # the corner above pandas' index, whose columns may be numbered too
    above = [cell_at(first, column) for column in value_columns(body)]
    if not all(is_value(cell) or is_stray(cell) for cell in above):
        return False
    if any(cell == "?" or (is_value(cell) and not is_missing_word(cell)) for cell in above):
        return not has_numbers_as_names(first, body)
    # Only text is left to judge by: values come again further down, and names do not.
    comes_again = recurring(first, body)
    return sum(comes_again.values()) > 0.6 * len(comes_again)


def has_numbers_as_names(first: list[str], body: Rows) -> bool:
    """Years, wavelengths or 0, 1, 2: they are in order, and in two ways unlike the rows below."""
    columns = [column for column in range(min(len(first), COLUMNS_JUDGED)) if looks_numeric(first[column])]
    if len(columns) < 2 or len(body) < 3:
        return False
    names = np.array([number_in(first[column]) for column in columns], float)
    if not np.isfinite(names).all() or not _is_in_order(names):
        return False
    below = np.array([[number_in(cell_at(row, column)) for column in columns] for row in body[:30]], float)
    below[np.isinf(below)] = np.nan
    with np.errstate(over="ignore", invalid="ignore"):
        low, high = np.fmin.reduce(below), np.fmax.reduce(below)
        lie_far_outside = np.mean((names < 2 * low - high) | (names > 2 * high - low)) >= 0.5
        is_a_scale = _is_even(names) and not any(map(_is_even, below))
        is_a_long_run = len(names) >= 8 and not any(map(_is_in_order, below))
    counts_from_zero = len(names) > 2 and names[0] == 0 and names[1] == 1
    are_years = names.min() >= 1900 and names.max() <= 2100 and not (names % 1).any()
    has_lone_label = any(
        not comes_again and holds_labels(body, column) for column, comes_again in recurring(first, body).items()
    )
    signs = [lie_far_outside, is_a_scale, is_a_scale and (counts_from_zero or are_years), has_lone_label]
    return is_a_long_run or sum(map(bool, signs)) >= 2


def _is_in_order(numbers: np.ndarray) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all() or (numbers[1:] < numbers[:-1]).all())


def _is_even(numbers: np.ndarray) -> bool:
    steps = np.diff(numbers)
    return bool(steps[0] == 1 if len(steps) == 1 else steps[0] != 0 and np.allclose(steps, steps[0]))


def count_extra_headers(body: Rows) -> int:
    """The rows of units, descriptions or a survey's questions that stand directly under the header."""
    for count in range(min(_MOST_EXTRA_HEADERS, len(body) // 2), 0, -1):
        if _describes(body[count - 1], body[count:]) and all(_describes(row, body[count:]) for row in body[:count]):
            return count
    return 0


def _describes(row: list[str], below: Rows) -> bool:
    """Whether a row has words where the table has numbers, and none of the table's labels."""
    if len(row) < 2 or sum(map(looks_numeric, row[:COLUMNS_JUDGED])) > min(len(row), COLUMNS_JUDGED) / 4:
        return False
    columns = value_columns(below)
    cells = [cell for column in columns if not is_missing_word(cell := cell_at(row, column))]
    numbers = sum(map(_carries_value, cells))
    words = sum(not _carries_value(cell) and not is_stray(cell) for cell in cells)
    if numbers > words / 4:
        return False
    comes_again = recurring(row, below)
    if cells and not any(map(str.isalnum, "".join(row))):  # dashes for no unit, or a rule
        return True
    if words:
        return sum(comes_again.values()) < len(comes_again) / 2
    # Some survey tools leave the row empty above identifiers and dates, and write "Response" above each question.
    lone_labels = [column for column, again in comes_again.items() if not again and holds_labels(below, column)]
    return len(columns) > 1 and not cells and any(re.search("(?i)response", row[column]) for column in lone_labels)


def _carries_value(cell: str) -> bool:
    """As 5 kg and <0.01 do, but not the unit 1/s."""
    return is_value(cell) or (form_of(cell, ".") is not None and not cell.startswith("1/"))
