"""What would flatter a score or make it meaningless: identifiers, copies of the class, a class with one value."""

import re

import numpy as np

from workbench.data.arrays import Floats, Ints, Mask, magnitude
from workbench.data.dataset import Attribute, Dataset
from workbench.data.examples import Examples
from workbench.runtime.arguments import argument
from workbench.runtime.errors import counted, some_of
from workbench.runtime.notices import Note, Notice

_NEARLY_ALL = 0.9
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|key|row|rowid|rownum|rownames?|serial)$|^(no|nr|#)\.?$|^unnamed|^id[\W_])|[a-z]I[dD]$"
)


def identifiers(data: Dataset, columns: list[int]) -> dict[int, str]:
    """Those of the columns that name rows rather than describe them, each with the reason."""
    head = data.values[:, :50]
    could_count = ((head == np.floor(head)) | np.isnan(head)).all(axis=1).tolist()
    found = {}
    for column in columns:
        attribute = data.attributes[column]
        if attribute.kind == "string":
            found[column] = "free text"
        elif attribute.kind == "nominal" and _labels_are_own(attribute, data.values[column]):
            found[column] = "nearly every row has its own label"
        elif attribute.kind == "numeric" and could_count[column] and _counts_rows(attribute.name, data.values[column]):
            found[column] = "a row counter"
    return found


def doubts(examples: Examples) -> list[Notice]:
    notices: list[Notice] = []
    usable, name = examples.usable(), examples.target.name
    if unlabelled := int(np.isnan(examples.y).sum()):
        notices.append(
            Note("unlabelled", f"Left out {counted(unlabelled, 'row')} with no value of the class {name!r}.")
        )
    if any(each.weight != 1 for each in examples.source.attributes):
        notices.append(
            Notice("attribute-weights", "Attribute weights are kept in written files, but no scheme uses them.")
        )
    if not usable.width:
        notices.append(Notice("no-predictors", "No column is left to learn from, so every classifier is as ZeroR."))
    if not len(usable):
        return notices
    if usable.y.min() == usable.y.max():
        notices.append(Notice("one-class", f"The class {name!r} has only one value, so there is nothing to learn."))
    elif not usable.is_regression and _labels_are_own(usable.target, usable.y):
        notices.append(
            Notice(
                "class-identifier",
                f"Nearly every row has its own value of the class {name!r}. Is {argument('target')} right?",
            )
        )
    else:
        with np.errstate(invalid="ignore"):
            copies = [repr(usable.attributes[each].name) for each in _class_copies(usable)[:9]]
        if copies:
            message = (
                f"The class is copied by {some_of(copies)}, so any score will flatter. "
                f"Leave such columns out with {argument('ignore')}."
            )
            notices.append(Notice("class-copy", message))
    return notices


def _labels_are_own(attribute: Attribute, values: Floats) -> bool:
    known = values[~np.isnan(values)]
    enough = _NEARLY_ALL * len(known)
    return (
        len(known) >= 5
        and len(attribute.labels) >= enough
        and int(np.count_nonzero(np.bincount(known.astype(int)))) >= enough
    )


def _counts_rows(name: str, values: Floats) -> bool:
    """Distinct whole numbers are a counter if they leave next to no gaps, in any order, or if the name says so."""
    known = values[~np.isnan(values)]
    if len(known) < max(4, _NEARLY_ALL * len(values)) or not np.isfinite(known).all():
        return False
    span, is_named = float(known.max()) - float(known.min()) + 1, _ID_NAME.search(name)
    if span < _NEARLY_ALL * len(known) or (known != np.floor(known)).any():
        return False
    if is_named:
        return len(np.unique(known)) >= _NEARLY_ALL * len(known)
    is_monotone = span < 1e300 and len(set(np.sign(np.diff(known)).tolist())) == 1
    if len(known) < 20:
        return is_monotone and span == len(known)
    return span <= len(known) * (2 if is_monotone else 1.1) and len(np.unique(known)) == len(known)


def _class_copies(data: Examples) -> Ints:
    """The predictors that are the class under another name or in other units. A few rows rule out most."""
    few = data.take(np.arange(0, len(data), max(1, len(data) // 60), dtype=np.int32))
    suspects = np.flatnonzero(_copies(few, strictly=False)).astype(np.int32)
    if not len(suspects) or len(data) < 6 or data.y.min() == data.y.max():
        return suspects[:0]
    return suspects[_copies(data.keep(suspects), strictly=True)]


def _copies(data: Examples, strictly: bool) -> Mask:
    x = data.matrix()
    if data.is_regression:
        x = np.vstack([x, data.y])
        x /= magnitude(x)[:, None]
        x -= x.mean(axis=1, keepdims=True)
        sizes = np.linalg.norm(x, axis=1)
        return np.abs(x[:-1] @ x[-1]) > (1 - 1e-9) * sizes[:-1] * sizes[-1]  # type: ignore[no-any-return]
    _, first, inverse = np.unique(data.y, return_index=True, return_inverse=True)
    follows = ((x == x[:, first][:, inverse]) | np.isnan(x)).all(axis=1)
    if strictly:
        follows &= (np.diff(np.sort(x[:, first])) > 0).all(axis=1) & (np.isnan(x).mean(axis=1) < 0.5)
    return follows  # type: ignore[no-any-return]
