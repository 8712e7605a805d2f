"""Several rows from each person, animal or thing. In different folds, a model recognises the subject."""

import re
from collections.abc import Iterator

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints, label_codes
from workbench.data.dataset import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.data.texts import value_texts
from workbench.problem.guards import names
from workbench.problem.guards.columns import (
    attribute_of,
    filled_down,
    groups_of,
    heads_blocks,
    near_ends,
    whole_numbers,
)
from workbench.problem.guards.finding import Finding
from workbench.problem.guards.likeness import (
    Pairs,
    class_likeness,
    likeness,
    predictor_likeness,
    sorted_by,
    spread_over,
)
from workbench.runtime.records import record

# The fewest subjects with several rows, in a column whose name says that it holds subjects, and in any other.
_FEWEST_NAMED, _FEWEST_UNNAMED = 4, 15
# A likeness runs from 0, for pairs of rows as alike as by chance, to 1. The less a column's name and labels suggest
# subjects, the more alike their rows must be.
_CONSTANT = 0.95
_RESEMBLING_IF_NAMED, _RESEMBLING, _RESEMBLING_IF_UNNAMED = 0.05, 0.25, 0.6
_MOST_TAILS = 3
_HEAD = 30  # rows
_TAIL = r"(?:[\W_]+[^\W_]+|(?<=\d)[^\W\d_]+\d*)$"
_CODE = r"\D{0,12}\d+"


@record
class Subjects:
    """The column that tells them apart, without its last few parts: `mouse7` is `mouse7_3` without one."""

    name: str
    tails: int = 0
    fills_down: bool = False
    """Whether a subject is named only on its first row."""

    def __str__(self) -> str:
        return f"the start of {self.name}" if self.tails else self.name

    def stems(self, labels: list[str | None]) -> list[str | None]:
        for _ in range(self.tails):
            labels = [label and re.sub(_TAIL, "", label) for label in labels]
        return labels

    def texts(self, table: Dataset) -> list[str | None]:
        """Each row's subject."""
        column = table.names.index(self.name)
        values = filled_down(table.values[column]) if self.fills_down else table.values[column]
        return self.stems(value_texts(table.attributes[column], values))

    def codes(self, attribute: Attribute, values: Floats) -> Floats:
        """`values` are a whole column's."""
        if self.fills_down:
            return filled_down(values)
        if not self.tails or not attribute.has_labels:
            return values
        stems = np.unique(np.array(self.stems(list(attribute.labels)), object), return_inverse=True)[1]
        return np.append(stems, np.nan)[label_codes(values)]


def find_subjects(data: Examples, columns: Examples, is_original: Mask) -> tuple[Subjects, Finding] | None:
    """`columns` are all those that could name a subject. Copied rows are no evidence, so only originals are judged."""
    found, judged = [], data.take(is_original)
    for predictor, subjects in _candidates(columns):
        column = int(columns.columns[predictor])
        attribute = attribute_of(columns, predictor)
        codes = subjects.codes(attribute, columns.source.values[column])[columns.rows]
        others = judged.without([column])
        if subjects.fills_down and not (
            names.says_subject(attribute.name) or _blocks_differ(others, codes[is_original])
        ):
            continue
        if evidence := _evidence(others, codes[is_original], attribute, subjects):
            groups = groups_of(codes)
            where = f"The start of {attribute.name!r}" if subjects.tails else repr(attribute.name)
            if subjects.fills_down:
                where += ", with each gap taken for the value above it,"
            finding = Finding("subjects", f"{where} {evidence}", {column: "names the subjects"}, groups=groups)
            # A name counts most; then the coarsest grouping, which keeps the finer ones together too.
            rank = (not names.says_subject(attribute.name), not attribute.has_labels, groups.max())
            found.append((rank, subjects, finding))
    if not found:
        return None
    _, subjects, finding = min(found, key=lambda each: each[0])
    return subjects, finding


def _candidates(columns: Examples) -> Iterator[tuple[int, Subjects]]:
    for predictor in _written_once(columns):
        yield predictor, Subjects(attribute_of(columns, predictor).name, fills_down=True)
    numbers = whole_numbers(columns, _FEWEST_NAMED)
    for predictor, repeats_class in zip(numbers, _repeat_class(columns.keep(numbers)).tolist(), strict=True):
        attribute = attribute_of(columns, predictor)
        if repeats_class or _is_named(attribute):
            yield predictor, Subjects(attribute.name)
    for predictor in near_ends(ints(np.flatnonzero(columns.arities >= _FEWEST_NAMED))).tolist():
        attribute = attribute_of(columns, predictor)
        if attribute.arity < _fewest(attribute):
            continue
        if attribute.arity < len(columns):
            yield predictor, Subjects(attribute.name)
        some = [attribute.labels[each] for each in spread_over(len(attribute.labels), 20)]
        if names.says_time(attribute.name):
            continue
        if 2 * attribute.arity > len(columns) and all(re.search(r"\d", label) for label in some):
            for tails in range(1, _MOST_TAILS + 1):
                if Subjects("", tails).stems([*some]) != Subjects("", tails - 1).stems([*some]):
                    yield predictor, Subjects(attribute.name, tails)


