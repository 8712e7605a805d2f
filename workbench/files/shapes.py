"""A million numbers or dates have only a few shapes, such as `$9,999.99`. Each shape is parsed once."""

import re
from collections import defaultdict
from collections.abc import Sequence

# Digits become 9, except that a leading zero stays: it tells the code 007 from a number, and 0,125 from a thousand.
_LEADING_ZERO = re.compile(rb"0(?<![\d.,]0)")
_NINES = bytes.maketrans(b"012345678\xff", b"9999999990")


def by_shape(texts: Sequence[str], leading_zeros: bool = True) -> dict[str, list[int]]:
    """The positions of the texts of each shape. A shape is as long as its texts."""
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", "?") for text in texts)
    encoded = joined.encode(errors="replace")
    if leading_zeros:
        encoded = _LEADING_ZERO.sub(b"\xff", encoded)
    joined = encoded.translate(_NINES).decode() + "\0"
    first = joined[: joined.index("\0") + 1]
    if len(first) * len(texts) == len(joined) and first * len(texts) == joined:  # as in most columns of dates
        return {first[:-1]: list(range(len(texts)))}
    shapes = joined.split("\0")
    positions = defaultdict(list)
    for position, shape in enumerate(shapes[: len(texts)]):
        positions[shape].append(position)
    return dict(positions)
