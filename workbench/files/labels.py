"""Which different texts are one label, within a file and between two files; and names made distinct."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from unicodedata import normalize

from workbench.files.numbers import parse_number

_RARE = 0.1
_GENOTYPE = r"(?i)(?:([^\W\d_])[/|]?\1[ /]?)+"


def twins(labels: Sequence[str]) -> list[list[str]]:
    """The groups of labels that differ only in letter case, Unicode form or a last full stop."""
    folded = [_plain_form(label).casefold() for label in labels]
    if len(set(folded)) == len(labels):
        return []
    return [group for group in _grouped(labels, folded).values() if len(group) > 1]


def stray_spellings(groups: list[list[str]], counts: Mapping[str, int]) -> dict[str, str]:
    """Each twin that is a slip of the keyboard, with the commonest spelling of its label.

    A word is the same in capitals. In a code of a letter or two the case may be the meaning, so codes are merged only
    if all their twins are rare, or if the column's words have twins too. Genotypes are never merged.
    """
    groups = [sorted(group, key=lambda label: -counts[label]) for group in groups]
    has_words = any(not _is_code(group[0]) and not re.fullmatch(_GENOTYPE, group[0]) for group in groups)
    are_rare = all(counts[group[1]] <= max(1, _RARE * counts[group[0]]) < counts[group[0]] for group in groups)
    merged = {}
    for usual, *others in groups:
        may_merge = not re.fullmatch(_GENOTYPE, usual) and (has_words or are_rare)
        kept = [usual]
        for other in others:
            if same := [label for label in kept if _plain_form(label) == _plain_form(other)]:
                merged[other] = same[0]
            elif may_merge and (are_rare or _is_plainly_cased(other) or _is_plainly_cased(usual)):
                merged[other] = usual
            else:
                kept.append(other)
    return merged


def match_labels(texts: Sequence[str], labels: Sequence[str], loosely: bool) -> dict[str, str]:
    """The label that each text of a second file means, where nothing else could be meant."""
    known = set(labels)
    matched = {text: text for text in texts if text in known}
    if len(matched) == len(texts):
        return matched
    keys: list[Callable[[str], object]] = []
    numbers = set(map(parse_number, labels))
    if None not in numbers and len(numbers) == len(labels):
        keys.append(parse_number)  # 1 and 1.0
    if loosely:
        case_matters = any(_is_code(group[0]) for group in twins(labels))
        keys += [_plain_form] if case_matters else [_plain_form, _without_case]
    for key in keys:
        candidates = _grouped(labels, map(key, labels))
        for text in texts:
            if text not in matched and len(found := candidates.get(key(text), [])) == 1:
                matched[text] = found[0]
    return matched


def distinct_names(names: Sequence[str], defaults: Sequence[str] = ()) -> list[str]:
    """A repeated name is numbered from its second use, as in `rate_2`. An empty one takes its default."""
    taken = set(names)
    if len(taken) == len(names) and "" not in taken:
        return list(names)
    uses: Counter[str] = Counter()
    distinct = []
    for position, given in enumerate(names):
        name = base = given or defaults[position]
        uses[base] += 1
        if uses[base] > 1 or not given:
            while name in taken:
                name = f"{base}_{max(2, uses[base])}"
                if name in taken:
                    uses[base] += 1
        taken.add(name)
        distinct.append(name)
    return distinct


def _plain_form(label: str) -> str:
    return normalize("NFKC", label).removesuffix(".") or label


def _without_case(label: str) -> str:
    plain = _plain_form(label)
    return plain if re.fullmatch(_GENOTYPE, plain) else plain.casefold()


def _is_code(label: str) -> bool:
    return sum(map(str.isalpha, label)) <= 2


def _is_plainly_cased(label: str) -> bool:
    return label in (label.lower(), label.upper(), label.title(), label.capitalize())


def _grouped(labels: Sequence[str], keys: Iterable[object]) -> dict[object, list[str]]:
    groups = defaultdict(list)
    for label, key in zip(labels, keys, strict=True):
        groups[key].append(label)
    return groups
