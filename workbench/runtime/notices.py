"""Things that were guessed, left out or look wrong. They travel with the data and end up in the report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    code: str
    message: str
