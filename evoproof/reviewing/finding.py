"""What the review says of one link. It is plain data, so that it can leave a worker process."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Status = Literal["follows", "conditional", "suspect", "given", "open", "unread"]
CONFIRMED = ("follows", "conditional")


class Cited(NamedTuple):
    """A premise, in LaTeX."""

    file: str
    line: int
    formula: str


class Value(NamedTuple):
    """Part of a counterexample: a term in the paper's notation, and its exact value."""

    formula: str
    value: str


class SourceEdit(NamedTuple):
    """`old` is the author's own text. It begins on `line`, and only once there."""

    file: str
    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Finding:
    """`claim` has the keys of a claim file, and `certificate` proves exactly that claim, or refutes it.

    `left` and `conditions` are LaTeX in the paper's notation. `readings` says how notation that reads
    two ways was taken. `hint` is a line for the hints file.

    A suspect has a counterexample, as `witness` for the kernel and as `values` for people, and a sentence of
    `evidence`. Where an edit mends it, `corrected` is the edited claim, which `corrected_certificate` proves.

    A link in a theorem's statement is `given`, and `closing` says whether it follows from the proof.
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
    witness: dict[str, Any] | None = None
    values: list[Value] = field(default_factory=list)
    evidence: str = ""
    edit: SourceEdit | None = None
    corrected: dict[str, Any] | None = None
    corrected_certificate: dict[str, Any] | None = None
    closing: Finding | None = None
    theorems: list[dict[str, Any]] = field(default_factory=list)  # the user's, which the proof takes on trust

    def to_json(self) -> dict[str, Any]:
        """Without the certificates, which are long and stored apart."""
        record = vars(self) | {
            "premises": [premise._asdict() for premise in self.premises],
            "values": [value._asdict() for value in self.values],
            "edit": self.edit and self.edit._asdict(),
            "closing": self.closing and self.closing.to_json(),
        }
        del record["certificate"], record["corrected_certificate"]
        return record


@dataclass(frozen=True, kw_only=True)
class ReviewedLink(Finding):
    """A finding with the link that it is about. `latex` is the link with the paper's macros expanded.

    Of a suspect: `is_typo` if its chain holds without it; `affects` are the later links that rest on it, and
    `affected_results` the theorems; `carried` is the end of its chain with the correction carried there;
    `matters` says all this in a sentence. One with `same_slip_as` is no finding of its own.
    Any link may have suspects that it `rests_on`. Links are named by their `place`.
    """

    file: str
    line: int
    column: int
    result: str
    latex: str
    seconds: float
    cached: bool
    is_typo: bool = False
    affects: list[str] = field(default_factory=list)
    affected_results: list[str] = field(default_factory=list)
    carried: str = ""
    matters: str = ""
    same_slip_as: str = ""
    rests_on: list[str] = field(default_factory=list)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"
