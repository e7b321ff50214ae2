"""What the review says of one link. It is plain data, so that it can leave a worker process."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Status = Literal["follows", "conditional", "suspect", "given", "open", "unread"]


class Cited(NamedTuple):
    """A premise, in LaTeX."""

    file: str
    line: int
    formula: str


@dataclass(frozen=True)
class Finding:
    """`claim` has the keys of a claim file, and `certificate` proves exactly that claim.

    `left` and `conditions` are LaTeX in the paper's notation. `readings` says how notation that reads
    two ways was taken. `hint` is a line for the hints file.
    """

    status: Status
    claim: dict[str, Any] | None = None
    premises: list[Cited] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    left: str = ""
    reason: str = ""
    hint: str = ""
    readings: list[str] = field(default_factory=list)
    certificate: dict[str, Any] | None = None
