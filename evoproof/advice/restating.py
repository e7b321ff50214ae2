"""Whether a repair says nothing: a condition is the conclusion again, or a bound is what it bounds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from evoproof.advice.counterexamples import Counterexamples
from evoproof.advice.edits import Slip
from evoproof.advice.edits.places import places
from evoproof.advice.proposals import comparisons, literals
from evoproof.advice.survey import Survey
from evoproof.kernel.algebra import affine, expand, minus
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.meaning import vacuity_goal
from evoproof.kernel.normal import normal
from evoproof.kernel.numeric import SIGNS, Point
from evoproof.language import Claim, Term
from evoproof.language.elaboration import has_o_term
from evoproof.language.operators import GROWTH, MOMENTS, RELATIONS, Op
from evoproof.language.terms import ZERO, make, substitute, subterms, variable
from evoproof.language.types import NUMBERS

_RATIONAL = (Op.VAR, Op.NUM, Op.ADD, Op.NEG, Op.MUL, Op.DIV, *RELATIONS)
_COMPARING = frozenset({*RELATIONS, *GROWTH})
_QUANTITIES = frozenset({Op.VAR, Op.APPLY, Op.NORM, Op.DOT, Op.SUM, Op.PROD, *MOMENTS})


def compares_with_itself(show: Term, before: Term) -> bool:
    """Whether a change has made the two sides of a comparison the same."""
    old = {link.args for link in _inside_ranges(before)}
    changed = (link for link in _inside_ranges(show) if link.op in _COMPARING and link.args not in old)
    return any(link.args[0] is link.args[1] for link in changed)


def says_the_same(show: Term, other: Term) -> bool:
    """Whether the two differ only in how their sides are written, or in which inequalities are strict."""

    def sides(formula: Term) -> list[tuple[object, list[Term]]]:
        return [
            (link.op if link.op in GROWTH else SIGNS[link.op] - {0}, [*map(plainest, link.args)])
            for link in _inside_ranges(formula)
            if link.op in _COMPARING
        ]

    def plainest(side: Term) -> Term:
        return expand(normal(side))

    with suppress(ProofError):
        return not has_o_term(show) and not has_o_term(other) and sides(show) == sides(other) != []
    return False


def changes_only_signs(show: Term, before: Term) -> bool:
    return [link.args for link in comparisons(show)] == [link.args for link in comparisons(before)]


def has_sides_apart(claim: Claim, show: Term, slip: Slip) -> bool:
    """Whether a new bound holds just because a number lies between its sides, as in `Pr[A] <= 1 + x^2`.

    So does one with a side whose terms cancel.
    """
    printed = comparisons(claim.show)
    for link in comparisons(show):
        if link in printed or link.op not in (Op.LT, Op.LE, Op.GT, Op.GE) or has_o_term(link):
            continue
        if any(_cancels(side) for side in link.args):
            return True
        is_forced = ZERO in link.args and slip in (Slip.EXPONENT, Slip.WRAPPER)  # as in `x^2 >= 0`
        if all((side.free or is_forced) and side.sort in NUMBERS for side in link.args):
            with suppress(ProofError):
                bounds = bounds_of(vacuity_goal(claim).given)
                ranges = [bounds.range(normal(side)) for side in link.args]
                lesser, greater = ranges if link.op in (Op.LT, Op.LE) else ranges[::-1]
                if lesser.high <= greater.low:
                    return True
    return False


def _cancels(side: Term) -> bool:
    with suppress(ProofError):
        return side.op is Op.ADD and bool(side.free) and not normal(side).free
    return False


def _has_each_name_once(term: Term) -> bool:
    return set(Counter(place.term for place in places(term) if place.term.op is Op.VAR).values()) == {1}


def _is_solvable(link: Term) -> bool:
    return all(part.op in _RATIONAL for part in subterms(link)) and _has_each_name_once(link)


def assumes_conclusion(before: Survey, after: Survey, conditions: Sequence[Term]) -> bool:
    """Whether a condition is a comparison of `show` in another arrangement. `after` has the conditions."""
    links = literals(before.claim.show)
    for link in links:
        covering = [condition for condition in conditions if link.free <= condition.free]
        if link.op not in RELATIONS or not covering:
            continue
        if not any(before.holds(link, point) is False for point in before.failing):
            continue
        # Under an `or`, the conditions may work through another alternative that takes solving.
        if not all(map(_is_solvable, links)) and any(after.holds(link, p) is False for p in after.holding):
            continue
        if _is_solvable(link) and all(before.is_defined(link, point) for point in before.failing):
            return True
        if any(
            _is_linear_in(survey, link, condition) for condition in covering for survey in (before, after)
        ):
            return True
    return False


def _gap(survey: Survey, comparison: Term, point: Point) -> float:
    return survey.size_of(comparison.args[0], point) - survey.size_of(comparison.args[1], point)


def _is_linear_in(survey: Survey, link: Term, condition: Term) -> bool:
    points = [*survey.failing[:20], *survey.holding[:20]]
    gaps = {_gap(survey, condition, point): _gap(survey, link, point) for point in points}
    pairs = sorted((x, y) for x, y in gaps.items() if abs(x) < 1e4 and abs(y) < 1e4)
    if len(pairs) < 3 or pairs[0][1] == pairs[-1][1]:
        return False
    (x0, y0), (x1, y1) = pairs[0], pairs[-1]
    return all(abs(y0 + (y1 - y0) * (x - x0) / (x1 - x0) - y) < 1e-9 * abs(y1 - y0) for x, y in pairs)


def _quantities(formula: Term) -> list[Term]:
    """The numbers that a comparison is about: names, moments, norms, sums and values of functions."""
    return [part for part in subterms(formula, opaque=_QUANTITIES) if part.op in _QUANTITIES and part.free]


def _key(quantity: Term) -> Term:
    """The same for `norm(x)` and `dot(x, x)`, and for `E[X]` and `E[2*X + 1]`."""
    if quantity.op is Op.EXPECTATION:
        return make(Op.EXPECTATION, [affine(normal(quantity.args[0]))[1]])
    return affine(normal(make(Op.DOT, quantity.args * 2) if quantity.op is Op.NORM else quantity))[1]


def _inside_ranges(formula: Term) -> Iterator[Term]:
    for link in literals(formula):
        yield from _inside_ranges(link.args[0]) if link.op is Op.ALL else [link]


def bounds_conclusion(known: Counterexamples, conditions: Sequence[Term]) -> bool:
    """For a claim without samples: whether a condition bounds the very quantities that `show` compares."""
    for part in literals(known.claim.show):
        if known.points and known.holds(part, known.points[0]):
            continue
        links = [link for link in _inside_ranges(part) if link.op in RELATIONS and _quantities(link)]
        if any(_is_about(condition, link) for link in links for condition in conditions):
            return True
    return False


def _is_about(condition: Term, link: Term) -> bool:
    own = _quantities(condition.args[0] if condition.op is Op.ALL else condition)
    keys = set(map(_key, own))
    sequences = {q.args[0] for q in own if q.op is Op.APPLY and condition.op is Op.ALL}
    compared = _quantities(link)
    if not all(_key(q) in keys or (q.op is Op.APPLY and q.args[0] in sequences) for q in compared):
        return False
    if condition.op is Op.EQ:
        return True
    named = substitute(link, {q: variable(f"#{place}") for place, q in enumerate(compared)})
    return _has_each_name_once(minus(*map(normal, named.args)))
