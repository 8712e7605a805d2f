"""The comments by which a written table says that it was changed with the class in view."""

from collections.abc import Sequence
from itertools import pairwise

REDUCED = "Reduced by wb select, which saw every row: cross-validating this file flatters. For an honest score, run:"
FILTERED = (
    "Changed by wb convert, which saw every class: cross-validating this file flatters. For an honest score, run:"
)


def honest_commands(comments: Sequence[str]) -> list[str]:
    """Each mark is followed by the command that gives an honest score. There are none if the table is unmarked."""
    return [command for said, command in pairwise(comments) if said in (REDUCED, FILTERED)]
