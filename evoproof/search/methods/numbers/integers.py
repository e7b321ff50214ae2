"""Tactics for integers: small values one by one, residues, integer parts, and the passage to reals."""

from __future__ import annotations

from itertools import permutations
from math import lcm

from evoproof.kernel.algebra import add, affine, divide, exp, floor, minus, mul, scaled, split, summands
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.formulas import COMPARISONS, at_least, both, is_whole, positive
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import HALF, MINUS_ONE, ONE, ZERO, Term, fresh, number
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.shapes import formulas_of, needs_whole, parts, scalar_names, transcendental
from evoproof.search.methods.base import Proposals, inequality, with_range

_MOST_ENUMERATED = 300


def relax(oracle: Oracle, goal: Goal) -> Proposals:
    """Prove it for all reals in place of the integers."""
    formulas = formulas_of(goal)
    whole = [n for n in scalar_names(goal.show) if n.sort is Sort.INT]
    # A power that is no exponential by now may have a negative base.
    signed = frozenset().union(*(p.args[1].free for p in parts(goal.show, ops=(Op.POW,))))
    loose = [n for n in whole if n not in signed and not any(needs_whole(formula, n) for formula in formulas)]
    if (
        goal.show.op not in COMPARISONS
        or not loose
        or not all(map(transcendental, parts(goal.show, ops=(Op.FLOOR,))))
    ):
        return
    for extra, chosen in [(0.0, loose), *((1.5, [n]) for n in loose if loose[1:])]:
        onward = plan = Plan(goal)
        for n in chosen:
            onward = onward.apply("generalise", fresh(n.value, Sort.REAL, onward.goal.free - {n}), n)
        yield extra, plan


def few_values(oracle: Oracle, goal: Goal) -> Proposals:
    """Check an integer with a short range value by value."""
    for n in (name for name in scalar_names(goal.show) if name.sort is Sort.INT):
        within = bounds_of(goal.given).range(n)
        most = _MOST_ENUMERATED if goal.show.free == {n} else 24 if needs_whole(goal.show, n) else 6
        if within.high - within.low < most:
            low, high = (int(end.unique_fmpz()) for end in within[:2])
            yield 3 * (high - low) / most, _enumerated(Plan(goal), n, low, high)


def _enumerated(plan: Plan, n: Term, low: int, high: int) -> Plan:
    if low == high:
        plan.apply("rewrite", n, number(low))
    else:
        middle = (low + high) // 2
        plan.apply("cases", at_least(number(middle), n))
        _enumerated(plan.premises[1], n, low, middle)
        _enumerated(plan.premises[2], n, middle + 1, high)
    return plan


def first_values(plan: Plan, n: Term, low: int, start: int) -> Plan:
    """Check n = low, ..., start - 1 one by one, and go on with n >= start."""
    if start <= low:
        return plan
    rest = plan.apply("cases", at_least(number(start - 1), n))
    _enumerated(plan.premises[1], n, low, start - 1)
    return rest


def residues(oracle: Oracle, goal: Goal) -> Proposals:
    """Write n = d*q + r for each remainder r, which resolves floor(n/d) and (-1)^n."""
    found = parts(*formulas_of(goal), ops=(Op.FLOOR, Op.POW))
    halved = [mul(HALF, part.args[1]) for part in found if part.args[0] is MINUS_ONE]
    inner = [
        piece
        for u in [*(part.args[0] for part in found if part.op is Op.FLOOR), *halved]
        for piece in summands(u)
    ]
    for n in (name for name in scalar_names(*inner) if name.sort is Sort.INT):
        pieces = [split(piece) for piece in inner if n in piece.free]
        modulus = lcm(*(coefficient.denominator for coefficient, rest in pieces if rest.sort is Sort.INT))
        if 1 < modulus <= 12:
            q, r = (fresh(stem, Sort.INT, goal.free) for stem in "qr")
            plan = Plan(goal)
            onward = plan.apply("define", q, floor(scaled(1 / number(modulus).value, n)))
            onward = onward.apply("define", r, minus(n, scaled(modulus, q)))
            onward = onward.apply("cut", both(at_least(r, ZERO), at_least(number(modulus - 1), r)))
            _enumerated(onward.apply("rewrite", n, add(scaled(modulus, q), r)), r, 0, modulus - 1)
            yield 0, plan


