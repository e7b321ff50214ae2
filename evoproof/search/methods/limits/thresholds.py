"""Make a finished proof about large values explicit: a constant for each O, and where "large" begins."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from evoproof.kernel.algebra import absolute, add, divide, extreme, scaled
from evoproof.kernel.bounds import bounds_of
from evoproof.kernel.errors import ProofError
from evoproof.kernel.formulas import at_least
from evoproof.kernel.goal import Goal
from evoproof.kernel.normal import opened
from evoproof.kernel.proofs import Proof
from evoproof.kernel.rules import apply_rule
from evoproof.kernel.scales import TooShort
from evoproof.kernel.series import sign_goal
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, Term, fresh, number
from evoproof.search.engine.best_first import Engine
from evoproof.search.engine.oracle import Oracle
from evoproof.search.engine.plan import Plan, by
from evoproof.search.forms.shapes import parts, routine_parts
from evoproof.search.forms.solving import solve
from evoproof.search.methods.limits.expanding import Recorded, about_parameters
from evoproof.search.methods.limits.large_values import LENGTHS
from evoproof.search.methods.limits.numbers import thresholds
from evoproof.search.sampling.landscape import simple_number

_EFFORT_FOR_A_THRESHOLD = 200_000
_ROOMY = number(4)  # the first few values are often tight or singular


def made_explicit(oracle: Oracle, goal: Goal, proof: Proof) -> Proof:
    """The proof, with each of its main expansions replaced by something more definite if that is quick."""
    # A threshold is for the goal as it stands: a simplification may hold only from a later point on.
    last, simplest = proof, goal
    while last.rule in ("simplify", "drop"):
        last, simplest = last.premises[-1], apply_rule(last.rule, simplest, last.arguments)[-1]
    with suppress(ProofError):
        if last.rule == "dominant" and not any(h.op is Op.EVENTUALLY for h in goal.given):
            return _threshold(oracle, goal) or proof
        if last.rule == "orders" and (constant := _constant(oracle, simplest)) is not None:
            proof = _finished(oracle, by(goal, "big_o", constant)) or proof
    if proof.rule not in ("parts", "cases", "rewrite", "big_o", "use_growth"):
        return proof
    subgoals = apply_rule(proof.rule, goal, proof.arguments)
    routine = routine_parts(goal.show) if proof.rule == "parts" else set()
    premises = (
        premise if subgoal.show in routine else made_explicit(oracle, subgoal, premise)
        for subgoal, premise in zip(subgoals, proof.premises, strict=True)
    )
    return Proof(proof.rule, proof.arguments, tuple(premises))


def _finished(oracle: Oracle, plan: Plan) -> Proof | None:
    holes, effort = list(plan.holes()), min(_EFFORT_FOR_A_THRESHOLD, oracle.effort.total // 20)
    if any(map(oracle.is_false, holes)):
        return None
    if all(oracle.proves(hole) or Engine(oracle, hole).run(effort) for hole in holes):
        return plan.finished(oracle.proofs.__getitem__)
    return None


def _constant(oracle: Oracle, goal: Goal) -> Term | None:
    relation, x = opened(goal.show, goal.free)
    for length in LENGTHS if relation.op is Op.BIG_O else ():
        with suppress(TooShort):
            expansion = Recorded(oracle, goal, x, length)
            ratio = expansion.of(absolute(divide(*relation.args)))
            if ratio.error is not None and not ratio.terms and ratio.error.pairs == ():
                continue
            limit = next((c for scale, c in ratio.terms if not scale.pairs), None)
            return ONE if limit is None else _above(expansion, limit)
    return None


def _above(expansion: Recorded, limit: Term) -> Term:
    """Something simple that exceeds the limit of the ratio, with room for a low threshold."""
    high = bounds_of(sign_goal(expansion.goal, at_least(limit, ONE)).given).range(limit).high
    if high.is_finite() and high > 0 and not limit.free & expansion.goal.free:
        return simple_number(high * 1.25, high * 2.5)
    if not expansion.is_fixed(limit):
        raise ProofError("series: the constant is not known")
    return add(limit, ONE)


def _threshold(oracle: Oracle, goal: Goal) -> Proof | None:
    body, index = opened(goal.show, goal.free)
    n = fresh("n", index.sort, goal.free)
    plans = (by(goal, "for_large", n, start) for start in _starts(oracle, goal, body, index, n))
    return next(filter(None, (_finished(oracle, _without_bars(oracle, plan)) for plan in plans)), None)


def _without_bars(oracle: Oracle, plan: Plan) -> Plan:
    """Go on by proving the sign of each absolute value's argument, which the expansion had for free."""
    onward = plan.premises[-1]
    for bars in parts(onward.goal.show, ops=(Op.ABS,)):
        if len(signs := oracle.seen_signs(onward.goal, bars.args[0])) == 1:
            sign = at_least(scaled(signs.pop(), bars.args[0]))
            onward = onward if oracle.proves(onward.goal.then(sign)) else onward.apply("cut", sign)
    return plan


def _starts(oracle: Oracle, goal: Goal, body: Term, x: Term, n: Term) -> Iterator[Term]:
    for start in thresholds(oracle, about_parameters(goal), body, x)[:1]:
        # A large number that suits the sampled parameters will not suit all of them.
        if body.free == {x} or start.value <= 20:
            yield at_least(n, extreme(Op.MAX, start, _ROOMY))
    if body.free - {x}:
        bound = solve(body, x, lambda term: oracle.sign(goal.assuming(at_least(x, ONE)), term))
        if bound is not None and bound.side > 0:
            yield at_least(n, extreme(Op.MAX, bound.place, ONE), strict=True)
