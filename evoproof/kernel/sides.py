"""The values of the sides of `show` at a counterexample, for display."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from flint import arb, ctx

from evoproof.kernel import numeric
from evoproof.kernel.definedness import domain
from evoproof.kernel.normal import normal, surely
from evoproof.kernel.witnesses import Witness
from evoproof.language import text
from evoproof.language.operators import AVERAGING, BINDERS, RELATIONS, Op
from evoproof.language.terms import FALSE, Term, subterms
from evoproof.language.types import NUMBERS

NOT_EVALUATED = "not evaluated"
_SHORT = 24


def _compared(formula: Term) -> Iterator[Term]:
    if formula.op in (*RELATIONS, Op.CHAIN):
        yield from formula.args
    elif formula.op in (Op.AND, Op.OR, Op.NOT):
        for part in formula.args:
            yield from _compared(part)


def sides(witness: Witness) -> list[tuple[str, str]]:
    """Each side that is a number: exact if that is short, else with enough digits to tell the sides apart."""
    claim = witness.claim
    numbers = [s for s in dict.fromkeys(_compared(claim.show)) if not s.random and s.sort in NUMBERS]
    if claim.limit is not None:
        return []
    exact = {s: None if witness.at(surely(domain(s))) is FALSE else witness.at(normal(s)) for s in numbers}
    balls: dict[Term, Any] = {}
    with ctx.workprec(numeric.PRECISIONS[1]):
        for side, term in exact.items():
            try:
                if term is not None:
                    balls[side] = arb(numeric.value(term, {}))
            except numeric.NoValue:
                pass
    apart = [(a, b) for a, b in combinations(balls.values(), 2) if a != b]
    digits = next((d for d in (8, 16, 32, 64) if all(_digits(a, d) != _digits(b, d) for a, b in apart)), 100)

    def shown(side: Term, term: Term | None) -> str:
        if term is None:
            return "undefined"
        if side not in balls and any(part.op in BINDERS | AVERAGING for part in subterms(term)):
            return NOT_EVALUATED
        if side not in balls or (term.op is Op.NUM and len(text(term)) <= _SHORT):
            return text(term)
        return f"about {_digits(balls[side], digits)}"

    return [(claim.text(side), shown(side, term)) for side, term in exact.items()]


def _digits(ball: Any, count: int) -> str:
    return str(ball.mid().str(count, radius=False))
