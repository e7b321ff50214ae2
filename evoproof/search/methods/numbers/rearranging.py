"""Tactics that apply an increasing function to both sides."""

from __future__ import annotations

from collections.abc import Iterator
from math import lcm

from evoproof.kernel.algebra import add, exp, expand, factors, log, minus, scaled, split, summands
from evoproof.kernel.formulas import COMPARISONS, INEQUALITIES, at_least, compare, positive
from evoproof.kernel.goal import Goal
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, ZERO, Term
from evoproof.language.types import Sort
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import complexity, formulas_of, is_root, is_scalar, parts, transcendental
from evoproof.search.methods.base import Proposals, inequality, simplified


def take_apart(oracle: Oracle, goal: Goal) -> Proposals:
    """Write the logarithm of a product as a sum, and the like."""
    plan = Plan(goal)
    if goal.show.op in (*COMPARISONS, Op.OR, Op.FALSE):
        onward = simplified(oracle, plan, apart=True)
        if onward is not plan:
            before, after = ({*parts(*formulas_of(g), ops=(Op.SUM,))} for g in (goal, onward.goal))
            # Sums of unknown terms can only be related once they are made of the same pieces.
            shares_sums = before != after and not all(map(is_scalar, before & after))
            yield (0 if shares_sums or complexity(onward.goal) < complexity(goal) else 0.4), plan


