"""Judging one stored proof with the kernel alone, against the section of the report that shows it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evoproof.audit.standing import STRONGEST_FIRST
from evoproof.audit.theorem_file import Theorem
from evoproof.errors import EvoproofError, InputError, ProofError
from evoproof.kernel import Judgement, verify
from evoproof.language import Claim, Lemma
from evoproof.report import as_checked, migration
from evoproof.report.records import PROOF_FORMAT

KERNEL_VERDICTS = ("proved", "refuted", "vacuous")


@dataclass(frozen=True)
class Confirmed:
    """A stored claim whose certificates the kernel accepted. `lemmas` are those that its proofs rest on."""

    id: str
    verdict: str
    claim: Claim
    lemmas: list[tuple[str, Claim]]
    proofs: int
    leaves: list[str]
    decided_again: int


def confirm(text: str, shown: str, section: str, is_unedited: bool) -> Confirmed:
    """Raises InputError unless the proof supports the verdict `shown` on what `section` states.

    A section of format 1 has no block that says what was checked, so only the manifest ties it to its proof.
    """
    try:
        record = json.loads(text)
        if record["format"] not in (1, PROOF_FORMAT):
            raise InputError(
                f"its format is {record['format']!r}, and this evoproof reads up to {PROOF_FORMAT}"
            )
        checked = as_checked.shown_in(section)
        if record["format"] == 1 and checked is None:
            if not is_unedited:
                raise InputError("has been edited since it was written, or its manifest has")
            return _confirm(migration.migrated(record), shown, is_old=True)
        _require_shown(as_checked.summary(record), checked or {})
        return _confirm(record, shown, is_old=False)
    except EvoproofError as error:
        raise InputError(str(error)) from None
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"it is not a stored proof ({type(error).__name__}: {error})") from None


def _require_shown(stored: dict[str, Any], checked: dict[str, Any]) -> None:
    for key in dict.fromkeys(["claim", *stored, *checked]):
        if stored.get(key) != checked.get(key):
            raise InputError(f"the report shows another value of {key!r} as checked")


def _judged(claim: Claim, certificate: Any, lemmas: Sequence[Lemma], is_old: bool) -> tuple[Judgement, bool]:
    """The kernel's judgement, and whether the claim had to be decided again for it."""
    try:
        return verify(claim, certificate, lemmas=lemmas), False
    except ProofError:
        if not is_old:
            raise
    return migration.decided_again(claim, certificate, lemmas), True


def _confirm(record: dict[str, Any], shown: str, *, is_old: bool) -> Confirmed:
    claim, verdict = Claim.parse(**record["claim"]), record["verdict"]
    # What a step rests on can weaken its verdict, and a draft that fails is shown as unknown.
    weaker = STRONGEST_FIRST[STRONGEST_FIRST.index(verdict) :] if verdict in STRONGEST_FIRST else ()
    if shown not in (verdict, "unknown", *weaker):
        raise InputError(f"it says {verdict}, and the report shows {shown}")
    proofs = [*record.get("links", []), *record.get("repairs", [])]
    theorems = [Theorem.from_json(data) for data in record.get("theorems", ())]
    if theorems and verdict != "assumed":
        raise InputError(f"it takes theorems on trust, and says {verdict}")
    if theorems or verdict not in ("assumed", "unknown"):
        proofs.insert(0, record)
    used: list[tuple[str, Claim]] = []
    leaves: list[str] = []
    decided_again = 0
    for proof in proofs:
        about = Claim.parse(**proof["claim"])
        lemmas = [(str(data["id"]), Lemma.from_json(data, into=about)) for data in proof["lemmas"]]
        trusted = [theorem.lemma(about) for theorem in theorems if proof is record]
        offered = [*(lemma for _, lemma in lemmas), *trusted]
        judgement, is_new = _judged(about, proof["certificate"], offered, is_old)
        if judgement.verdict != ("proved" if trusted else proof["verdict"]):
            raise InputError(f"the kernel finds it {judgement.verdict}, not {proof['verdict']}")
        if is_new:
            decided_again += 1
        used += [(name, lemma.claim) for name, lemma in lemmas if lemma.name in judgement.lemmas_used]
        leaves += judgement.queries
    return Confirmed(str(record["id"]), verdict, claim, used, len(proofs), leaves, decided_again)
