"""A hypothesis about every integer as one from a first index on, which is the form that induction takes."""

from __future__ import annotations

from evoproof.kernel.algebra import minus
from evoproof.kernel.formulas import either, negate, tighten
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, opened
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ZERO, Term, subterms
from evoproof.language.types import INT, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import is_scalar
from evoproof.search.forms.solving import solve


def _calls(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op is Op.APPLY and part.args[-1].kind is INT]


def _first_index(show: Term) -> Term | None:
    """Where the conclusion's sequences begin, if it reaches from there to a later term."""
    totals = [part for part in subterms(show) if part.op in (Op.SUM, Op.PROD) and _calls(part)]
    places = [call.args[-1] for call in _calls(show)]
    starts = [place for place in (*places, *(total.args[2] for total in totals)) if place.op is Op.NUM]
    if not starts or not any(place.free for place in places):
        return None
    return min(starts, key=lambda start: start.value)


def _with_a_range(formula: Term, goal: Goal, first: Term) -> tuple[Term, Term] | None:
    """The hypothesis between the limits that its guards set, and a name for its index."""
    body, k = opened(formula, goal.free)
    places = [minus(call.args[-1], k) for call in _calls(body) if call.args[0] in goal.show.free]
    offsets = [place for place in places if place.op is Op.NUM]
    if not offsets:
        return None
    limits, rest = {1: minus(first, min(offsets, key=lambda offset: offset.value)), -1: INFINITY}, []
    for part in body.args if body.op is Op.OR else [body]:
        is_guard = body.op is Op.OR and part.op in (Op.GT, Op.GE) and not _calls(part)
        bound = solve(tighten(negate(part)), k, _sign_of_a_number) if is_guard else None
        if bound and bound.place.kind is INT and not bound.strict:
            limits[bound.side] = bound.place
        else:
            rest.append(part)
    return bind(Op.ALL, either(*rest), k, limits[1], limits[-1]), k


def _sign_of_a_number(term: Term) -> int | None:
    return None if term.op is not Op.NUM or term is ZERO else 1 if term.value > 0 else -1


def from_a_first_index(oracle: Oracle, goal: Goal) -> Proposals:
    if (first := _first_index(goal.show)) is None:
        return
    functions = {name for name in goal.show.free if name.sort is Sort.FUNCTION}
    onward = plan = Plan(goal)
    for formula in (
        h for h in goal.given if h.op is Op.EVERY and h.args[1].kind is INT and h.free & functions
    ):
        if (found := _with_a_range(formula, goal, first)) and found[0].op is Op.ALL:
            lemma, k = found
            before, onward = onward, onward.apply("cut", lemma).apply("drop", (formula,))
            each = before.premises[1].apply("introduce", k).apply("instantiate", formula, k)
            if not oracle.is_evident(each.goal):
                each.apply("drop", tuple(h for h in goal.given if not is_scalar(h)))
    if onward is not plan:
        yield 0, plan
