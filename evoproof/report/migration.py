"""Stored proofs of format 1, as today's kernel takes them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from evoproof.errors import InputError
from evoproof.kernel import Judgement
from evoproof.language import Claim, Lemma
from evoproof.language.types import SHORT_FORMS

_SECONDS = 30


def migrated(record: dict[str, Any]) -> dict[str, Any]:
    """In format 1, every name but the limit was fixed without a word."""
    claim = dict(record["claim"])
    if "limit" in claim:
        names = (name for key in SHORT_FORMS for name in claim.get(key, ()))
        claim["fixed"] = [name for name in names if name != claim["limit"]]
    inner = {key: list(map(migrated, record[key])) for key in ("lemmas", "links", "repairs") if key in record}
    return record | inner | {"claim": claim}


def decided_again(claim: Claim, certificate: dict[str, Any], lemmas: Sequence[Lemma]) -> Judgement:
    """For a certificate that no longer fits the rules. A counterexample must still be the stored one."""
    from evoproof.search import decide

    cited = [lemma for lemma in lemmas if lemma.name in certificate.get("lemmas", ())]
    witness = certificate.get("witness")
    judgement = decide(claim, lemmas=cited, hint=witness, seconds=_SECONDS).judgement
    if judgement is None:
        raise InputError("its certificate of format 1 no longer fits, and the claim was not decided again")
    if judgement.verdict == "refuted" and judgement.witness != witness:
        raise InputError("by today's meaning its claim is false at another point; run `evoproof check` again")
    return judgement
