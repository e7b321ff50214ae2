"""Tactics that bound an unknown sum or product by bounding its terms."""

from __future__ import annotations

from collections.abc import Iterator

from evoproof.kernel.algebra import absolute, add, divide, exp, minus, negative, power, summands
from evoproof.kernel.arrays import dot
from evoproof.kernel.formulas import INEQUALITIES, at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import bind, instance, put
from evoproof.kernel.rules.logic import range_of
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, INFINITY, MINUS_ONE, ONE, TWO, ZERO, Term, subterms
from evoproof.language.types import NUMBERS, Sort
from evoproof.search.engine.oracle import Oracle, Proposals
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import coefficients, is_scalar, parts, scalar_names, stand_in
from evoproof.search.methods.aggregates.monotone import direction, replacing
from evoproof.search.methods.aggregates.plausible import if_plausible
from evoproof.search.methods.aggregates.steps import calls_at, citing, function, in_numbers, known_about
from evoproof.search.methods.lemmas.gathering import taking
from evoproof.search.methods.lemmas.rewriting import linearised
from evoproof.search.methods.reductions import is_opaque
from evoproof.search.methods.sums.rearranging import added_up

_MOST_BOUNDS, _MOST_REPLACED = 3, 4
_BOUNDED = (Op.SUM, Op.PROD, Op.SUP, Op.INF)


def within(goal: Goal, binder: Term) -> tuple[Goal, Term, Term]:
    """The goal with a name in the binder's range, the body there, and the name."""
    index = stand_in(goal, binder)
    return goal.assuming(range_of(binder, index)), instance(binder, index), index


def _readings(gap: Term) -> Iterator[Term]:
    """What is not negative if the gap is not: c - |u| also gives c - u and c + u."""
    yield gap
    for size in parts(gap, ops=(Op.ABS,)):
        linear = coefficients(gap, [size])
        if linear and size in linear[0] and linear[0][size].op is Op.NUM and linear[0][size].value < 0:
            yield from (put(gap, {size: signed}) for signed in (size.args[0], negative(size.args[0])))


def _stated_bounds(oracle: Oracle, inner: Goal, body: Term, k: Term) -> Iterator[tuple[Term, int, Term]]:
    """Parts of the body, each with a bound from the hypotheses: a lower one (side 1) or an upper one."""
    gaps = [e.formula.args[0] for e in known_about(oracle, inner, body) if e.formula.op in INEQUALITIES]
    for extremum in (e for e in parts(inner.show, *inner.given, ops=(Op.SUP, Op.INF)) if not e.random):
        if extremum.args[1].kind is k.kind and oracle.holds(inner, range_of(extremum, k)):
            gap = minus(extremum, instance(extremum, k))
            gaps.append(gap if extremum.op is Op.SUP else negative(gap))
    own = {*parts(body)}
    for gap in (reading for stated in gaps if calls_at(k, stated) for reading in _readings(stated)):
        for atom in reversed(parts(gap)):
            square = power(atom, TWO) if atom.sort in NUMBERS and atom.op in (Op.POW, Op.ABS) else atom
            if atom.op in (Op.ADD, Op.MUL) or own.isdisjoint((atom, square)) or not calls_at(k, atom):
                continue
            linear = coefficients(gap, [atom]) if atom.sort in NUMBERS else None
            if linear and atom in linear[0] and (side := oracle.sign(inner, linear[0][atom], strict=True)):
                bound = divide(negative(linear[1]), linear[0][atom])
                if atom in own:
                    yield atom, side, bound
                elif side < 0:
                    yield square, side, power(bound, TWO)


def _triangle(atom: Term, goal: Goal) -> Term | None:
    """For the absolute value or the norm of a sum, the sum of those of its terms."""
    inside = atom.args[0] if atom.op is Op.ABS or (atom.op is Op.POW and atom.args[1] is HALF) else None
    if inside is not None and atom.op is Op.POW:
        inside = inside.args[0] if inside.op is Op.DOT and inside.args[0] is inside.args[1] else None
    if inside is None or inside.op is not Op.SUM or inside.args[3] is INFINITY:
        return None
    k = stand_in(goal, inside)
    term = instance(inside, k)
    size = power(dot(term, term), HALF) if term.sort is Sort.VECTOR else absolute(term)
    return bind(Op.SUM, size, k, *inside.args[2:])


