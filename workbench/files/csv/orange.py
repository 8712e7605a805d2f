"""Orange's tables declare types and roles: in two rows under the names, or in flags before them, as in `cD#iris`."""

import re
from typing import NamedTuple

from workbench.data.dataset import Kind

_KINDS: dict[str, Kind] = {
    "c": "numeric", "continuous": "numeric", "numeric": "numeric", "d": "nominal", "discrete": "nominal",
    "categorical": "nominal", "s": "string", "string": "string", "text": "string", "t": "date", "time": "date",
}  # fmt: skip
_ROLES = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_FLAGGED_NAME = re.compile(r"(?=[^#])([cmiw]?)([CDST]?)#(.+)")


class Declared(NamedTuple):
    name: str
    kind: Kind | None
    role: str
    """`class`, `meta`, `ignore`, `weight`, or empty for a predictor."""


def declared_in_rows(names: list[str], types: list[str], flags: list[str]) -> list[Declared] | None:
    """None unless the two rows are Orange's. A type may also be a list of labels, parted by blanks."""
    if not all(cell in _KINDS or not cell or " " in cell for cell in map(str.strip, types)):
        return None
    types, flags = ([cell.strip() for cell in row] + [""] * (len(names) - len(row)) for row in (types, flags))
    words = [[word for word in cell.split() if "=" not in word] for cell in flags]
    if not all(word in _ROLES or word in _ROLES.values() for cell in words for word in cell):
        return None
    if not any(cell in _KINDS for cell in types) and ["class"] not in words:
        return None
    if not any(len(word) > 1 for word in [*types, *flags]) and all(flags):
        return None  # rows of one-letter labels
    kinds = [_KINDS.get(cell, "nominal") if cell else None for cell in types]
    roles = [_ROLES.get(cell[0], cell[0]) if cell else "" for cell in words]
    return list(map(Declared, names, kinds, roles))


def declared_in_names(names: list[str]) -> list[Declared] | None:
    matches = [_FLAGGED_NAME.fullmatch(name) for name in names]
    if not any(match and match[1] for match in matches):
        return None
    declared = []
    for name, match in zip(names, matches, strict=True):
        if match:
            role, kind, bare_name = match.groups()
            declared.append(Declared(bare_name, _KINDS.get(kind.lower()), _ROLES.get(role, "")))
        else:
            declared.append(Declared(name, None, ""))
    return declared
