from dataclasses import field

from workbench.data.arrays import Floats, Ints
from workbench.runtime.records import frozen


@frozen
class Finding:
    """What a guard saw, and its remedy."""

    code: str
    evidence: str
    """A sentence."""
    left_out: dict[int, str] = field(default_factory=dict)
    """Columns that should be no predictors, each with the reason."""
    suspects: dict[int, str] = field(default_factory=dict)
    """Columns that stay, and that a second score does without."""
    groups: Ints | None = None
    times: Floats | None = None
