"""Repairs that add what authors leave unsaid about sequences, vectors and random variables."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from itertools import combinations

from evoproof.advice.counterexamples import Counterexamples
from evoproof.advice.proposals import Proposal, comparisons
from evoproof.advice.ranges import range_used, tidied
from evoproof.advice.side_conditions import domain_conditions, usual_conditions
from evoproof.kernel.normal import normal
from evoproof.language import Claim, Sort, Term
from evoproof.language.operators import BINDERS, Op
from evoproof.language.terms import INFINITY, MINUS_ONE, ONE, ZERO, free_names, fresh, make, subterms
from evoproof.language.types import INT, NUMBERS, REAL

LEAST_COST = 0.12
_MOST_COST = 0.58
_MOST_CONDITIONS = 4
_MOST_PAIRED = 4
_UNSAID = 0.035  # a little dearer than as a guess of its own, which gets a second try
# A bound on a value, and what it costs.
_BOUNDS = ((Op.GE, ZERO, 0.04), (Op.GT, ZERO, 0.06), (Op.LE, ONE, 0.18), (Op.GE, ONE, 0.3))

Priced = Iterator[tuple[Term, float]]


def _bounded(value: Term) -> Priced:
    return ((make(op, [value, bound]), cost) for op, bound, cost in _BOUNDS)


def _of_random(names: Sequence[Term]) -> Priced:
    for x in names:
        yield from _bounded(x)
        yield make(Op.EQ, [make(Op.EXPECTATION, [x]), ZERO]), 0.14
        yield make(Op.LE, [make(Op.ABS, [x]), ONE]), 0.2
    for pair in combinations(names[:_MOST_PAIRED], 2):
        yield (
            make(
                Op.EQ,
                [
                    make(Op.EXPECTATION, [make(Op.MUL, pair)]),
                    make(Op.MUL, [make(Op.EXPECTATION, [x]) for x in pair]),
                ],
            ),
            0.12,
        )


def _of_vectors(names: Sequence[Term]) -> Priced:
    # Too dear to combine: different bounds on two vectors only compare their lengths by accident.
    for op, cost in ((Op.LE, 0.24), (Op.EQ, 0.26)):
        each = [make(op, [make(Op.NORM, [x]), ONE]) for x in names]
        yield from ((formula, cost) for formula in each)
        if each[1:]:
            yield make(Op.AND, each), cost + 0.06
    for x, y in combinations(names[:_MOST_PAIRED], 2):
        if x.kind is y.kind:
            yield make(Op.EQ, [make(Op.DOT, [x, y]), ZERO]), 0.3


def _is_sequence(name: Term) -> bool:
    return name.kind.result in (REAL, INT) and name.kind.parameters in ((), (REAL,), (INT,))


def _of_function(claim: Claim, function: Term) -> Priced:
    if (span := range_used(claim, function)) is None:
        for call in subterms(claim.show):
            if call.op is Op.APPLY and call.args[0] is function and call.free <= set(claim.names):
                yield from _bounded(call)
        return
    low, high = span
    indices = [term.args[1] for term in subterms(claim.show, *claim.assume) if term.op in BINDERS]
    t = fresh(indices[0].value if indices else "t", Sort.INT, claim.names)
    first, now, then = (make(Op.APPLY, [function, at]) for at in (low, t, make(Op.ADD, [t, ONE])))
    for formula, cost in _bounded(now):
        yield make(Op.ALL, [formula, t, low, high]), cost
    last_step = high if high is INFINITY else tidied(claim, make(Op.ADD, [high, MINUS_ONE]))
    for op in (Op.LE, Op.GE):
        yield make(Op.ALL, [make(op, [then, now]), t, low, last_step]), 0.12
    if any(formula.op is Op.ALL and function in formula.free for formula in claim.assume):
        # A recurrence needs its start.
        yield from ((formula, cost - 0.01) for formula, cost in _bounded(first))
        yield make(Op.EQ, [first, ZERO]), 0.2
    if high is not INFINITY:
        yield make(Op.EQ, [make(Op.SUM, [now, t, low, high]), ONE]), 0.2


def _domain_of_terms(claim: Claim) -> Iterator[Term]:
    """What the terms of a sum or a product ask of their arguments, over its range."""
    for binder in subterms(claim.show):
        if binder.op in (Op.SUM, Op.PROD, Op.ALL) and binder.free <= set(claim.names):
            body, index, *limits = binder.args
            for formula in domain_conditions([*claim.names, index], body):
                if any(term.op is Op.APPLY and index in term.free for term in subterms(formula)):
                    yield make(Op.ALL, [formula, index, *limits])


def _catalogue(claim: Claim) -> dict[Term, float]:
    used = free_names([claim.show, *claim.assume])
    shown = free_names([claim.show])
    unsaid = [*domain_conditions(claim.names, claim.show), *_domain_of_terms(claim), *usual_conditions(claim)]
    priced = [
        *_of_random([name for name in used if name.random and name.sort in NUMBERS]),
        *_of_vectors([name for name in shown if name.sort is Sort.VECTOR]),
        *(pair for name in used if _is_sequence(name) for pair in _of_function(claim, name)),
        *(pair for name in shown if name.type is REAL for pair in _bounded(name)),
        *((formula, _UNSAID) for formula in unsaid),
    ]
    # Setting a term of the conclusion to 0 only deletes it.
    terms = {normal(term) for term in subterms(claim.show) if term.op in (Op.APPLY, Op.DOT, Op.EXPECTATION)}
    return {
        f: cost
        for f, cost in priced
        if f.op is not Op.EQ or f.args[1] is not ZERO or normal(f.args[0]) not in terms
    }


def structure_conditions(known: Counterexamples) -> Iterator[Proposal]:
    """Sets of conditions, the mildest first. One that a known point breaks grows by what excludes that point.

    `known` is consulted again after each proposal, since trying it may have added a point.
    """
    show = known.claim.show
    catalogue = _catalogue(known.claim)
    formulas = list(catalogue)
    queue: list[tuple[float, tuple[int, ...]]] = [(LEAST_COST, ())]
    seen = set()
    while queue:
        cost, chosen = heapq.heappop(queue)
        known.effort.spend(20 * len(formulas))
        conditions = tuple(part for place in chosen for part in comparisons(formulas[place]))
        if conditions and known.breaking(conditions, show) is None:
            yield Proposal(cost, conditions, show)
        # The claim itself is broken by the first point, whether or not evaluation can tell.
        point = known.breaking(conditions, show) if conditions else known.points[0]
        if point is None or len(chosen) == _MOST_CONDITIONS:
            continue
        for place, formula in enumerate(formulas):
            larger, dearer = tuple(sorted({*chosen, place})), cost + catalogue[formula]
            if dearer < _MOST_COST and larger not in seen and known.holds(formula, point) is False:
                seen.add(larger)
                heapq.heappush(queue, (dearer, larger))