def _one_step(oracle: Oracle, inner: Goal, body: Term, k: Term, side: int) -> list[Term]:
    """The body with one part replaced by a bound, so that it falls (side 1) or rises."""
    found = [
        put(body, {atom: bound})
        for atom, own, bound in _stated_bounds(oracle, inner, body, k)
        if direction(oracle, inner, body, atom) == side * own and bound is not ZERO
    ]
    for atom in (atom for atom in parts(body) if k in atom.free and not is_scalar(atom)):
        larger = _triangle(atom, inner)
        if larger is not None and direction(oracle, inner, body, atom) == -side:
            found.append(put(body, {atom: larger}))
        elif atom.op in _BOUNDED and atom.sort in NUMBERS and (way := direction(oracle, inner, body, atom)):
            found += [
                put(body, {atom: bound})
                for bound in bounds_by_hypotheses(oracle, inner, atom, side * way)[:1]
            ]
    return sorted(dict.fromkeys(found), key=lambda other: (len(calls_at(k, other)), not other.free))


def _furthest(oracle: Oracle, inner: Goal, body: Term, k: Term, side: int) -> Term:
    """Go on replacing parts as long as fewer unknown values are left."""
    for _ in range(_MOST_REPLACED):
        count = len(calls_at(k, body))
        steps = _one_step(oracle, inner, body, k, side)[:1] if count else []
        if not steps or len(calls_at(k, steps[0])) >= count:
            break
        body = steps[0]
    return body


def other_terms(oracle: Oracle, inner: Goal, body: Term, k: Term, side: int) -> list[Term]:
    """Terms that lie below the body (side 1) or above it, the plainest first."""
    steps = _one_step(oracle, inner, body, k, side)[:_MOST_BOUNDS]
    return list(dict.fromkeys([*(_furthest(oracle, inner, step, k, side) for step in steps[:1]), *steps]))


def bounds_by_hypotheses(oracle: Oracle, goal: Goal, binder: Term, side: int) -> list[Term]:
    """Binders over the same range whose bodies lie below this one's (side 1) or above it."""
    inner, body, k = within(goal, binder)
    bodies = other_terms(oracle, inner, body, k, side)
    is_extremum = binder.op in (Op.SUP, Op.INF)
    return [b if is_extremum and k not in b.free else bind(binder.op, b, k, *binder.args[2:]) for b in bodies]


def constant_bounds(oracle: Oracle, goal: Goal, binder: Term, side: int) -> list[Term]:
    """What the hypotheses say that a binder's body stays above (side 1) or below."""
    inner, body, k = within(goal, binder)
    apart = {size: add(*map(absolute, summands(size.args[0]))) for size in parts(body, ops=(Op.ABS,))}
    starts = dict.fromkeys([body, put(body, apart) if side < 0 else body])
    found = [_furthest(oracle, inner, start, k, side) for start in starts]
    found += [ZERO] if oracle.sign(inner, body) == side else []
    return [bound for bound in found if k not in bound.free]


def bounded_terms(oracle: Oracle, goal: Goal) -> Proposals:
    """Replace a sum or a product by one whose terms the hypotheses, or the triangle inequality, give."""
    if goal.show.op not in INEQUALITIES:
        return
    f = goal.show.args[0]
    for total in (t for t in parts(f, ops=(Op.SUM, Op.PROD)) if is_opaque(t) and t.sort in NUMBERS):
        side = None if total.random else direction(oracle, goal, f, total)
        for place, bound in enumerate(bounds_by_hypotheses(oracle, goal, total, side) if side else ()):
            assert side is not None
            if total.args[3] is INFINITY and not likely_converges(goal, bound):
                continue
            plan = Plan(goal)
            compared, onward = replacing(oracle, _with_signs(oracle, plan, total, bound), total, bound, side)
            _term_by_term(compared, *((total, bound) if side > 0 else (bound, total)))
            yield from if_plausible(oracle, 0.15 * place, plan, linearised(oracle, onward))


