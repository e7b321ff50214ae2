"""Ways to be rid of roots: raising two sides to a power, and tangent bounds at the centre of the region.

With tangent points that share out the other side, these are the inequalities of Cauchy-Schwarz and Hölder.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from evoproof.kernel.algebra import (
    add,
    base_and_exponent,
    divide,
    factors,
    minus,
    mul,
    negative,
    power,
    primitive,
    scaled,
)
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TWO, Term, number
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import is_root, parts
from evoproof.search.methods.squares.centre import Centre


class Radical(NamedTuple):
    """`side * weight * root`, where the weight seems not to be negative and root^degree has no roots."""

    side: int
    weight: Term
    root: Term
    degree: int

    @property
    def size(self) -> Term:
        return mul(self.weight, self.root)

    @property
    def raised(self) -> Term:
        return power(self.size, number(self.degree))


def _opened(term: Term) -> list[Term]:
    """Summands, multiplied out only as far as it takes to bring the roots to the top."""
    if term.op is Op.ADD:
        return [piece for part in term.args for piece in _opened(part)]
    for factor in factors(term):
        base, exponent = base_and_exponent(factor)
        if (
            base.op is Op.ADD
            and exponent.op is Op.NUM
            and exponent.value in range(1, 5)
            and any(map(is_root, parts(base)))
        ):
            return [piece for part in base.args for piece in _opened(mul(part, divide(term, base)))]
    return [term]


def radicals(oracle: Oracle, goal: Goal) -> list[Radical]:
    """The compared expression as radicals with distinct roots; side 0 where the weight changes sign."""
    groups: dict[Term, list[Term]] = {}
    for piece in _opened(goal.show.args[0]):
        root = mul(*(power(f.args[0], number(f.args[1].value % 1)) for f in factors(piece) if is_root(f)))
        groups.setdefault(root, []).append(divide(piece, root))
    found = []
    for root, weights in groups.items():
        signs = oracle.seen_signs(goal, weight := add(*weights))
        side = signs.pop() if len(signs) == 1 else 0
        degree = lcm(*(f.args[1].value.denominator for f in factors(root) if is_root(f)))
        found.append(Radical(side, scaled(side or 1, weight), root, degree))
    return found


def raised_sides(oracle: Oracle, goal: Goal, terms: Sequence[Radical]) -> Iterator[Plan]:
    """Two radicals, or three square roots, have fewer after both sides are raised to a power."""
    degree = lcm(*(term.degree for term in terms))
    if not 1 < degree <= 6 or len(terms) > (3 if degree == 2 else 2):
        return
    values = [scaled(term.side or 1, term.size) for term in terms]
    for term, value in zip(terms, values, strict=True):
        others = add(*(other for other in values if other is not value))
        left, right = (value, negative(others)) if term.side > 0 else (others, negative(value))
        if term.side and all(-1 not in oracle.seen_signs(goal, side) for side in (left, right)):
            yield by(goal, "raise_sides", left, right, degree)
            return


def _bound(term: Radical, at: Term, harmonic: bool) -> tuple[Term, Term]:
    """A bound on the radical's size that is tight where this is `at`, and their distance as a product."""
    y, q, raised = term.size, term.degree, term.raised
    square = power(minus(y, at), TWO)

    def weighted(a: Term, b: Term) -> Term:
        return add(
            *(scaled(j + 1, mul(power(a, number(j)), power(b, number(q - 2 - j)))) for j in range(q - 1))
        )

    top = power(at, number(q))
    if term.side < 0:
        below = scaled(q, power(at, number(q - 1)))
        return divide(add(raised, scaled(q - 1, top)), below), divide(mul(square, weighted(at, y)), below)
    if harmonic:
        below = add(scaled(q - 1, raised), top)
        return divide(mul(number(q), raised, at), below), divide(mul(y, square, weighted(y, at)), below)
    rising = add(*(scaled(j + 1, mul(power(y, number(j)), power(at, number(q - 1 - j)))) for j in range(q)))
    below = scaled(q, raised)
    return divide(mul(at, minus(scaled(q + 1, raised), top)), below), divide(mul(square, rising), below)


