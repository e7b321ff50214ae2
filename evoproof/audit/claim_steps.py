"""Deciding a claim and advising on it, inside a worker. A cached proof is checked again, never believed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import z3  # noqa: F401  (loaded once here, so that no worker spends a claim's time on it)

from evoproof.advice import Repair, repairs, tight_points, unneeded_assumptions
from evoproof.audit.cache import Entry
from evoproof.audit.theorem_file import Theorem
from evoproof.audit.trusting import with_theorems
from evoproof.errors import EvoproofError
from evoproof.language import Claim, Lemma
from evoproof.search import Decision, decide, explain

DAMAGED = (EvoproofError, LookupError, TypeError, ValueError)


def decided(
    claim: Claim,
    lemmas: Sequence[Lemma],
    theorems: Sequence[Theorem],
    hint: Mapping[str, Any] | None,
    seconds: float,
    cache: bool,
) -> tuple[Decision, bool]:
    """The decision, and whether its proof came from the cache. The theorems get `seconds` of their own."""
    offered = [*lemmas, *(theorem.lemma(claim) for theorem in theorems)]
    key = (claim.to_json(), [lemma.to_json() for lemma in offered], hint) if cache else ()
    entry = Entry.of("claim", *key, enabled=cache)
    if certificate := entry.get():
        with suppress(*DAMAGED):
            return explain(claim, certificate, lemmas=offered), True

    def attempt(trusted: list[Lemma], share: float) -> Decision | None:
        found = decide(claim, lemmas=[*lemmas, *trusted], seconds=share * seconds, refuting=False)
        return found if found.verdict == "proved" else None

    decision = decide(claim, lemmas=lemmas, hint=hint, seconds=seconds)
    if decision.verdict == "unknown":
        decision = with_theorems(claim, theorems, attempt) or decision
    if decision.certificate:
        entry.put(decision.certificate)
    return decision, False


def repairs_of(claim: Claim, seconds: float, decision: Decision, cache: bool) -> list[Repair]:
    entry = Entry.of("repairs", claim.to_json(), decision.certificate, enabled=cache)
    if stored := entry.get():
        with suppress(*DAMAGED):
            claims = [Claim.parse(**keys) for keys, _, _ in stored]
            found = [
                Repair(new, words, explain(new, proof))
                for new, (_, words, proof) in zip(claims, stored, strict=True)
            ]
            if all(repair.decision.verdict == "proved" for repair in found):
                return found
    found = repairs(claim, decision, seconds=seconds)
    if found:
        entry.put([(r.claim.to_json(), r.description, r.decision.certificate) for r in found])
    return found


def unneeded_in(claim: Claim, seconds: float) -> list[str]:
    return [claim.text(formula) for formula in unneeded_assumptions(claim, seconds=seconds)]


def tight_in(claim: Claim, seconds: float) -> list[dict[str, str]]:
    return tight_points(claim, seconds=seconds)