def one_period(oracle: Oracle, goal: Goal) -> Proposals:
    """Integer parts of rational multiples of a real x repeat, so write x = period*q + r with r bounded."""
    floors = parts(goal.show, ops=(Op.FLOOR,))
    for x in (x for x in scalar_names(*floors) if x.sort is Sort.REAL and not transcendental(goal.show)):
        lines = [affine(atom.args[0]) for atom in floors if x in atom.free]
        if len(lines) > 1 and all(core is x for _, core, _ in lines):
            period = lcm(*(slope.denominator for slope, _, _ in lines))
            q, r = fresh("q", Sort.INT, goal.free), fresh("r", Sort.REAL, goal.free)
            plan = Plan(goal)
            onward = plan.apply("define", q, floor(divide(x, number(period))))
            onward = onward.apply("define", r, minus(x, scaled(period, q)))
            onward = onward.apply("cut", both(at_least(r), at_least(number(period), r, strict=True)))
            onward = onward.apply("rewrite", x, add(scaled(period, q), r))
            onward.apply(
                "drop", tuple(h for h in onward.goal.given if h.free != {r} or parts(h, ops=(Op.FLOOR,)))
            )
            yield 0, plan


def against_whole(oracle: Oracle, goal: Goal) -> Proposals:
    """Against a whole m, floor(u) >= m means u >= m, and floor(u) <= m means u < m + 1."""
    f = inequality(goal) or ZERO
    for piece in summands(f):
        (weight, atom), rest = split(piece), minus(f, piece)
        if atom.op is not Op.FLOOR or abs(weight) != 1:
            continue
        bound = add(rest, number(-1 if goal.show.op is Op.GT else 0))
        if oracle.holds(goal, is_whole(bound)):
            (u,), plan = atom.args, Plan(goal)
            plain = at_least(add(u, bound)) if weight > 0 else at_least(add(bound, ONE), u, strict=True)
            onward = plan.apply("cut", plain)
            for core in (split(part)[1] for part in summands(bound) if part.sort is not Sort.INT):
                onward = onward.apply("generalise", fresh("m", Sort.INT, onward.goal.free), core)
            onward = onward.apply("drop", tuple(h for h in onward.goal.given if h in goal.given))
            oracle.z3(onward.goal, (), 20_000)
            yield 0, plan


def _with_integer_gap(oracle: Oracle, plan: Plan, atom: Term) -> Plan:
    """A whole n below a whole power of b is at least 1 below it; this sharpens a rounded log(n, b)."""
    (side, ratio), logs = split(atom.args[0]), parts(atom, ops=(Op.LOG,))
    for top, bottom in permutations(logs, 2):
        (n,), (base,) = top.args, bottom.args
        if (
            abs(side) != 1
            or ratio is not divide(top, bottom)
            or base.free
            or Sort.REAL in (n.sort, base.sort)
        ):
            continue
        exponent, nearer = scaled(side, add(atom, ONE)), add(n, number(side))
        if oracle.holds(plan.goal, both(at_least(exponent), positive(nearer))):
            whole = exp(mul(exponent, bottom))
            gap = plan.apply("cut", at_least(scaled(side, minus(whole, n)), strict=True))
            onward = gap.apply("cut", at_least(scaled(side, minus(whole, nearer))))
            gap.premises[1].apply("generalise", fresh("m", Sort.INT, plan.goal.free), whole)
            return onward.apply("drop", tuple(h for h in gap.goal.given if h not in plan.goal.given))
    return plan


def name_floors(oracle: Oracle, goal: Goal) -> Proposals:
    """Replace floor(u) by an integer k with k <= u < k + 1."""
    for place, atom in enumerate(parts(goal.show, *goal.given, ops=(Op.FLOOR,))[:3]):
        if goal.show.op in COMPARISONS and (transcendental(goal.show) or transcendental(atom)):
            onward = plan = Plan(goal)
            for fact in (at_least(atom.args[0], atom), at_least(add(atom, ONE), atom.args[0], strict=True)):
                onward = onward.apply("cut", fact)
            onward = _with_integer_gap(oracle, onward, atom)
            with_range(oracle, onward, atom).apply("generalise", fresh("k", Sort.INT, goal.free), atom)
            yield 0.6 * place, plan
