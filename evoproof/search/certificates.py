"""From candidate points and finished proofs to certificates for the kernel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from evoproof.errors import InputError
from evoproof.kernel.boxes import boxes_needed
from evoproof.kernel.errors import ProofError, require
from evoproof.kernel.goal import Goal
from evoproof.kernel.judgement import FORMAT, cut_down, main_goal
from evoproof.kernel.meaning import eventual_parts
from evoproof.kernel.polynomials import problem
from evoproof.kernel.proofs import Proof, encode
from evoproof.kernel.rules import apply_rule
from evoproof.kernel.solver import solve
from evoproof.kernel.witnesses import REASONS, Witness
from evoproof.language import Claim, Lemma
from evoproof.language.terms import FALSE
from evoproof.search.engine.best_first import Engine
from evoproof.search.engine.oracle import Oracle
from evoproof.search.forms.effort import Effort

Certificate = dict[str, Any]
_EFFORT_FOR_A_POINT = 150_000
_EFFORT_TO_AGREE, _BOXES_TO_AGREE = 100_000, 1_000


def certificate(verdict: str, proof: Proof, **more: Any) -> Certificate:
    return {"format": FORMAT, "verdict": verdict, **more, "proof": encode(proof)}


def _proof_at_point(oracle: Oracle, goal: Goal) -> Proof | None:
    if goal.show is FALSE or (not oracle.is_evident(goal) and oracle.is_false(goal)):
        return None
    return Engine(oracle, goal).run(_EFFORT_FOR_A_POINT)


def refutation(oracle: Oracle, claim: Claim, point: Mapping[str, Any]) -> Certificate | None:
    with suppress(ProofError, InputError, RecursionError):
        witness = Witness(claim, point)
        for reason in REASONS:
            for part in range(len(eventual_parts(claim.show))):
                if proof := _proof_at_point(oracle, witness.refutation_goal(reason, part)):
                    return certificate("refuted", proof, witness=dict(point), reason=reason, part=part)
    return None


def example(oracle: Oracle, claim: Claim, point: Mapping[str, Any]) -> dict[str, Any] | None:
    with suppress(ProofError, InputError, RecursionError):
        if proof := _proof_at_point(oracle, Witness(claim, point).example_goal()):
            return {"point": dict(point), "proof": encode(proof)}
    return None


def still_fits(
    oracle: Oracle, claim: Claim, changed: Certificate, lemmas: Sequence[Lemma], proof: Proof
) -> bool:
    """Whether a proof also proves the goal of a changed certificate."""
    with suppress(ProofError, ValueError):
        return fits(main_goal(claim, changed, lemmas), proof, oracle.effort)
    return False


def fits(goal: Goal, proof: Proof, effort: Effort | None = None) -> bool:
    """Whether a proof of another goal proves this one too. Z3 gets little effort to agree."""
    try:
        pending = [(goal, proof)]
        while pending:
            goal, step = pending.pop()
            if effort:
                effort.spend(100)
            if step.rule == "z3":
                cited, integers, method = step.arguments
                if (
                    solve(problem(goal, cited, integers), method, effort=_EFFORT_TO_AGREE, seconds=0.3).status
                    != "unsat"
                ):
                    return False
            elif step.rule == "bisect":
                require(boxes_needed(goal, _BOXES_TO_AGREE) is not None, "bisect: some box remains")
            else:
                pending += zip(apply_rule(step.rule, goal, step.arguments), step.premises, strict=True)
    except (ProofError, ValueError):
        return False
    return True


def with_example_cut_down(oracle: Oracle, claim: Claim, smaller: Certificate) -> Certificate:
    """An example of some assumptions is one of fewer too, but needs a proof of its own."""
    if not smaller.get("example"):
        return smaller
    part, point = cut_down(claim, smaller), smaller["example"]["point"]
    return smaller | {
        "example": example(oracle, part, {name.value: point[name.value] for name in part.names})
    }
