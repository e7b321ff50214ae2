"""Other ways to write a normal term. A plan that uses one has the kernel check the identity."""

from __future__ import annotations

from evoproof.kernel.algebra import add, expand, factors, mul, power, remembered, summands
from evoproof.kernel.rings import factorise
from evoproof.language.terms import Term, number
from evoproof.search.forms.shapes import transcendental


@remembered
def factored(term: Term) -> Term:
    return mul(*(power(factor, number(count)) for factor, count in factorise(term)))


@remembered
def gathered(term: Term) -> Term:
    """Multiplied out, with one algebraic coefficient for each product of transcendental atoms."""
    groups: dict[Term, list[Term]] = {}
    for part in summands(expand(term)):
        special = [factor for factor in factors(part) if transcendental(factor)]
        groups.setdefault(mul(*special), []).append(mul(*(f for f in factors(part) if f not in special)))
    return add(*(mul(key, _shortest(add(*rest), factored(add(*rest)))) for key, rest in groups.items()))


def compact(term: Term) -> Term:
    return _shortest(gathered(term), term)


def _shortest(*terms: Term) -> Term:
    return min(terms, key=lambda term: term.size)
