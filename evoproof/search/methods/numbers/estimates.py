"""Tactics that replace part of an inequality by a bound on it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from math import prod
from typing import NamedTuple

from evoproof.kernel.algebra import (
    absolute,
    add,
    divide,
    exp,
    expand,
    factors,
    minus,
    mul,
    negative,
    primitive,
    scaled,
    split,
    summands,
)
from evoproof.kernel.calculus import derivative
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import ProofError
from evoproof.kernel.facts import fact_instance
from evoproof.kernel.formulas import INEQUALITIES, at_least, conjuncts
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.numeric import NoValue, value
from evoproof.kernel.polynomials import Citation
from evoproof.kernel.rings import is_zero
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TWO, ZERO, Term, fresh
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import compact
from evoproof.search.forms.shapes import coefficients, parts, scalar_names, transcendental
from evoproof.search.methods.base import Proposals, bounds_on, inequality
from evoproof.search.sampling.landscape import simple_number


class Estimate(NamedTuple):
    """An atom is at least (side 1) or at most (side -1) `bound`; `justify` starts the proof of that."""

    side: int
    bound: Term
    justify: Callable[[Plan], object]
    extra: float


def _citations(atom: Term, others: list[Term], touching: list[Term]) -> Iterator[tuple[float, Citation]]:
    u = atom.args[0]
    peers = [other.args[0] for other in others if other.op == atom.op and other is not atom]
    if atom.op is Op.EXP:
        yield 0, ("exp lies above its tangents", (u, ZERO))
        yield 0.3, ("exp lies above its tangents", (ZERO, u))
        yield 0.5, ("Taylor's theorem for exp, left of 0", (ONE, u))
        yield 0.7, ("Taylor's theorem for exp, right of 0", (TWO, u))
        yield 1, ("Taylor's theorem for exp, odd degree", (ONE, u))
        yield from ((0.6, ("exp lies above its tangents", (u, v))) for v in touching)
        for v in peers:
            yield from ((1, ("exp lies above its tangents", way)) for way in ((u, v), (v, u)))
        for base in (factor for factor in factors(u) if factor.op is Op.LOG):
            for name in ("convex powers lie above their tangents", "concave powers lie below their tangents"):
                yield 0.2, (name, (divide(u, base), base.args[0], ONE))
    elif atom.op is Op.LOG and u.op is Op.FACTORIAL:
        yield 0, ("Stirling's series encloses log n!", u.args)
    elif atom.op is Op.LOG:
        yield from ((0.4, ("log lies below its tangents", (u, v))) for v in touching)
        for extra, v in [(0.0, ONE), *((0.4, v) for v in peers)]:
            for way in ((u, v), (v, u)):
                yield extra, ("log lies below its tangents", way)
                yield extra + 0.7, ("the midpoint rule for 1/t", way)
                yield extra + 0.7, ("the trapezoid rule for 1/t", way)
        yield 0.6, ("Taylor's theorem for log, right of 1", (ONE, u))
        yield 0.6, ("Taylor's theorem for log, left of 1", (TWO, u))
        yield 1.2, ("Taylor's theorem for log, odd degree", (ONE, u))
    elif atom.op is Op.HARMONIC:
        yield 0, ("the Euler-Maclaurin series encloses harmonic numbers", (u,))


def _touching(oracle: Oracle, goal: Goal, atom: Term) -> list[Term]:
    """Where else a tangent may do: near the atom's argument at the sample where the goal is tightest."""
    samples, f = oracle.samples(goal, goal.show), inequality(goal)
    if samples is None or f is None or atom.op is Op.HARMONIC:
        return []
    sizes = add(*map(absolute, summands(f)))
    with suppress(NoValue, ProofError):
        place = value(atom.args[0], samples.lowest(divide(f, sizes)))
        near = simple_number(place * 4 / 5, place * 5 / 4)
        neutral, places = (ONE, [exp(ONE)]) if atom.op is Op.LOG else (ZERO, [])
        if 1e-3 < abs(near.value) < 1e4 and near is not neutral:
            places.append(near)
        return places
    return []


def estimates_of(oracle: Oracle, goal: Goal, atom: Term, sides: set[int]) -> Iterator[Estimate]:
    """The bounds on `atom` that a fact gives, on the wanted sides, and whose conditions seem to hold."""
    others, touching = parts(goal.show, ops=(Op.EXP, Op.LOG)), _touching(oracle, goal, atom)
    return cited_bounds(oracle, goal, atom, sides, _citations(atom, others, touching))


