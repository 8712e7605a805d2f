"""Texts as words. Each text is split once, however many folds it is in."""

import threading
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, pairwise, repeat
from weakref import WeakKeyDictionary

import numpy as np

from workbench.data.arrays import Ints, ints
from workbench.data.dataset import Dataset
from workbench.data.sparse import SparseColumns
from workbench.runtime.threads import checkpoint


class _Spacing(dict[int, str]):
    """For `str.translate`: leaves blanks between words. Unlike `\\w`, it keeps the vowel signs of Indian scripts."""

    def __missing__(self, code: int) -> str:
        sign = chr(code)
        category = unicodedata.category(sign)
        if category in ("So", "Lo") and unicodedata.east_asian_width(sign) == "W" and not _is_hangul(sign):
            self[code] = f" {sign} "
        else:
            self[code] = sign if category[0] in "LNM" and not 0xFE00 <= code <= 0xFE0F else " "  # bar emoji's styles
        return self[code]


def _is_hangul(sign: str) -> bool:
    """Korean, though as wide as Chinese, is written with blanks."""
    return unicodedata.name(sign, "").startswith("HANGUL")


_SPACING = _Spacing()


def words_of(text: str, lower: bool = True) -> list[str]:
    text = unicodedata.normalize("NFC", text.lower() if lower else text)
    return text.translate(_SPACING).split()


class Concordance:
    """`counts[word, text]`, with the words in order. One more word is in no text, and one more text has no words."""

    def __init__(self, texts: Sequence[str], lower: bool, pairs: bool) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        found: list[int] = []
        ends = [0]
        for text in texts:
            checkpoint()
            words = words_of(text, lower)
            found += map(numbers.__getitem__, words)
            if pairs:
                found += map(numbers.__getitem__, map(" ".join, pairwise(words)))
            ends.append(len(found))
        self.words = np.array(sorted(numbers), object)
        self._positions = dict(zip(self.words.tolist(), count()))
        width, length = len(self.words) + 1, len(texts) + 1
        places = self.positions_of(list(numbers)).astype(np.int64)[np.fromiter(found, np.int32, len(found))]
        cells, times = np.unique(places * length + np.repeat(np.arange(len(texts)), np.diff(ends)), return_counts=True)
        self.counts = SparseColumns.of_cells(cells // length, cells % length, times.astype(float), (width, length))

    def positions_of(self, words: Sequence[str]) -> Ints:
        return ints(np.fromiter(map(self._positions.get, words, repeat(len(self.words))), np.int32, len(words)))


_made: WeakKeyDictionary[Dataset, dict[tuple[int, bool, bool], Concordance]] = WeakKeyDictionary()
_making = threading.Lock()


def concordance(table: Dataset, column: int, lower: bool, pairs: bool) -> Concordance:
    """Of a column's labels. It holds nothing that is learnt, so all folds can share it."""
    with _making:
        known = _made.setdefault(table, {})
        if (column, lower, pairs) not in known:
            known[column, lower, pairs] = Concordance(table.attributes[column].labels, lower, pairs)
        return known[column, lower, pairs]
