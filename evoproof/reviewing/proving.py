"""A proof of a link from premises that are not found to contradict each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evoproof.kernel.judgement import cut_down
from evoproof.language import Claim, Lemma, Op, Term
from evoproof.language.terms import FALSE, make, subterms
from evoproof.latex.steps.problems import Problem
from evoproof.reviewing.vacuity import (
    at_one_outcome,
    centres_a_constant,
    has_divergent_series,
    spreads_a_constant,
)
from evoproof.search import decide
from evoproof.search.engine.relevance import FEW, clusters
from evoproof.search.forms.effort import Effort

_MOST_TRIES = 3
_FEW_ENOUGH = 6
_SHORT = 12
_AVERAGES = (Op.EXPECTATION, Op.VARIANCE, Op.COVARIANCE, Op.PROBABILITY)
_SHARE_FOR_CONTRADICTION, _MOST_FOR_A_DENIAL, _MARGIN = 0.15, 0.4, 1.25


class Proof(NamedTuple):
    """`claim` has only the assumptions that the proof needs."""

    claim: Claim
    certificate: dict[str, Any]
    effort: int = 0


def _is_contradictory(claim: Claim, seconds: float, effort: int = 0) -> bool:
    """`effort` is that of the claim's proof. If that found a clash, the denial needs as much to find it."""
    if claim.limit or not claim.assume:
        return False
    # A clash of two short premises is easily lost among long ones, so those are tried by themselves.
    short = [place for place, term in enumerate(claim.assume) if term.size <= _SHORT]
    groups = [group for group in clusters(claim.assume, short, ()) if len(group) > 1]
    trials = [
        replace(claim, show=FALSE).with_only(group[start : start + FEW])
        for group in groups
        for start in range(0, len(group) - 1, FEW // 2)
    ]
    # The denial has the link's own terms, so the premises are tried at the same places.
    denial = replace(claim, show=make(Op.NOT, [claim.show]))
    trials.append(denial)
    if any(term.random for term in claim.assume if term.op is not Op.DEFINED):
        trials.append(Claim((), at_one_outcome(claim.assume), FALSE))
    as_much = min(_MARGIN * effort / Effort(seconds).total, _MOST_FOR_A_DENIAL)
    shares = {denial: max(as_much, _SHARE_FOR_CONTRADICTION)}
    decisions = (
        decide(trial, seconds=seconds, share=shares.get(trial, _SHARE_FOR_CONTRADICTION), refuting=False)
        for trial in trials
    )
    # A busy machine must not let a contradiction through.
    return any(decision.verdict != "unknown" or decision.stopped_by_clock for decision in decisions)


def _fixes_something_random(premise: Term) -> bool:
    """An equation of a random side with a fixed one is likelier a mistaken type than a variance of 0."""
    if premise.op in (Op.ALL, Op.EVERY):
        return _fixes_something_random(premise.args[0])
    if premise.op in (Op.AND, Op.IMPLIES):
        return any(map(_fixes_something_random, premise.args))
    if premise.op is not Op.EQ:
        return False
    is_unbiasedness = any(side.op is Op.EXPECTATION for side in premise.args)
    return (
        premise.random and not is_unbiasedness and any(not side.random and side.free for side in premise.args)
    )


def _least_proof(claim: Claim, seconds: float, share: float, **options: Any) -> Proof | None:
    """A search that succeeds late has no effort left to drop what it does not need, so it is run again."""
    found = None
    for effort in (share, 1):
        decision = decide(claim, seconds=seconds, share=effort, refuting=False, minimal=True, **options)
        if decision.certificate is None or decision.verdict != "proved":
            break
        claim = cut_down(claim, decision.certificate)
        certificate = {key: part for key, part in decision.certificate.items() if key != "assumptions"}
        found = Proof(claim, certificate, decision.effort)
        if len(claim.assume) <= _FEW_ENOUGH:
            break
    return found


def _without_idle_definitions(proof: Proof, seconds: float, share: float, **options: Any) -> Proof:
    """A proof may rewrite with a definition that it does not need, of a name that nothing else mentions."""
    claim = proof.claim
    uses = Counter(name for term in (claim.show, *claim.assume) for name in term.free)
    kept = [term for term in claim.assume if not (term.op is Op.EQ and uses[term.args[0]] == 1)]
    if len(kept) == len(claim.assume):
        return proof
    return _least_proof(Claim((), tuple(kept), claim.show, claim.limit), seconds, share, **options) or proof


def prove(
    problem: Problem,
    assumed: Sequence[Term],
    seconds: float,
    share: float,
    *,
    stepwise: bool = False,
    lemmas: Sequence[Lemma] = (),
) -> Proof | None:
    """Of premises that contradict each other, the last in rank is left out."""
    if has_divergent_series(problem.goal) or spreads_a_constant(problem.goal):
        return None
    is_averaged = any(part.op in _AVERAGES for part in subterms(problem.goal))
    usable = [term for term in assumed if not (is_averaged and _fixes_something_random(term))]
    usable = [term for term in usable if not (centres_a_constant(term) or spreads_a_constant(term))]
    for clashes in range(_MOST_TRIES):
        proof = _least_proof(problem.claim(usable), seconds, share, stepwise=stepwise, lemmas=lemmas)
        proof = proof and _without_idle_definitions(proof, seconds, share, stepwise=stepwise, lemmas=lemmas)
        # After one clash, the next proof is likely to have found it again.
        if proof is None or not _is_contradictory(proof.claim, seconds, proof.effort * (1 + clashes)):
            return proof
        used = [term for term in usable if term in proof.claim.assume]
        if not used:
            return None
        usable.remove(used[-1])
    return None
