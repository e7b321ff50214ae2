"""A run as JSON: the records of `--json`, and the proofs stored beside a report."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from evoproof.audit.model import WEAKER
from evoproof.language import Claim, Lemma

if TYPE_CHECKING:
    from evoproof.audit.outcome import Outcome
    from evoproof.audit.standing import CheckedAudit, CheckedResult, CheckedStep
    from evoproof.search import Decision

PROOF_FORMAT = 2


def step_record(checked: CheckedStep) -> dict[str, Any]:
    step, outcome = checked.step, checked.outcome
    repairs = [_claim(r.claim) | {"description": r.description} for r in outcome.repairs]
    repairs += [
        _claim(r.outcome.claim) | {"id": r.step.id}
        for r in checked.repairs
        if r.outcome.claim and r.verdict == "proved"
    ]
    record = {"id": step.id} | _outcome(outcome) | {"verdict": checked.verdict, "repairs": repairs}
    record |= {"seconds": round(outcome.seconds, 4), "cached": outcome.cached, "kind": step.kind}
    record |= {"status": checked.status}
    chain = outcome.chain
    optional = {
        "title": step.title,
        "expect": step.expect,
        "draft": step.draft,
        "aside": step.aside,
        "own_verdict": checked.verdict != outcome.verdict and outcome.verdict,
        "weakened_by": checked.weakened_by,
        "repaired_by": [repair.step.id for repair in checked.repairs],
        "links": chain and [_outcome(link) for link in chain.links],
        "ends": chain and chain.ends and _outcome(chain.ends),
    }
    advice = {"unneeded": outcome.unneeded, "tight": outcome.tight}
    return record | _present(optional) | {key: value for key, value in advice.items() if value is not None}


def _present(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value}


def _claim(claim: Claim) -> dict[str, Any]:
    return {"assume": []} | claim.to_json()


def _outcome(outcome: Outcome) -> dict[str, Any]:
    decision, judgement = outcome.decision, outcome.judgement
    claim = _claim(outcome.claim) if outcome.claim else None
    # An example need satisfy only the assumptions that the proof uses.
    is_whole = judgement and claim and len(judgement.assumptions_used) == len(claim["assume"])
    satisfied = judgement and (outcome.verdict == "refuted" or (is_whole and judgement.example is not None))
    record = {
        "verdict": outcome.verdict,
        "statement": claim and claim["show"],
        "witness": judgement and judgement.witness,
        "reason": judgement and judgement.reason,
        "satisfiable": outcome.verdict != "vacuous" and (satisfied or "unknown"),
        "method": outcome.method,
    }
    optional: dict[str, Any] = {"claim": claim, "details": outcome.details, "instance": outcome.instance}
    optional |= {"error": outcome.error, "stopped_by_clock": outcome.stopped_by_clock}
    if decision:
        optional |= {name: getattr(decision, name) for name in ("argument", "left", "slack", "tried")}
    if judgement:
        optional |= {
            "example": judgement.example,
            "sides": judgement.sides,
            "lemmas_used": outcome.lemmas_used,
            "assumptions_used": judgement.assumptions_used,
        }
        optional |= {"theorems": [theorem.to_json() for theorem in outcome.theorems]}
        optional |= {"facts": [name for name, _ in judgement.facts]}
    return record | _present(optional)


def audit_records(audit: CheckedAudit) -> list[dict[str, Any]]:
    place = {"paper": audit.plan.audit.paper, "file": audit.plan.path and str(audit.plan.path)}
    return [step_record(c) | place | {"result": c.step.result or None} for c in audit.steps.values()]


def standing_record(audit: CheckedAudit, checked: CheckedResult) -> dict[str, Any]:
    return {
        "paper": audit.plan.audit.paper,
        "result": checked.result.name,
        "standing": checked.standing,
        "repaired_statement_stands": checked.repaired_statement_stands,
        "statement_proved": checked.adds_up,
        **{name: [c.step.id for c in checked.only(name)] for name in WEAKER},
    }


def proof_record(checked: CheckedStep) -> dict[str, Any] | None:
    """All that the kernel needs to judge a claim again, with the proofs of its links and repairs."""
    outcome = checked.outcome
    parts = [*outcome.chain.links, outcome.chain.ends] if outcome.chain else []
    links = [
        _proof(p.claim, p.decision, p.lemmas) for p in parts if p and p.claim and p.decision and p.judgement
    ]
    repairs = [_proof(repair.claim, repair.decision, ()) for repair in outcome.repairs]
    if outcome.claim is None or (outcome.verdict == "unknown" and not links):
        return None
    own = _proof(outcome.claim, outcome.decision, outcome.lemmas) | {"verdict": outcome.verdict}
    own |= _present({"theorems": [theorem.to_json() for theorem in outcome.theorems]})
    return (
        {"format": PROOF_FORMAT, "id": checked.step.id} | own | _present({"links": links, "repairs": repairs})
    )


def _proof(claim: Claim, decision: Decision | None, lemmas: Sequence[tuple[str, Lemma]]) -> dict[str, Any]:
    return {
        "verdict": decision and decision.verdict,
        "claim": claim.to_json(),
        "lemmas": [{"id": source} | lemma.to_json() for source, lemma in lemmas],
        "certificate": decision and decision.certificate,
    }


def by_key(record: dict[str, object]) -> str:
    """JSON with one key to a line: readable at the top, and compact however deep the proof."""
    lines = (f" {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in record.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