def cited_bounds(
    oracle: Oracle, goal: Goal, atom: Term, sides: set[int], citations: Iterable[tuple[float, Citation]]
) -> Iterator[Estimate]:
    for extra, citation in citations if sides else ():
        oracle.effort.spend(40 * atom.size)
        premise, consequence = fact_instance(*citation)
        for formula in conjuncts(consequence):
            linear = coefficients(formula.args[0], [atom]) if formula.args else None
            if not linear or atom not in linear[0]:
                continue
            seen = oracle.seen_signs(goal, linear[0][atom])
            side = next(iter(seen)) if len(seen) == 1 else oracle.sign(goal, linear[0][atom])
            if side in sides and side and not oracle.is_false(goal.then(premise)):
                bound = divide(negative(linear[1]), linear[0][atom])
                for place, shorter in enumerate(_shortened(bound, atom, side)):
                    wanted, stated = (scaled(side, minus(atom, b)) for b in (shorter, bound))
                    yield Estimate(
                        side, shorter, partial(_cite, citation, wanted, stated), extra + 0.7 * place
                    )


def _cite(citation: Citation, wanted: Term, stated: Term, plan: Plan) -> None:
    """Show wanted >= 0 from a fact that says stated >= 0."""
    cited = plan.apply("cite", *citation)
    if wanted is not stated and cited.goal.show.op in INEQUALITIES:
        cited.apply("estimate", scaled(1 / primitive(wanted)[0], stated), False)


def _shortened(bound: Term, atom: Term, side: int) -> Iterator[Term]:
    """An enveloping series may be cut off after any term of the right sign."""
    n = (atom if atom.op is Op.HARMONIC else atom.args[0]).args[:1]
    if atom.op is Op.HARMONIC or atom.args[0].op is Op.FACTORIAL:
        tail = [
            part
            for part in summands(bound)
            if split(part)[1].op is Op.POW and split(part)[1].free == n[0].free
        ]
        tail.sort(key=lambda part: -split(part)[1].args[1].value)
        for length, part in enumerate(tail):
            if side * split(part)[0] > 0:
                yield minus(bound, add(*tail[length:]))
    yield bound


def helpful_sides(oracle: Oracle, goal: Goal, f: Term, atom: Term) -> set[int]:
    """{1} if f grows with the atom, so that a lower bound on it helps; {-1} if it falls."""
    name = fresh("u", Sort.REAL, goal.free)
    try:
        slope = put(derivative(put(f, {atom: name}), name), {name: atom})
    except ProofError:
        return {1, -1}
    if oracle.samples(goal, slope) is None:
        return {side} if (side := oracle.sign(goal, slope)) else set()
    signs = oracle.seen_signs(goal, slope)
    return signs if len(signs) == 1 else set()


def replaced(plan: Plan, atom: Term, estimate: Estimate, *, strict_gap: bool = False) -> Plan:
    """Go on with the atom replaced by its bound."""
    f = plan.goal.show.args[0]
    lower = put(f, {atom: estimate.bound})
    # Multiplying out can merge powers in a way that the kernel's identities do not see through.
    if is_zero(minus(shorter := compact(lower), lower)):
        lower = shorter
    onward = plan.apply("estimate", lower, strict_gap)
    gap, excess = plan.premises[1], scaled(estimate.side, minus(atom, estimate.bound))
    linear = coefficients(f, [atom])
    if linear and atom in linear[0] and gap.goal.show.args:
        # The gap was scaled to whole coefficients when it became a goal.
        weight = scaled(estimate.side / primitive(minus(f, lower))[0], linear[0][atom])
        estimate.justify(gap.apply("factor", weight, excess))
    else:
        known = gap.apply("cut", at_least(excess, strict=strict_gap))
        estimate.justify(gap.premises[1])
        known.apply("generalise", fresh("u", Sort.REAL, gap.goal.free), atom)
    return onward


def bound_atoms(oracle: Oracle, goal: Goal) -> Proposals:
    f = inequality(goal)
    atoms = [atom for atom in transcendental(f) if atom.op in (Op.EXP, Op.LOG, Op.HARMONIC)] if f else []
    for atom in atoms[:8]:
        assert f is not None
        for estimate in estimates_of(oracle, goal, atom, helpful_sides(oracle, goal, f, atom)):
            lower = put(f, {atom: estimate.bound})
            if oracle.is_false(goal.then(at_least(lower))):
                continue
            tight = goal.show.op is Op.GT and oracle.is_false(goal.then(at_least(lower, strict=True)))
            plan = Plan(goal)
            replaced(plan, atom, estimate, strict_gap=tight)
            yield estimate.extra + 1 if tight else estimate.extra, plan


