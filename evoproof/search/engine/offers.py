"""Values for the names of a lemma that a claim `uses`, found by matching where the user gave none."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from evoproof.errors import InputError
from evoproof.kernel.errors import ProofError
from evoproof.kernel.normal import normal, put
from evoproof.language import Claim, Lemma, Op, text
from evoproof.language.claim import can_stand_for
from evoproof.language.terms import Term, free_names, subterms
from evoproof.search.engine.lemmas import Pool, Schema, Trigger
from evoproof.search.engine.matching import open_names, unknown
from evoproof.search.forms.display import plain

_MOST = 3
_UNTELLING = frozenset(
    {Op.NUM, Op.VAR, Op.GT, Op.GE, Op.EQ, Op.NE, Op.SAME, Op.AND, Op.OR, Op.NOT, Op.SURELY}
)


def values_for(lemma: Lemma, claim: Claim) -> list[dict[str, str]]:
    """Each way to complete the lemma's values: by the same spelling, or to speak of the claim's terms."""
    given = dict(lemma.values)
    missing = [
        name
        for name in free_names([*lemma.claim.assume, lemma.claim.show])
        if name not in given and name.value != lemma.claim.limit
    ]
    namesakes = {own.value: own for own in claim.names}
    ways: list[list[Term]] = []
    if all(name.value in namesakes and can_stand_for(name, namesakes[name.value]) for name in missing):
        ways.append([namesakes[name.value] for name in missing])
    if missing:
        with suppress(ProofError):
            ways += islice(_matched(lemma, claim, missing), _MOST)
    found = []
    for way in ways:
        values = {
            name.value: text(plain(value), claim.types) for name, value in zip(missing, way, strict=True)
        }
        with suppress(InputError):
            Lemma.parse(lemma.claim, values=values, into=claim, name=lemma.name)
            found += [] if values in found else [values]
    return found


def _matched(lemma: Lemma, claim: Claim, missing: list[Term]) -> Iterator[list[Term]]:
    """The lemma's largest parts are tried first, as they say most."""
    names = {name: unknown(name) for name in missing}
    shown = put(lemma.claim.show, {name: normal(value) for name, value in lemma.values} | names)
    parts = [
        part
        for part in subterms(shown)
        if part.op not in _UNTELLING and open_names(part) and part.free <= shown.free
    ]
    # A bare sum or multiple of one name would match anything.
    parts = sorted(
        (p for p in parts if p.op not in (Op.ADD, Op.MUL) or p.depth > 2), key=lambda part: -part.size
    )
    triggers = []
    for first in parts:
        chosen = [first]
        for part in parts:
            if not {*open_names(part)} <= {name for each in chosen for name in each.free}:
                chosen.append(part)
        triggers.append(Trigger(tuple(chosen)))
    formulas = [normal(formula) for formula in (claim.show, *claim.assume)]
    pool = Pool(part for formula in formulas for part in subterms(formula) if part.free <= formula.free)
    return map(list, pool.instances(Schema(shown, tuple(names.values()), tuple(triggers)), _MOST))