def _written_once(columns: Examples) -> Iterator[int]:
    """The columns of labels or whole numbers that name each block of rows on its first."""
    predictors = near_ends(ints(np.arange(columns.width)))
    head = columns.keep(predictors).take(slice(_HEAD)).matrix()
    could_be = np.isnan(head).any(axis=1) & ((head == np.floor(head)) | np.isnan(head)).all(axis=1)
    for predictor in predictors[could_be].tolist():
        attribute = attribute_of(columns, predictor)
        has_enough = attribute.kind == "numeric" or attribute.arity >= _FEWEST_NAMED
        if has_enough and heads_blocks(columns.source.values[int(columns.columns[predictor])]):
            yield predictor


def _blocks_differ(data: Examples, codes: Floats) -> bool:
    """Whether rows change where a block starts. In a sorted file, the rows below any stray remark are alike."""
    rows = ints(np.arange(1, len(codes)))
    starts = codes[1:] != codes[:-1]
    within, across = (Pairs(rows[at] - 1, rows[at]) for at in (~starts, starts))
    if not starts.any() or starts.all():
        return False
    least = max(_RESEMBLING, 3 * across.noise)
    if class_likeness(data, within) - class_likeness(data, across) >= least:
        return True
    inside, between = predictor_likeness(data, within), predictor_likeness(data, across)
    return bool(len(inside) and len(between) and inside.mean() - between.mean() >= least)


def _repeat_class(columns: Examples) -> Mask:
    """A cheap look at columns of numbers: whether, in the first rows, those with one value have one class."""
    head = columns.take(slice(int(np.clip(5e4 // max(columns.width, 1), 400, 2000))))
    x = head.matrix()
    order = np.argsort(x)
    x, y = np.take_along_axis(x, order, axis=1), head.y[order]
    twins = x[:, 1:] == x[:, :-1]
    return np.asarray((twins & (y[:, 1:] == y[:, :-1])).sum(axis=1) > _CONSTANT * twins.sum(axis=1))


def _is_named(attribute: Attribute) -> bool:
    return names.says_subject(attribute.name) or names.says_identifier(attribute.name)


def _fewest(attribute: Attribute) -> int:
    return _FEWEST_NAMED if names.says_subject(attribute.name) else _FEWEST_UNNAMED


def _evidence(data: Examples, codes: Floats, attribute: Attribute, subjects: Subjects) -> str:
    """Why the rows that share a code seem to come from one subject, or nothing."""
    groups = groups_of(codes)
    pairs, sizes = Pairs.within(groups), np.bincount(groups)
    is_named = _is_named(attribute)
    if (sizes > 1).sum() < _fewest(attribute) or sizes.max() > len(data) / 2:
        return ""
    if len(pairs.first) < len(data) * (0.1 if is_named else 0.3):
        return ""
    counts = f"has {len(sizes):,} values with {len(data) / len(sizes):.3g} rows each on average"
    if _fixes_class(data, pairs, len(sizes)) and (attribute.has_labels or is_named or not _follows_class(data, codes)):
        return f"{counts}, and the class is the same within them."
    of_class = class_likeness(data, pairs)
    if names.says_subject(attribute.name):
        if of_class >= max(_RESEMBLING, 4 * pairs.noise):
            return f"{counts}, and the class is much alike within them."
        least = _RESEMBLING_IF_NAMED
    elif subjects.tails or is_named or _are_codes(attribute.labels):
        least = _RESEMBLING
    elif attribute.has_labels and of_class >= _CONSTANT:
        least = _RESEMBLING_IF_UNNAMED
    else:
        return ""
    alike = predictor_likeness(data, pairs)
    if len(alike) and alike.mean() >= max(least, 4 * pairs.noise / np.sqrt(min(len(alike), 4))):
        return f"{counts}, and the rows of one value resemble each other."
    return ""


def _fixes_class(data: Examples, pairs: Pairs, subjects: int) -> bool:
    """Whether the pairs have the same class, where many would not by chance, and several subjects share each class."""
    first, second = data.y[pairs.first], data.y[pairs.second]
    shares = np.unique(first, return_counts=True)[1] / len(first)
    if len(first) * (1 - shares @ shares) < _FEWEST_UNNAMED or (not data.is_regression and subjects < 2 * len(shares)):
        return False
    return likeness(first, second, has_labels=True) >= _CONSTANT


def _follows_class(data: Examples, values: Floats) -> bool:
    """Whether near values have a like class, as those of a measurement that decides it do, and codes do not."""
    one_of_each: Ints = np.unique(values, return_index=True)[1].astype(np.int32)
    return class_likeness(data, Pairs.along(one_of_each[sorted_by(values[one_of_each])])) > 0.5


def _are_codes(labels: tuple[str, ...]) -> bool:
    return bool(labels) and all(re.fullmatch(_CODE, labels[each]) for each in spread_over(len(labels), 20))
