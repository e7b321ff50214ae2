"""What the tactics that follow an inequality along one name need: its slope, and the ends of its range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from evoproof.kernel.algebra import add, divide, factors, minus, mul, scaled, split, summands
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.calculus import derivative
from evoproof.kernel.definedness import domain
from evoproof.kernel.errors import ProofError
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import put
from evoproof.kernel.rules.analysis import End
from evoproof.language.operators import Op
from evoproof.language.terms import INFINITY, ONE, Term
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan
from evoproof.search.forms.factoring import factored, gathered
from evoproof.search.forms.shapes import (
    coefficients,
    is_root,
    needs_whole,
    parts,
    scalar_names,
    transcendental,
)
from evoproof.search.forms.solving import Bound
from evoproof.search.methods.base import bounds_on, inequality, simplified, with_bounds
from evoproof.search.methods.numbers.factoring import cancelled
from evoproof.search.methods.ranges import next_alignment
from evoproof.search.sampling.landscape import simple_number

_LARGEST_SUM = 25


class Path(NamedTuple):
    """The goal's expression is unit*f with unit > 0, and `slope` is f's derivative or difference in x."""

    goal: Goal
    unit: Term
    f: Term
    x: Term
    slope: Term

    @property
    def extra(self) -> float:
        """Z3 is better at algebra, and a derivative is better than a difference."""
        if self.x.sort is Sort.INT and not needs_whole(self.f, self.x):
            return 2
        if any(self.x in total.args[0].free for total in parts(self.f, ops=(Op.SUM, Op.PROD))):
            return 1.2
        curved = transcendental(self.f) or any(map(is_root, parts(self.f)))
        return (0 if curved else 1.5) + (0 if self.unit is ONE else 0.2)

    def begin(self, plan: Plan) -> Plan:
        return plan if self.unit is ONE else plan.apply("factor", self.unit, self.f)


def divisors(f: Term) -> list[Term]:
    """What to divide by so that a derivative or a difference removes an atom."""
    found = []
    for atom in transcendental(f):
        linear = coefficients(f, [atom])
        if linear and atom in linear[0] and atom.op is not Op.FACTORIAL:
            weight = linear[0][atom]
            found += [weight] if atom.op is not Op.EXP else [mul(weight, atom), weight]
    if len(summands(f)) == 2 and transcendental(f):
        found += summands(f)
    return list(dict.fromkeys(split(divisor)[1] for divisor in found if divisor.free))[:5]


def _divided(f: Term, divisor: Term) -> Term:
    def factorwise(term: Term) -> Term:
        return mul(*(factor if transcendental(factor) else factored(factor) for factor in factors(term)))

    pieces = summands(f if len(summands(f)) == 2 else gathered(f))
    return add(*(divide(factorwise(piece), factorwise(divisor)) for piece in pieces))


def paths(oracle: Oracle, goal: Goal, *, divided: bool = False) -> Iterator[Path]:
    f = inequality(goal)
    if f is None:
        return
    for divisor in divisors(f) if divided else [ONE]:
        side = oracle.sign(goal, divisor, strict=True)
        if side is None:
            continue
        unit = scaled(side, divisor)
        quotient = f if unit is ONE else _divided(f, unit)
        for x in scalar_names(quotient if unit is ONE else unit):
            if x.sort is Sort.REAL and any(h.op is Op.ALL and x in h.free for h in goal.given):
                continue
            if any(
                x in total.args[0].free and total.size > _LARGEST_SUM for total in parts(f, ops=(Op.SUM,))
            ):
                continue
            oracle.effort.spend(15 * f.size)
            with suppress(ProofError):
                whole = x.sort is Sort.INT
                slope = minus(put(quotient, {x: add(x, ONE)}), quotient) if whole else derivative(quotient, x)
                yield Path(goal, unit, quotient, x, slope)


def all_bounds(oracle: Oracle, goal: Goal, x: Term) -> list[Bound]:
    """The hypotheses solved for x, and its constant bounds if they add something."""
    bounds = [bound for bound in bounds_on(oracle, goal, x) if bound.side]
    if x.sort is Sort.INT:
        bounds = [bound for bound in bounds if bound.place.sort is Sort.INT]
    within = bounds_of(goal.given).range(x)
    for side, end, strict in ((1, within.low, within.low_open), (-1, within.high, within.high_open)):
        constant = any(bound.side == side and not bound.place.free for bound in bounds)
        plain = end == 0 or 1e-9 < abs(end) < 1e30
        if plain and not constant and (place := simple_number(end, end)).value.denominator <= 64:
            bounds.append(Bound(side, place, strict))
    return bounds


def ends(oracle: Oracle, path: Path, bounds: list[Bound], side: int) -> list[End]:
    """Where a path to x can start, coming from below (side 1) or from above."""
    found: list[End] = []
    for bound in (bound for bound in bounds if bound.side == side):
        exists = path.goal.then(put(domain(path.f), {path.x: bound.place}))
        found.append(
            (bound.place, path.x.sort is Sort.INT or not bound.strict or not oracle.is_false(exists))
        )
    return found or [(INFINITY, False)]


def shaped(oracle: Oracle, plan: Plan, x: Term, *, cancel: bool = True) -> Plan:
    """Go on with a slope simplified and, unless told otherwise, with its plain factors cancelled."""
    if oracle.is_evident(plan.goal) or plan.goal.show.op is Op.FALSE:
        return plan
    while x.sort is Sort.INT and (split := next_alignment(oracle, plan.goal)):
        plan = plan.apply("split_range", *split)
    plan = simplified(oracle, plan, apart=x.sort is Sort.INT)
    return cancelled(oracle, plan, allowance=0.4) if cancel else plan


def follow(plan: Plan, path: Path, bounds: list[Bound], rule: str, *arguments: object) -> Plan:
    """Apply one of the kernel's rules along the path, and go on with what it asks of the slope."""
    return with_bounds(path.begin(plan), path.x, bounds).apply(rule, path.x, *arguments)
