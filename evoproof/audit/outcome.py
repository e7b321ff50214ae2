"""What checking one step, by itself, came to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from evoproof.audit.evidence import Evidence
from evoproof.audit.model import Verdict
from evoproof.language import Claim, Lemma

if TYPE_CHECKING:
    from evoproof.advice import Repair
    from evoproof.audit.theorem_file import Theorem
    from evoproof.kernel import Judgement
    from evoproof.search import Decision


@dataclass(frozen=True)
class Chain:
    """The verdicts on the links of `a <= b <= c`, and on what they would give for its two ends."""

    links: list[Outcome]
    ends: Outcome | None


@dataclass
class Outcome:
    """A step's own verdict, before what it rests on weakens it."""

    verdict: Verdict
    method: str = ""
    seconds: float = 0.0
    cached: bool = False
    error: str = ""
    stopped_by_clock: bool = False
    # Of a step that runs code
    details: list[str] = field(default_factory=list)
    instance: Mapping[str, str] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=Evidence)
    # Of a claim
    claim: Claim | None = None
    decision: Decision | None = None
    lemmas: list[tuple[str, Lemma]] = field(default_factory=list)
    theorems: list[Theorem] = field(
        default_factory=list
    )  # the user's, of which the proof takes these on trust
    chain: Chain | None = None
    repairs: list[Repair] = field(default_factory=list)
    unneeded: list[str] | None = None
    tight: list[dict[str, str]] | None = None

    @property
    def judgement(self) -> Judgement | None:
        return self.decision.judgement if self.decision else None

    @property
    def lemmas_used(self) -> list[str]:
        """The ids of the claims that the proof rests on."""
        used = self.judgement.lemmas_used if self.judgement else ()
        return list(dict.fromkeys(id for id, lemma in self.lemmas if lemma.name in used))