def _two_sides(oracle: Oracle, goal: Goal, f: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write f as left - right: all that is negative on the right, or one hard term by itself."""

    def side(piece: Term) -> int:
        seen = oracle.seen_signs(goal, piece)
        return next(iter(seen)) if len(seen) == 1 else oracle.sign(goal, piece) or 0

    sides = {piece: side(piece) for piece in summands(f)}
    options = [add(*(piece for piece in sides if sides[piece] >= 0))]
    for piece in sides:
        if sides[piece] and (transcendental(piece) or any(map(is_root, parts(piece)))):
            options.append(piece if sides[piece] > 0 else minus(f, piece))
    for left in dict.fromkeys(options):
        if left is not ZERO and left is not f:
            yield left, minus(left, f)


def _is_multiplicative(term: Term) -> bool:
    """Whether its logarithm is simpler than it is."""
    for factor in (factor for factor in factors(term) if factor.free):
        base, exponent = factor.args if factor.op is Op.POW else (factor, ONE)
        if base.op in (Op.EXP, Op.FACTORIAL, Op.PROD) or (exponent.op is Op.NUM and abs(exponent.value) > 6):
            return True
        if exponent.op is Op.NUM and exponent.value.denominator > 4:
            return True
    return False


def _is_gaussian(term: Term) -> bool:
    return term.op is not Op.ADD and any(f.op is Op.EXP and parts(f, ops=(Op.POW,)) for f in factors(term))


def _is_plain_sum(term: Term) -> bool:
    return len(term.free) > 1 or term.size > 12


def logarithms(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op not in COMPARISONS:
        return
    for place, (left, right) in enumerate(_two_sides(oracle, goal, goal.show.args[0])):
        if not (_is_multiplicative(left) or _is_multiplicative(right)):
            continue
        sums = [side for side in (left, right) if side.op is Op.ADD]
        # Logarithms of products are plainly a gain; of a sum, only sometimes.
        awkward = (side for side in sums if transcendental(side) or _is_plain_sum(side))
        extra = 0.3 * place + sum(1.2 if transcendental(side) else 0.4 for side in awkward)
        if any(map(_is_gaussian, (left, right))) and all(map(transcendental, sums)):
            # As in bounds on moment generating functions.
            extra = 0.3 * place
        if parts(left, right, ops=(Op.SUM, Op.ABS)):
            extra += 1.5
        if any(name.sort is Sort.FUNCTION for name in goal.show.free):
            extra += 1.5
        unsure = [side for side in (right, left) if oracle.is_false(goal.then(positive(side)))]
        if not unsure:
            plan = Plan(goal)
            logged = plan.apply("take_logs", left, right)
            # Taking apart the logarithm of a sum of exponentials only obscures it, so that order is reversed.
            obscure = any(
                log.args[0].op is Op.ADD and parts(log, ops=(Op.EXP,))
                for log in parts(logged.goal.show, ops=(Op.LOG,))
            )
            simplified(oracle, logged, apart=not obscure)
            yield extra, plan
        elif inequality(goal) is not None:
            # Where the smaller side is not positive, there is little to prove.
            yield extra + 0.5, by(goal, "cases", positive(unsure[0]))


def logarithms_of_hypotheses(oracle: Oracle, goal: Goal) -> Proposals:
    for formula in (h for h in goal.given if h.op in INEQUALITIES and len(summands(h.args[0])) == 2):
        left = add(*(piece for piece in summands(formula.args[0]) if split(piece)[0] > 0))
        right = minus(left, formula.args[0])
        if (_is_multiplicative(left) or _is_multiplicative(right)) and oracle.holds(goal, positive(right)):
            logged = compare(formula.op, log(left), log(right))
            if logged.op in INEQUALITIES and oracle.holds(goal, positive(left)):
                plan = Plan(goal)
                simplified(oracle, plan.apply("cut", logged).apply("drop", (formula,)), apart=True)
                plan.premises[1].apply("exponentiate", log(left), log(right))
                yield 0, plan


def exponentials_of_hypotheses(oracle: Oracle, goal: Goal) -> Proposals:
    """A hypothesis that compares logarithms compares products, which suits a conclusion without them."""
    for formula in (h for h in goal.given if h.op in INEQUALITIES and h.free <= goal.show.free):
        pieces = [split(piece) for piece in summands(formula.args[0])]
        logs = {rest for weight, rest in pieces if rest.op is Op.LOG and abs(weight) <= 4}
        if len(logs) == len(pieces) > 1 and not any(a.free for a in parts(goal.show, ops=(Op.LOG,))):
            left = add(*(scaled(weight, rest) for weight, rest in pieces if weight > 0))
            sides, plan = (exp(left), exp(minus(left, formula.args[0]))), Plan(goal)
            plan.apply("cut", compare(formula.op, *sides)).apply("drop", (formula,))
            simplified(oracle, plan.premises[1].apply("take_logs", *sides), apart=True)
            yield 0, plan


def raise_to_power(oracle: Oracle, goal: Goal) -> Proposals:
    if goal.show.op not in COMPARISONS or not any(map(is_root, parts(goal.show))):
        return
    for place, (left, right) in enumerate(_two_sides(oracle, goal, goal.show.args[0])):
        pieces = (*summands(left), *summands(right))
        roots = [factor for piece in pieces for factor in factors(piece) if is_root(factor) and factor.free]
        degree = lcm(*(root.args[1].value.denominator for root in roots))
        if 1 < degree <= 6 and -1 not in oracle.seen_signs(goal, left):
            if oracle.seen_signs(goal, right) == {1, -1}:
                yield 1, by(goal, "cases", at_least(right))
            plan = Plan(goal)
            raised = plan.apply("raise_sides", left, right, degree)
            if raised.goal.show.op in COMPARISONS and not transcendental(raised.goal.show):
                raised.apply("factor", ONE, expand(raised.goal.show.args[0]))
            yield 0.3 * place, plan


def exponentials(oracle: Oracle, goal: Goal) -> Proposals:
    """A sum of logarithms with rational coefficients compares products."""
    f = inequality(goal) or ZERO
    logs = [piece for piece in summands(f) if split(piece)[1].op is Op.LOG]
    if any(piece.free for piece in logs) and all(abs(split(piece)[0]) <= 12 for piece in logs):
        left = add(*(piece for piece in summands(f) if split(piece)[0] > 0))
        yield (2.8 if minus(f, add(*logs)).free else 0), by(goal, "exponentiate", left, minus(left, f))
