"""Rows among the data that sum up the rows above them. A label makes one a candidate, and the numbers decide."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from workbench.data.arrays import Floats, Mask
from workbench.data.dataset import Dataset
from workbench.files.csv.margins import LABEL_COLUMNS, Skipped, has_total_word
from workbench.files.rows import VERBATIM, Block
from workbench.runtime.errors import quoted

_MEAN = r"(?i)average|mean|mittelwert|moyenne"
_MOST_COLUMNS = 50
_MOST_STARTS = 60  # a total may span so many subtotals, or else the whole table
_MOST_MISSES = 200  # before the first total; then the word is just a label


def without_subtotals(rows: Block, data: Dataset) -> tuple[Block, Skipped]:
    """`data` is what these rows were read as. The lines are emptied, so that the others keep their numbers."""
    if not (found := _subtotals(data)):
        return rows, []
    lines, blank = rows.text[rows.start : rows.stop].split(b"\n"), b" \t\r\x1a" + rows.separator
    filled = [at for at, line in enumerate(lines) if line.strip(blank)]
    if len(filled) != len(data):
        filled = [at for at in filled if lines[at].strip(blank + VERBATIM)]
    if len(filled) != len(data):
        return rows, []
    for row in found:
        lines[filled[row]] = b""
    text, first = rows.text[: rows.start] + b"\n".join(lines), rows.line_at(rows.start)
    skipped = [(first + filled[row], f"the row {quoted(label)}") for row, label in found.items()]
    return replace(rows, text=text, stop=len(text)), skipped


def _subtotals(data: Dataset) -> dict[int, str]:
    """Their labels, by row."""
    labels: dict[int, str] = {}
    for column, attribute in enumerate(data.attributes[:LABEL_COLUMNS]):
        codes = [code for code, label in enumerate(attribute.labels) if has_total_word(label)]
        for row in np.flatnonzero(np.isin(data.values[column], codes)).tolist():
            labels[row] = attribute.labels[int(data.values[column, row])]
    numeric = [column for column, each in enumerate(data.attributes) if each.kind == "numeric"][:_MOST_COLUMNS]
    if not labels or not numeric:
        return {}
    with np.errstate(all="ignore"):
        matches = _matches(np.nan_to_num(data.values[numeric].T, posinf=0, neginf=0), labels)
    # Small numbers add up by chance, but not in most rows of one label.
    uses, hits = Counter(labels.values()), Counter(labels[row] for row in matches)
    matches = {row: each for row, each in matches.items() if hits[labels[row]] >= 2 / 3 * uses[labels[row]]}
    proofs = sum((proves for _, proves in matches.values()), np.zeros(len(numeric), int))
    if proofs.sum() < 2:
        return {}
    return {row: labels[row] for row, (agrees, _) in matches.items() if proofs[agrees].any()}


def _matches(x: Floats, labels: dict[int, str]) -> dict[int, tuple[Mask, Mask]]:
    """For each labelled row that sums up a stretch: the columns that agree, and those where it took several numbers."""
    matches: dict[int, tuple[Mask, Mask]] = {}
    # Of the data so far, and where each stretch may start: the sums, the numbers that are not 0, and the rows.
    running = np.zeros((3, x.shape[1]))
    starts, done = [running], 0
    for tried, row in enumerate(sorted(labels)):
        if tried > _MOST_MISSES and not matches:
            break
        above, done = x[done:row], row
        running = running + np.array([above.sum(axis=0), (above != 0).sum(axis=0), np.full(x.shape[1], len(above))])
        sums, terms, counts = (running - np.array([*starts[:-_MOST_STARTS:-1], starts[0]])).transpose(1, 0, 2)
        if is_mean := bool(re.search(_MEAN, labels[row])):
            sums = sums / counts
        agrees = np.isclose(sums, x[row], rtol=1e-3 if is_mean else 1e-4, atol=0) & (x[row] != 0)
        best = int(agrees.sum(axis=1).argmax())
        proves = agrees[best] & (terms[best] > 1)
        # The total of one row repeats most of it. Any row may share a cell, such as the year, with the one above.
        if proves.any() or 2 * agrees[best].sum() > np.count_nonzero(x[row]):
            if is_mean:  # any row of a constant column equals its mean, and a total's mean is seldom whole
                proves &= (x[row] != x[row - 1]) & (x[row] % 1 != 0)
            matches[row] = agrees[best], proves
            starts.append(running)
            done = row + 1
    return matches