class Estimate(NamedTuple):
    """Each radical with its tangent point. What is then left to show is `multiplier * left >= 0`."""

    points: list[tuple[Radical, Term]]
    harmonic: bool
    multiplier: Term
    left: Term

    def plan(self, goal: Goal) -> Plan:
        onward = plan = Plan(goal)
        f = goal.show.args[0]
        for term, at in self.points:
            bound, distance = _bound(term, at, self.harmonic)
            change = scaled(term.side, minus(term.size, bound))
            content, f = primitive(f)[0], minus(f, change)
            step, onward = onward, onward.apply("estimate", scaled(1 / content, f), False)
            step.premises[1].apply("factor", number(1 / primitive(change)[0]), distance)
        onward.apply("factor", scaled(1 / primitive(f)[0], self.multiplier), self.left)
        return plan


def _bounded(f: Term, points: list[tuple[Radical, Term]]) -> Estimate:
    changes = (scaled(term.side, minus(_bound(term, at, True)[0], term.size)) for term, at in points)
    return Estimate(points, True, ONE, add(f, *changes))


def estimates(terms: Sequence[Radical], centre: Centre) -> Iterator[Estimate]:
    """Candidates, most of them too weak; the simplest come first."""
    f = add(*(scaled(term.side or 1, term.size) for term in terms))
    rooted = [term for term in terms if term.side and term.root.free]
    later = []
    for side in (-1, 1):
        group = [term for term in rooted if term.side == side]
        q = lcm(*(term.degree for term in group))
        group = [term._replace(degree=q) for term in group]
        others = [term for term in terms if term.side != side or not term.root.free]
        other = add(*(scaled(-side * (term.side or 1), term.size) for term in others))
        for shares in _shares(group, centre) if group[1:] and q <= 4 and others else ():
            total = add(*shares)
            points = [(term, divide(mul(other, v), total)) for term, v in zip(group, shares, strict=True)]
            if side < 0:
                spread = add(
                    *(mul(t.raised, power(v, number(1 - q))) for t, v in zip(group, shares, strict=True))
                )
                left = minus(power(other, number(q)), mul(power(total, number(q - 1)), spread))
                yield Estimate(points, False, divide(power(other, number(1 - q)), number(q)), left)
            else:
                spread = add(
                    *(divide(power(v, number(q + 1)), t.raised) for t, v in zip(group, shares, strict=True))
                )
                left = minus(power(total, number(q + 1)), mul(power(other, number(q)), spread))
                yield Estimate(points, False, divide(other, scaled(q, power(total, number(q + 1)))), left)
                later.append(points)
    for tangent in (centre.tangent, lambda size: (m := centre.tangent(divide(ONE, size))) and divide(ONE, m)):
        for whole in (False, True):
            places = [tangent(term.size if whole else term.root) for term in rooted]
            pairs = zip(rooted, places, strict=True)
            if points := [(term, at if whole else mul(term.weight, at)) for term, at in pairs if at]:
                yield _bounded(f, points)
    yield from (_bounded(f, points) for points in later)


def _shares(group: Sequence[Radical], centre: Centre) -> Iterator[list[Term]]:
    """Terms roughly in proportion to the radicals: a part of each, times a linear form that fits the rest."""
    seen = []
    choices = list(zip(*map(_plain_parts, group), strict=True))
    for fit in (0, 1, Fraction(1, 2), Fraction(3, 2)):
        for bases in choices:
            ratios = [divide(term.size, base) for term, base in zip(group, bases, strict=True)]
            for forms in centre.proportional(ratios, fit):
                if (shares := list(map(mul, bases, forms))) not in seen:
                    seen.append(shares)
                    yield shares


def _plain_parts(term: Radical) -> list[Term]:
    inside, whole = power(term.root, number(term.degree)), term.raised
    pairs = [base_and_exponent(factor) for factor in factors(whole)]
    above = mul(*(base for base, k in pairs if k.op is Op.NUM and k.value > 0))
    below = mul(*(base for base, k in pairs if k.op is Op.NUM and k.value < 0))
    simple = mul(*(base for base, k in pairs if base.op is Op.VAR and k.op is Op.NUM and k.value > 0))
    return [
        ONE,
        above,
        simple,
        term.weight,
        divide(ONE, below),
        whole,
        divide(above, below),
        mul(term.weight, inside),
    ]
