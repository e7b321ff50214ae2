"""Values for the names of a lemma that a claim `uses`, found by matching where the user gave none."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from evoproof.errors import InputError
from evoproof.kernel.errors import ProofError
from evoproof.kernel.facts import sizes_for
from evoproof.kernel.formulas import conjuncts
from evoproof.kernel.normal import normal, put
from evoproof.language import Claim, Lemma, Op, text
from evoproof.language.claim import can_stand_for
from evoproof.language.terms import Term, free_names, number, subterms, variable, with_sizes
from evoproof.language.types import INT, SHARED_SIZE, Size
from evoproof.search.engine.lemmas import Pool, Schema, Trigger
from evoproof.search.engine.matching import open_names, unknown
from evoproof.search.forms.display import plain

_MOST = 3
_ARITHMETIC = (Op.ADD, Op.MUL)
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
    ways: list[dict[str, Term]] = []
    if all(name.value in namesakes and can_stand_for(name, namesakes[name.value]) for name in missing):
        ways.append({name.value: namesakes[name.value] for name in missing})
    for sizes in product(claim.sizes, repeat=len(lemma.claim.sizes)) if missing else ():
        with suppress(ProofError):
            resized = dict(zip(lemma.claim.sizes, sizes, strict=True))
            ways += islice(_matched(lemma, claim, missing, resized), _MOST)
    found = []
    for way in ways[: _MOST + 1]:
        values = {name: text(plain(value), claim.types) for name, value in way.items()}
        with suppress(InputError):
            Lemma.parse(lemma.claim, values=values, into=claim, name=lemma.name)
            found += [] if values in found else [values]
    return found


def overlap(lemma: Lemma, claim: Claim) -> int:
    """How much of the lemma's conclusion the claim has too, at the best values that are found."""
    own, best = {*_parts_of(claim)}, 0
    shapes = [part for part in _telling(normal(lemma.claim.show)) if part.op not in _ARITHMETIC]
    for values in values_for(lemma, claim):
        with suppress(ProofError):
            given = dict(Lemma.parse(lemma.claim, values=values, into=claim, name=lemma.name).values)
            sizes = sizes_for(given)
            given = {with_sizes(name, sizes): normal(value) for name, value in given.items()}
            best = max(best, sum(part.size for part in shapes if put(with_sizes(part, sizes), given) in own))
    return best


def _parts_of(claim: Claim) -> list[Term]:
    formulas = [normal(formula) for formula in (claim.show, *claim.assume)]
    return [part for formula in formulas for part in subterms(formula) if part.free <= formula.free]


def _telling(formula: Term) -> list[Term]:
    """Its parts with a shape. Large ones say most, but a sum or a multiple matches almost anything."""
    parts = (
        part
        for part in subterms(formula)
        if part.op not in _UNTELLING and part.free and part.free <= formula.free
    )
    shaped = (part for part in parts if part.op not in _ARITHMETIC or part.depth > 2)
    return sorted(shaped, key=lambda part: (part.op in _ARITHMETIC, -part.size))


def _matched(
    lemma: Lemma, claim: Claim, missing: list[Term], sizes: dict[Size, Size]
) -> Iterator[dict[str, Term]]:
    """Parts of the conclusion are matched first; those of the assumptions give the names that are left."""
    labels = {
        own: number(size) if isinstance(size, int) else variable(size, INT)
        for own, size in sizes.items()
        if own in lemma.claim.types and size != SHARED_SIZE
    }
    names = {name: unknown(with_sizes(name, sizes)) for name in missing if name.value not in labels}
    values = {variable(str(own), INT): size for own, size in labels.items()} | names
    values |= {name: normal(value) for name, value in lemma.values}
    values = {with_sizes(name, sizes): value for name, value in values.items()}
    formulas = (lemma.claim.show, *lemma.claim.assume)
    shown, *assumed = (put(with_sizes(formula, sizes), values) for formula in formulas)
    parts = [part for part in _telling(shown) if open_names(part)]
    conditions = [part for formula in assumed for part in (*conjuncts(formula), *_telling(formula))]
    triggers = []
    for first, others in product(parts, (parts + conditions, conditions + parts)):
        chosen = [first]
        for part in others:
            if not {*open_names(part)} <= {name for each in chosen for name in each.free}:
                chosen.append(part)
        triggers.append(Trigger(tuple(chosen)))
    schema = Schema(shown, tuple(names.values()), tuple(dict.fromkeys(triggers)))
    for found in Pool(_parts_of(claim)).instances(schema, _MOST):
        matched = {name.value: value for name, value in zip(names, found, strict=True)}
        yield matched | {str(own): size for own, size in labels.items()}