def stirling(oracle: Oracle, goal: Goal) -> Proposals:
    """Replace every log n! and every harmonic number at once by the first terms of its series."""
    f = inequality(goal) or ZERO
    logs = [atom for atom in transcendental(f) if atom.op is Op.LOG and atom.args[0].op is Op.FACTORIAL]
    atoms = [*logs, *(atom for atom in transcendental(f) if atom.op is Op.HARMONIC)]
    for n in ((atom.args[0] if atom in logs else atom).args[0] for atom in atoms):
        if oracle.is_false(goal.then(at_least(n, ONE))):
            yield 0.3, by(goal, "cases", at_least(n, ONE))
            return
    onward = plan = Plan(goal)
    for atom in atoms:
        sides = helpful_sides(oracle, goal, f, atom)
        estimate = next(estimates_of(oracle, onward.goal, atom, sides), None)
        if estimate is None or inequality(onward.goal) is None:
            return
        onward = replaced(onward, atom, estimate)
    if atoms:
        yield 0, plan


def piecewise_worst(oracle: Oracle, goal: Goal) -> Proposals:
    """Move a name to whichever of its bounds is worst for each term and each factor by itself."""
    f = inequality(goal) or ZERO
    for x in scalar_names(f) if len(f.free) > 1 and transcendental(f) and oracle.samples(goal, f) else ():
        places = [bound.place for bound in bounds_on(oracle, goal, x) if bound.side]
        plan = onward = Plan(goal)
        for piece in (piece for piece in summands(f) if x in piece.free):
            worst = _lowered(oracle, goal, piece, x, places, 1)
            show = onward.goal.show
            if worst is None or show.op not in INEQUALITIES:
                break
            # Each step scales the goal to whole coefficients again.
            scale = next((c for c, rest in map(split, summands(show.args[0])) if rest is split(piece)[1]), 0)
            lower = add(show.args[0], scaled(scale / split(piece)[0], minus(worst, piece)))
            onward = onward.apply("estimate", lower, False)
        else:
            if sum(x in part.free for piece in summands(f) for part in factors(piece)) > 1:
                yield 0, plan


def _lowered(oracle: Oracle, goal: Goal, term: Term, x: Term, places: list[Term], side: int) -> Term | None:
    """A term without x that seems to lie below `term` (side 1) or above it."""
    if x not in term.free:
        return term
    for place in places:
        moved = put(term, {x: place})
        needs = (put(domain(term), {x: place}), at_least(scaled(side, minus(term, moved))))
        if not any(oracle.is_false(goal.then(need)) for need in needs):
            return moved
    signs = [oracle.seen_signs(goal, factor) for factor in factors(term)]
    if term.op is not Op.MUL or any(len(seen) != 1 for seen in signs):
        return None
    whole = prod(min(seen) for seen in signs)
    moved_factors = [
        _lowered(oracle, goal, f, x, places, side * whole * min(s))
        for f, s in zip(term.args, signs, strict=True)
    ]
    return None if None in moved_factors else mul(*filter(None, moved_factors))


def _outer_atoms(term: Term) -> set[Term]:
    return {*transcendental(term)} - {
        inner for atom in transcendental(term) for inner in transcendental(atom.args[0])
    }


def split_sum(oracle: Oracle, goal: Goal) -> Proposals:
    """Prove that two groups of the summands are each non-negative."""
    f = inequality(goal)
    pieces = max(
        summands(f or ZERO), summands(expand(f or ZERO)), key=lambda found: (len(found) <= 7, len(found))
    )
    if not 3 <= len(pieces) <= 7 or f is None or not transcendental(f):
        return
    for size in range(1, len(pieces) // 2 + 1):
        for group in combinations(pieces, size):
            part = add(*group)
            if all(-1 not in oracle.seen_signs(goal, half) for half in (part, minus(f, part))):
                for strict_gap in (False, True) if goal.show.op is Op.GT else (False,):
                    shared = _outer_atoms(part) & _outer_atoms(minus(f, part))
                    yield 0.6 if shared else 0, by(goal, "estimate", minus(f, part), strict_gap)
