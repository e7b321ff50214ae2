"""Formulas that can all hold unless added conditions leave only a degenerate case of a claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from evoproof.advice.proposals import literals
from evoproof.language import Claim, Sort, Term
from evoproof.language.operators import RELATIONS, Op
from evoproof.language.terms import INFINITY, ONE, TWO, ZERO, free_names, make, substitute, subterms
from evoproof.language.types import INT, REAL
from evoproof.search.forms.shapes import SCALARS

_STRICT = {Op.LE: Op.LT, Op.GE: Op.GT}


def signs_of_room(claim: Claim, conditions: Sequence[Term]) -> list[Term]:
    """Bounds are not met exactly, and what the conditions are about is neither constant nor zero."""
    names = free_names(conditions)
    found = [sign for formula in conditions for sign in _slack(formula)]
    if random := [name for name in names if name.random and name.sort in SCALARS]:
        found += [make(Op.GT, [make(Op.VARIANCE, [name]), ZERO]) for name in random]
        chances = (t for t in subterms(claim.show) if t.op is Op.PROBABILITY and t.free <= set(claim.names))
        found += [make(Op.CHAIN, [ZERO, chance, ONE], (Op.LT, Op.LT)) for chance in chances]
    lengths = {name: make(Op.NORM, [name]) for name in names if name.sort is Sort.VECTOR}
    found += [make(Op.GT, [length, ZERO]) for length in lengths.values()]
    for x, y in (pair for pair in combinations(lengths, 2) if pair[0].kind is pair[1].kind):
        found.append(
            make(Op.LT, [make(Op.ABS, [make(Op.DOT, [x, y])]), make(Op.MUL, [lengths[x], lengths[y]])])
        )
    if any(name.type not in (REAL, INT) for name in names):
        found += _sides_not_zero(claim.show)
    return found


def _slack(condition: Term) -> Iterator[Term]:
    if condition.op is Op.ALL and len(condition.args) == 4:
        body, index, low, high = condition.args
        last = make(Op.ADD, [low, TWO]) if high is INFINITY else high
        calls = [term for term in subterms(body) if term.op is Op.APPLY and index in term.free]
        yield make(Op.LE, [low, last])
        # A step from one term to the next names the later one first.
        if calls and calls[0].sort in SCALARS and calls[-1].sort in SCALARS:
            yield make(Op.NE, [substitute(calls[-1], {index: low}), substitute(calls[0], {index: last})])
    elif condition.op in _STRICT and not condition.random:
        yield make(_STRICT[condition.op], condition.args)


def _sides_not_zero(show: Term) -> Iterator[Term]:
    for link in literals(show):
        if link.op in RELATIONS and not link.random and not (link.op is Op.EQ and ZERO in link.args):
            yield from (make(Op.NE, [side, ZERO]) for side in link.args if side.free and side.sort in SCALARS)
