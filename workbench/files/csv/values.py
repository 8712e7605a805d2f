"""Which cells of a table's first rows are values, and which could be names or notes."""

from workbench.files.dates import spellings
from workbench.files.numbers import is_missing_word, is_stray, looks_numeric

COLUMNS_JUDGED = 300
MOSTLY = 0.6
_ROWS_JUDGED = 30

Rows = list[list[str]]


def cell_at(row: list[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def extent(cells: list[str]) -> int:
    """Up to the last cell that holds something."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def is_value(cell: str) -> bool:
    return is_missing_word(cell) or looks_numeric(cell) or any(spellings(cell))


def value_shares(rows: Rows) -> dict[int, float]:
    """By column, the share of numbers and dates among the cells that say something."""
    shares = {}
    for column in range(min(max(map(len, rows[:_ROWS_JUDGED]), default=0), COLUMNS_JUDGED)):
        cells = [cell for row in rows[:_ROWS_JUDGED] if not is_missing_word(cell := cell_at(row, column))]
        if said := [is_value(cell) for cell in cells if is_value(cell) or not is_stray(cell)]:
            shares[column] = sum(said) / len(said)
    return shares


def value_columns(rows: Rows) -> list[int]:
    """The columns that hold only numbers or dates; failing that, those that mostly do."""
    shares = value_shares(rows)
    least = 1 if 1 in shares.values() else MOSTLY
    return [column for column, share in shares.items() if share >= least]


def recurring(first: list[str], rows: Rows) -> dict[int, bool]:
    """For each cell of a row that holds something, whether it comes again in its column."""
    return {
        column: any(cell_at(row, column) == cell.strip() for row in rows)
        for column, cell in enumerate(first[:COLUMNS_JUDGED])
        if not is_missing_word(cell)
    }


def holds_labels(rows: Rows, column: int) -> bool:
    """Whether a column has a few texts, over and over."""
    cells = [cell for row in rows if not is_missing_word(cell := cell_at(row, column))]
    return len(cells) >= 4 and len(set(cells)) <= len(cells) / 2 and not is_value(cells[0])
