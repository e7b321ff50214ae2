"""An open link, proved from the user's theorems."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from evoproof.audit.cache import Entry
from evoproof.audit.claim_steps import DAMAGED
from evoproof.audit.runner import Options
from evoproof.audit.theorem_file import Theorem
from evoproof.audit.trusting import with_theorems
from evoproof.kernel import verify
from evoproof.language import Claim, Lemma
from evoproof.latex.steps.problems import Problem
from evoproof.reviewing.finding import Finding
from evoproof.reviewing.proving import Proof, prove


def by_theorems(found: Finding, problem: Problem, theorems: Sequence[Theorem], options: Options) -> Finding:
    """`found` is open, and stays so unless they prove it. A cached proof is checked again."""
    premises = [one.term for one in problem.assumptions]
    claim = problem.claim(premises)

    def confirmed(proof: Proof) -> Finding | None:
        with suppress(*DAMAGED):
            judgement = verify(
                proof.claim, proof.certificate, lemmas=[theorem.lemma(proof.claim) for theorem in theorems]
            )
            if used := [theorem.to_json() for theorem in theorems if theorem.label in judgement.lemmas_used]:
                pairs = zip(found.premises, premises, strict=True)
                cited = [premise for premise, term in pairs if term in proof.claim.assume]
                proved = Finding("conditional", proof.claim.to_json(), cited, readings=found.readings)
                return replace(proved, certificate=proof.certificate, theorems=used)
        return None

    def attempt(lemmas: list[Lemma], share: float) -> Finding | None:
        proof = prove(problem, premises, share * options.seconds, 1, lemmas=lemmas)
        return proof and confirmed(proof)

    key = claim.to_json(), [theorem.to_json() for theorem in theorems]
    entry = Entry.of("link from theorems", *key, enabled=options.cache)
    with suppress(*DAMAGED):
        keys, certificate = entry.get()
        if kept := confirmed(Proof(Claim.parse(**keys), certificate)):
            return kept
    if proved := with_theorems(claim, theorems, attempt):
        entry.put([proved.claim, proved.certificate])
    return proved or found
