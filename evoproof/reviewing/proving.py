"""A proof of a link from premises that are not found to contradict each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evoproof.kernel.judgement import cut_down
from evoproof.language import Claim, Op, Term
from evoproof.language.terms import make
from evoproof.latex.steps.problems import Problem
from evoproof.search import decide

_MOST_TRIES = 3
_SHARE_FOR_CONTRADICTION = 0.15


class Proof(NamedTuple):
    """`claim` has only the assumptions that the proof needs."""

    claim: Claim
    certificate: dict[str, Any]


def _is_contradictory(claim: Claim, seconds: float) -> bool:
    """The denial has the link's own terms, so the premises are tried at the same places."""
    if claim.limit:
        return False
    denial = replace(claim, show=make(Op.NOT, [claim.show]))
    return (
        decide(denial, seconds=seconds, share=_SHARE_FOR_CONTRADICTION, refuting=False).verdict != "unknown"
    )


def prove(problem: Problem, assumed: Sequence[Term], seconds: float, share: float) -> Proof | None:
    """Of premises that contradict each other, the last in rank is left out."""
    usable = list(assumed)
    for _ in range(_MOST_TRIES):
        claim = problem.claim(usable)
        decision = decide(claim, seconds=seconds, share=share, refuting=False, minimal=True)
        if decision.certificate is None:
            return None
        small = cut_down(claim, decision.certificate)
        used = [term for term in usable if term in small.assume]
        if decision.verdict == "proved" and not (small.assume and _is_contradictory(small, seconds)):
            return Proof(
                small, {key: part for key, part in decision.certificate.items() if key != "assumptions"}
            )
        if not used:
            return None
        usable.remove(used[-1])
    return None
