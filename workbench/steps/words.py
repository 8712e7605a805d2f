from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, ints
from workbench.data.dataset import Attribute
from workbench.data.examples import Examples
from workbench.data.sparse import SparseColumns
from workbench.data.stored import Listing, Stored, require
from workbench.data.stores import stacked
from workbench.numerics.tokens import Concordance, concordance
from workbench.numerics.transforms import Transform
from workbench.runtime.errors import counted
from workbench.runtime.records import frozen
from workbench.schemes.options import option
from workbench.steps.base import ColumnStep

Values = Literal["counts", "binary", "tfidf"]

_word_attribute = lru_cache(2**18)(Attribute)  # the folds share most of their words


@dataclass(frozen=True, kw_only=True)
class Words(ColumnStep):
    """Turn each column of text into a column for each of its words.

    Text is a string attribute, or labels that are long and mostly different. A word is a run of letters and digits,
    or one Chinese or Japanese character or emoji. A word that training lacks is ignored, and a gap is an empty text.
    tfidf is count × (1 + ln((1 + rows) / (1 + rows with the word))), with each text then scaled to length 1.
    Salton and Buckley (1988), Term-weighting approaches in automatic text retrieval.
    """

    reads_text: ClassVar[bool] = True

    lower: bool = option(True, "Ignore letter case.")
    min_rows: int = option(2, "The least frequency: training rows that must have a word.", min=1)
    pairs: bool = option(False, "Also count each two words in a row.")
    values: Values = option("counts", "binary is 1 wherever the word occurs.")

    def sees_class(self, data: Examples) -> bool:
        return False

    def fit(self, train: Examples) -> "Counted":
        vocabularies = []
        for predictor in np.flatnonzero(train.has_kind("text", "string")).tolist():
            index, texts = _texts(train, predictor, self.lower, self.pairs)
            rows_with = index.counts.pick(np.arange(len(index.words)), texts).sizes
            kept = np.flatnonzero(rows_with >= self.min_rows)
            rarities = 1 + np.log((1 + len(train)) / (1 + rows_with[kept]))
            vocabularies.append(Vocabulary(predictor, tuple(index.words[kept]), rarities))
        if len(vocabularies) == 1:
            table = train.source if train.table is None else train.table
            taken = tuple(sorted(set(table.names).intersection(vocabularies[0].words)))
            vocabularies = [replace(vocabularies[0], prefixed=taken)]
        others = np.delete(np.arange(train.width), [each.predictor for each in vocabularies])
        return Counted(ints(others), tuple(vocabularies), self.lower, self.pairs, self.values)


@frozen
class Vocabulary(Stored):
    predictor: int
    words: tuple[str, ...]
    rarities: Floats
    """The inverse document frequency of each."""
    prefixed: tuple[str, ...] | None = None
    """The words that are named after their column too, as in `title:word`, lest two names clash. None means all."""

    def attributes(self, column: str) -> Iterable[Attribute]:
        names: Iterable[str] = self.words
        if prefixed := set(self.words if self.prefixed is None else self.prefixed):
            names = [f"{column}:{word}" if word in prefixed else word for word in names]
        return map(_word_attribute, names)


@frozen
class Counted(Transform):
    """The predictors that are no text, and then the words of each text."""

    others: Ints
    vocabularies: tuple[Vocabulary, ...]
    lower: bool
    pairs: bool
    values: Values

    @property
    def width(self) -> int:
        return len(self.others) + sum(len(each.words) for each in self.vocabularies)

    def apply(self, data: Examples) -> Examples:
        if not self.vocabularies:
            return data
        parts = [self._columns(data, each) for each in self.vocabularies]
        if len(self.others):
            parts.insert(0, data.keep(self.others).cells())
        return data.with_predictors(self.attributes(data.attributes), stacked(parts))

    def _columns(self, data: Examples, vocabulary: Vocabulary) -> SparseColumns:
        index, texts = _texts(data, vocabulary.predictor, self.lower, self.pairs)
        counts = index.counts.pick(index.positions_of(vocabulary.words), texts)
        if self.values == "counts":
            return counts
        if self.values == "binary":
            return counts.with_numbers(np.ones(len(counts.rows)))
        weights = counts.numbers * counts.each_cell(vocabulary.rarities)
        return counts.with_numbers(weights / np.sqrt(np.bincount(counts.rows, weights**2))[counts.rows])

    def attributes(self, inputs: Sequence[Attribute]) -> tuple[Attribute, ...]:
        outputs = [inputs[j] for j in self.others.tolist()]
        for each in self.vocabularies:
            outputs += each.attributes(inputs[each.predictor].name)
        return tuple(outputs)

    def describe(self, inputs: Sequence[Attribute]) -> list[Listing]:
        lines = [(f"{inputs[each.predictor].name}: {counted(len(each.words), 'word')}",) for each in self.vocabularies]
        return [Listing("Vocabulary", (), lines)] if lines else []

    def verify(self, arities: Ints) -> Ints:
        predictors = [*self.others.tolist(), *(each.predictor for each in self.vocabularies)]
        require(sorted(predictors) == list(range(len(arities))))
        require(
            *(each.rarities.shape == (len(each.words),) and (each.rarities >= 1).all() for each in self.vocabularies)
        )
        return ints(np.pad(arities[self.others], (0, self.width - len(self.others))))

    def uses(self, width: int, outputs: Mask) -> Mask:
        used, start = np.zeros(width, bool), len(self.others)
        used[self.others] = outputs[:start]
        for each in self.vocabularies:
            used[each.predictor] = outputs[start : start + len(each.words)].any()
            start += len(each.words)
        return used


def _texts(data: Examples, predictor: int, lower: bool, pairs: bool) -> tuple[Concordance, Ints]:
    """The words of all the column's texts, and each row's position among those texts."""
    column = int(data.columns[predictor])
    index, codes = concordance(data.source, column, lower, pairs), data.source.values[column][data.rows]
    empty = index.counts.length - 1
    return index, ints(np.where((codes >= 0) & (codes < empty), codes, empty))
