"""Tactics for statements about all large values: expansions, thresholds and O-terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import lcm

from evoproof.kernel.algebra import add, divide, expand, mul, negative, scaled, split, summands
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, both, compare, negate, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import instance, opened, put
from evoproof.kernel.rules.growth import MOST_RESIDUES
from evoproof.kernel.scales import SignNeeded, TooShort
from evoproof.language.operators import Op
from evoproof.language.terms import FALSE, HALF, MINUS_ONE, ONE, Term, fresh, number
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import is_scalar, parts, scalar_names
from evoproof.search.methods.base import Proposals, simplified
from evoproof.search.methods.limits.expanding import Recorded, about_parameters
from evoproof.search.methods.limits.numbers import largest_ratio, thresholds
from evoproof.search.methods.numbers.cases import three_ways

LENGTHS = (2, 4, 7, 11)
_LARGE = number(16)  # log(log(n)) > 1 from here on
_NEEDS_NO_EXPANSION = (Op.ALL, Op.EVERY, Op.EXISTS, Op.SURELY, Op.FINITE, Op.CONVERGES, Op.OR)


def leading_term(oracle: Oracle, goal: Goal, *, quick: bool = False) -> Proposals:
    """Expand; where that cannot be done or cannot decide, leave a goal about one large value."""
    if goal.show.op not in (Op.EVENTUALLY, Op.ASYMPTOTICALLY):
        return
    body, x = opened(goal.show, goal.free)
    if body.op not in (*INEQUALITIES, Op.EQ, Op.BIG_O, Op.LITTLE_O):
        return
    if not quick and body.op in (Op.BIG_O, Op.LITTLE_O):
        with suppress(ProofError):
            yield 0, by(goal, "each_term", fresh("j", Sort.INT, goal.free))
    decide: Callable[[Recorded, Term], Proposals] = _by_sign if body.op in COMPARISONS else _by_orders
    for length in LENGTHS[: 3 if quick else None]:
        oracle.effort.spend(25 * length * body.size)
        expansion = Recorded(oracle, goal, x, length)
        try:
            yield from decide(expansion, body)
            if not expansion.is_rough:
                return
        except TooShort:
            continue
        except SignNeeded as needed:
            if needed.term.free and expansion.is_fixed(needed.term) and is_scalar(needed.term):
                yield 1, three_ways(goal, needed.term)
                if not expansion.is_rough:
                    return
            elif length == LENGTHS[-2] and expansion.unknowns:
                continue
        except ProofError:
            pass
        break
    if quick:
        if body.op in COMPARISONS:
            yield 0, by(goal, "for_large", x, _large_enough(body, x))
    else:
        yield from _without_expansion(oracle, goal, body, x)


def _by_sign(expansion: Recorded, body: Term) -> Proposals:
    goal, series = expansion.goal, expansion.of(body.args[0])
    for skipped, (_, coefficient) in enumerate(series.terms):
        fixed = expansion.is_fixed(coefficient)
        if expansion.is_false(compare(Op.EQ if body.op is Op.EQ else Op.GE, coefficient)):
            if fixed:
                return
            raise SignNeeded(coefficient)
        if body.op is Op.EQ:
            continue
        if not expansion.is_false(positive(coefficient)):
            yield 0.3 * skipped, by(goal, "dominant", expansion.recipe, skipped)
            if expansion.holds(positive(coefficient)):
                return
        elif fixed and not expansion.holds(at_least(negative(coefficient))):
            yield 1.5, three_ways(goal, coefficient)
    if series.error is not None:
        raise TooShort("series: no term decides the sign")
    if body.op is not Op.GT:
        yield 0, by(goal, "dominant", expansion.recipe, len(series.terms))
    elif expansion.unknowns:
        raise ProofError("series: a share may never reach the end of its range")


def _by_orders(expansion: Recorded, relation: Term) -> Proposals:
    f = expansion.of(relation.args[0])
    if (size := expansion.size(f)) is not None:
        g, side = expansion.from_leading(expansion.of(relation.args[1]))
        least = 1 if relation.op is Op.LITTLE_O else 0
        if not side or expansion.order(g.terms[0][0], size) < least:
            # It fails, unless the leading terms of f are 0 after all.
            expansion.from_leading(f)
            return
    yield 0, by(expansion.goal, "orders", expansion.recipe)


def _large_enough(body: Term, x: Term) -> Term:
    """Beyond the whole parameters, with no sum empty."""
    beyond = [
        at_least(x, add(scaled(2, k), ONE)) for k in scalar_names(body) if k.sort is Sort.INT and k is not x
    ]
    return both(at_least(x, _LARGE), *beyond)


def _without_expansion(oracle: Oracle, goal: Goal, body: Term, x: Term) -> Proposals:
    plan = Plan(goal)
    if parts(body, ops=(Op.SUM, Op.PROD)) and simplified(oracle, plan, apart=True) is not plan:
        yield -0.5, plan
    if any(h.op is Op.ASYMPTOTICALLY for h in goal.given):
        return
    yield from _by_residues(goal, body, x)
    if body.op in COMPARISONS:
        yield from _pointwise(oracle, goal, body, x)
    elif body.op is Op.LITTLE_O:
        yield 0.3, by(goal, "little_o", fresh("eps", Sort.REAL, goal.free))
    else:
        names = [c for c in scalar_names(*goal.given) if oracle.is_evident(goal.then(positive(c)))]
        ratio = largest_ratio(oracle, about_parameters(goal), body, x)
        if ratio is not None:
            yield from ((0.3 + place, by(goal, "big_o", scaled(k, ratio))) for place, k in enumerate((2, 10)))
        if ratio is None or names:
            guess = mul(number(4), *(add(ONE, name) for name in names))
            yield from ((0.5, by(goal, "big_o", guess)), (1.5, by(goal, "big_o", mul(guess, guess))))


def _by_residues(goal: Goal, body: Term, x: Term) -> Proposals:
    """Powers of -1, and integer parts of n/m, stop oscillating within a residue class."""
    halves = (
        scaled(Fraction(1, 2), part.args[1])
        for part in parts(body, ops=(Op.POW,))
        if part.args[0] is MINUS_ONE
    )
    floors = (part.args[0] for part in parts(body, ops=(Op.FLOOR,)))
    pieces = (split(piece) for term in (*halves, *floors) for piece in summands(expand(term)))
    modulus = lcm(*(c.denominator for c, rest in pieces if x in rest.free and rest.sort is Sort.INT))
    if x.sort is Sort.INT and 1 < modulus <= MOST_RESIDUES:
        yield 0.1, by(goal, "subsequences", modulus)


def _pointwise(oracle: Oracle, goal: Goal, body: Term, x: Term) -> Proposals:
    for place, start in enumerate(thresholds(oracle, about_parameters(goal), body, x)):
        yield 0.3 + place, by(goal, "for_large", x, at_least(x, start))
    yield 0.8, by(goal, "for_large", x, _large_enough(body, x))
    # Where the formula holds with bounds in place of the unknown functions, it may follow by monotonicity.
    atoms, expansion = parts(body, ops=(Op.APPLY,)), Recorded(oracle, goal, x, LENGTHS[1])
    with suppress(ProofError):
        bounds = [[bound for _, bound in expansion.assumed_bounds(atom)] for atom in atoms]
        for chosen in islice(product(*bounds), 8 if atoms else 0):
            extreme = put(body, dict(zip(atoms, chosen, strict=True)))
            yield 0.2, by(goal, "for_large", x, both(_large_enough(body, x), extreme))


def eventual_connectives(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op is Op.CONVERGES:
        yield 0, by(goal, "summable")
    if goal.show.op is Op.NOT and goal.show.args[0].op is Op.CONVERGES:
        yield 0, by(goal, "divergent")
    if goal.show.op is Op.ASYMPTOTICALLY and goal.show.args[0].op is Op.OR:
        yield 0, by(goal, "unrestricted")
        yield from _by_residues(goal, *opened(goal.show, goal.free))
    if goal.show.op is not Op.EVENTUALLY:
        return
    body, x = opened(goal.show, goal.free)
    for option in _options(body):
        yield 0, by(goal, "for_large", x, option)
    if body.op in _NEEDS_NO_EXPANSION or (body.op is Op.NE and not is_scalar(body)):
        yield 0.2, by(goal, "for_large", x, _large_enough(body, x))
    if body.op in (Op.NE, Op.OR):
        yield from _by_residues(goal, body, x)
    if body.op is Op.NE and is_scalar(body) and body.free - {x}:
        try:
            Recorded(oracle, goal, x, LENGTHS[1]).eventual_sign(body.args[0])
        except SignNeeded as needed:
            if needed.term.free <= goal.free:
                yield 1, three_ways(goal, needed.term)
    elif body.op is Op.OR:
        for name in scalar_names(body):
            if name is not x and oracle.sign(goal, name, strict=True) is None:
                yield 1.5, three_ways(goal, name)


def _options(body: Term) -> Iterator[Term]:
    if body.op is Op.OR:
        yield from body.args
    elif body.op is Op.NE:
        yield from (positive(scaled(side, body.args[0])) for side in (1, -1))


def growth_hypotheses(oracle: Oracle, goal: Goal) -> Proposals:
    """Name the constant of each O, and choose a small one for each o."""
    assumed = sorted((h for h in goal.given if h.op is Op.ASYMPTOTICALLY), key=lambda h: h.args[0].op)
    if not assumed or goal.show.op not in (Op.EVENTUALLY, Op.ASYMPTOTICALLY, Op.FALSE):
        return
    onward = plan = Plan(goal)
    small = HALF
    if goal.show.op is Op.ASYMPTOTICALLY and goal.show.args[0].op is Op.LITTLE_O == assumed[-1].args[0].op:
        eps = fresh("eps", Sort.REAL, goal.free)
        onward, small = plan.apply("little_o", eps), divide(eps, add(ONE, eps))
    for hypothesis in assumed:
        if hypothesis.args[0].op is Op.BIG_O:
            constant = fresh("C", Sort.REAL, onward.goal.free)
            small = divide(small, add(ONE, constant))
        else:
            constant = divide(small, number(16))
        onward = onward.apply("use_growth", hypothesis, constant)
    yield 0, plan


def impossible_hypotheses(oracle: Oracle, goal: Goal) -> Proposals:
    """A hypothesis about all large values may fail for all large values."""
    if goal.show is FALSE:
        for hypothesis in (h for h in goal.given if h.op is Op.EVENTUALLY):
            x = opened(hypothesis, goal.free)[1]
            if is_scalar(body := instance(hypothesis, x)):
                yield 0, by(goal, "for_large", x, negate(body))
            yield 1, by(goal, "for_large", x, at_least(x, _LARGE))