def likely_converges(goal: Goal, series: Term) -> bool:
    """Whether its terms are explicit, or have only values that some series of the goal has too."""
    k = stand_in(goal, series) if series.op is Op.SUM else None
    if k is None:
        return True
    stated = [
        part for part in subterms(goal.show, *goal.given) if part.op is Op.SUM and part.args[3] is INFINITY
    ]
    return {*calls_at(k, instance(series, k))} <= {*calls_at(k, *(instance(other, k) for other in stated))}


def _with_signs(oracle: Oracle, plan: Plan, total: Term, bound: Term) -> Plan:
    """A bound on a norm is not negative, which no longer shows once the norm is gone."""
    goal = plan.goal
    names = [
        x
        for x in scalar_names(bound)
        if x not in total.free and not oracle.is_evident(goal.then(at_least(x)))
    ]
    first = known_about(oracle, goal, instance(total, total.args[2])) if names else []
    for sign in map(at_least, names):
        if reasons := [each for each in first if oracle.is_evident(goal.assuming(each.formula).then(sign))]:
            onward = plan.apply("cut", sign)
            taking(plan.premises[1], reasons[:1])
            plan = onward
    return plan


def _term_by_term(plan: Plan, larger: Term, smaller: Term) -> None:
    k = stand_in(plan.goal, larger if larger.op in _BOUNDED else smaller)
    if larger.op is smaller.op is Op.SUM:
        added_up(plan, {larger: ONE, smaller: MINUS_ONE}, ZERO, k)
    elif larger.op is smaller.op is Op.PROD:
        high, low = (function(instance(total, k), k) for total in (larger, smaller))
        citing(plan, "products compare factor by factor", a=low, w=high, m=larger.args[2], n=larger.args[3])


def products(oracle: Oracle, goal: Goal) -> Proposals:
    """Compare two products factor by factor, or bound each factor 1 + u by exp(u)."""
    f = goal.show.args[0] if goal.show.op in INEQUALITIES else ZERO
    found = [total for total in parts(f, ops=(Op.PROD,)) if is_opaque(total) and not total.random]
    sides = {total: direction(oracle, goal, f, total) for total in found}
    for total in (total for total in found if sides[total] == -1):
        inner, body, k = within(goal, total)
        larger = [other for other in found if sides[other] == 1 and other.args[2:] == total.args[2:]]
        if parts(f, ops=(Op.EXP,)):
            larger.append(bind(Op.PROD, exp(minus(body, ONE)), k, *total.args[2:]))
        for bound in larger:
            plan = Plan(goal)
            compared, onward = replacing(oracle, plan, total, bound, -1)
            _term_by_term(compared, bound, total)
            each = Plan(inner.then(at_least(body)))
            yield from if_plausible(oracle, 0, plan, each, linearised(oracle, onward))


def around_sums(oracle: Oracle, goal: Goal) -> Proposals:
    """Free a sum or an extremum from an absolute value, a norm or a logarithm that works against the goal."""
    f = goal.show.args[0] if goal.show.op in INEQUALITIES else ZERO
    for atom in reversed(parts(f, ops=(Op.ABS, Op.POW, Op.LOG))):
        inside = [part for part in parts(atom.args[0], ops=_BOUNDED) if not is_scalar(part)]
        larger = _triangle(atom, goal) if atom.op is not Op.LOG else minus(atom.args[0], ONE)
        is_wanted = inside and (larger is not None or atom.op is Op.ABS) and not atom.random
        if not is_wanted or direction(oracle, goal, f, atom) != -1:
            continue
        plan = Plan(goal)
        if atom.op is Op.ABS:
            plan.apply("cases", at_least(atom.args[0]))
            for case, signed in zip(plan.premises[1:], (atom.args[0], negative(atom.args[0])), strict=True):
                onward = case.apply("rewrite", atom, signed)
                case.premises[1].apply("simplify", (at_least(signed),), False)
                onward.apply("drop", tuple(h for h in case.goal.given if h not in goal.given))
            yield 0, plan
            plan = Plan(goal)
        if larger is not None:
            compared, onward = replacing(oracle, plan, atom, larger, -1)
            if atom.op is Op.LOG:
                in_numbers(oracle, compared)
            yield from if_plausible(oracle, 0.1 if atom.op is Op.POW else 0.3, plan, onward)
