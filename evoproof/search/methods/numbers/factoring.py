"""Tactics that factor a comparison and set aside what has a plain sign."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from evoproof.kernel.algebra import add, expand, minus, mul, power, primitive, scaled, summands
from evoproof.kernel.formulas import COMPARISONS, at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.rings import factorise
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term, number
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.factoring import compact
from evoproof.search.forms.shapes import difficulty, transcendental
from evoproof.search.methods.base import Proposals, inequality, is_open


class Factors(NamedTuple):
    """The compared expression is known*side*(the unknown factors), and `known` has no effect on its sign."""

    known: Term
    side: int
    unknown: list[tuple[Term, int]]

    @property
    def rest(self) -> Term:
        return scaled(self.side, mul(*(power(compact(factor), number(k)) for factor, k in self.unknown)))


def _sorted_out(oracle: Oracle, goal: Goal) -> Factors:
    f, strict = goal.show.args[0], goal.show.op in (Op.GT, Op.NE)
    oracle.effort.spend(30 * f.size)
    known: list[Term] = []
    unknown: list[tuple[Term, int]] = []
    side = 1
    pairs = sorted(factorise(f), key=lambda pair: (pair[1] > 0, difficulty(pair[0])))
    for place, (factor, count) in enumerate(pairs):
        if count % 2 == 0 and (count < 0 or not strict):
            facing: int | None = 1
        elif count > 0 and ((place == len(pairs) - 1 and not unknown) or len(transcendental(factor)) > 2):
            facing = None
        else:
            facing = oracle.sign(goal, factor, strict=strict and count > 0)
        if facing is None:
            unknown.append((factor, count))
        else:
            known.append(power(scaled(facing, factor), number(count)))
            side *= facing ** (count % 2)
    return Factors(mul(*known), side, unknown)


def cancelled(oracle: Oracle, plan: Plan, *, allowance: float) -> Plan:
    """Go on with the plain factors cancelled, unless that makes the rest harder by more than `allowance`."""
    show = plan.goal.show
    if show.op not in COMPARISONS:
        return plan
    found = _sorted_out(oracle, plan.goal)
    options = [(found.known, found.rest), (ONE, compact(show.args[0]))]
    known, rest = min(
        options, key=lambda option: difficulty(option[1]) - (0 if option[0] is ONE else allowance)
    )
    if primitive(rest)[1] is show.args[0] or difficulty(rest) >= difficulty(show.args[0]) + allowance:
        return plan
    return plan.apply("factor", known, rest)


def cancel(oracle: Oracle, goal: Goal) -> Proposals:
    plan = Plan(goal)
    if cancelled(oracle, plan, allowance=0) is not plan:
        yield 0, plan


def factor_by_factor(oracle: Oracle, goal: Goal) -> Proposals:
    """Prove the sign of each factor by itself, or split on the sign of the simplest."""
    if goal.show.op not in (Op.GT, Op.GE, Op.NE) or len((found := _sorted_out(oracle, goal)).unknown) < 2:
        return
    (factor, count), *others = found.unknown
    signs = oracle.seen_signs(goal, factor)
    if len(signs) == 1:
        (facing,) = signs
        plan, factor = Plan(goal), scaled(facing, compact(factor))
        onward = plan.apply("cut", at_least(factor, strict=goal.show.op is not Op.GE))
        rest = Factors(ONE, found.side * facing ** (count % 2), others).rest
        last = onward.apply("factor", mul(found.known, power(factor, number(count))), rest)
        last.apply("drop", tuple(h for h in last.goal.given if h not in goal.given))
        yield 0, plan
    elif is_open(oracle, goal, at_least(factor)):
        yield 0.2, by(goal, "cases", at_least(factor))


def term_by_term(oracle: Oracle, goal: Goal) -> Proposals:
    """A sum of products may be non-negative because each product is."""
    pieces = summands(goal.show.args[0]) if goal.show.op is Op.GE else ()
    if (
        1 < len(pieces) < 5
        and transcendental(goal.show)
        and not any(-1 in oracle.seen_signs(goal, piece) for piece in pieces)
    ):
        plan = onward = Plan(goal)
        for piece in pieces:
            onward = onward.apply("cut", at_least(piece))
        yield 0, plan


def pair_off(oracle: Oracle, goal: Goal) -> Proposals:
    """Where a sum is compared with a sum, one term on the left may cover one on the right."""
    whole = expand(inequality(goal) or ZERO)
    pieces = summands(whole)
    if not 4 <= len(pieces) <= 6 or len(transcendental(whole)) < 2:
        return
    signs = {piece: oracle.seen_signs(goal, piece) for piece in pieces}
    for pair in combinations(pieces, 2):
        rest = minus(whole, add(*pair))
        if signs[pair[0]] | signs[pair[1]] != {1, -1} or not all(map(transcendental, (add(*pair), rest))):
            continue
        if not any(-1 in oracle.seen_signs(goal, part) for part in (add(*pair), rest)):
            plan = Plan(goal)
            onward = plan.apply("factor", ONE, whole) if whole is not goal.show.args[0] else plan
            onward.apply("estimate", scaled(1 / primitive(whole)[0], rest), False)
            yield 0, plan
            return
